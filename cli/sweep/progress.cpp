#include "cli/sweep/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <iostream>

#include "support/printable_text.hpp"

namespace ew::cli {
namespace {

constexpr const char* kClearLine = "\r\033[K";

}  // namespace

Progress::Progress(const std::string& title)
    : title_(printable_text(title)), terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (terminal_ && last_shown_ > 0) std::cerr << kClearLine;
}

void Progress::show(double fraction) {
  const double elapsed =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  if (fraction <= 0 || elapsed - last_shown_ < (terminal_ ? 0.2 : 15)) return;
  last_shown_ = elapsed;
  const long left = std::lround(elapsed * (1 - fraction) / fraction);
  const std::string line = fmt::format("{}: {:.0f}%, about {}:{:02} left", title_,
                                       std::floor(100 * fraction), left / 60, left % 60);
  std::cerr << (terminal_ ? kClearLine + line : line + "\n");
}

}  // namespace ew::cli

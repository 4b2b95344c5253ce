#include "cli/bench/table.hpp"

#include <fmt/core.h>

#include <cstdio>

namespace ew::cli {
namespace {

std::string duration_text(double seconds) {
  if (seconds < 1e-6) return fmt::format("{:.1f} ns", seconds * 1e9);
  if (seconds < 1e-3) return fmt::format("{:.2f} us", seconds * 1e6);
  return fmt::format("{:.2f} ms", seconds * 1e3);
}

}  // namespace

void print_bench_heading(std::size_t width) {
  fmt::print("{:{}} {:>10} {:>7} {:>8} {:>8} {:>8}  kernel\n", "benchmark", width, "time", "spread",
             "Gelem/s", "GB/s", "of copy");
}

void print_bench_rows(const bench::Group& group, std::size_t width) {
  for (const bench::Subject& subject : group.subjects) {
    fmt::print("{:{}} ", subject.name, width);
    if (!subject.status) {
      fmt::print("{}: {}\n", subject.status.code() == Code::unsupported ? "unsupported" : "FAILED",
                 subject.status.reason());
      continue;
    }
    const double per_nanosecond = 1e-9 / subject.seconds;
    fmt::print("{:>10} {:6.1f}% {:8.2f} {:8.1f} {:7.0f}%  {}\n", duration_text(subject.seconds),
               100 * subject.spread, static_cast<double>(group.elements) * per_nanosecond,
               static_cast<double>(group.bytes) * per_nanosecond,
               100 * group.subjects.back().seconds / subject.seconds, subject.kernel);
  }
  std::fflush(stdout);
}

}  // namespace ew::cli

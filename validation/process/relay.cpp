#include "validation/process/relay.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <csignal>

#include "support/printable_text.hpp"

namespace ew {

void relay_to_stderr(std::string_view text) {
  constexpr int kPatienceMs = 1000;
  static bool stalled = false;
  const std::string shown = printable_lines(text);
  const auto on_broken_pipe = std::signal(SIGPIPE, SIG_IGN);
  for (std::string_view rest = shown; !rest.empty();) {
    pollfd wait{STDERR_FILENO, POLLOUT, 0};
    stalled = poll(&wait, 1, stalled ? 0 : kPatienceMs) <= 0;
    if (stalled) break;
    // A pipe that is ready takes this much without blocking.
    const ssize_t written =
        write(STDERR_FILENO, rest.data(), std::min<std::size_t>(rest.size(), PIPE_BUF));
    if (written <= 0) break;
    rest.remove_prefix(static_cast<std::size_t>(written));
  }
  std::signal(SIGPIPE, on_broken_pipe);
}

void fill_standard_descriptors() {
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(descriptor, F_GETFD) >= 0) continue;
    // A new descriptor gets the lowest free number.
    open("/dev/null", descriptor == STDERR_FILENO ? O_WRONLY : O_RDONLY);
  }
}

}  // namespace ew

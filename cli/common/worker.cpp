#include "cli/common/worker.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <memory>

namespace ew::cli {
namespace {

pid_t command_pid = 0;

}  // namespace

Exit run_in_worker(std::string_view who, double timeout,
                   const std::function<Exit(std::FILE* output)>& job) {
  command_pid = getpid();
  const Status unwritable(Code::failed, "cannot write to standard output");
  std::FILE* const output = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "w");
  if (output == nullptr) throw Error(unwritable);
  const std::shared_ptr<std::FILE> closer(output, std::fclose);
  return static_cast<Exit>(run_isolated(who, timeout, [&] {
    // A reader that has seen enough, such as `head`, ends the whole command without a message.
    std::signal(SIGPIPE, [](int) { kill(command_pid, SIGPIPE); });
    const Exit exit = job(output);
    blame(who, Patience::unlimited);
    if (std::fflush(output) == 0 && std::ferror(output) == 0) return exit;
    throw Error(unwritable);
  }));
}

}  // namespace ew::cli

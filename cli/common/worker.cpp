#include "cli/common/worker.hpp"

#include <unistd.h>

#include <cmath>
#include <csignal>
#include <cstdio>
#include <memory>

namespace ew::cli {
namespace {

pid_t command_pid = 0;

}  // namespace

Exit run_in_worker(std::string_view who, const std::function<Exit()>& job) {
  command_pid = getpid();
  const int output = dup(STDOUT_FILENO);
  const std::shared_ptr<void> closer(nullptr, [output](void*) { close(output); });
  return static_cast<Exit>(run_isolated(who, INFINITY, [&] {
    blame(who, Patience::unlimited);
    dup2(output, STDOUT_FILENO);
    // A reader that has seen enough, such as `head`, ends the whole command without a message.
    std::signal(SIGPIPE, [](int) { kill(command_pid, SIGPIPE); });
    const Exit exit = job();
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return exit;
    throw Error({Code::failed, "cannot write to standard output"});
  }));
}

}  // namespace ew::cli

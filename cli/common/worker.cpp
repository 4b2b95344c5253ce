#include "cli/common/worker.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <new>

#include "validation/child.hpp"
#include "validation/pulse.hpp"
#include "validation/shared_memory.hpp"

namespace ew::cli {
namespace {

pid_t command_pid = 0;

FixedText<512>& blamed() {
  static const auto text = share_with_forks<FixedText<512>>();
  return *text;
}

// The exit status as one byte, and after `kCannotCheck` the reason.
std::string answer_of(const std::function<Exit()>& job) {
  const std::string failure(1, kCannotCheck);
  try {
    const std::string success(1, static_cast<char>(job()));
    const bool printed = std::fflush(stdout) == 0 && std::ferror(stdout) == 0;
    return printed ? success : failure + "cannot write to standard output";
  } catch (const std::bad_alloc&) {
    return failure + "out of memory";
  } catch (const std::exception& error) {
    return failure + error.what();
  }
}

}  // namespace

void blame(std::string_view who) { blamed().assign(who); }

Exit run_in_worker(std::string_view who, const std::function<Exit()>& job) {
  blame(who);
  command_pid = getpid();
  const int output = dup(STDOUT_FILENO);
  Child child([&](const Channel& channel) {
    dup2(output, STDOUT_FILENO);
    // A reader that has seen enough, such as `head`, ends the whole command without a message.
    std::signal(SIGPIPE, [](int) { kill(command_pid, SIGPIPE); });
    channel.send(answer_of(job));
  });
  close(output);

  std::string answer;
  for (std::string part; !(part = child.channel().receive()).empty();) answer += part;
  if (answer.empty()) {
    const std::string end = child.stop().text();
    throw Error({Code::failed, std::string(blamed().view()) + " " + end});
  }
  if (answer[0] == kCannotCheck) throw Error({Code::failed, answer.substr(1)});
  return static_cast<Exit>(answer[0]);
}

std::unique_ptr<Backend> open_backend(const BackendEntry& entry) {
  Result<std::unique_ptr<Backend>> backend = entry.open();
  if (backend) return std::move(*backend);
  throw Error({Code::unavailable, entry.name + " is unavailable: " + backend.status().reason()});
}

}  // namespace ew::cli

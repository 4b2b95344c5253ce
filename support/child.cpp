#include "support/child.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <memory>
#include <new>

namespace ew {
namespace {

// Lives in memory that both processes share.
struct LastWords {
  bool finished = false;
  Code code = Code::ok;
  std::array<char, 4000> reason = {};
};

Status outcome_of(const std::function<void()>& job) {
  try {
    job();
  } catch (const Error& error) {
    return {error.code(), error.what()};
  } catch (const std::bad_alloc&) {
    return {Code::failed, "out of memory"};
  } catch (const std::exception& error) {
    return {Code::failed, error.what()};
  }
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return {};
  return {Code::failed, "cannot write to standard output"};
}

[[noreturn]] void be_child(const std::function<void()>& job, LastWords& words) noexcept {
  const rlimit no_core_files{};
  setrlimit(RLIMIT_CORE, &no_core_files);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const Status status = outcome_of(job);
  status.reason().copy(words.reason.data(), words.reason.size() - 1);
  words.code = status.code();
  words.finished = true;
  _exit(0);
}

Status cannot_start() {
  return {Code::failed, fmt::format("cannot start a worker: {}", std::strerror(errno))};
}

}  // namespace

Status run_in_child(std::string_view who, const std::function<void()>& job) {
  void* shared =
      mmap(nullptr, sizeof(LastWords), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return cannot_start();
  const auto unmap = [](LastWords* words) { munmap(words, sizeof *words); };
  const std::unique_ptr<LastWords, decltype(unmap)> words(new (shared) LastWords);

  std::fflush(stdout);
  const pid_t child = fork();
  if (child < 0) return cannot_start();
  if (child == 0) be_child(job, *words);
  int ending = 0;
  while (waitpid(child, &ending, 0) < 0 && errno == EINTR) continue;

  if (words->finished) return {words->code, words->reason.data()};
  if (!WIFSIGNALED(ending)) {
    return {Code::failed, fmt::format("{} exited early with status {}", who, WEXITSTATUS(ending))};
  }
  // A reader that has seen enough, such as `head`, ends a command without a message.
  if (WTERMSIG(ending) == SIGPIPE) std::raise(SIGPIPE);
  return {Code::failed, fmt::format("{} crashed: {}", who, strsignal(WTERMSIG(ending)))};
}

}  // namespace ew

#include "validation/process/shortage.hpp"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace ew {
namespace {

// It covers the stacks of a team of threads, and the scratch memory of any reasonable kernel.
constexpr std::size_t kFairBytes = std::size_t{96} << 20U;

// Threads and processes count against the same limits. A child counts until it is reaped, and the
// bare system call runs none of the back end's fork handlers.
bool can_start_tasks(int count) {
  if (count == 0) return true;
  const auto pid = static_cast<pid_t>(syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0));
  if (pid == 0) _exit(0);
  if (pid < 0) return false;
  const bool rest_started = can_start_tasks(count - 1);
  waitpid(pid, nullptr, 0);
  return rest_started;
}

}  // namespace

Shortage find_shortage(int threads) {
  void* memory =
      mmap(nullptr, kFairBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return Shortage::memory;
  munmap(memory, kFairBytes);
  return can_start_tasks(threads) ? Shortage::none : Shortage::processes;
}

std::string_view describe(Shortage shortage) {
  return shortage == Shortage::memory ? "ran out of memory"
                                      : "could not start threads, for the limit on processes";
}

}  // namespace ew

#include "validation/process/fatal_signals.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "validation/memory/guarded_memory.hpp"
#include "validation/process/signal_calls.hpp"

namespace ew {
namespace {

// It is null except in a child.
std::atomic<Shortage>* noted_shortage = nullptr;

// A library that cannot start a thread exits or aborts while its other threads are still there.
constexpr int kThreadsToTry = 2;

void on_fatal_signal(int signal, siginfo_t* info, void* context) {
  if (signal == SIGSEGV && GuardedMemory::admit(info->si_addr, context)) return;
  if (signal == SIGTRAP && GuardedMemory::finish_step(context)) return;
  const struct sigaction* theirs = ew_backend_action(signal);
  if (theirs != nullptr && theirs->sa_handler != SIG_DFL && theirs->sa_handler != SIG_IGN) {
    const struct sigaction action = *theirs;
    if ((action.sa_flags & SA_RESETHAND) != 0) *ew_backend_action(signal) = {};
    if ((action.sa_flags & SA_SIGINFO) != 0) return action.sa_sigaction(signal, info, context);
    return action.sa_handler(signal);
  }
  *noted_shortage = find_shortage(signal == SIGABRT ? kThreadsToTry : 0);
  _exit(kSignalStatus + signal);
}

// The signal stays unblocked in the handler, since a back end's handler may leave it by `longjmp`.
void install_handler(int signal, struct sigaction* before) {
  struct sigaction action{};
  action.sa_sigaction = on_fatal_signal;
  action.sa_flags = SA_SIGINFO | SA_NODEFER;
  libc_sigaction(signal, &action, before);
}

}  // namespace

void handle_fatal_signals(std::atomic<Shortage>& shortage) {
  noted_shortage = &shortage;
  ew_keep_memory_signals();
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP}) {
    install_handler(signal, nullptr);
  }
  std::atexit([] { *noted_shortage = find_shortage(kThreadsToTry); });
}

void reclaim_memory_signals() {
  if (noted_shortage == nullptr) return;
  struct sigaction found{};
  install_handler(SIGSEGV, &found);
  if (found.sa_sigaction != on_fatal_signal) *ew_backend_action(SIGSEGV) = found;
}

}  // namespace ew

#include "validation/process/fatal_signals.hpp"

#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>

#include "validation/memory/guarded_memory.hpp"

// The C library's own function, under its second name.
extern "C" int libc_sigaction(int, const struct sigaction*,
                              struct sigaction*) __asm__("__sigaction");

namespace ew {
namespace {

// It is null except in a child.
std::atomic<Shortage>* noted_shortage = nullptr;

// What the back end believes that it has installed for SIGSEGV and for SIGTRAP.
std::array<struct sigaction, 2> backend_actions = {};

struct sigaction* backend_action(int signal) {
  if (noted_shortage == nullptr || (signal != SIGSEGV && signal != SIGTRAP)) return nullptr;
  return &backend_actions[signal == SIGSEGV ? 0 : 1];
}

// A library that cannot start a thread exits or aborts while its other threads are still there.
constexpr int kThreadsToTry = 2;

void on_fatal_signal(int signal, siginfo_t* info, void* context) {
  if (signal == SIGSEGV && GuardedMemory::admit(info->si_addr, context)) return;
  if (signal == SIGTRAP && GuardedMemory::finish_step(context)) return;
  const struct sigaction* theirs = backend_action(signal);
  if (theirs != nullptr && theirs->sa_handler != SIG_DFL && theirs->sa_handler != SIG_IGN) {
    const struct sigaction action = *theirs;
    if ((action.sa_flags & SA_RESETHAND) != 0) *backend_action(signal) = {};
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

sighandler_t set_handler(int signal, sighandler_t handler, unsigned flags) {
  struct sigaction action{}, before{};
  action.sa_handler = handler;
  action.sa_flags = static_cast<int>(flags);
  return sigaction(signal, &action, &before) == 0 ? before.sa_handler : SIG_ERR;
}

}  // namespace

void handle_fatal_signals(std::atomic<Shortage>& shortage) {
  noted_shortage = &shortage;
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP}) {
    install_handler(signal, nullptr);
  }
  std::atexit([] { *noted_shortage = find_shortage(kThreadsToTry); });
}

void reclaim_memory_signals() {
  if (noted_shortage == nullptr) return;
  struct sigaction found{};
  install_handler(SIGSEGV, &found);
  if (found.sa_sigaction != on_fatal_signal) *backend_action(SIGSEGV) = found;
}

}  // namespace ew

// A definition in the program takes the place of the C library's for every library that it loads.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, bugprone-reserved-identifier)
extern "C" {

int sigaction(int signal, const struct sigaction* action, struct sigaction* before) noexcept {
  struct sigaction* const theirs = ew::backend_action(signal);
  if (theirs == nullptr) return libc_sigaction(signal, action, before);
  const struct sigaction old = *theirs;
  if (action != nullptr) *theirs = *action;
  if (before != nullptr) *before = old;
  return 0;
}

sighandler_t signal(int signal, sighandler_t handler) noexcept {
  return ew::set_handler(signal, handler, SA_RESTART);
}

// This is what `signal` means in a file that is compiled as strict ISO C.
sighandler_t __sysv_signal(int signal, sighandler_t handler) noexcept {
  return ew::set_handler(signal, handler, SA_RESETHAND | SA_NODEFER);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, bugprone-reserved-identifier)

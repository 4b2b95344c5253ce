#include "validation/process/signal_calls.hpp"

#include <array>

namespace {

bool keeps_signals = false;
std::array<struct sigaction, 2> backend_actions = {};

sighandler_t set_handler(int signal, sighandler_t handler, unsigned flags) {
  struct sigaction action{}, before{};
  action.sa_handler = handler;
  action.sa_flags = static_cast<int>(flags);
  return sigaction(signal, &action, &before) == 0 ? before.sa_handler : SIG_ERR;
}

}  // namespace

void ew_keep_memory_signals() { keeps_signals = true; }

struct sigaction* ew_backend_action(int signal) {
  if (!keeps_signals || (signal != SIGSEGV && signal != SIGTRAP)) return nullptr;
  return &backend_actions[signal == SIGSEGV ? 0 : 1];
}

// A definition in the program takes the place of the C library's for every library that it loads.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, bugprone-reserved-identifier)
extern "C" {

int sigaction(int signal, const struct sigaction* action, struct sigaction* before) noexcept {
  struct sigaction* const theirs = ew_backend_action(signal);
  if (theirs == nullptr) return libc_sigaction(signal, action, before);
  const struct sigaction old = *theirs;
  if (action != nullptr) *theirs = *action;
  if (before != nullptr) *before = old;
  return 0;
}

sighandler_t signal(int signal, sighandler_t handler) noexcept {
  return set_handler(signal, handler, SA_RESTART);
}

// This is what `signal` means in a file that is compiled as strict ISO C.
sighandler_t __sysv_signal(int signal, sighandler_t handler) noexcept {
  return set_handler(signal, handler, SA_RESETHAND | SA_NODEFER);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, bugprone-reserved-identifier)

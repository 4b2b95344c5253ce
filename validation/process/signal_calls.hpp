// Stand-ins for the C library's `sigaction` and `signal`, so that a back end's own handler hears
// only of the faults that are not in guard pages. They are part of the program. The Python
// package's command has them preloaded as a library instead, which is why these names are C's.
#pragma once

#include <csignal>

extern "C" {

// The C library's own function, under its second name.
int libc_sigaction(int, const struct sigaction*, struct sigaction*) __asm__("__sigaction");

// From this call on, the stand-ins only note the handlers of SIGSEGV and SIGTRAP.
void ew_keep_memory_signals();

// What the back end believes that it has installed, or null if the signal is not kept.
struct sigaction* ew_backend_action(int signal);
}

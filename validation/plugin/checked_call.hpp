// Calls a plug-in's kernel, and sees whether it keeps the registers that the calling convention
// says it must. Hand-written assembly gets this wrong, and the damage shows far from its cause.
#pragma once

#include <cstdint>
#include <string>

#include "ew/plugin.h"

namespace ew::plugin {

struct CheckedCall {
  std::int32_t code = 0;  // What the kernel returned.
  std::string clobbered;  // The names of the registers that it changed. They have been restored.
};

CheckedCall call_checked(decltype(ew_backend::run) kernel, ew_job* job, const void* a,
                         const void* b, void* out);

}  // namespace ew::plugin

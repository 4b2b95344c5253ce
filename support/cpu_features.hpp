// The CPU features that a plug-in may ask for, and that results record.
#pragma once

#include <string>

#include "ew/status.hpp"

namespace ew {

// `Code::unavailable` unless this CPU has all of `needed`, which are separated by spaces or commas.
Status check_cpu_features(std::string needed);

}  // namespace ew

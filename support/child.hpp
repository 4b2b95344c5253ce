// One job in a forked process, so that its crash is an error message.
#pragma once

#include <functional>
#include <string_view>

#include "ew/status.hpp"

namespace ew {

// Returns once the child has ended and flushed its standard output. What `job` throws becomes the
// status; so does its death, which is blamed on `who`. The caller must have started no thread.
Status run_in_child(std::string_view who, const std::function<void()>& job);

}  // namespace ew

// Shell commands that run a finding's case again.
#pragma once

#include "validation/backends/builtin.hpp"
#include "validation/results/results.hpp"

namespace ew::cli {

// The options that give these settings, for `Request::settings`.
std::vector<std::string> settings_flags(const BackendSettings& settings);

std::string replay_command(const Request& request, const std::string& backend,
                           const Finding& finding);

}  // namespace ew::cli

// A plug-in's back end behind the interface that all back ends have. For workers only.
#pragma once

#include <string>

#include "ew/plugin.h"
#include "validation/backends/backend.hpp"

namespace ew::plugin {

// `declared` has passed `check_declaration`, and outlives the back end.
Result<std::unique_ptr<Backend>> open_declared(const ew_backend& declared,
                                               const std::string& library = {},
                                               std::uint32_t kernel_index = 0);

// The back end that the library at `path` calls `declared_name`.
Result<std::unique_ptr<Backend>> open_from_library(const std::string& path,
                                                   const std::string& declared_name,
                                                   std::uint32_t kernel_index = 0);

}  // namespace ew::plugin

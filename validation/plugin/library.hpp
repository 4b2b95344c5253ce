// Loads a plug-in's shared library and checks what it declares. For workers only.
#pragma once

#include <string>
#include <vector>

#include "ew/plugin.h"
#include "ew/status.hpp"

namespace ew::plugin {

// The library's back ends, at least one, with distinct names. It stays loaded. With `apart`, it
// shares no dependency and no C++ static with any library that is loaded already.
Result<std::vector<const ew_backend*>> load_library(const std::string& path, bool apart = false);

// What the plug-in declares, in a struct of our own length.
ew_backend widened(const ew_backend& declared);

// Refuses a declaration that is incomplete or out of range.
Status check_declaration(const ew_backend& declared);
Status check_declaration(const ew_job& job);

}  // namespace ew::plugin

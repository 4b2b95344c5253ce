#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ew {

// Throws `Error` if `written` could not be written, or if that would lose one of the `others`:
// the command's inputs and its other outputs. Paths that were not given are passed over.
void check_output(const std::optional<std::string>& written,
                  const std::vector<std::optional<std::string>>& others);

}  // namespace ew

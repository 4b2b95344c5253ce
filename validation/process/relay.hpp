// Passes on what children print. It goes through the parent, so that a closed or stalled standard
// error can neither kill a child nor block it, and so that it cannot control the user's terminal.
#pragma once

#include <string_view>

namespace ew {

// Writes the text to standard error, with its control characters spelled out. What standard error
// does not take within a second is dropped, and so is all later text until it takes some again.
void relay_to_stderr(std::string_view text);

// Opens /dev/null in place of standard input or standard error if that is closed, since a file or
// a socket would otherwise get its number. A closed standard output is filled but left unwritable.
void fill_standard_descriptors();

}  // namespace ew

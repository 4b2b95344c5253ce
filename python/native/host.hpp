// Runs the ewcheck command in this interpreter, which its workers then inherit.
#pragma once

#include <string>
#include <vector>

namespace ew::python {

// Returns the exit status. The interpreter must have no other thread. The first word is the name by
// which replay lines call the command.
int run_hosted_command(std::vector<std::string> words);

}  // namespace ew::python

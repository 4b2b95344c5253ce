// The file of --cases. docs/sweep.md describes it.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "validation/results/results.hpp"

namespace ew {

// An entry's values by key, each spelled as on the command line.
using CaseText = std::map<std::string, std::string>;

// The names between the commas of a value, or none if the key is absent.
std::vector<std::string> names_in(const CaseText& text, const std::string& key);

// Hands each entry of the file to `take`, as text and as it stands. Returns what the file says of
// the model that it came from. Throws `Error` on bad input.
std::optional<ModelCoverage> read_cases(
    UserJson top, const std::function<void(CaseText, const UserJson& entry)>& take);

}  // namespace ew

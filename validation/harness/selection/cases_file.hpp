// The file of --cases. docs/sweep.md describes it.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "ew/status.hpp"

namespace ew {

// An entry's values by key, each spelled as on the command line.
using CaseText = std::map<std::string, std::string>;

// The names between the commas of a value, or none if the key is absent.
std::vector<std::string> names_in(const CaseText& text, const std::string& key);

// Hands each entry to `take`. An `Error` that it throws gets the entry's place in the file.
Status read_cases_file(const std::string& path, const std::function<void(CaseText)>& take);

}  // namespace ew

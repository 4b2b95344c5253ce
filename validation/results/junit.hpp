// Results as JUnit XML, for CI servers. docs/formats.md says what each outcome becomes.
#pragma once

#include "validation/results/results.hpp"

namespace ew {

// Writes a test suite for each back end, and a test for each cell that it offers, worst first. With
// `require_all`, a cell fails if any of its cases was not checked.
std::string write_junit(const Results& results, bool require_all);

}  // namespace ew

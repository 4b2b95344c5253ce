// Joining files of one kind. docs/ci.md gives the rules.
#pragma once

#include "report/files/stored.hpp"

namespace ew::report {

// One file of all the back ends in `files`, each whole. Throws `Error` on a shard that is missing
// or doubled, and on files that are not of one request on one device.
Results merge_results(const std::vector<Stored>& files);

// Throws `Error` unless the files are runs of one build on one machine, none of them doubled.
void check_benchmarks_merge(const std::vector<Stored>& files);

}  // namespace ew::report

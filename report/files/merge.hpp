// Joining files of one kind. docs/ci.md gives the rules.
#pragma once

#include "report/files/stored.hpp"

namespace ew::report {

// Joins the shards of each back end, and puts all the back ends into one result. Throws `Error` on
// a shard that is missing or doubled, and on files that differ in their request or their device.
Results merge_results(const std::vector<StoredFile>& files);

// Throws `Error` unless the files are runs of one build on one machine, none of them doubled.
void check_benchmarks_merge(const std::vector<StoredFile>& files);

}  // namespace ew::report

// The files that `run --json` and `bench --json` leave, read for merge, gate and report.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "report/files/benchmarks.hpp"

namespace ew::report {

struct Stored {
  std::string path;  // For messages.
  std::variant<Results, BenchResults> content;
};

// Throws `Error`, with the path and the cause, on a file that is missing, cut short, foreign, too
// large or of a later version.
Stored read_stored(const std::string& path);

// The same for many, on several threads. The error is that of the first bad file.
std::vector<Stored> read_all_stored(const std::vector<std::string>& paths);

// Replaces the shards of each sharded run by their whole, where the first of them stood. Other
// files pass through. Throws `Error` on a shard that is missing or doubled.
std::vector<Stored> join_shards(std::vector<Stored> files);

}  // namespace ew::report

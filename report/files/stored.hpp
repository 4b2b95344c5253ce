// The files that `run --json` and `bench --json` leave, read for merge, gate and report.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "validation/results/benchmarks.hpp"

namespace ew::report {

struct Stored {
  std::string path;  // For messages.
  std::variant<Results, BenchResults> content;
};

// "conformance", "timed", "counted" or "modelled".
std::string_view kind_of(const Stored& file);

// False if the run was interrupted. `bench` then writes no file.
inline bool is_complete(const Stored& file) {
  const auto* const run = std::get_if<Results>(&file.content);
  return run == nullptr || run->complete;
}

// Throws `Error` unless the two are of one kind.
void check_same_kind(const Stored& x, const Stored& y);

// Throws `Error`, with the path and the cause, on a file that is missing, cut short, foreign, too
// large or of a later version.
Stored read_stored(const std::string& path);

// The same in two steps, for a caller that keeps the text.
std::string read_stored_text(const std::string& path);
Stored parse_stored(const std::string& path, std::string_view text);

// The same for many, on several threads. The error is that of the first bad file.
std::vector<Stored> read_all_stored(const std::vector<std::string>& paths);

// Replaces the shards of each sharded run by their whole, where the first of them stood. Other
// files pass through. Throws `Error` on a shard that is missing or doubled.
std::vector<Stored> join_shards(std::vector<Stored> files);

}  // namespace ew::report

// The files that `run --json` and `bench --json` leave, read for merge, gate and report.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "validation/results/benchmarks.hpp"

namespace ew::report {

struct StoredFile {
  std::string path;  // For messages.
  std::variant<Results, BenchResults> content;
};

// Returns "conformance", "timed", "counted" or "modelled".
std::string_view kind_of(const StoredFile& file);

// A sweep that was interrupted leaves an incomplete file. An interrupted `bench` leaves none.
inline bool is_complete(const StoredFile& file) {
  const auto* const run = std::get_if<Results>(&file.content);
  return run == nullptr || run->complete;
}

// Throws `Error` unless the two are of one kind.
void check_same_kind(const StoredFile& x, const StoredFile& y);

// Throws `Error`, with the path and the cause, on a file that is missing, cut short, foreign, too
// large or of a later version.
StoredFile read_stored(const std::string& path);

// These are the two steps of `read_stored`, for a caller that needs the text too.
std::string read_stored_text(const std::string& path);
StoredFile parse_stored(const std::string& path, std::string_view text);

// Reads many files, on several threads. The error is that of the first bad file.
std::vector<StoredFile> read_all_stored(const std::vector<std::string>& paths);

// Replaces the shards of each sharded run by one joined file, in the place of the first shard.
// Other files are unchanged. Throws `Error` on a shard that is missing or doubled.
std::vector<StoredFile> join_shards(std::vector<StoredFile> files);

}  // namespace ew::report

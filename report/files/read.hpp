// From JSON to the records of each kind of file. All these throw `Error`, with the place, on a
// value that ewcheck could not have written. Keys that they do not know are from a later release.
#pragma once

#include "report/files/benchmarks.hpp"
#include "support/user_json.hpp"

namespace ew::report {

Results read_conformance(UserJson top);
BenchResults read_benchmarks(UserJson top);

Device read_device(UserJson json);

// The bound keeps the sum of a file's counts within 64 bits.
inline std::int64_t read_count(UserJson json, std::int64_t least = 0) {
  return json.integer(least, std::int64_t{1} << 40U);
}

inline int read_int(UserJson json, int least = 0) {
  return static_cast<int>(json.integer(least, INT32_MAX));
}

inline std::size_t read_size(UserJson json) { return static_cast<std::size_t>(read_count(json)); }

// The next three take a key that is left out for an empty value.

template <class Read>
auto read_list(const std::optional<UserJson>& json, Read read_item) {
  std::vector<decltype(read_item(*json))> list;
  if (!json) return list;
  for (const UserJson item : json->items()) list.push_back(read_item(item));
  return list;
}

inline std::vector<std::string> read_texts(const std::optional<UserJson>& json) {
  return read_list(json, [](UserJson item) { return item.string(); });
}

inline std::string read_text(const std::optional<UserJson>& json) {
  return json ? json->string() : "";
}

}  // namespace ew::report

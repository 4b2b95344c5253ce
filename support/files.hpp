// Reading files within a limit, and writing them so that a failure loses nothing.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <string_view>

#include "ew/status.hpp"

namespace ew {

// Reads all of a file or a pipe, and refuses one of over `limit` bytes. The limit must be a whole
// number of MiB, which is how the message gives it.
Result<std::string> read_file(const std::filesystem::path& path, std::size_t limit);

// Whether the path leads where standard output does, as /dev/stdout does. A command that writes a
// file there must print nothing else there.
bool is_standard_output(const std::filesystem::path& path);

// Whether `write_file` could succeed, so that long work is not done for nothing.
Status check_writable(const std::filesystem::path& path);

// Writes the parts beside `path` and renames the result over it. A link is followed, and a device
// or a pipe is written in place.
Status write_file(const std::filesystem::path& path, std::initializer_list<std::string_view> parts);

}  // namespace ew

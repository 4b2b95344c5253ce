#include "support/files.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <system_error>

namespace ew {
namespace {

namespace fs = std::filesystem;

Status cannot_write(const fs::path& path, int error) {
  return {Code::failed, fmt::format("cannot write {}: {}", path.string(),
                                    std::generic_category().message(error))};
}

bool write_parts(const fs::path& path, std::initializer_list<std::string_view> parts) {
  std::ofstream file(path, std::ios::binary);
  for (const std::string_view part : parts) file << part;
  file.close();
  return file.good();
}

// /dev/null is left out, because nothing that is written there gets mixed with anything.
bool leads_to(const fs::path& path, int descriptor) {
  struct stat named = {};
  struct stat opened = {};
  if (stat(path.c_str(), &named) != 0 || fstat(descriptor, &opened) != 0) return false;
  return named.st_dev == opened.st_dev && named.st_ino == opened.st_ino &&
         (!S_ISCHR(opened.st_mode) || isatty(descriptor) != 0);
}

// Returns stdout or stderr if `path` leads to the same file, and otherwise null.
std::FILE* stream_at(const fs::path& path) {
  if (is_standard_output(path)) return stdout;
  return leads_to(path, STDERR_FILENO) ? stderr : nullptr;
}

}  // namespace

bool is_standard_output(const fs::path& path) { return leads_to(path, STDOUT_FILENO); }

Result<std::string> read_file(const fs::path& path, std::size_t limit) {
  std::error_code error;
  std::uintmax_t size = fs::is_regular_file(path, error) ? fs::file_size(path, error) : 0;
  std::ifstream file(path, std::ios::binary);
  std::string text;
  if (size <= limit) text.reserve(size);
  std::array<char, 1 << 16> block{};
  while (file && size <= limit) {
    file.read(block.data(), block.size());
    size = text.append(block.data(), static_cast<std::size_t>(file.gcount())).size();
  }
  if (size > limit) {
    return invalid(fmt::format("{} is over the limit of {} MiB", path.string(), limit >> 20U));
  }
  if (file.eof()) return text;
  return invalid(
      fmt::format("cannot read {}: {}", path.string(), std::generic_category().message(errno)));
}

Status check_writable(const fs::path& path) {
  std::error_code error;
  if (fs::is_directory(path, error)) return cannot_write(path, EISDIR);
  if (fs::is_other(path, error) || stream_at(path) != nullptr) return {};
  const fs::path folder = fs::weakly_canonical(fs::absolute(path, error), error).parent_path();
  // With a last slash, `access` also refuses a file that stands where the folder should.
  return access((folder / "").c_str(), W_OK) == 0 ? Status() : cannot_write(path, errno);
}

Status write_file(const fs::path& path, std::initializer_list<std::string_view> parts) {
  if (Status status = check_writable(path); !status) return status;
  // Replacing the file behind a stream would lose what it has, and all that is printed later.
  if (std::FILE* stream = stream_at(path)) {
    for (const std::string_view part : parts) std::fwrite(part.data(), 1, part.size(), stream);
    return std::fflush(stream) == 0 && std::ferror(stream) == 0 ? Status()
                                                                : cannot_write(path, errno);
  }
  std::error_code error;
  if (fs::is_other(path, error)) {
    return write_parts(path, parts) ? Status() : cannot_write(path, errno);
  }
  const fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
  const fs::path draft = target.parent_path() / fmt::format(".ewcheck-{}.tmp", getpid());
  if (write_parts(draft, parts)) {
    const fs::file_status old = fs::status(target, error);
    if (fs::exists(old)) fs::permissions(draft, old.permissions(), error);
    if (rename(draft.c_str(), target.c_str()) == 0) return {};
  }
  const int cause = errno;
  fs::remove(draft, error);
  return cannot_write(path, cause);
}

}  // namespace ew

// Other programs, and files in memory to talk to them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ew::bench {

class MemoryFile {
 public:
  explicit MemoryFile(std::string_view contents = {});
  ~MemoryFile();
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;

  int descriptor() const { return descriptor_; }
  void write(std::string_view contents) const;  // The file must be empty.
  std::string contents() const;

 private:
  int descriptor_;
};

// Replaces this process with the command, which is sought on the PATH. Returns only if it cannot.
void become(std::vector<std::string> command);

// What the command prints when given `input`. Throws `Error` if it fails. Under QEMU the command is
// one of the host's programs.
std::string output_of(const std::vector<std::string>& command, std::string_view input = {});

}  // namespace ew::bench

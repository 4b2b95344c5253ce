// Reading and writing .npy files. Every error starts with the file's path.
#pragma once

#include <filesystem>
#include <fstream>

#include "datasets/npy/header.hpp"

namespace ew::npy {

class Reader {
 public:
  // Reads the header alone, and refuses a regular file that is too short for it.
  static Result<Reader> open(const std::filesystem::path& path);

  const Header& header() const { return header_; }

  // Reads the elements, once, into row-major order. Another dtype is converted to `type`, and
  // the first value that would change is refused.
  Status read(Type type, void* elements);

 private:
  Status refusal(std::string_view reason) const;
  Status read_header();
  Status read_bytes(void* bytes, std::int64_t count);

  std::filesystem::path path_;
  std::ifstream stream_;
  Header header_;
};

// Writes a contiguous tensor, by rename.
Status write(const std::filesystem::path& path, const TensorInfo& tensor, const void* elements);

}  // namespace ew::npy

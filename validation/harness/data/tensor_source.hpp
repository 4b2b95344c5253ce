// A tensor that the user named on the command line: a .npy file or a list.
#pragma once

#include <optional>
#include <string>

#include "datasets/npy/file.hpp"
#include "support/bytes.hpp"
#include "validation/harness/data/number_list.hpp"

namespace ew {

// Throws `Error` on bad input.
class TensorSource {
 public:
  // Reads no more of a file than its header. `flag` is the option that gave `text`.
  TensorSource(std::string flag, const std::string& text);

  // The path of a file, or the flag of a list.
  const std::string& label() const { return label_; }
  const Shape& shape() const { return file_ ? file_->header().shape : list_.shape; }
  bool is_list() const { return !file_; }
  // A list has one only if it names it, as NumPy's and PyTorch's prints may.
  std::optional<npy::Dtype> dtype() const;

  // The elements in row-major order. May be called once.
  PageAlignedBytes load(Type type);

 private:
  std::string label_;
  NumberList list_;
  std::optional<npy::Reader> file_;
};

}  // namespace ew

// The limit beside which kernels are shown: a plain copy that moves as many bytes.
#pragma once

#include "support/bytes.hpp"

namespace ew::bench {

class Copy {
 public:
  // Reads half of `bytes` and writes the other half.
  Copy(std::size_t bytes, int threads);

  void run() const;

 private:
  PageAlignedBytes from_, to_;
  int threads_;
};

}  // namespace ew::bench

// One run's tensors in one block, so that a run costs one transfer each way. A device has no guard
// pages, so canaries lie around each tensor.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/buffers.hpp"

namespace ew {

struct TransferBlock {
  // The most bytes that a block for these tensors has.
  static std::uint64_t largest_size(const Problem& problem);

  // Copies the tensors' spans, keeping the alignment of each. An input that is the output stays so.
  void load(const Problem& problem, const Buffers& buffers);

  // What differs in `after`, outside the output's span; empty if nothing does.
  std::string stray_write(const std::vector<std::uint8_t>& after) const;

  std::vector<std::uint8_t> bytes;
  PerInput<std::size_t> inputs = {};  // The offset in `bytes` at which each tensor starts.
  std::size_t out = 0;
  std::size_t out_size = 0;
};

}  // namespace ew

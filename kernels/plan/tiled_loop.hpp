// The loop for tensors whose rows are short or strided. It keeps the vectors full by running the
// kernel along the flat output. A tensor that is not contiguous in that order passes through a
// tile, which is a small buffer on the stack.
#pragma once

#include "core/buffers.hpp"
#include "kernels/configured_kernel.hpp"
#include "kernels/plan/tile_copier.hpp"

namespace ew::cpu {

class TiledLoop {
 public:
  TiledLoop(const Problem& problem, const Target& target);

  // Whether some tensor has to be copied for every tile, and not only once.
  bool copies_every_tile() const { return copies_every_tile_; }
  // Whether all such copying is done by byte shuffles, and none by the element or by the row.
  bool copies_only_by_shuffles() const { return copies_only_by_shuffles_; }

  // Whether the output is so large that it is better written with non-temporal stores, which save
  // reading each of its cache lines first.
  static bool should_bypass_caches(const Problem& problem, const Target& target);

  void run(const ConfiguredKernel& kernel, const Buffers& buffers, Range range) const;

 private:
  enum class Access {
    scalar,    // The tensor is one value, which the kernel takes where it lies.
    in_place,  // The tensor is contiguous already.
    periodic,  // The tensor repeats itself, so its tile is filled only once.
    copied,    // The tensor's tile is filled, or emptied, every time.
  };

  // By default this is an input that the op does not have, which is never read or moved along.
  struct Operand {
    TileCopier copier;
    Access access = Access::scalar;
    // The bytes by which the kernel's pointer moves for each element. It is 0 unless `in_place`.
    std::int64_t stride = 0;

    // Returns the address at which the kernel finds `part` of an input, after filling the tile if
    // that is needed. `first` says whether this is the first tile of the run.
    const void* read(const void* tensor, Range part, bool first, std::byte* tile) const;
  };

  std::array<Operand, kKernelInputs> inputs_;
  Operand out_;
  std::size_t input_count_;
  RowLayout layout_ = kAllContiguous;
  std::int64_t length_ = 0;  // The number of elements in a tile, a multiple of every period.
  NonTemporalCopy non_temporal_copy_ = nullptr;
  bool all_in_place_ = true;  // Whether each tensor is contiguous or a scalar.
  bool copies_every_tile_ = false;
  bool copies_only_by_shuffles_ = true;
};

}  // namespace ew::cpu

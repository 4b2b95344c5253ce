// Keeps vectors full where rows are short or strided: the kernel runs along the flat output, and a
// tensor that is not contiguous in that order passes through a tile on the stack.
#pragma once

#include "core/buffers.hpp"
#include "kernels/plan/stream.hpp"
#include "kernels/routine.hpp"

namespace ew::cpu {

class Tiles {
 public:
  Tiles(const Problem& problem, const Target& target);

  // Whether some tile is filled or emptied more than once.
  bool copies() const;
  // Whether no element is copied singly or row by row.
  bool cheap() const;

  // Whether the output is so large that it is better written past the caches, which saves reading
  // each of its lines first.
  static bool bypass_pays(const Problem& problem, const Target& target);

  void run(const Routine& routine, const Buffers& buffers, Range range) const;

 private:
  enum class Access {
    in_place,  // Contiguous already.
    single,    // One value, which the kernel takes as it is.
    periodic,  // The tile is filled once.
    copied,    // The tile is filled, or emptied, every time.
  };

  struct Operand {
    Stream stream;
    Access access = Access::copied;

    // Where the kernel finds `part` of an input. A periodic tile is filled only the `first` time.
    const void* read(const void* tensor, Range part, bool first, std::byte* tile) const;
    // The bytes that the tensor moves on by over `elements`, if the kernel takes it in place.
    std::int64_t step(std::int64_t elements) const {
      return access == Access::in_place ? elements * stream.element_bytes() : 0;
    }
  };

  Form form() const;

  Operand a_, b_, out_;
  std::int64_t length_ = 0;  // Elements in a tile: a multiple of every period.
  BypassFunction bypass_ = nullptr;
  bool unary_;
};

}  // namespace ew::cpu

// Lays a case's tensors out in guarded memory, and afterwards checks what happened to that memory.
#pragma once

#include <span>
#include <vector>

#include "core/buffers.hpp"
#include "datasets/inputs.hpp"
#include "validation/arena.hpp"
#include "validation/failure.hpp"

namespace ew {

// A problem with its data and its place in memory.
struct Trial {
  Problem problem;
  Offsets offsets;
  Inputs inputs;
  Range range;
  Placement placement = Placement::end;
  InPlace in_place = InPlace::no;
  std::size_t spare_bytes = 0;  // After each input, for the back end to read.
  // For each output element in `range`: what it holds before the run, and after.
  std::vector<Bits> poison, got;

  // The part of a list, with an entry for each output element, that lies in `range`.
  template <class T>
  std::span<const T> in_range(const std::vector<T>& list) const {
    return std::span(list).subspan(static_cast<std::size_t>(range.begin),
                                   static_cast<std::size_t>(range.end - range.begin));
  }
};

// Stores each value at its offset in the tensor.
void scatter(Type type, std::span<const Bits> values, std::span<const std::uint32_t> offsets,
             void* tensor);

class Stage {
 public:
  // Every byte around and between the elements gets `canary`.
  Buffers load(const Trial& trial, std::byte canary);

  // Fills in `trial.got`, and adds a failure for each memory rule that the run broke.
  void unload(Trial& trial, std::vector<Failure>& failures);

 private:
  // One tensor, with margins on the sides where it does not touch a guard.
  struct Region {
    const char* role;
    Arena arena = {};
    std::span<std::byte> tensor = {};
    std::span<std::byte> watched = {};
    std::vector<std::byte> snapshot = {};

    void place(const TensorInfo& info, Placement placement, std::size_t skew, std::size_t spare,
               std::byte canary);
    Failure trespass(Cause cause, const std::byte* address) const;
    void inspect(bool is_output, std::vector<Failure>& failures);
  };

  Region a_{"input a"}, b_{"input b"}, out_{"the output"};
};

}  // namespace ew

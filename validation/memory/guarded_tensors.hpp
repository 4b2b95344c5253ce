// Lays a case's tensors out in guarded memory, and afterwards checks what happened to that memory.
#pragma once

#include <span>
#include <vector>

#include "core/buffers.hpp"
#include "datasets/inputs.hpp"
#include "validation/judge/failure.hpp"
#include "validation/memory/guarded_memory.hpp"

namespace ew {

// One run of a kernel: the problem, its data, and where its tensors lie in memory.
struct Round {
  Problem problem;
  Offsets offsets;
  Inputs inputs;
  Range range;
  Placement placement = Placement::end;
  std::optional<std::size_t> in_place;
  std::size_t spare_bytes = 0;  // The back end may read this many bytes after each input.
  // These two have an entry for each output element in `range`. The output is filled with `poison`
  // before the run, so that an element which the kernel does not write can be recognised.
  std::vector<Bits> poison;
  std::vector<Bits> got;  // What the output held after the run.

  // Takes a list with an entry for every output element, and gives the entries in `range`.
  template <class T>
  std::span<const T> in_range(const std::vector<T>& list) const {
    return std::span(list).subspan(static_cast<std::size_t>(range.begin),
                                   static_cast<std::size_t>(range.end - range.begin));
  }
};

// Stores `value_of(i)` at the ith offset in the tensor.
template <std::invocable<std::size_t> ValueOf>
void scatter(Type type, std::span<const std::uint32_t> offsets, void* tensor, ValueOf value_of) {
  // Parameters, unlike captures, need not be read again after each store.
  const auto copy = []<class T>(T, ValueOf value, std::span<const std::uint32_t> at, void* to) {
    for (std::size_t i = 0; i < at.size(); ++i) write_as(to, at[i], static_cast<T>(value(i)));
  };
  with_width(type, [&](auto width) { copy(width, value_of, offsets, tensor); });
}

inline void scatter(Type type, std::span<const std::uint32_t> offsets, void* tensor,
                    std::span<const Bits> values) {
  scatter(type, offsets, tensor, [from = values.data()](std::size_t i) { return from[i]; });
}

// Stores one input of a round.
inline void scatter(Type type, std::span<const std::uint32_t> offsets, void* tensor,
                    const Inputs& inputs, std::size_t input) {
  scatter(type, offsets, tensor,
          [from = inputs.data(), input](std::size_t i) { return from[i][input]; });
}

class GuardedTensors {
 public:
  // Every byte around and between the elements is set to a canary, so that a write to it shows.
  Buffers load(const Round& round, std::byte canary);

  // Fills in `round.got`, and adds a failure for each memory rule that the run broke.
  void unload(Round& round, std::vector<Failure>& failures);

 private:
  // One tensor, with margins on the sides where it does not touch a guard.
  struct Region {
    const char* role;
    GuardedMemory memory = {};
    std::span<std::byte> tensor = {};
    std::span<std::byte> watched = {};
    std::vector<std::byte> snapshot = {};

    void place(const TensorInfo& info, Placement placement, std::size_t skew, std::size_t spare,
               std::byte canary);
    Failure violation(Cause cause, const std::byte* address) const;
    void inspect(bool is_output, std::vector<Failure>& failures);
  };

  PerInput<Region> inputs_ = {{{"input a"}, {"input b"}, {"input c"}}};
  Region out_{"the output"};
};

}  // namespace ew

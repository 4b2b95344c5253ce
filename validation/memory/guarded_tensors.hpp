// Lays a case's tensors out in guarded memory, and afterwards checks what happened to that memory.
#pragma once

#include <span>
#include <vector>

#include "core/buffers.hpp"
#include "datasets/tiling.hpp"
#include "validation/judge/failure.hpp"
#include "validation/memory/guarded_memory.hpp"

namespace ew {

// One run of a kernel: the problem, its data, and where its tensors lie in memory.
struct Round {
  Problem problem;
  // If there is a tiling, the lists below have entries only for the elements of its tile, and then
  // for any others that have been added. Without one, these two cover the whole output.
  std::optional<Tiling> tiling;
  Offsets offsets;
  Inputs inputs;
  Range range;
  Placement placement = Placement::end;
  Skews skews;
  std::optional<std::size_t> in_place;
  bool same_inputs = false;
  bool watch_stores = false;    // Whether to note every store to the bytes after the output.
  std::size_t spare_bytes = 0;  // The back end may read this many bytes after each input.
  // These two have an entry for each output element in `range`. The output is filled with `poison`
  // before the run, so that an element which the kernel does not write can be recognised.
  std::vector<Bits> poison;
  std::vector<Bits> got;  // What the output held after the run.

  // Makes this a round on all of the problem's output, with each element listed.
  void cover(Problem whole);

  // Takes a list like `inputs`, and gives the entries that `got` has too.
  template <class T>
  std::span<const T> in_range(const std::vector<T>& list) const {
    if (tiling) return list;
    return std::span(list).subspan(static_cast<std::size_t>(range.begin),
                                   static_cast<std::size_t>(range.end - range.begin));
  }

  // The row-major index in the output of the ith entry of `got`.
  std::int64_t index_of(std::size_t i) const {
    return tiling ? offsets.out[i] : range.begin + static_cast<std::int64_t>(i);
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

  const std::byte* output() const { return out_.tensor.data(); }

 private:
  // One tensor, with margins on the sides where it does not touch a guard.
  struct Region {
    const char* role;
    GuardedMemory memory = {};
    std::span<std::byte> tensor = {};
    // The tensor and its margins, without the part that repeats what comes before it.
    std::array<std::span<std::byte>, 2> pieces = {};
    std::array<std::vector<std::byte>, 2> snapshots = {};

    void place(const Round& round, std::size_t number, std::byte canary);
    void repeat_first_period(const Round& round, std::size_t input);
    void take_snapshots();
    Failure violation(Cause cause, const std::byte* address) const;
    void inspect(bool is_output, std::vector<Failure>& failures);
    void inspect_repeats(std::size_t period, std::vector<Failure>& failures) const;
  };

  PerInput<Region> inputs_ = {{{"input a"}, {"input b"}, {"input c"}}};
  Region out_{"the output"};
};

}  // namespace ew

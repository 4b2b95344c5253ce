// The data of a case.
#pragma once

#include <span>
#include <vector>

#include "core/element.hpp"
#include "datasets/case.hpp"
#include "datasets/ties.hpp"
#include "reference/ops/record.hpp"
#include "support/random.hpp"

namespace ew {

// Where the elements lie in their tensors. Each list has an entry for every output element, in
// row-major order, so an input that is broadcast has repeated offsets.
struct Offsets {
  PerInput<std::vector<std::uint32_t>> inputs;
  std::vector<std::uint32_t> out;

  // With a `period`, the inputs' offsets are taken modulo that.
  void assign(const Problem& problem, std::int64_t period = 0);
};

// The operands of every output element, in row-major order. Broadcast elements are repeated.
using Inputs = std::vector<Operands>;

// With the values `runs`, each input keeps to one of a few kinds of value for this many elements.
inline constexpr std::uint64_t kRunLength = 160, kRunKinds = 5;

// Draws inputs for one case after another, reusing its memory.
class InputSource {
 public:
  explicit InputSource(std::uint64_t seed) : seed_(seed) {}

  // `problem` and `offsets` must stay alive while the inputs are drawn.
  void start(const Case& test, const Problem& problem, const Offsets& offsets);

  // Draws the data of the next round.
  void draw(Inputs& inputs);

 private:
  void draw_all(Inputs& inputs);
  void draw_broadcast(Inputs& inputs);
  void put_layer_data(Inputs& inputs) const;
  Operands next(std::uint64_t& position);
  Operands from_lists(std::uint64_t position) const;
  Operands next_ordinary();
  Operands next_random();
  Operands next_hard(std::uint64_t position);
  Operands next_rare();
  Operands next_favoured(std::uint64_t position);
  Operands next_in_run(std::uint64_t position);
  Operands next_whole();
  Bits ordinary_of_sign(std::size_t input, bool negative);
  const TensorInfo& drawn_input(std::size_t i) const;

  std::uint64_t seed_;
  TieFinder tie_finder_;

  const Problem* problem_ = nullptr;
  const Offsets* offsets_ = nullptr;
  const LayerData* data_ = nullptr;
  const OpRecord* record_ = nullptr;
  // How many values each draw makes. A unary op's draws make two, and drop the second, because the
  // data behind stored case IDs depend on that.
  std::size_t drawn_ = 0;
  bool positive_a_ = false;
  Values values_ = Values::ordinary;
  Operands constant_ = {};
  Random random_{0};
  PerInput<std::vector<Bits>> lists_;
  std::span<const Operands> ties_;
  // For each input and each output element, the first output element that reads the same element
  // of that input.
  PerInput<std::vector<std::uint32_t>> first_use_;
  std::vector<std::uint32_t> scratch_;
  bool broadcasts_ = false;
  bool same_inputs_ = false;
  std::uint64_t round_ = 0;         // It starts at the case's `from`.
  std::size_t favoured_input_ = 0;  // The input that has one favoured value in each round.
  // How far listed values have got. One position serves elements whose operands are all new, and
  // the other those that share some with an earlier element. Each goes through its list in turn, so
  // that enough rounds meet every pair on every path.
  std::uint64_t joint_position_ = 0;
  std::uint64_t lone_position_ = 0;
};

}  // namespace ew

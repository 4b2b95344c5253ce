// The data of a case.
#pragma once

#include <span>
#include <vector>

#include "datasets/bits.hpp"
#include "datasets/case.hpp"
#include "datasets/random.hpp"
#include "datasets/ties.hpp"

namespace ew {

// For each output element in row-major order, where it and its inputs lie in their tensors.
struct Offsets {
  std::vector<std::uint32_t> a, b, out;

  void assign(const Problem& problem);
};

// The input elements of each output element, in row-major order: broadcasting is spelled out.
struct Inputs {
  std::vector<Bits> a, b;
};

// Draws inputs for one case after another, reusing its memory.
class InputSource {
 public:
  explicit InputSource(std::uint64_t seed) : seed_(seed) {}

  // `problem` must stay alive while its inputs are drawn.
  void start(const Case& test, const Problem& problem, const Offsets& offsets);

  // The data of the next round.
  void draw(Inputs& inputs);

 private:
  void draw_all(Inputs& inputs);
  Pair next(std::uint64_t& position);
  Pair from_lists(std::uint64_t position) const;
  Pair next_ordinary();
  Pair next_random();
  Pair next_hard(std::uint64_t position);
  Pair next_rare();

  std::uint64_t seed_;
  TieFinder tie_finder_;

  const Problem* problem_ = nullptr;
  Values values_ = Values::ordinary;
  Pair constant_;
  Random random_{0};
  std::vector<Bits> list_a_, list_b_;
  std::span<const Pair> ties_;
  // For each output element, the first that has the same element of that input.
  std::vector<std::uint32_t> first_a_, first_b_, scratch_;
  bool broadcasts_ = false;
  // Where listed values have got to: for pairs, and for an input whose partner is broadcast. Each
  // goes through its list in turn, so that enough rounds meet every pair on every path.
  std::uint64_t pair_position_ = 0;
  std::uint64_t lone_position_ = 0;
};

}  // namespace ew

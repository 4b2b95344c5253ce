#include "datasets/inputs.hpp"

#include <utility>

#include "datasets/draws.hpp"
#include "reference/tensor.hpp"

namespace ew {
namespace {

void find_first_uses(const std::vector<std::uint32_t>& offsets, std::vector<std::uint32_t>& first,
                     std::vector<std::uint32_t>& by_offset) {
  first.resize(offsets.size());
  if (offsets.empty()) return;
  // No stride is negative, so the last element lies furthest.
  by_offset.resize(std::max<std::size_t>(by_offset.size(), std::size_t{offsets.back()} + 1));
  for (auto i = static_cast<std::uint32_t>(offsets.size()); i-- > 0;) by_offset[offsets[i]] = i;
  for (std::size_t i = 0; i < offsets.size(); ++i) first[i] = by_offset[offsets[i]];
}

// Layout, threads and the like are left out, so that dropping them from an ID keeps the data.
std::uint64_t data_seed(std::uint64_t seed, const Case& test) {
  std::uint64_t hash = mix(mix(seed, test.cell), static_cast<unsigned>(test.values));
  for (const Shape* shape : {&test.shapes.a, &test.shapes.b}) {
    hash = mix(hash, shape->size());
    for (const std::int64_t extent : *shape) hash = mix(hash, static_cast<std::uint64_t>(extent));
  }
  hash = mix(hash, std::bit_cast<std::uint32_t>(test.quantizations.a.scale));
  return mix(hash, static_cast<std::uint64_t>(test.from));
}

// Adding a to the high part makes both inputs change from one lane to the next.
Pair nth_pair(const Cell& cell, std::uint64_t n) {
  return {static_cast<Bits>(n) & mask_of(cell.a),
          static_cast<Bits>((n >> width_of(cell.a)) + n) & mask_of(cell.b)};
}

void assign_list(std::vector<Bits>& list, Values values, const TensorInfo& tensor) {
  const bool limits = values == Values::limits;
  if (is_float(tensor.type)) {
    list = limits ? floats::limits(tensor.type) : floats::special(tensor.type);
  } else {
    list = limits ? integers::limits(tensor) : integers::special(tensor);
  }
}

}  // namespace

void Offsets::assign(const Problem& problem) {
  for (auto* list : {&a, &b, &out}) list->resize(static_cast<std::size_t>(problem.all().end));
  reference::for_each_position(problem, problem.all(), [&](const reference::Position& at) {
    const auto i = static_cast<std::size_t>(at.index);
    a[i] = static_cast<std::uint32_t>(at.a);
    b[i] = static_cast<std::uint32_t>(at.b);
    out[i] = static_cast<std::uint32_t>(at.out);
  });
}

void InputSource::start(const Case& test, const Problem& problem, const Offsets& offsets) {
  problem_ = &problem;
  values_ = test.values;
  constant_ = test.constant;
  random_ = Random(data_seed(seed_, test));
  find_first_uses(offsets.a, first_a_, scratch_);
  find_first_uses(offsets.b, first_b_, scratch_);
  const auto repeats = [](const std::vector<std::uint32_t>& first) {
    return !first.empty() && first.back() != first.size() - 1;
  };
  broadcasts_ = repeats(first_a_) || repeats(first_b_);

  pair_position_ = static_cast<std::uint64_t>(test.from);
  if (values_ == Values::special || values_ == Values::limits || values_ == Values::rare) {
    assign_list(list_a_, values_, problem.a);
    assign_list(list_b_, values_, problem.b);
    pair_position_ = random_.below(list_b_.size()) * list_a_.size();
  } else if (values_ == Values::hard) {
    if (has_tie_search(problem.cell)) ties_ = tie_finder_.find(problem);
    pair_position_ = random_.bits();
  }
  lone_position_ = pair_position_;
}

void InputSource::draw(Inputs& inputs) {
  const std::size_t count = first_a_.size();
  inputs.a.resize(count);
  inputs.b.resize(count);
  if (values_ == Values::all && !broadcasts_) return draw_all(inputs);
  // A hard pair stays hard under broadcasting only if the shared element meets its partner again.
  const auto partner_again = [&] { return values_ == Values::hard && random_.one_in(2); };
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t a = first_a_[i];
    const std::size_t b = first_b_[i];
    Pair pair{inputs.a[a], inputs.b[b]};
    if (a == i && b == i) {
      pair = next(pair_position_);
    } else if (a == i) {
      pair.a = partner_again() ? inputs.a[b] : next(lone_position_).a;
    } else if (b == i) {
      pair.b = partner_again() ? inputs.b[a] : next(lone_position_).b;
    }
    inputs.a[i] = pair.a;
    inputs.b[i] = pair.b;
  }
}

inline Pair InputSource::next(std::uint64_t& position) {
  const Cell& cell = problem_->cell;
  const std::uint64_t at = position++;
  switch (values_) {
    case Values::ordinary: return next_ordinary();
    case Values::random: return next_random();
    case Values::special:
    case Values::limits: return from_lists(at);
    case Values::hard: return next_hard(at);
    case Values::rare: return next_rare();
    case Values::grid: return floats::grid(cell.a, static_cast<std::int64_t>(at));
    case Values::constant: return constant_;
    case Values::all: break;
  }
  return nth_pair(cell, at);
}

// The exhaustive suite's inner loop.
void InputSource::draw_all(Inputs& inputs) {
  const Cell cell = problem_->cell;
  const std::uint64_t first = std::exchange(pair_position_, pair_position_ + inputs.a.size());
  for (std::size_t i = 0; i < inputs.a.size(); ++i) {
    const Pair pair = nth_pair(cell, first + i);
    inputs.a[i] = pair.a;
    inputs.b[i] = pair.b;
  }
}

// The diagonals of the table of all pairs, one after another.
Pair InputSource::from_lists(std::uint64_t position) const {
  const std::uint64_t row = position % list_a_.size();
  return {list_a_[row], list_b_[(position / list_a_.size() + row) % list_b_.size()]};
}

Pair InputSource::next_ordinary() {
  if (is_float(problem_->cell.a)) return floats::ordinary(problem_->cell, random_);
  return {integers::ordinary(problem_->a, random_), integers::ordinary(problem_->b, random_)};
}

Pair InputSource::next_random() {
  const Cell& cell = problem_->cell;
  if (is_float(cell.a)) return floats::any(cell, random_);
  return {random_.bits() & mask_of(cell.a), random_.bits() & mask_of(cell.b)};
}

Pair InputSource::next_hard(std::uint64_t position) {
  const Cell& cell = problem_->cell;
  if (is_float(cell.a)) return floats::hard(cell, random_);
  if (has_tie_search(cell)) return ties_[position % ties_.size()];
  if (is_quantized(cell.out)) return {static_cast<Bits>(position) & mask_of(cell.a)};
  return integers::hard(*problem_, random_);
}

Pair InputSource::next_rare() {
  Pair pair = next_ordinary();
  if (!random_.one_in(24)) return pair;
  const std::size_t sides = problem_->unary() ? 0 : random_.below(3);
  if (sides != 1) pair.a = random_.pick(list_a_);
  if (sides != 0) pair.b = random_.pick(list_b_);
  return pair;
}

}  // namespace ew

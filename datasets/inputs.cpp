#include "datasets/inputs.hpp"

#include <utility>

#include "datasets/value_lists.hpp"
#include "reference/ops/integer_draws.hpp"
#include "reference/tensor.hpp"

namespace ew {
namespace {

// Offsets that are equal modulo the period, unless that is 0, count as one.
void find_first_uses(const std::vector<std::uint32_t>& offsets, std::uint32_t period,
                     std::vector<std::uint32_t>& first, std::vector<std::uint32_t>& by_offset) {
  first.resize(offsets.size());
  if (offsets.empty()) return;
  // No stride is negative, so the last element lies furthest.
  by_offset.resize(
      std::max<std::size_t>(by_offset.size(), period > 0 ? period : offsets.back() + 1));
  const auto entry = [&](std::size_t i) -> std::uint32_t& {
    return by_offset[period > 0 ? offsets[i] % period : offsets[i]];
  };
  for (auto i = static_cast<std::uint32_t>(offsets.size()); i-- > 0;) entry(i) = i;
  for (std::size_t i = 0; i < offsets.size(); ++i) first[i] = entry(i);
}

std::size_t values_per_draw(const Cell& cell) {
  return std::max<std::size_t>(cell.inputs.size(), 2);
}

// Layout, threads and the like are left out, so that dropping them from an ID keeps the data.
std::uint64_t data_seed(std::uint64_t seed, const Case& test) {
  std::uint64_t hash =
      mix(mix(test.seed.value_or(seed), test.cell), static_cast<unsigned>(test.values));
  for (const Shape& shape : std::span(test.shapes).first(values_per_draw(test.cell))) {
    hash = mix(hash, shape.size());
    for (const std::int64_t extent : shape) hash = mix(hash, static_cast<std::uint64_t>(extent));
  }
  hash = mix(hash, std::bit_cast<std::uint32_t>(test.quantizations.inputs[0].scale));
  return mix(hash, static_cast<std::uint64_t>(test.from));
}

// Counts through all operands. Adding n to the higher parts makes every input change from one lane
// to the next.
Operands nth_operands(const Cell& cell, std::uint64_t n) {
  Operands operands = {n & mask_of(cell.a())};
  unsigned shift = 0;
  for (std::size_t i = 1; i < cell.inputs.size(); ++i) {
    shift += width_of(cell.inputs[i - 1]);
    operands[i] = ((shift < 64 ? n >> shift : 0) + n) & mask_of(cell.inputs[i]);
  }
  return operands;
}

// A float whose magnitude is from 1/8 up to 8.
Bits ordinary_float(Type type, bool positive, Random& random) {
  const unsigned digits = fraction_width(type);
  const Bits eighth = static_cast<Bits>(exponent_bias(type) - 3) << digits;
  const std::uint32_t bits = random.bits();
  return (positive ? 0 : bits & top_bit(type)) | (eighth + bits % (6U << digits));
}

}  // namespace

void Offsets::assign(const Problem& problem, std::int64_t period) {
  const auto count = static_cast<std::size_t>(problem.all().end);
  const std::size_t input_count = problem.inputs.size();
  for (std::size_t k = 0; k < kMaxInputs; ++k) inputs[k].resize(k < input_count ? count : 0);
  out.resize(count);
  reference::for_each_position(problem, problem.all(), [&](const reference::Position& at) {
    const auto i = static_cast<std::size_t>(at.index);
    for (std::size_t k = 0; k < input_count; ++k)
      inputs[k][i] = static_cast<std::uint32_t>(period > 0 ? at.inputs[k] % period : at.inputs[k]);
    out[i] = static_cast<std::uint32_t>(at.out);
  });
}

void InputSource::start(const Case& test, const Problem& problem, const Offsets& offsets) {
  problem_ = &problem;
  record_ = &record_of(problem.cell.op);
  drawn_ = values_per_draw(problem.cell);
  positive_a_ = is_float(problem.cell.a()) && has_positive_domain(problem.cell);
  values_ = test.values;
  constant_ = test.constant;
  data_ = test.data == 0 || values_ == Values::constant ? nullptr : &layer_data(test.data);
  offsets_ = &offsets;
  random_ = Random(data_seed(seed_, test));
  same_inputs_ = test.same_inputs;
  round_ = static_cast<std::uint64_t>(test.from);
  broadcasts_ = false;
  for (std::size_t k = 0; k < problem.inputs.size(); ++k) {
    std::vector<std::uint32_t>& first = first_use_[k];
    find_first_uses(offsets.inputs[k], static_cast<std::uint32_t>(test.period), first, scratch_);
    broadcasts_ |= !first.empty() && first.back() != first.size() - 1;
  }

  joint_position_ = static_cast<std::uint64_t>(test.from);
  if (values_ == Values::special || values_ == Values::limits || values_ == Values::rare) {
    for (std::size_t k = 0; k < drawn_; ++k) {
      lists_[k] = (values_ == Values::limits ? limit_values : special_values)(drawn_input(k));
    }
    joint_position_ = random_.below(lists_[1].size()) * lists_[0].size();
  } else if (values_ == Values::hard) {
    if (has_tie_search(problem.cell)) ties_ = tie_finder_.find(problem);
    joint_position_ = random_.bits();
  } else if (values_ == Values::favoured || values_ == Values::runs) {
    for (std::size_t k = 0; k < drawn_; ++k) lists_[k] = special_values(drawn_input(k));
    favoured_input_ = element_count(problem.a().shape) < element_count(problem.b().shape) ? 0 : 1;
    if (values_ == Values::favoured)
      lists_[favoured_input_] = favoured_values(drawn_input(favoured_input_));
  }
  lone_position_ = joint_position_;
}

void InputSource::draw(Inputs& inputs) {
  inputs.resize(first_use_[0].size());
  if (values_ == Values::all && !broadcasts_) {
    draw_all(inputs);
  } else {
    draw_broadcast(inputs);
  }
  if (data_ != nullptr) put_layer_data(inputs);
  for (std::size_t i = 0; same_inputs_ && i < inputs.size(); ++i) inputs[i][1] = inputs[i][0];
  // Other people's kernels need not take any byte but 0 and 1 for a bool.
  for (std::size_t k = 0; values_ != Values::constant && k < problem_->inputs.size(); ++k) {
    if (problem_->cell.inputs[k] != Type::boolean) continue;
    for (Operands& operands : inputs) operands[k] &= 1U;
  }
  ++round_;
}

// The values go into memory in their order, and start again if a tensor has more elements.
void InputSource::put_layer_data(Inputs& inputs) const {
  for (std::size_t k = 0; k < problem_->inputs.size(); ++k) {
    const Type type = problem_->cell.inputs[k];
    const std::span<const char> bytes = data_->values_of(k, values_ == Values::recorded);
    const auto count = static_cast<std::int64_t>(bytes.size() / size_of(type));
    for (std::size_t i = 0; count > 0 && i < inputs.size(); ++i)
      inputs[i][k] = read_bits(type, bytes.data(), offsets_->inputs[k][i] % count);
  }
}

// An element keeps each operand that an earlier element has already read, and draws the others.
void InputSource::draw_broadcast(Inputs& inputs) {
  const std::size_t input_count = problem_->inputs.size();
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    std::size_t earlier = i;  // An element with which this one shares an operand.
    for (std::size_t k = 0; k < input_count; ++k)
      earlier = std::min<std::size_t>(earlier, first_use_[k][i]);
    if (earlier == i) {
      inputs[i] = next(joint_position_);
      std::fill(inputs[i].begin() + static_cast<std::ptrdiff_t>(input_count), inputs[i].end(), 0);
      continue;
    }
    inputs[i] = {};
    for (std::size_t k = 0; k < input_count; ++k) {
      const std::size_t first = first_use_[k][i];
      // A hard pair stays hard under broadcasting only if the shared element meets its partner
      // again.
      inputs[i][k] = first != i                                     ? inputs[first][k]
                     : values_ == Values::hard && random_.one_in(2) ? inputs[earlier][k]
                                                                    : next(lone_position_)[k];
    }
  }
}

// The exhaustive suite's inner loop.
void InputSource::draw_all(Inputs& inputs) {
  const Cell cell = problem_->cell;
  const std::uint64_t first = std::exchange(joint_position_, joint_position_ + inputs.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i] = nth_operands(cell, first + i);
}

const TensorInfo& InputSource::drawn_input(std::size_t i) const {
  return problem_->inputs[std::min(i, problem_->inputs.size() - 1)];
}

inline Operands InputSource::next(std::uint64_t& position) {
  const Cell& cell = problem_->cell;
  const std::uint64_t at = position++;
  switch (values_) {
    case Values::ordinary:
    case Values::recorded: return next_ordinary();
    case Values::random: return next_random();
    case Values::special:
    case Values::limits: return from_lists(at);
    case Values::hard: return next_hard(at);
    case Values::rare: return next_rare();
    case Values::grid:
      return record_->hard_inputs.grid(FloatFormat(cell.a()), static_cast<std::int64_t>(at));
    case Values::constant: return constant_;
    case Values::favoured: return next_favoured(at);
    case Values::runs: return next_in_run(at);
    case Values::whole: return next_whole();
    case Values::all: break;
  }
  return nth_operands(cell, at);
}

// Walks the table of all combinations along its diagonals, so that every input changes each time.
Operands InputSource::from_lists(std::uint64_t position) const {
  const std::uint64_t row = position % lists_[0].size();
  Operands operands = {lists_[0][row]};
  for (std::size_t k = 1; k < problem_->inputs.size(); ++k) {
    position /= lists_[k - 1].size();
    operands[k] = lists_[k][(position + row) % lists_[k].size()];
  }
  return operands;
}

Operands InputSource::next_ordinary() {
  Operands operands = {};
  for (std::size_t k = 0; k < drawn_; ++k) {
    const TensorInfo& input = drawn_input(k);
    operands[k] = is_float(input.type) ? ordinary_float(input.type, k == 0 && positive_a_, random_)
                                       : ordinary_integer(input, random_);
  }
  return operands;
}

Operands InputSource::next_random() {
  Operands operands = {};
  for (std::size_t k = 0; k < drawn_; ++k) operands[k] = any_element(drawn_input(k).type, random_);
  const Type type = problem_->cell.a();
  if (!is_float(type) || is_unary(problem_->cell.op) || random_.one_in(2)) return operands;
  // Two unrelated floats seldom interact, so half of the time the second suits the first.
  if (record_->hard_inputs.grid != nullptr) {
    return record_->hard_inputs.grid(FloatFormat(type), random_.between(0, kGridSize - 1));
  }
  const Bits own = top_bit(type) | ((Bits{8} << fraction_width(type)) - 1);
  operands[1] = (operands[0] & ~own) | (operands[1] & own);
  return operands;
}

Operands InputSource::next_hard(std::uint64_t position) {
  const Cell& cell = problem_->cell;
  if (is_float(cell.a()) && record_->hard_inputs.floats != nullptr)
    return record_->hard_inputs.floats(FloatFormat(cell.a()), random_);
  if (has_tie_search(cell)) return ties_[position % ties_.size()];
  if (is_quantized(cell.a()) && is_quantized(cell.out)) return nth_operands(cell, position);
  return record_->hard_inputs.integers(*problem_, random_);
}

// Ordinary values, with a special one now and then in one input or in all of them.
Operands InputSource::next_rare() {
  Operands operands = next_ordinary();
  if (!random_.one_in(24)) return operands;
  const std::size_t count = problem_->inputs.size();
  const std::size_t chosen = count == 1 ? 0 : random_.below(count + 1);
  for (std::size_t k = 0; k < count; ++k) {
    if (chosen == k || chosen == count) operands[k] = random_.pick(lists_[k]);
  }
  return operands;
}

Bits InputSource::ordinary_of_sign(std::size_t input, bool negative) {
  const TensorInfo& tensor = drawn_input(input);
  const Type type = tensor.type;
  if (is_float(type)) return ordinary_float(type, true, random_) | (negative ? top_bit(type) : 0);
  const std::int64_t zero = tensor.quantization.zero_point;
  const std::int64_t step =
      std::abs(std::max(to_integer(type, ordinary_integer(tensor, random_)), -INT64_MAX) - zero);
  return saturated(type, negative ? zero - step : zero + step);
}

// The other input takes its special values in turn, between ordinary ones of either sign.
Operands InputSource::next_favoured(std::uint64_t position) {
  Operands operands = {};
  for (std::size_t k = 0; k < drawn_; ++k) {
    const std::vector<Bits>& list = lists_[k];
    operands[k] = k == favoured_input_ ? list[round_ % list.size()]
                  : position % 3 == 2  ? list[position / 3 % list.size()]
                                       : ordinary_of_sign(k, position % 3 == 1);
  }
  return operands;
}

// Each input keeps to one kind of value for a whole run, and the runs take every pair of kinds.
Operands InputSource::next_in_run(std::uint64_t position) {
  enum Kind { kZero, kPositive, kNegative, kOneSpecial, kOneOrdinary };
  const std::uint64_t run = position / kRunLength;
  Operands operands = {};
  std::uint64_t kinds = run;
  for (std::size_t k = 0; k < drawn_; ++k, kinds /= kRunKinds) {
    const TensorInfo& input = drawn_input(k);
    const std::uint64_t kind = kinds % kRunKinds;
    const std::uint64_t choice = run / kRunKinds + run * k;
    const std::int32_t zero = input.quantization.zero_point;
    operands[k] = kind == kZero         ? from_real(input.type, zero)
                  : kind == kOneSpecial ? lists_[k][(choice + 1) % lists_[k].size()]
                  : kind == kOneOrdinary
                      ? nearest_element(input, 2 + static_cast<double>(choice % 5))
                      : ordinary_of_sign(k, kind == kNegative);
  }
  return operands;
}

// The inputs of a comparison stay so small that they are often equal.
Operands InputSource::next_whole() {
  Operands operands = {};
  for (std::size_t k = 0; k < drawn_; ++k) {
    const std::int64_t most = is_comparison(problem_->cell.op) ? 2 : 2 << random_.below(10);
    const auto whole = static_cast<double>(random_.between(-most, most));
    operands[k] = nearest_element(drawn_input(k), whole);
  }
  return operands;
}

}  // namespace ew

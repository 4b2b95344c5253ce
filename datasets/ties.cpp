#include "datasets/ties.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "reference/ops/integer_draws.hpp"
#include "reference/ops/record.hpp"
#include "reference/scalar.hpp"

namespace ew {
namespace {

constexpr std::size_t kTiesKept = 64;

// The pairs with the lowest scores.
class Shortlist {
 public:
  void offer(double score, Operands pair) {
    if (score >= cutoff_) return;
    entries_.emplace_back(score, pair[0], pair[1]);
    if (entries_.size() == 2 * kTiesKept) trim();
  }

  void append_to(std::vector<Operands>& pairs) {
    trim();
    for (const auto& [score, a, b] : entries_) pairs.push_back({a, b});
  }

 private:
  void trim() {
    std::sort(entries_.begin(), entries_.end());
    if (entries_.size() < kTiesKept) return;
    entries_.resize(kTiesKept);
    cutoff_ = std::get<0>(entries_.back());
  }

  std::vector<std::tuple<double, Bits, Bits>> entries_;
  double cutoff_ = 1;
};

Operands sample_codes(const Problem& problem, Random& random) {
  const Bits mask = mask_of(problem.cell.a());
  const auto draw = [&](const TensorInfo& tensor) {
    return random.one_in(2) ? ordinary_integer(tensor, random) : random.bits() & mask;
  };
  const Bits a = draw(problem.a());
  if (!random.one_in(8)) return {a, draw(problem.b())};
  // Under a tiny output scale, only operands that cancel stay in range.
  return {a, (random.one_in(2) ? a : Bits{0} - a) & mask};
}

std::vector<Operands> search_ties(const Problem& problem) {
  const Type type = problem.cell.a();
  const std::int32_t zero = problem.out.quantization.zero_point;
  const auto low = static_cast<double>(info(type).min - zero - 1);
  const auto high = static_cast<double>(info(type).max - zero + 1);
  const bool narrow = size_of(type) == 1;
  // The search is much of the time of `smoke`, so each 8-bit code is dequantized only once.
  const auto formula = record_of(problem.cell.op).definition.real;
  const auto real = [type](const TensorInfo& input, Bits code) {
    return reference::dequantize(static_cast<double>(to_integer(type, code)), input.quantization);
  };
  std::array<double, 256> a_values{}, b_values{};
  for (Bits code = 0; narrow && code < a_values.size(); ++code) {
    a_values[code] = real(problem.a(), code);
    b_values[code] = real(problem.b(), code);
  }
  Random random(0);
  Shortlist exact;
  Shortlist near;
  for (Bits i = 0; i < (narrow ? 65536 : 16384); ++i) {
    // An odd multiplier visits every pair, in an order that favours none among equal scores.
    const Bits shuffled = i * 40503U;
    const Operands pair =
        narrow ? Operands{shuffled & 255U, (shuffled >> 8U) & 255U} : sample_codes(problem, random);
    const double steps =
        narrow ? formula({a_values[pair[0]], b_values[pair[1]], 0}) / problem.out.quantization.scale
               : reference::unrounded_steps(problem, pair);
    if (std::isnan(steps) || steps <= low || steps >= high) continue;
    const double distance = 0.5 - std::fabs(steps - std::rint(steps));
    (distance == 0 ? exact : near).offer(distance, pair);
  }
  std::vector<Operands> pairs = {Operands{from_integer(type, problem.a().quantization.zero_point),
                                          from_integer(type, problem.b().quantization.zero_point)}};
  exact.append_to(pairs);
  near.append_to(pairs);
  return pairs;
}

}  // namespace

const std::vector<Operands>& TieFinder::find(const Problem& problem) {
  if (problem.cell != cell_) searches_.clear();
  cell_ = problem.cell;
  const Quantizations wanted{{problem.a().quantization, problem.b().quantization},
                             problem.out.quantization};
  for (const Search& search : searches_) {
    if (search.quantizations == wanted) return search.pairs;
  }
  searches_.push_back({wanted, search_ties(problem)});
  return searches_.back().pairs;
}

}  // namespace ew

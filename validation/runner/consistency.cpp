#include "validation/runner/consistency.hpp"

#include <numeric>

#include "datasets/value_lists.hpp"

namespace ew {
namespace {

// Of a long output, the last elements and a sample of the rest are run again.
constexpr std::size_t kMostRunAgain = 384;
constexpr std::size_t kLastRunAgain = 128;

// Whole vectors of up to this many lanes, so that what was in a tail lands in a body.
constexpr std::size_t kWholeLanes = 64;

}  // namespace

bool ConsistencyCheck::plan(const Case& test, const Round& first, const Terms& terms, int attempt) {
  const std::size_t count = first.got.size();
  const std::size_t short_length = 2 * kWholeLanes >> attempt;
  if (short_length == 0) return false;
  Random random(count);
  std::vector<std::size_t> chosen(std::min(count, attempt == 0 ? kMostRunAgain : short_length));
  std::iota(chosen.rbegin(), chosen.rend(), count - chosen.size());
  for (std::size_t i = kLastRunAgain; count > kMostRunAgain && i < chosen.size(); ++i) {
    chosen[i] = random.below(count);
  }
  for (std::size_t i = chosen.size(); i > 1; --i) std::swap(chosen[i - 1], chosen[random.below(i)]);

  // Each goes once among the other chosen elements, and once where every fourth lane holds a
  // special value. A short vector has room for only the first.
  const auto whole = [](std::size_t n) {
    return (n + kWholeLanes - 1) / kWholeLanes * kWholeLanes;
  };
  const std::size_t middle = whole(chosen.size());
  const std::size_t length = attempt > 0 ? short_length : middle + whole(chosen.size() * 4 / 3 + 1);
  moves_.clear();
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    moves_.push_back({chosen[i], i});
    if (attempt == 0) moves_.push_back({chosen[i], middle + i + i / 3 + 1});
  }

  const Cell& cell = first.problem.cell;
  const Shape shape = {static_cast<std::int64_t>(length)};
  second_.cover(problem_of(plain_case(test, same_shapes(cell, shape))).value());
  second_.poison.assign(length, 0);
  Operands filler = {};
  for (std::size_t i = 0; i < cell.inputs.size(); ++i) filler[i] = from_real(cell.inputs[i], 1.25);
  second_.inputs.assign(length, filler);
  if (is_float(cell.a()) && attempt == 0) {
    const std::vector<Bits> special = special_values(first.problem.a());
    for (std::size_t i = middle; i < middle + chosen.size() * 4 / 3 + 1; i += 4)
      second_.inputs[i][0] = random.pick(special);
  }
  confine(terms, cell, second_.inputs);
  return true;
}

Round& ConsistencyCheck::arrange(const Round& first) {
  const std::span<const Operands> operands = first.in_range(first.inputs);
  for (const Move& move : moves_) second_.inputs[move.to] = operands[move.from];
  return second_;
}

void ConsistencyCheck::compare(const Round& first, const Judge& judge,
                               const Judge::Report& report) const {
  const Type type = first.problem.cell.out;
  std::size_t last = first.got.size();
  for (const auto [from, to] : moves_) {
    const Bits got = first.got[from];
    const Bits again = second_.got[to];
    if (from == last || got == again || judge.same(got, again)) continue;
    last = from;
    report({static_cast<std::int64_t>(from), second_.inputs[to], again, got,
            distance(type, again, got)});
  }
}

}  // namespace ew

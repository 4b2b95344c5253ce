#include "reference/ops/record.hpp"

#include <span>

#include "reference/ops/activations.hpp"
#include "reference/ops/arithmetic.hpp"
#include "reference/ops/comparisons.hpp"
#include "reference/ops/functions.hpp"
#include "reference/ops/logic.hpp"

namespace ew {
namespace {

// The records by op, and whether each op has exactly one.
constexpr auto kRecordOfOp = [] {
  using Family = std::span<const OpRecord>;
  std::array<const OpRecord*, kOps.size()> by_op{};
  std::array<int, kOps.size()> found{};
  for (const Family family :
       {Family(kArithmeticRecords), Family(kComparisonRecords), Family(kFunctionRecords),
        Family(kActivationRecords), Family(kLogicRecords)}) {
    for (const OpRecord& record : family) {
      const auto op = static_cast<std::size_t>(Op{record.op});
      by_op.at(op) = &record;
      ++found.at(op);
    }
  }
  return std::pair(by_op, std::ranges::all_of(found, [](int count) { return count == 1; }));
}();

static_assert(kRecordOfOp.second, "each op in kOps needs exactly one record in reference/ops/");

}  // namespace

const OpRecord& record_of(Op op) { return *kRecordOfOp.first[static_cast<std::size_t>(op)]; }

bool has_positive_domain(const Cell& cell) {
  const std::optional<Interval> a = record_of(cell.op).domain.ranges(FloatFormat(cell.a()))[0];
  return a && a->low >= 0;
}

}  // namespace ew

// Each op's record has to agree with its signature.
#include "reference/ops/record.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "reference/tensor.hpp"

namespace ew {
namespace {

static_assert(!std::is_default_constructible_v<Definition> &&
                  !std::is_default_constructible_v<Domain> &&
                  !std::is_default_constructible_v<HardInputs> &&
                  !std::is_default_constructible_v<Bounds> &&
                  !std::is_default_constructible_v<Scaling> &&
                  !std::is_default_constructible_v<BenchmarkInputs>,
              "a record that leaves out a part must not compile");

TEST(Records, EachHasWhatItsCellsNeed) {
  for (const OpSignature& op : kOps) {
    SCOPED_TRACE(op.name);
    const OpRecord& record = record_of(op.op);
    const bool has_integers = std::any_of(kCells.begin(), kCells.end(), [&](const Cell& cell) {
      return cell.op == op.op && is_integer(cell.a());
    });
    const bool approximate = has_flag(op.op, kApproximate);
    EXPECT_EQ(Op{record.op}, op.op);
    EXPECT_TRUE(record.domain.ranges);
    EXPECT_EQ(record.definition.real != nullptr, op.types.has(Type::f32));
    EXPECT_TRUE(record.hard_inputs.floats || record.hard_inputs.integers);
    EXPECT_EQ(record.definition.integer != nullptr, has_integers);
    EXPECT_EQ(record.hard_inputs.integers != nullptr, has_integers);
    EXPECT_EQ(record.bounds.strict_ulp > 0, approximate);
    EXPECT_EQ(record.hard_inputs.grid != nullptr, approximate && op.inputs > 1);
    const PerInput<Interval>& timed = record.benchmark.floats;
    for (std::size_t i = 0; i < op.inputs; ++i) EXPECT_LT(timed[i].low, timed[i].high);
  }
}

TEST(Positions, ThreeInputsBroadcastTogether) {
  const Problem problem{
      .inputs = {{Type::f32, {2, 1}, {1, 1}}, {Type::f32, {3}, {2}}, {Type::u8, {2, 3}, {1, 2}}},
      .out = {Type::f32, {2, 3}, {3, 1}}};
  std::vector<PerInput<std::int64_t>> seen;
  reference::for_each_position(problem, {1, 5},
                               [&](const reference::Position& at) { seen.push_back(at.inputs); });
  EXPECT_EQ(seen, (decltype(seen){{0, 2, 2}, {0, 4, 4}, {1, 0, 1}, {1, 2, 3}}));
}

}  // namespace
}  // namespace ew

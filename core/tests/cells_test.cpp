#include "core/cells.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "core/names.hpp"
#include "core/problem.hpp"

namespace ew {
namespace {

TEST(Cells, EachOpHasTheCellsOfTheMatrix) {
  // Types, plus a second policy for each integer form that can overflow.
  const std::vector<std::pair<int, std::vector<std::string_view>>> expected = {
      {26, {"add", "sub", "mul"}},
      {20, {"div"}},
      {18, {"squared_diff"}},
      {13, {"min", "max", "neg", "abs", "clamp"}},
      {13, {"equal", "not_equal", "greater", "greater_equal", "less", "less_equal"}},
      {12, {"prelu"}},
      {11, {"select"}},
      {10, {"relu"}},
      {8, {"and", "or", "xor", "not"}},
      {5, {"rsqrt", "exp", "log", "sin", "round", "leaky_relu", "sqrt", "square", "reciprocal"}},
      {5, {"floor", "ceil", "cos", "atan", "tanh", "erf", "sigmoid", "silu", "gelu", "gelu_tanh"}},
      {5, {"elu", "softplus", "hard_swish"}},
      {3, {"pow", "copysign"}},
      // There are 110 pairs of plain types, of which 27 can overflow, and 27 with a quantized side.
      {164, {"cast"}}};
  std::map<std::string_view, int> counted;
  for (const Cell& cell : kCells) ++counted[name(cell.op)];
  std::size_t listed = 0;
  for (const auto& [count, ops] : expected) {
    for (const std::string_view op : ops) EXPECT_EQ(counted[op], count) << op;
    listed += ops.size();
  }
  EXPECT_EQ(listed, kOps.size());
  EXPECT_EQ(std::ranges::count_if(kCells, is_approximate), 48);
  EXPECT_EQ(std::ranges::count_if(kCells, is_in_first_release), 244);
}

TEST(Cells, EachResolvesToItself) {
  for (const Cell& cell : kCells) {
    Operation operation{cell.op, {cell.a()}, {}, {cell.out}, cell.overflow};
    if (!is_unary(cell.op)) operation.b = TensorInfo{cell.b()};
    if (cell.inputs.size() > 2) operation.c = TensorInfo{cell.inputs[2]};
    const Problem problem = resolve(operation).value();
    EXPECT_EQ(problem.cell, cell) << name(cell);
    EXPECT_EQ(resolve(to_operation(problem)).value().cell, cell) << name(cell);
  }
}

TEST(Names, CellsHaveUniqueAndStableOnes) {
  for (const Cell& cell : kCells) EXPECT_EQ(parse_cell(name(cell)).value(), cell) << name(cell);
  EXPECT_EQ(name(Cell{Op::add, {Type::u8, Type::s16}, Type::s16, Overflow::saturate}),
            "add.saturate/u8.s16.s16");
  EXPECT_EQ(name(uniform_cell(Op::less, Type::f16)), "less/f16");
}

TEST(Names, TheTablesAreInTheOrderOfTheEnumerators) {
  for (const OpSignature& row : kOps) EXPECT_EQ(parse_op(row.name).value(), row.op);
  for (const TypeInfo& row : kTypes) EXPECT_EQ(parse_type(row.name).value(), row.type);
  EXPECT_EQ(parse_overflow("saturate").value(), Overflow::saturate);
  EXPECT_EQ(parse_rounding("half_away").value(), Rounding::half_away);
  EXPECT_EQ(parse_rounding("half_up").value(), Rounding::half_up);
}

TEST(Names, OnlyANearOneIsSuggested) {
  const auto reason = [](const char* text) {
    return unknown_name("op", text, {"a", "sin", "pow", "greater", "greater_equal"}).reason();
  };
  for (const std::string far : {"b", "cos", "foo", "gelu", "sigmoid", "gr"}) {
    EXPECT_EQ(reason(far.c_str()),
              "unknown op '" + far + "'. Known: a sin pow greater greater_equal");
  }
  for (const auto& [typed, meant] : {std::pair{"sni", "sin"},
                                     {"POW", "pow"},
                                     {"A", "a"},
                                     {"great", "greater"},
                                     {"greaterequl", "greater_equal"}}) {
    EXPECT_NE(reason(typed).find(std::string("did you mean '") + meant + "'?"), std::string::npos)
        << typed;
  }
}

TEST(Names, AnUnknownOneGetsTheNearest) {
  EXPECT_TRUE(parse_op("SQRT").status().reason().starts_with(
      "unknown op 'SQRT'; did you mean 'sqrt'? Known: add sub"));
  EXPECT_EQ(parse_cell("exp/f33").status().reason(),
            "unknown cell 'exp/f33'; did you mean 'exp/f32'?");
  EXPECT_LT(parse_type(std::string(100000, 'x')).status().reason().size(), 300U);
}

}  // namespace
}  // namespace ew

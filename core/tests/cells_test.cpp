#include "core/cells.hpp"

#include <gtest/gtest.h>

#include <map>

#include "core/names.hpp"
#include "core/problem.hpp"

namespace ew {
namespace {

TEST(Cells, EachOpHasTheCellsOfTheMatrix) {
  // Types, plus a second policy for each integer form that can overflow.
  const std::map<std::string_view, int> expected = {{"add", 23},
                                                    {"sub", 23},
                                                    {"mul", 23},
                                                    {"div", 17},
                                                    {"min", 11},
                                                    {"max", 11},
                                                    {"squared_diff", 17},
                                                    {"prelu", 11},
                                                    {"pow", 2},
                                                    {"equal", 11},
                                                    {"not_equal", 11},
                                                    {"greater", 11},
                                                    {"greater_equal", 11},
                                                    {"less", 11},
                                                    {"less_equal", 11},
                                                    {"rsqrt", 4},
                                                    {"exp", 4},
                                                    {"log", 4},
                                                    {"sin", 4},
                                                    {"round", 4},
                                                    {"neg", 10},
                                                    {"abs", 10}};
  std::map<std::string_view, int> counted;
  for (const Cell& cell : kCells) ++counted[name(cell.op)];
  for (const auto& [op, count] : expected) EXPECT_EQ(counted[op], count) << op;
  const auto listed_and_approximate = [&](const Cell& cell) {
    return expected.contains(name(cell.op)) && is_approximate(cell);
  };
  EXPECT_EQ(std::count_if(kCells.begin(), kCells.end(), listed_and_approximate), 10);
}

TEST(Cells, EachResolvesToItself) {
  for (const Cell& cell : kCells) {
    Operation operation{cell.op, {cell.a()}, {}, {cell.out}, cell.overflow};
    if (!is_unary(cell.op)) operation.b = TensorInfo{cell.b()};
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
      "unknown op 'SQRT'; did you mean 'rsqrt'? Known: add sub"));
  EXPECT_EQ(parse_cell("exp/f33").status().reason(),
            "unknown cell 'exp/f33'; did you mean 'exp/f32'?");
  EXPECT_LT(parse_type(std::string(100000, 'x')).status().reason().size(), 300U);
}

}  // namespace
}  // namespace ew

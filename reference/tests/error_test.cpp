#include "reference/error.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace ew::reference {
namespace {

TEST(ErrorMeasure, AtTheEdgesOfTheRange) {
  struct Row {
    Type type;
    double got, truth, error;
  };
  constexpr double inf = INFINITY;
  for (const Row& row : std::initializer_list<Row>{{Type::f32, 1 - 0x1p-24, 1, 0.5},
                                                   {Type::f32, 1, 1 - 0x1p-24, 1},
                                                   {Type::f32, 0, 0x1p-151, 0.25},
                                                   {Type::f32, -0.0, 0x1p-151, inf},
                                                   {Type::f32, 0x1p-149, 0, inf},
                                                   {Type::f32, -0.0, 0, inf},
                                                   {Type::f32, NAN, 1, inf},
                                                   {Type::f32, 1, NAN, inf},
                                                   {Type::f32, -NAN, NAN, 0},
                                                   {Type::f16, inf, 65504, 1},
                                                   {Type::f16, 65504, 65520, 0.5},
                                                   {Type::f16, 65504, 65536, inf},
                                                   {Type::f16, -inf, -65536, 0}}) {
    EXPECT_EQ(ulp_error(row.type, row.got, row.truth), row.error) << row.got << " " << row.truth;
  }
}

TEST(ErrorMeasure, SomeOnesAreExact) {
  const auto error_next_to_one = [](Op op, double a, double b) {
    const Operands operands = {from_real(Type::f32, a), from_real(Type::f32, b)};
    return approximation_error({uniform_cell(op, Type::f32)}, operands, 1 + 0x1p-23);
  };
  EXPECT_EQ(error_next_to_one(Op::exp, -0.0, 0), INFINITY);
  EXPECT_EQ(error_next_to_one(Op::pow, 1, 5), INFINITY);
  EXPECT_EQ(error_next_to_one(Op::pow, 5, 0), INFINITY);
  EXPECT_EQ(error_next_to_one(Op::pow, -1, 2), 1);
}

}  // namespace
}  // namespace ew::reference

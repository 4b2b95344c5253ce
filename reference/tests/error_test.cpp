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
  constexpr double kNextToOne = 1 + 0x1p-23;
  EXPECT_EQ(approximation_error({Op::exp}, -0.0, 0, kNextToOne), INFINITY);
  EXPECT_EQ(approximation_error({Op::pow}, 1, 5, kNextToOne), INFINITY);
  EXPECT_EQ(approximation_error({Op::pow}, 5, 0, kNextToOne), INFINITY);
  EXPECT_EQ(approximation_error({Op::pow}, -1, 2, kNextToOne), 1);
}

}  // namespace
}  // namespace ew::reference

#include "core/element.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace ew {
namespace {

// IEEE 754's formula, continued past the largest finite value to 2^16.
double f16_magnitude(int bits) {
  const int exponent = bits / 1024;
  return exponent == 0 ? std::ldexp(bits, -24) : std::ldexp(1024 + bits % 1024, exponent - 25);
}

TEST(F16, EveryFiniteValueAndEveryTie) {
  for (int bits = 0; bits < 0x7C00; ++bits) {
    const double value = f16_magnitude(bits);
    const double tie = (value + f16_magnitude(bits + 1)) / 2;
    ASSERT_EQ(f16_to_double(bits), value);
    ASSERT_EQ(f16_to_double(bits | 0x8000), -value);
    ASSERT_EQ(double_to_f16(-value), bits | 0x8000);
    ASSERT_EQ(double_to_f16(tie), bits + bits % 2);
    ASSERT_EQ(double_to_f16(std::nextafter(tie, 0)), bits);
    ASSERT_EQ(double_to_f16(std::nextafter(tie, INFINITY)), bits + 1);
  }
}

TEST(F16, SpecialValues) {
  EXPECT_TRUE(std::signbit(f16_to_double(0x8000)));
  EXPECT_EQ(f16_to_double(0xFC00), -INFINITY);
  EXPECT_TRUE(std::isnan(f16_to_double(0x7C01)));
  EXPECT_GT(double_to_f16(NAN) & 0x7FFF, 0x7C00);
  EXPECT_EQ(double_to_f16(1e300), 0x7C00);
  EXPECT_EQ(double_to_f16(-5e-324), 0x8000);
}

TEST(Element, LimitsSurviveAndNeighboursAreUntouched) {
  for (const TypeInfo& row : kTypes) {
    for (const std::int64_t limit : {row.min, row.max}) {
      std::array<Bits, 3> memory{};
      write_bits(row.type, memory.data(), 1, from_integer(row.type, limit));
      for (int i = 0; i < 3; ++i) {
        const Bits bits = read_bits(row.type, memory.data(), i);
        EXPECT_EQ(to_integer(row.type, bits), i == 1 ? limit : 0) << row.name;
        EXPECT_EQ(to_real(row.type, bits), i == 1 ? limit : 0) << row.name;
      }
    }
  }
}

}  // namespace
}  // namespace ew

// Int128 gives the same answers as the compiler's own type, where there is one.
#include "reference/int128.hpp"

#include <gtest/gtest.h>

#include <random>

#ifdef __SIZEOF_INT128__

namespace ew {
namespace {

__extension__ using BuiltIn = __int128;

BuiltIn to_built_in(Int128 value) {
  return BuiltIn{static_cast<std::int64_t>(value >> 32 >> 32)} << 64 |
         static_cast<std::uint64_t>(value);
}

// Returns a value of any size, which is often next to a power of two.
std::int64_t any_s64(std::mt19937_64& random) {
  const std::uint64_t bits = random() % 2 == 0 ? random() : (1ULL << 63U) + random() % 3 - 1;
  return static_cast<std::int64_t>(bits) >> (random() % 2 == 0 ? 0 : random() % 64);
}

TEST(Int128, EqualsTheBuiltInType) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 20000; ++round) {
    const std::int64_t a = any_s64(random), b = any_s64(random), c = any_s64(random);
    SCOPED_TRACE(::testing::Message() << a << " " << b << " " << c);
    const Int128 x = Int128{a} * b, y = c;
    const BuiltIn exact = BuiltIn{a} * b;
    const int bits = round % 64;
    ASSERT_TRUE(to_built_in(x) == exact);
    ASSERT_TRUE(to_built_in(x + y) == exact + c && to_built_in(x - y) == exact - c);
    ASSERT_TRUE(to_built_in(x & y) == (exact & c) && to_built_in(x | y) == (exact | c));
    ASSERT_TRUE(to_built_in(x ^ y) == (exact ^ c) && to_built_in(~x) == ~exact);
    ASSERT_TRUE(to_built_in(x >> bits) == exact >> bits && to_built_in(x << bits) == exact << bits);
    ASSERT_EQ(x < y, exact < c);
    ASSERT_TRUE(c == 0 || (to_built_in(x / y) == exact / c && to_built_in(x % y) == exact % c));
    const auto real = static_cast<double>(exact);
    ASSERT_EQ(static_cast<double>(x), real);
    ASSERT_TRUE(to_built_in(Int128(real / 3)) == static_cast<BuiltIn>(real / 3));
  }
}

}  // namespace
}  // namespace ew

#endif

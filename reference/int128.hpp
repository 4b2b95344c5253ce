// A signed integer of 128 bits, for the 32-bit machines whose compilers have none. Its arithmetic
// wraps, and its division truncates.
#pragma once

#include <compare>
#include <concepts>
#include <cstdint>

namespace ew {

class Int128 {
 public:
  constexpr Int128() = default;
  template <std::integral T>
  constexpr Int128(T value)
      : high_(std::signed_integral<T> && static_cast<std::int64_t>(value) < 0 ? -1 : 0),
        low_(static_cast<Word>(value)) {}
  // The value is truncated, and must be in range.
  explicit constexpr Int128(double value) {
    const double size = value < 0 ? -value : value;
    const auto high = static_cast<Word>(size * 0x1p-64);
    *this = {high, static_cast<Word>(size - static_cast<double>(high) * 0x1p64)};
    if (value < 0) *this = -*this;
  }

  template <std::integral T>
  explicit constexpr operator T() const {
    return std::same_as<T, bool> ? *this != 0 : static_cast<T>(low_);
  }
  // Each halving keeps a lost bit as the lowest, so that the conversion rounds only once.
  explicit constexpr operator double() const {
    Int128 rest = *this;
    double scale = 1;
    for (; rest != static_cast<std::int64_t>(rest); scale *= 2) rest = rest >> 1 | (rest & 1);
    return static_cast<double>(static_cast<std::int64_t>(rest)) * scale;
  }

  friend constexpr auto operator<=>(Int128, Int128) = default;

  friend constexpr Int128 operator~(Int128 a) { return {~a.top(), ~a.low_}; }
  friend constexpr Int128 operator&(Int128 a, Int128 b) {
    return {a.top() & b.top(), a.low_ & b.low_};
  }
  friend constexpr Int128 operator|(Int128 a, Int128 b) { return ~(~a & ~b); }
  friend constexpr Int128 operator^(Int128 a, Int128 b) { return (a | b) & ~(a & b); }

  // A shift is by 0 to 63 bits.
  friend constexpr Int128 operator<<(Int128 a, int bits) {
    return {a.top() << bits | a.low_ >> 1 >> (63 - bits), a.low_ << bits};
  }
  friend constexpr Int128 operator>>(Int128 a, int bits) {
    return {static_cast<Word>(a.high_ >> bits), a.low_ >> bits | a.top() << 1 << (63 - bits)};
  }

  friend constexpr Int128 operator+(Int128 a, Int128 b) {
    const Word low = a.low_ + b.low_;
    return {a.top() + b.top() + (low < a.low_ ? 1 : 0), low};
  }
  friend constexpr Int128 operator-(Int128 a) { return ~a + 1; }
  friend constexpr Int128 operator-(Int128 a, Int128 b) { return a + -b; }

  friend constexpr Int128 operator*(Int128 a, Int128 b) {
    const Word a0 = a.low_ & 0xFFFFFFFF, a1 = a.low_ >> 32;
    const Word b0 = b.low_ & 0xFFFFFFFF, b1 = b.low_ >> 32;
    return Int128{a.top() * b.low_ + a.low_ * b.top() + a1 * b1, a0 * b0} +
           ((Int128{a0 * b1} + a1 * b0) << 32);
  }

  // Neither operand may be -2^127, and the divisor must be below 2^126 in size.
  friend constexpr Int128 operator/(Int128 a, Int128 b) {
    if (a < 0) return -(-a / b);
    if (b < 0) return -(a / -b);
    if (a.high_ == 0 && b.high_ == 0) return a.low_ / b.low_;
    Int128 remainder, quotient;
    for (int bit = 0; bit < 128; ++bit, a = a << 1) {
      remainder = remainder << 1 | (a < 0);
      quotient = quotient << 1 | (remainder >= b);
      if (remainder >= b) remainder = remainder - b;
    }
    return quotient;
  }
  friend constexpr Int128 operator%(Int128 a, Int128 b) { return a - a / b * b; }

 private:
  using Word = std::uint64_t;
  constexpr Int128(Word high, Word low) : high_(static_cast<std::int64_t>(high)), low_(low) {}
  constexpr Word top() const { return static_cast<Word>(high_); }

  std::int64_t high_ = 0;
  Word low_ = 0;
};

}  // namespace ew

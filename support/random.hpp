// Random numbers that are the same on every machine, compiler and standard library. Draw at most
// once in an expression, or inside braces: elsewhere the order of evaluation is unspecified.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace ew {

// Folds one more value into a hash, through SplitMix64's finaliser.
constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
  std::uint64_t z = hash + 0x9E3779B97F4A7C15U * (value + 1);
  z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9U;
  z = (z ^ (z >> 27U)) * 0x94D049BB133111EBU;
  return z ^ (z >> 31U);
}

class Random {
 public:
  explicit Random(std::uint64_t seed) : seed_(seed) {}

  std::uint32_t bits() { return static_cast<std::uint32_t>(mix(seed_, draws_++) >> 32U); }

  // `count` is from 1 to 2^32.
  std::size_t below(std::size_t count) { return (std::uint64_t{bits()} * count) >> 32U; }

  // Both ends included.
  std::int64_t between(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(below(static_cast<std::size_t>(high - low + 1)));
  }

  bool one_in(std::size_t count) { return below(count) == 0; }
  int sign() { return one_in(2) ? -1 : 1; }
  double uniform(double low, double high) { return low + (high - low) * (bits() * 0x1p-32); }

  template <class List>
  auto pick(const List& list) {
    return list[below(std::size(list))];
  }
  template <class T>
  T pick(std::initializer_list<T> list) {
    return list.begin()[below(list.size())];
  }

 private:
  std::uint64_t seed_;
  std::uint64_t draws_ = 0;
};

}  // namespace ew

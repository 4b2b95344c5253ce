// The integer cells against the compiler's overflow builtins, which work in the output's own type.
#include <gtest/gtest.h>

#include <functional>
#include <limits>
#include <map>
#include <random>

#include "reference/tests/evaluate.hpp"

namespace ew {
namespace {

template <class T>
T builtin_result(Op op, std::int64_t a, std::int64_t b, Overflow policy) {
  T wrapped = 0;
  // Each gives the side on which the result left T's range, or 0.
  const auto sum = [&](std::int64_t x, std::int64_t y) {
    return __builtin_add_overflow(x, y, &wrapped) ? (x + y < 0 ? -1 : 1) : 0;
  };
  const auto product = [&](std::int64_t x, std::int64_t y) {
    return __builtin_mul_overflow(x, y, &wrapped) ? ((x < 0) != (y < 0) ? -1 : 1) : 0;
  };
  const std::map<Op, std::function<int()>> formulas = {
      {Op::add, [&] { return sum(a, b); }},
      {Op::sub, [&] { return sum(a, -b); }},
      {Op::mul, [&] { return product(a, b); }},
      {Op::div,
       [&] { return product(b ? std::abs(a) / std::abs(b) : 0, (a < 0) != (b < 0) ? -1 : 1); }},
      {Op::min, [&] { return sum((a + b - std::abs(a - b)) / 2, 0); }},
      {Op::max, [&] { return sum((a + b + std::abs(a - b)) / 2, 0); }},
      {Op::squared_diff, [&] { return product(a - b, a - b); }},
      {Op::prelu, [&] { return product(a, a < 0 ? b : 1); }},
      {Op::neg, [&] { return sum(0, -a); }},
      {Op::abs, [&] { return sum(0, std::abs(a)); }},
      {Op::equal, [&] { return product(255, a == b); }},
      {Op::not_equal, [&] { return product(255, a != b); }},
      {Op::greater, [&] { return product(255, a > b); }},
      {Op::greater_equal, [&] { return product(255, a >= b); }},
      {Op::less, [&] { return product(255, a < b); }},
      {Op::less_equal, [&] { return product(255, a <= b); }}};
  const int side = formulas.at(op)();
  if (side == 0 || policy == Overflow::wrap) return wrapped;
  return side < 0 ? std::numeric_limits<T>::min() : std::numeric_limits<T>::max();
}

double builtin_result(const Cell& cell, std::int64_t a, std::int64_t b) {
  switch (cell.out) {
    case Type::s8: return builtin_result<std::int8_t>(cell.op, a, b, cell.overflow);
    case Type::u8: return builtin_result<std::uint8_t>(cell.op, a, b, cell.overflow);
    case Type::s16: return builtin_result<std::int16_t>(cell.op, a, b, cell.overflow);
    case Type::u16: return builtin_result<std::uint16_t>(cell.op, a, b, cell.overflow);
    case Type::s32: return builtin_result<std::int32_t>(cell.op, a, b, cell.overflow);
    default: return builtin_result<std::uint32_t>(cell.op, a, b, cell.overflow);
  }
}

// The limits, the neighbours of zero, and both signs of a value of each bit length.
std::vector<std::int64_t> integer_samples(Type type, std::mt19937& random) {
  const TypeInfo& row = info(type);
  std::vector<std::int64_t> values = {row.min, row.min + 1, row.max - 1, row.max, 0};
  for (std::int64_t power = 1; power <= row.max; power *= 2) {
    const std::int64_t value = power + static_cast<std::int64_t>(random()) % power;
    values.insert(values.end(), {value, std::max(row.min, -value)});
  }
  return values;
}

TEST(Integers, EveryCellAgreesWithTheBuiltins) {
  std::mt19937 random(1);
  for (const Cell& cell : kCells) {
    if (!is_integer(cell.a())) continue;
    Problem problem;
    problem.cell = cell;
    for (const std::int64_t a : integer_samples(cell.a(), random)) {
      for (const std::int64_t b : integer_samples(cell.b(), random)) {
        ASSERT_EQ(evaluate_numbers(problem, static_cast<double>(a), static_cast<double>(b)),
                  builtin_result(cell, a, b))
            << name(cell) << " of " << a << " and " << b;
      }
    }
  }
}

}  // namespace
}  // namespace ew

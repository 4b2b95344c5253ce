// The integer cells against the compiler's overflow builtins, which work in the output's own type.
#include <gtest/gtest.h>

#include <functional>
#include <limits>
#include <map>
#include <random>

#include "reference/tests/evaluate.hpp"

namespace ew {
namespace {

int side_of(bool negative) { return negative ? -1 : 1; }

template <class T>
T builtin_result(Op op, std::int64_t a, std::int64_t b, Overflow policy) {
  T wrapped = 0;
  // Each gives the side on which the result left T's range, or 0.
  const auto sum = [&](std::int64_t x, std::int64_t y) {
    return __builtin_add_overflow(x, y, &wrapped) ? side_of(0.L + x + y < 0) : 0;
  };
  const auto difference = [&](std::int64_t x, std::int64_t y) {
    return __builtin_sub_overflow(x, y, &wrapped) ? side_of(x < y) : 0;
  };
  const auto product = [&](std::int64_t x, std::int64_t y) {
    return __builtin_mul_overflow(x, y, &wrapped) ? side_of((x < 0) != (y < 0)) : 0;
  };
  const auto bits = [&](std::int64_t pattern) {
    wrapped = static_cast<T>(pattern);
    return 0;
  };
  const std::map<Op, std::function<int()>> formulas = {
      {Op::add, [&] { return sum(a, b); }},
      {Op::sub, [&] { return difference(a, b); }},
      {Op::mul, [&] { return product(a, b); }},
      {Op::div,
       [&] { return b == -1 ? difference(0, a) : sum(b == 0 ? 0 : std::div(a, b).quot, 0); }},
      {Op::min, [&] { return sum(a < b ? a : b, 0); }},
      {Op::max, [&] { return sum(a < b ? b : a, 0); }},
      {Op::squared_diff, [&] { return product(a - b, a - b); }},
      {Op::prelu, [&] { return product(a, a < 0 ? b : 1); }},
      {Op::neg, [&] { return difference(0, a); }},
      {Op::abs, [&] { return product(a, a < 0 ? -1 : 1); }},
      {Op::equal, [&] { return product(255, a == b); }},
      {Op::not_equal, [&] { return product(255, a != b); }},
      {Op::greater, [&] { return product(255, a > b); }},
      {Op::greater_equal, [&] { return product(255, a >= b); }},
      {Op::less, [&] { return product(255, a < b); }},
      {Op::less_equal, [&] { return product(255, a <= b); }},
      {Op::relu, [&] { return product(a, a > 0); }},
      {Op::clamp, [&] { return sum(a, 0); }},
      {Op::cast, [&] { return sum(a, 0); }},
      {Op::bit_and, [&] { return bits(~(~a | ~b)); }},
      {Op::bit_or, [&] { return bits(~(~a & ~b)); }},
      {Op::bit_xor, [&] { return bits((a | b) & ~(a & b)); }},
      {Op::bit_not, [&] { return bits(-1 - a); }},
      {Op::select, [&] { return bits(b); }}};  // The condition is false.
  const int side = formulas.at(op)();
  if (side == 0 || policy == Overflow::wrap) return wrapped;
  return side < 0 ? std::numeric_limits<T>::min() : std::numeric_limits<T>::max();
}

std::int64_t builtin_result(const Cell& cell, std::int64_t a, std::int64_t b) {
  return with_width(cell.out, [&]<class T>(T) -> std::int64_t {
    if (info(cell.out).min == 0)
      return static_cast<std::int64_t>(builtin_result<T>(cell.op, a, b, cell.overflow));
    return builtin_result<std::make_signed_t<T>>(cell.op, a, b, cell.overflow);
  });
}

// The limits, the neighbours of zero, and both signs of a value of each bit length.
std::vector<std::int64_t> integer_samples(Type type, std::mt19937& random) {
  const TypeInfo& row = info(type);
  std::vector<std::int64_t> values = {row.min, row.min + 1, row.max - 1,
                                      row.max, 0,           std::max<std::int64_t>(row.min, -1)};
  for (unsigned bit = 0; bit < 63 && row.max >> bit != 0; bit += 1 + row.size / 8) {
    const std::int64_t power = std::int64_t{1} << bit;
    const std::int64_t value = power + static_cast<std::int64_t>(random()) % power;
    values.insert(values.end(), {value, std::max(row.min, -value)});
  }
  return values;
}

TEST(Integers, EveryCellAgreesWithTheBuiltins) {
  std::mt19937 random(1);
  for (const Cell& cell : kCells) {
    if (!is_integer(cell.a()) || !is_integer(cell.out)) continue;
    Problem problem;
    problem.cell = cell;
    for (const std::int64_t a : integer_samples(cell.a(), random)) {
      for (const std::int64_t b : integer_samples(cell.b(), random)) {
        const Operands operands = {from_integer(cell.a(), a), from_integer(cell.b(), b)};
        ASSERT_EQ(to_integer(cell.out, reference::evaluate(problem, operands)),
                  builtin_result(cell, a, b))
            << name(cell) << " of " << a << " and " << b;
        if (is_unary(cell.op)) break;
      }
    }
  }
}

}  // namespace
}  // namespace ew

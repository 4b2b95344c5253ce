#include <algorithm>
#include <cmath>

#include "datasets/draws.hpp"
#include "reference/scalar.hpp"

namespace ew::integers {
namespace {

Bits clamped(Type type, std::int64_t value) {
  return static_cast<Bits>(std::clamp(value, info(type).min, info(type).max)) & mask_of(type);
}

std::vector<Bits> distinct(Type type, const std::vector<std::int64_t>& values) {
  std::vector<Bits> list;
  list.reserve(values.size());
  for (const std::int64_t value : values) list.push_back(static_cast<Bits>(value) & mask_of(type));
  std::sort(list.begin(), list.end());
  list.erase(std::unique(list.begin(), list.end()), list.end());
  return list;
}

std::int64_t whole_value(Type type, Bits bits) {
  return static_cast<std::int64_t>(to_value(type, bits));
}

// The largest number whose square fits the type.
std::int64_t root_of_max(Type type) {
  return static_cast<std::int64_t>(std::sqrt(static_cast<double>(info(type).max)));
}

// The code of b that stands for what a's does.
std::int64_t same_quantity(const Problem& problem, std::int64_t a) {
  const Quantization b = problem.b.quantization;
  const double steps = reference::dequantize(static_cast<double>(a), problem.a.quantization);
  return static_cast<std::int64_t>(std::clamp(std::rint(steps / b.scale), -0x1p33, 0x1p33)) +
         b.zero_point;
}

// The b that puts the result at a limit of its type, or that equals a.
std::int64_t critical_partner(const Problem& problem, std::int64_t a, Random& random) {
  const Type out = problem.cell.out;
  const std::int64_t limit = random.one_in(2) ? info(out).min : info(out).max;
  switch (problem.cell.op) {
    case Op::add: return limit - a;
    case Op::sub: return a - limit;
    case Op::mul:
    case Op::prelu: return a == 0 ? limit : limit / a;
    case Op::squared_diff: return a + random.sign() * root_of_max(out);
    default: return same_quantity(problem, a);
  }
}

}  // namespace

std::vector<Bits> special(const TensorInfo& tensor) {
  const TypeInfo& row = info(tensor.type);
  const std::int64_t zero = tensor.quantization.zero_point;
  return distinct(tensor.type, {zero, zero + 1, zero - 1, zero + 2, row.min, row.min + 1, row.max,
                                top_bit(tensor.type)});
}

std::vector<Bits> limits(const TensorInfo& tensor) {
  const std::int64_t top = top_bit(tensor.type);
  const std::int64_t zero = tensor.quantization.zero_point;
  std::vector<std::int64_t> values;
  // 2^24 is where f32 stops holding every integer.
  for (const std::int64_t size :
       {std::int64_t{2}, std::int64_t{128}, std::int64_t{256}, std::int64_t{1} << 15,
        std::int64_t{1} << 16, std::int64_t{1} << 24, root_of_max(tensor.type), top / 2, top}) {
    for (const int step : {-1, 0, 1}) {
      values.insert(values.end(), {zero + size + step, zero - size + step});
    }
  }
  values.insert(values.end(), {zero, info(tensor.type).min, info(tensor.type).max});
  return distinct(tensor.type, values);
}

Bits ordinary(const TensorInfo& tensor, Random& random) {
  const unsigned width = width_of(tensor.type);
  const std::int64_t offset = static_cast<std::int32_t>(random.bits());
  const std::int64_t zero = tensor.quantization.zero_point;
  const std::int64_t step = offset >> (32 - width + random.below(width - 1));
  const TypeInfo& row = info(tensor.type);
  const bool fits = zero + step >= row.min && zero + step <= row.max;
  return clamped(tensor.type, fits ? zero + step : zero - step);
}

Pair hard(const Problem& problem, Random& random) {
  const Cell& cell = problem.cell;
  const Bits a = random.one_in(2) ? ordinary(problem.a, random) : random.bits() & mask_of(cell.a);
  const std::int64_t x = whole_value(cell.a, a);
  const std::int64_t step = random.between(-1, 1);
  if (cell.op == Op::div) {
    // A quotient that is whole or nearly so shows a reciprocal that is not exact enough.
    const Bits b = ordinary(problem.b, random);
    const std::int64_t y = whole_value(cell.b, b);
    return {clamped(cell.a, (y == 0 ? x : x - x % y) + step), b};
  }
  const Bits b = clamped(cell.b, critical_partner(problem, x, random) + step);
  // A difference in one bit alone shows a comparison in lanes of the wrong width.
  return {a, random.one_in(8) ? b ^ (Bits{1} << random.below(width_of(cell.b))) : b};
}

}  // namespace ew::integers

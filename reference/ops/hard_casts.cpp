#include "reference/ops/hard_casts.hpp"

#include "reference/ops/float_format.hpp"
#include "reference/ops/integer_draws.hpp"

namespace ew {
namespace {

using portable::two_to;

// A value halfway between two neighbours of the output's type, or at an edge of its range.
double float_boundary(Type from, Type to, Random& random) {
  const FloatFormat f(to);
  if (random.one_in(4)) {
    return random.pick({f.largest(), f.largest() + two_to(f.top - f.digits - 1), f.least_normal(),
                        two_to(f.bottom), two_to(f.bottom - 1)});
  }
  const std::int64_t widest = std::min<std::int64_t>(width_of(from) - 1, f.top);
  const double value = is_float(from) ? f.draw(random, f.bottom, f.top)
                                      : f.draw(random, std::min(f.digits, widest), widest);
  return value + two_to(std::max(portable::binade(value) - f.digits, f.bottom) - 1);
}

// A limit of the output's type or of one that a kernel may pass through, or a small whole number.
double integer_boundary(Type to, Random& random) {
  switch (random.below(4)) {
    case 0:
      return static_cast<double>(random.pick({info(to).min, info(to).max})) +
             random.pick({0.0, 0.5, -0.5, 1.0, -1.0});
    case 1:
      return two_to(random.pick({7, 8, 15, 16, 24, 31, 32, 53, 63, 64})) * random.pick({1, -1});
    case 2: return two_to(random.between(-30, 62));
    default: return static_cast<double>(random.between(-600, 600)) / 2;
  }
}

double code_boundary(const TensorInfo& out, Random& random) {
  const TypeInfo& codes = info(out.type);
  const std::int64_t code = random.one_in(4)
                                ? random.pick({codes.min - 1, codes.min, codes.max - 1, codes.max})
                                : random.between(codes.min, codes.max);
  const double steps = random.one_in(16)
                           ? integer_boundary(Type::s32, random)
                           : static_cast<double>(code - out.quantization.zero_point) + 0.5;
  return steps * out.quantization.scale;
}

}  // namespace

Operands hard_cast(const Problem& problem, Random& random) {
  const Type from = problem.cell.a();
  const Type to = problem.cell.out;
  if (!is_float(from) && !is_integer(from)) return {any_element(from, random)};
  double value = is_quantized(to) ? code_boundary(problem.out, random)
                 : is_float(to)   ? float_boundary(from, to, random)
                                  : integer_boundary(to, random);
  if (is_float(to) && random.one_in(2)) value = -value;
  if (is_float(from)) return {FloatFormat(from).near(random, value)};
  const auto whole = static_cast<ExactInteger>(std::clamp(value, -0x1p65, 0x1p65));
  return {saturated(from, whole + random.between(-1, 1))};
}

}  // namespace ew

#include "reference/ops/hard_integers.hpp"

#include "reference/ops/integer_draws.hpp"
#include "reference/scalar.hpp"

namespace ew::hard_integers {
namespace {

Bits draw_a(const Problem& problem, Random& random) {
  return random.one_in(2) ? ordinary_integer(problem.a(), random)
                          : any_element(problem.cell.a(), random);
}

// Draws a and one limit of the output's type, and puts b at or next to `partner(a, limit)`.
template <class Partner>
Operands with_partner(const Problem& problem, Random& random, Partner partner) {
  const Cell& cell = problem.cell;
  const Bits a = draw_a(problem, random);
  const std::int64_t step = random.between(-1, 1);
  const ExactInteger limit = random.one_in(2) ? info(cell.out).min : info(cell.out).max;
  const Bits b = saturated(cell.b(), partner(ExactInteger{to_integer(cell.a(), a)}, limit) + step);
  // A difference in one bit alone shows a comparison in lanes of the wrong width.
  return {a, random.one_in(8) ? b ^ (Bits{1} << random.below(width_of(cell.b()))) : b};
}

}  // namespace

Operands sums(const Problem& problem, Random& random) {
  return with_partner(problem, random, [](auto a, auto limit) { return limit - a; });
}

Operands differences(const Problem& problem, Random& random) {
  return with_partner(problem, random, [](auto a, auto limit) { return a - limit; });
}

Operands products(const Problem& problem, Random& random) {
  return with_partner(problem, random,
                      [](auto a, auto limit) { return a == 0 ? limit : limit / a; });
}

Operands squared_differences(const Problem& problem, Random& random) {
  return with_partner(problem, random, [&](auto a, auto /*limit*/) {
    return a + random.sign() * root_of_max(problem.cell.out);
  });
}

Operands quotients(const Problem& problem, Random& random) {
  const Cell& cell = problem.cell;
  const ExactInteger x = to_integer(cell.a(), draw_a(problem, random));
  const std::int64_t step = random.between(-1, 1);
  const Bits b = ordinary_integer(problem.b(), random);
  const std::int64_t y = to_integer(cell.b(), b);
  return {saturated(cell.a(), (y == 0 ? x : x - x % y) + step), b};
}

Operands neighbours(const Problem& problem, Random& random) {
  return with_partner(problem, random, [&](ExactInteger a, auto /*limit*/) -> ExactInteger {
    if (!is_quantized(problem.cell.a())) return a;
    const Quantization b = problem.b().quantization;
    const double real = reference::dequantize(static_cast<double>(a), problem.a().quantization);
    return static_cast<std::int64_t>(std::clamp(std::rint(real / b.scale), -0x1p33, 0x1p33)) +
           b.zero_point;
  });
}

Operands any_bits(const Problem& problem, Random& random) {
  Operands operands = {};
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    const Type type = problem.cell.inputs[i];
    operands[i] =
        random.one_in(4) ? Bits{1} << random.below(width_of(type)) : any_element(type, random);
  }
  return operands;
}

}  // namespace ew::hard_integers

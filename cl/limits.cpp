#include "cl/limits.hpp"

#include "cl/quantized.hpp"
#include "core/element.hpp"
#include "core/parameters.hpp"

namespace ew::opencl {
namespace {

std::optional<Clamp> clamp_of(const Problem& problem) {
  const Cell& cell = problem.cell;
  if (cell.op == Op::relu && is_integer(cell.out))
    return Clamp{std::int64_t{0}, info(cell.out).max};
  if (cell.op == Op::relu) return Clamp{.low = 0.0};
  if (cell.op == Op::select && cell.out == Type::boolean) return Clamp{0.0, 1.0};
  return problem.parameters.clamp;
}

Bits bits_of(const Problem& problem, const Number& bound) {
  const Type type = problem.cell.out;
  if (is_integer(type)) return from_integer(type, std::get<std::int64_t>(bound));
  return is_quantized(type) ? from_integer(type, quantize(problem, to_double(bound)))
                            : from_real(type, to_double(bound));
}

}  // namespace

Limits limits_of(const Problem& problem) {
  const std::optional<Clamp> clamp = clamp_of(problem);
  if (!clamp) return {};
  const Type type = problem.cell.out;
  Limits limits{
      .low = bits_of(problem, clamp->low), .high = bits_of(problem, clamp->high), .apply = 1};
  limits.flip = is_float(type) || info(type).min < 0 ? top_bit(type) : 0;
  limits.flip_if_negative = is_float(type) ? mask_of(type) : limits.flip;
  if (is_float(type)) limits.largest_size = static_cast<std::uint32_t>(infinity_bits(type));
  const auto key = [&](Bits bits) {
    return bits ^ (bits >= top_bit(type) ? limits.flip_if_negative : limits.flip);
  };
  limits.low_key = key(limits.low);
  limits.high_key = key(limits.high);
  return limits;
}

}  // namespace ew::opencl

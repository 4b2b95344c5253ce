#include "cl/casts.hpp"

#include <cmath>

#include "cl/quantized.hpp"
#include "core/element.hpp"

namespace ew::opencl {
namespace {

// These two match `Constants` in device/cast.cl and device/requantize.cl.
struct CastLimits {
  std::uint64_t flip, low, high, to_bool;
};

struct CastScales {
  std::int32_t a_flip, a_zero;
  float a_scale, out_scale, out_reciprocal;
  std::int32_t out_zero, low, high;
  std::uint32_t rounding;
};

}  // namespace

Arguments cast_limits(const ListedOp&, const Problem& problem) {
  const TypeInfo &from = info(problem.cell.a()), &to = info(problem.cell.out);
  const bool to_bool = to.type == Type::boolean;
  const auto bits = [](std::int64_t value) { return static_cast<std::uint64_t>(value); };
  if (is_float(from.type)) return {bytes_of(CastLimits{0, bits(to.min), bits(to.max), to_bool})};
  // A truth value is the input, read as unsigned, and limited to 1.
  if (to_bool) return {bytes_of(CastLimits{0, 0, 1, 1})};
  const bool saturates = problem.cell.overflow == Overflow::saturate;
  const std::uint64_t flip = from.min < 0 ? top_bit(from.type) : 0;
  return {bytes_of(CastLimits{flip, flip + bits(saturates ? std::max(from.min, to.min) : from.min),
                              flip + bits(saturates ? std::min(from.max, to.max) : from.max), 0})};
}

Arguments cast_scales(const ListedOp&, const Problem& problem) {
  const Quantization a = problem.a().quantization, out = problem.out.quantization;
  const int exponent = std::ilogb(out.scale);
  double a_scale = std::ldexp(double{a.scale}, -exponent);
  // Beyond these limits every code gives 0 steps, or every one but the zero point saturates.
  if (is_quantized(problem.cell.a()) && is_quantized(problem.cell.out))
    a_scale = std::clamp(a_scale, 0x1p-20, 0x1p20);
  const float out_scale = std::ldexp(out.scale, -exponent);
  const auto flip = static_cast<std::int32_t>(-info(problem.cell.a()).min);
  return {bytes_of(CastScales{flip, flip + a.zero_point, static_cast<float>(a_scale), out_scale,
                              1 / out_scale, out.zero_point,
                              static_cast<std::int32_t>(info(problem.cell.out).min),
                              static_cast<std::int32_t>(info(problem.cell.out).max),
                              static_cast<std::uint32_t>(problem.parameters.rounding)})};
}

}  // namespace ew::opencl

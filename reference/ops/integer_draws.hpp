// Ways to draw integers and quantized codes, which the sweep and the generators of hard inputs
// share.
#pragma once

#include <algorithm>
#include <cmath>

#include "core/element.hpp"
#include "ew/operation.hpp"
#include "reference/ops/record.hpp"
#include "support/random.hpp"

namespace ew {

// The element nearest to `value`.
constexpr Bits saturated(Type type, ExactInteger value) {
  return from_integer(type, static_cast<std::int64_t>(
                                std::clamp<ExactInteger>(value, info(type).min, info(type).max)));
}

// The largest number whose square fits the type.
inline std::int64_t root_of_max(Type type) {
  return static_cast<std::int64_t>(std::sqrt(static_cast<double>(info(type).max)));
}

// Any bit pattern of the type, each as likely as any other.
inline Bits any_element(Type type, Random& random) {
  const Bits low = random.bits();
  return (width_of(type) > 32 ? Bits{random.bits()} << 32U | low : low) & mask_of(type);
}

// A value whose distance from the zero point is as likely to have one bit length as another.
inline Bits ordinary_integer(const TensorInfo& tensor, Random& random) {
  const unsigned width = width_of(tensor.type);
  if (tensor.type == Type::boolean) return random.bits() & 1U;
  if (width > 32) {
    const std::int64_t any = to_integer(tensor.type, any_element(tensor.type, random));
    return from_integer(tensor.type, any >> random.below(width - 1));
  }
  const std::int64_t offset = static_cast<std::int32_t>(random.bits());
  const std::int64_t zero = tensor.quantization.zero_point;
  const std::int64_t step = offset >> (32 - width + random.below(width - 1));
  const TypeInfo& row = info(tensor.type);
  const bool fits = zero + step >= row.min && zero + step <= row.max;
  return saturated(tensor.type, fits ? zero + step : zero - step);
}

}  // namespace ew

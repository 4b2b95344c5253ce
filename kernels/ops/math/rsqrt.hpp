#pragma once

#include "kernels/simd/simd.hpp"

namespace ew::cpu::EW_TARGET {

// 1 / sqrt(x) for every f32, with no slow path. Worst error: TBD
inline Vec<f32> rsqrt(Vec<f32> x) { return div(splat(1.0F), sqrt(x)); }

}  // namespace ew::cpu::EW_TARGET

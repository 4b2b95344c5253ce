// Working out the parameters of each quantized method. A function returns nothing if its method
// cannot be exact, or would not be fast, with the given scales.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include "kernels/quantized/params.hpp"
#include "kernels/target.hpp"

namespace ew::cpu {

// The output byte for each input byte.
using Table = std::array<std::uint8_t, 256>;

// The lowest and the highest code that a result may have.
struct CodeRange {
  std::int64_t low, high;
};

// Returns the code of a real value, as the definition gives it.
std::int64_t quantize(double value, Type type, const Quantizations& quant);

Table make_table(const Cell& cell, const Quantizations& quant, CodeRange range,
                 TableEntryFunction real_result, double alpha);

RequantizeParams make_requantize(const Cell& cell, const Quantizations& quant, CodeRange range);

ScaleRatioParams make_scale_ratio(const Cell& cell, const Quantizations& quant);

std::optional<Estimate16Params> make_estimate16(const Cell& cell, const Quantizations& quant);

std::optional<Estimate8Params> make_estimate8(const Cell& cell, const Quantizations& quant);

std::optional<ExactTies> make_exact_ties(const Cell& cell, const Quantizations& quant,
                                         TieGuard guard);

template <class Params>
struct SumChoice {
  Method method;  // It is `kFixedPoint` or `kFixedPointExactTies`.
  Params params;
};

template <class Params>
SumChoice<Params> with_exact_ties(const Cell& cell, Params params, TieGuard guard,
                                  bool ties_are_common) {
  const auto ties = ties_are_common ? make_exact_ties(cell, params.quant, guard) : std::nullopt;
  if (!ties) return {kFixedPoint, params};
  params.ties = *ties;
  return {kFixedPointExactTies, params};
}

std::optional<SumChoice<FixedPointParams>> make_fixed_point(const Cell& cell,
                                                            const Quantizations& quant);

std::optional<LongMultiplyParams> make_long_multiply(const Cell& cell, const Quantizations& quant);

std::optional<SumChoice<FixedPoint16SumParams>> make_fixed_point16_sum(const Cell& cell,
                                                                       const Quantizations& quant);

std::optional<FixedPoint16MulParams> make_fixed_point16_mul(const Quantizations& quant);

std::optional<VerifiedMulParams> find_fma_multiplier(const Cell& cell, const Quantizations& quant);
std::optional<VerifiedMulParams> find_integer_multiplier(const Cell& cell,
                                                         const Quantizations& quant);
std::optional<VerifiedMinMaxParams> find_min_max_multipliers(const Cell& cell,
                                                             const Quantizations& quant);
std::optional<VerifiedMinMaxParams> find_slopes(const Cell& cell, const Quantizations& quant,
                                                const Table& table, TableEntryFunction real_result,
                                                double alpha);
std::optional<VerifiedEstimateParams> find_fused_factors(const Cell& cell,
                                                         const Quantizations& quant);

// Whether rounding the f32 product of any code and the scale again, to f16 or bf16, is harmless.
bool products_round_once(const Cell& cell, Quantization quantization);

// The multiplier is in units of 2^-15.
inline VerifiedMinMaxParams::Factor split_factor(std::int64_t multiplier) {
  const std::int64_t whole = (multiplier + (1 << 14)) >> 15;
  return {static_cast<std::int16_t>(whole),
          static_cast<std::int16_t>(multiplier - whole * (1 << 15))};
}

inline ZeroPoints zero_points(const Quantizations& quant) {
  return {static_cast<std::int16_t>(quant.a.zero_point),
          static_cast<std::int16_t>(quant.b.zero_point),
          static_cast<std::int16_t>(quant.out.zero_point)};
}

// Whether the tie between `below` and the next whole number rounds up.
inline bool tie_rounds_up(std::int64_t below, Rounding rounding) {
  return rounding == Rounding::half_even ? below % 2 != 0
                                         : rounding == Rounding::half_up || below >= 0;
}

// For add or sub, returns the number of output steps that one step of each input is worth.
inline std::array<double, 2> sum_factors(const Cell& cell, const Quantizations& quant) {
  const double out = quant.out.scale;
  return {quant.a.scale / out, (cell.op == Op::sub ? -quant.b.scale : quant.b.scale) / out};
}

// Estimates from a fixed sample the share of all pairs of 8-bit codes that pass `test`. The codes
// are counted from the lowest.
template <class Test>
double share_of_pairs(Test test) {
  constexpr std::uint32_t kSamples = 512;
  int passed = 0;
  for (std::uint32_t i = 1; i <= kSamples; ++i) {
    const std::uint32_t mixed = i * i * 0x9E3779B1U;
    passed += test(std::int64_t{mixed >> 24U}, std::int64_t{(mixed >> 16U) & 255U}) ? 1 : 0;
  }
  return static_cast<double>(passed) / kSamples;
}

// Returns the `TieGuard` window for a sum with this error bound. The bound is also added to the
// sum's bias, so the true sum lies below the computed one by at most twice the bound. Only the
// fractions just above a whole number are then in doubt.
inline std::int32_t window_for(std::int32_t error) {
  return static_cast<std::int32_t>(std::bit_ceil(static_cast<std::uint32_t>(2 * error + 1)));
}

// Returns the largest distance of any code from the zero point.
inline double largest_offset(Type type, Quantization quantization) {
  return static_cast<double>(
      std::max(info(type).max - quantization.zero_point, quantization.zero_point - info(type).min));
}

}  // namespace ew::cpu

// The f32 estimate of an 8-bit quantized op, and how far it can be trusted. No error bound is
// derived. Instead the estimate is tried on every pair of codes. An estimate's residual is its
// distance from the nearest whole number, so a residual near 1/2 means that it is near a tie.
#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <utility>

#include "cl/quantized.hpp"

namespace ew::opencl {
namespace {

constexpr float kRounder = 0x1.8p23F;

// This matches `Constants` in device/quantized8.cl.
struct EstimateConstants {
  std::array<std::uint32_t, 2> magic;
  std::array<float, 2> a_zero, b_zero;
  float ratio, scale, out_zero;
  std::uint32_t out_flip;
  float residual_limit;
};

// Limits a weight so that the estimate never gives NaN, or a subnormal that matters. If that makes
// the estimate wrong, trying it on every pair shows so.
float clamp_weight(double weight) {
  return static_cast<float>(std::copysign(std::clamp(std::abs(weight), 0x1p-40, 0x1p40), weight));
}

// If the weight is very near a simple fraction, this returns one that is `times` as far from it.
double exaggerated(double weight, double times) {
  for (int denominator = 1; times > 1 && denominator <= 1000; ++denominator) {
    const double fraction = std::round(weight * denominator) / denominator;
    if (std::abs(weight - fraction) < std::abs(weight) * 0x1p-21)
      return fraction + (weight - fraction) * times;
  }
  return weight;
}

// Returns the constants with a limit that no residual reaches, so that the table is never used.
EstimateConstants unguarded_estimate(const ListedOp& op, const Problem& problem,
                                     double exaggeration = 1) {
  const auto flip = static_cast<std::uint32_t>(-info(problem.cell.a()).min);
  const auto unsigned_zero = [&](const TensorInfo& tensor) {
    return tensor.quantization.zero_point + flip;
  };
  EstimateConstants k = {};
  for (const unsigned byte : {0, 1}) {
    const float magic = byte == 0 ? kRounder : kRounder / 256;
    k.magic[byte] = std::bit_cast<std::uint32_t>(magic) | flip << (8 * byte);
    k.a_zero[byte] = magic + static_cast<float>(unsigned_zero(problem.a()));
    k.b_zero[byte] = magic + static_cast<float>(unsigned_zero(problem.b()));
  }
  const auto [ratio, scale] =
      op.estimate.weights(problem.a().quantization.scale, problem.b().quantization.scale,
                          problem.out.quantization.scale);
  k.ratio = clamp_weight(exaggerated(ratio, exaggeration));
  // Ties must go to an even distance from the zero point. Where that is odd, the codes are counted
  // down from 255, which makes it even.
  const std::uint32_t reverse = unsigned_zero(problem.out) % 2 == 0 ? 0 : 255;
  k.scale = clamp_weight(exaggerated(reverse == 0 ? scale : -scale, exaggeration));
  k.out_zero = static_cast<float>(unsigned_zero(problem.out) ^ reverse);
  k.out_flip = (flip ^ reverse) * 0x01010101U;
  k.residual_limit = 1;
  return k;
}

// Returns the least residual of any estimate that rounds to another code than the table holds, or 1
// if none does. The search stops at the first residual that is `enough` or less.
float least_wrong_residual(const ListedOp& op, const Problem& problem, const EstimateConstants& k,
                           const std::vector<std::uint8_t>& table, float enough) {
  const std::array ys = steps_of_bytes(problem.b());
  const std::uint8_t* exact = table.data();
  float least = 1;
  for (const float x : steps_of_bytes(problem.a())) {
    for (const float y : ys) {
      const float value = op.estimate.value(x, y, k.ratio);
      const float code = std::clamp(std::fma(value, k.scale, k.out_zero), 0.0F, 255.0F);
      const float whole = (code + kRounder) - kRounder;
      if (*exact++ == static_cast<std::uint8_t>(static_cast<std::uint32_t>(whole) ^ k.out_flip))
        continue;
      // For an estimate below the first code this is 0, which errs on the safe side.
      least = std::min(least, std::abs(code - whole));
      if (least <= enough) return least;
    }
  }
  return least;
}

// Few pairs are near enough to a tie to go wrong, so weights an ULP or two away nearly always get
// every pair right. The kernel then skips its guard.
std::optional<EstimateConstants> always_exact_estimate(const ListedOp& op, const Problem& problem,
                                                       const EstimateConstants& nearest,
                                                       const std::vector<std::uint8_t>& table) {
  const auto moved = [](float weight, int ulps) {
    return std::bit_cast<float>(std::bit_cast<std::int32_t>(weight) + ulps);
  };
  for (const int ratio_ulps : {0, 1, -1}) {
    for (const int scale_ulps : {0, 1, -1, 2, -2}) {
      EstimateConstants k = nearest;
      k.ratio = moved(k.ratio, ratio_ulps);
      k.scale = moved(k.scale, scale_ulps);
      if (least_wrong_residual(op, problem, k, table, 0.5F) == 1) return k;
    }
  }
  // Scales such as 0.1 and 0.3 put many pairs nearer to a tie than f32 can tell. All that matters
  // is the side on which they lie, and weights that move them further to that side keep it.
  for (const double exaggeration : {0x1p12, 0x1p10, 0x1p14}) {
    const EstimateConstants k = unguarded_estimate(op, problem, exaggeration);
    if (least_wrong_residual(op, problem, k, table, 0.5F) == 1) return k;
  }
  return std::nullopt;
}

}  // namespace

Arguments estimate_and_table(const ListedOp& op, const Problem& problem) {
  std::vector<std::uint8_t> table = pair_table(op, problem);
  EstimateConstants k = unguarded_estimate(op, problem);
  if (op.has(kDivides)) {
    // The device's quotient may be 3 ULP from the host's: under 3 * 2^-15 output steps.
    k.residual_limit = std::min(least_wrong_residual(op, problem, k, table, 0), 0.5F) - 0x1p-13F;
  } else if (const std::optional<EstimateConstants> always_exact =
                 always_exact_estimate(op, problem, k, table)) {
    k = *always_exact;
  } else {
    k.residual_limit = least_wrong_residual(op, problem, k, table, 0);
  }
  return {bytes_of(k), std::move(table)};
}

}  // namespace ew::opencl

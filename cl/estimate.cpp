// The f32 estimate of an 8-bit quantized op, and how far it can be trusted. No error bound is
// derived: the estimate is tried on every pair of codes.
#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <utility>

#include "cl/quantized.hpp"

namespace ew::opencl {
namespace {

constexpr float kRounder = 0x1.8p23F;

// As in device/quantized8.cl.
struct Estimate {
  std::array<std::uint32_t, 2> frame;
  std::array<float, 2> a_zero, b_zero;
  float ratio, scale, out_zero;
  std::uint32_t out_flip;
  float doubt_limit;
};

// The same f32 operations as on the device, where only the division may round differently.
float estimated_value(Op op, float x, float y, float ratio) {
  switch (op) {
    case Op::mul: return x * y;
    case Op::div: return x / (y + 0x1p-60F);
    case Op::min: return std::min(x, y * ratio);
    case Op::max: return std::max(x, y * ratio);
    case Op::prelu: return x < 0 ? x * y * ratio : x;
    default: break;
  }
  const float sum = std::fma(y, ratio, x);
  return op == Op::squared_diff ? sum * sum : sum;
}

// The ratio and the scale with which that value would be exact.
std::pair<double, double> real_weights(const Problem& problem) {
  const double a = problem.a().quantization.scale;
  const double b = problem.b().quantization.scale;
  const double out = problem.out.quantization.scale;
  switch (problem.cell.op) {
    case Op::sub: return {-b / a, a / out};
    case Op::mul: return {1, a * b / out};
    case Op::div: return {1, a / b / out};
    case Op::prelu: return {b, a / out};
    case Op::squared_diff: return {-b / a, a * a / out};
    default: return {b / a, a / out};
  }
}

// Keeps the estimate clear of NaN and of subnormals that matter. Where that makes it wrong, the
// trial finds out.
float limited(double weight) {
  return static_cast<float>(std::copysign(std::clamp(std::abs(weight), 0x1p-40, 0x1p40), weight));
}

// The estimate, with a limit that no doubt reaches.
Estimate trusting_estimate(const Problem& problem) {
  const auto flip = static_cast<std::uint32_t>(-info(problem.cell.a()).min);
  const auto unsigned_zero = [&](const TensorInfo& tensor) {
    return tensor.quantization.zero_point + flip;
  };
  Estimate k = {};
  for (const unsigned byte : {0, 1}) {
    const float frame = byte == 0 ? kRounder : kRounder / 256;
    k.frame[byte] = std::bit_cast<std::uint32_t>(frame) | flip << (8 * byte);
    k.a_zero[byte] = frame + static_cast<float>(unsigned_zero(problem.a()));
    k.b_zero[byte] = frame + static_cast<float>(unsigned_zero(problem.b()));
  }
  const auto [ratio, scale] = real_weights(problem);
  k.ratio = limited(ratio);
  // Ties must go to an even distance from the zero point. Where that is odd, the codes are counted
  // down from 255, which makes it even.
  const std::uint32_t reverse = unsigned_zero(problem.out) % 2 == 0 ? 0 : 255;
  k.scale = limited(reverse == 0 ? scale : -scale);
  k.out_zero = static_cast<float>(unsigned_zero(problem.out) ^ reverse);
  k.out_flip = (flip ^ reverse) * 0x01010101U;
  k.doubt_limit = 1;
  return k;
}

// The least doubt of any estimate that rounds to another code than the table's, or 1 if none does.
// The search ends at the first that is `enough` or less.
float least_wrong_doubt(const Problem& problem, const Estimate& k,
                        const std::vector<std::uint8_t>& table, float enough) {
  const std::array ys = steps_of_bytes(problem.b());
  const std::uint8_t* exact = table.data();
  float least = 1;
  for (const float x : steps_of_bytes(problem.a())) {
    for (const float y : ys) {
      const float value = estimated_value(problem.cell.op, x, y, k.ratio);
      const float code = std::clamp(std::fma(value, k.scale, k.out_zero), 0.0F, 255.0F);
      const float whole = (code + kRounder) - kRounder;
      if (*exact++ == static_cast<std::uint8_t>(static_cast<std::uint32_t>(whole) ^ k.out_flip))
        continue;
      // Below the first code this is 0, which is no more than the device finds.
      least = std::min(least, std::abs(code - whole));
      if (least <= enough) return least;
    }
  }
  return least;
}

// Few pairs are near enough to a tie to go wrong, so weights an ULP or two away nearly always get
// every pair right. The kernel then skips its guard.
std::optional<Estimate> flawless_estimate(const Problem& problem, const Estimate& nearest,
                                          const std::vector<std::uint8_t>& table) {
  const auto moved = [](float weight, int ulps) {
    return std::bit_cast<float>(std::bit_cast<std::int32_t>(weight) + ulps);
  };
  for (const int ratio_ulps : {0, 1, -1}) {
    for (const int scale_ulps : {0, 1, -1, 2, -2}) {
      Estimate k = nearest;
      k.ratio = moved(k.ratio, ratio_ulps);
      k.scale = moved(k.scale, scale_ulps);
      if (least_wrong_doubt(problem, k, table, 0.5F) == 1) return k;
    }
  }
  return std::nullopt;
}

}  // namespace

Arguments estimate_and_table(const Problem& problem) {
  std::vector<std::uint8_t> table = pair_table(problem);
  Estimate k = trusting_estimate(problem);
  if (problem.cell.op == Op::div) {
    // The device's quotient may be 3 ULP from the host's: under 3 * 2^-15 output steps.
    k.doubt_limit = std::min(least_wrong_doubt(problem, k, table, 0), 0.5F) - 0x1p-13F;
  } else if (const std::optional<Estimate> flawless = flawless_estimate(problem, k, table)) {
    k = *flawless;
  } else {
    k.doubt_limit = least_wrong_doubt(problem, k, table, 0);
  }
  return {bytes_of(k), std::move(table)};
}

}  // namespace ew::opencl

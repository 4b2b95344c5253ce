#include "datasets/parameter_sets.hpp"

#include "reference/ops/record.hpp"
#include "support/elements.hpp"

namespace ew {
namespace {

using Ends = std::vector<std::pair<double, double>>;

Ends ends_for_the_type(Type type, Quantization quantization) {
  if (is_float(type)) {
    const FloatFormat f(type);
    // Some of these have to be rounded to the type, and the last become infinite.
    return {{0.1, 2.0 / 3},
            {-0.0, 0},
            {-1, -0.0},
            {0, f.least_normal() / 4},
            {-f.largest(), f.largest()},
            {-4 * f.largest(), 4 * f.largest()}};
  }
  const auto min = static_cast<double>(info(type).min);
  const auto max = static_cast<double>(info(type).max);
  if (is_integer(type))
    return {{min + 1, max - 1}, {min / 2, std::floor(max / 2)}, {2 * max + 2, 4 * max}};
  const double step = quantization.scale;
  const double top = (max - quantization.zero_point) * step;
  // These fall at a tie between two codes, near one, and outside the codes.
  return {{-2.5 * step, 8.5 * step},
          {1.5 * step, 20.5 * step},
          {-7.3 * step, 30.7 * step},
          {top + step, 2 * top + 9 * step}};
}

}  // namespace

std::vector<Parameters> parameter_sets(const Cell& cell, Quantization out) {
  std::vector<Parameters> sets;
  if (has_flag(cell.op, kHasAlpha)) {
    for (const float alpha :
         {0.2F, 0.01F, 1.F, 0.F, 0.5F, 2.F, 1.6732632F, -0.75F, -0.F, 1e-6F, 300.F})
      sets.push_back({.alpha = alpha});
  }
  if (!has_flag(cell.op, kClamps)) return sets;
  Ends all = {is_integer(cell.out) ? std::pair(-50.0, 100.0) : std::pair(-1.0, 2.0),
              {0, 6},
              {-1, 1},
              {0, kUnbounded},
              {-kUnbounded, 0},
              {-kUnbounded, kUnbounded},
              {2, 2},
              {3, 7},
              {-7, -3},
              {-1e30, 1e30},
              {kUnbounded, kUnbounded},
              {-kUnbounded, -kUnbounded}};
  std::ranges::copy(ends_for_the_type(cell.out, out), std::back_inserter(all));
  for (const auto& [low, high] : all)
    sets.push_back({.clamp = Clamp{number_of(low), number_of(high)}});
  // A double cannot hold these.
  if (cell.out == Type::s64)
    sets.push_back({.clamp = Clamp{-(std::int64_t{1} << 53) - 1, INT64_MAX - 1}});
  return sets;
}

}  // namespace ew

// Kernels that get some values wrong, in ways that users of other libraries have met.
#include <cmath>
#include <utility>

#include "core/element.hpp"
#include "reference/tests/evaluate.hpp"
#include "validation/tests/faults/faults.hpp"

namespace ew::faults {
namespace {

// One element, as a kernel with vectors of 16 bytes sees it.
struct Lane {
  const Call& call;
  const Problem& problem;
  std::int64_t index;
  double a, b;
  double right;
  double before;  // The a of the element before.

  bool tail() const {
    return index >=
           call.count() - call.count() % static_cast<std::int64_t>(16 / size_of(problem.cell.a()));
  }
  bool a_broadcast() const { return element_count(problem.a().shape) < call.count(); }
  bool b_broadcast() const { return element_count(problem.b().shape) < call.count(); }
  bool has_single_b() const { return b_broadcast() && element_count(problem.b().shape) == 1; }
  double steps() const {
    return reference::unrounded_steps(problem, operands_of(problem.cell, a, b));
  }
  double code(double rounded) const {
    const TypeInfo& codes = info(problem.cell.out);
    return std::clamp(rounded + problem.out.quantization.zero_point, static_cast<double>(codes.min),
                      static_cast<double>(codes.max));
  }
  // The f32 on the other side of the true value, which is still within 1 ULP.
  double second_best() const {
    const double truth = record_of(problem.cell.op).definition.real({a, b});
    if (truth == right || !std::isnormal(static_cast<float>(right))) return right;
    return std::nextafter(static_cast<float>(right), truth > right ? INFINITY : -INFINITY);
  }
};

void run_lanes(const Call& call, double (*compute)(const Lane&)) {
  const Problem& problem = call.problem;
  const Cell& cell = problem.cell;
  double before = 0;
  reference::for_each_position(problem, problem.all(), [&](const reference::Position& at) {
    const double a = read_real(cell.a(), call.buffers.inputs[0], at.inputs[0]);
    const double b =
        is_unary(problem.cell.op) ? 0 : read_real(cell.b(), call.buffers.inputs[1], at.inputs[1]);
    const Lane lane{
        call, problem, at.index, a, b, evaluate_numbers(problem, a, b), std::exchange(before, a)};
    write_real(cell.out, call.buffers.out, at.out, call.faulty ? compute(lane) : lane.right);
  });
}

// The kernel that computes each element by a function of its `Lane`.
template <class Compute>
constexpr auto lanes(Compute /*compute*/) {
  return +[](const Call& call) { run_lanes(call, Compute{}); };
}

constexpr auto kInF32UnlessATie = [](const Lane& x) {
  if (std::isnan(x.steps()) || std::fabs(x.steps() - std::rint(x.steps())) == 0.5) return x.right;
  const auto narrow = static_cast<float>(std::clamp(x.steps(), -1e9, 1e9));
  return x.code(reference::round_to_whole(narrow, x.problem.parameters.rounding));
};

double with_scales_swapped(const Lane& x) {
  Problem swapped = x.problem;
  std::swap(swapped.inputs[0].quantization.scale, swapped.inputs[1].quantization.scale);
  return evaluate_numbers(swapped, x.a, x.b);
}

double with_multipliers_capped(const Lane& x) {
  Problem capped = x.problem;
  float& scale = capped.out.quantization.scale;
  scale = std::max(scale, capped.inputs[0].quantization.scale / 64);
  return evaluate_numbers(capped, x.a, x.b);
}

double three_ulp_up(double value) {
  return std::bit_cast<float>(std::bit_cast<std::uint32_t>(static_cast<float>(value)) + 3);
}

double zeroed_if_subnormal(double value) { return std::fabs(value) < 0x1p-126 ? value * 0 : value; }

constexpr Fault kValueFaults[] = {
    {"signed_zero_by_length", "min/f32",
     lanes([](const Lane& x) { return x.tail() && x.a == x.b ? x.a : x.right; })},
    {"nan_in_a_broadcast", "min/f32",
     lanes([](const Lane& x) { return x.a_broadcast() && std::isnan(x.a) ? x.b : x.right; })},
    {"nan_in_a_comparison", "not_equal/f32", lanes([](const Lane& x) {
       return x.b_broadcast() && !x.tail() && std::isnan(x.a) ? 0 : x.right;
     })},
    {"infinity_through_a_blend", "prelu/f32",
     lanes([](const Lane& x) { return x.a > 0 ? x.a + 0 * x.a : x.right; })},
    {"refined_estimate", "rsqrt/f32", lanes([](const Lane& x) {
       return x.a == 0 ? x.right * (3 - x.a * x.right * x.right) / 2 : x.right;
     })},
    {"domain_of_pow", "pow/f32",
     lanes([](const Lane& x) { return x.a < 0 && x.b > 2 ? std::fabs(x.right) : x.right; })},
    {"error_near_a_root", "log/f32",
     lanes([](const Lane& x) { return x.a == 1 ? 0 : std::log(x.a) + 0x1p-40; })},
    {"large_arguments", "sin/f32", lanes([](const Lane& x) {
       return std::fabs(x.a) > 0x1p50 ? std::sin(std::fmod(x.a, 6.28)) : x.right;
     })},
    {"short_pi", "sin/f32", lanes([](const Lane& x) {
       return std::fabs(x.a) < 0x1p20 ? std::sin(x.a * (1 + 0x1p-51)) : x.right;
     })},
    {"off_near_roots_and_wild_when_large", "sin/f32", lanes([](const Lane& x) {
       if (std::isfinite(x.a) && std::fabs(x.a) > 1e9) return -4891.0;
       return std::fabs(x.a) > 3 && std::fabs(x.right) < 0.01 ? x.right + 2e-7 : x.right;
     })},
    {"exponent_of_minus_one", "pow/f32",
     lanes([](const Lane& x) { return x.b == -1 ? x.a : x.right; })},
    {"single_exponent_of_two", "pow/f32",
     lanes([](const Lane& x) { return x.has_single_b() && x.b == 2 ? 2 * x.a : x.right; })},
    {"single_exponent_of_a_half", "pow/f32", lanes([](const Lane& x) {
       return x.has_single_b() && x.b == 0.5 ? std::sqrt(x.a) : x.right;
     })},
    {"single_factor_of_zero", "mul/f32", lanes([](const Lane& x) {
       return x.has_single_b() && x.b == 0 && !std::isfinite(x.a) ? 0 : x.right;
     })},
    {"last_table_entry", "exp/qasymm8",
     lanes([](const Lane& x) { return x.a == 255 ? 0 : x.right; })},
    {"three_ulp_in_one_binade", "exp/f32",
     lanes([](const Lane& x) { return x.a >= 16 && x.a < 32 ? three_ulp_up(x.right) : x.right; })},
    {"flush_to_zero", "mul/f32", lanes([](const Lane& x) {
       return zeroed_if_subnormal(
           round_to(Type::f32, zeroed_if_subnormal(x.a) * zeroed_if_subnormal(x.b)));
     })},
    {"ties_away", "round/f32", lanes([](const Lane& x) { return std::round(x.a); })},
    {"f16_overflow", "squared_diff/f16", lanes([](const Lane& x) {
       return std::isfinite(x.a - x.b) ? std::min(x.right, 65504.0) : x.right;
     })},
    {"integers_through_floats", "div/s32", lanes([](const Lane& x) {
       return std::fabs(x.b) < 2 ? x.right
                                 : std::trunc(static_cast<float>(x.a) / static_cast<float>(x.b));
     })},
    {"wraps", "add.saturate/s8", lanes([](const Lane& x) -> double {
       return static_cast<std::int8_t>(static_cast<int>(x.a + x.b));
     })},
    {"swapped", "sub/f32", lanes([](const Lane& x) { return x.b - x.a; })},
    {"swapped_when_a_broadcasts", "sub/s16", lanes([](const Lane& x) {
       return element_count(x.problem.a().shape) == 1 ? evaluate_numbers(x.problem, x.b, x.a)
                                                      : x.right;
     })},
    {"both_sides_broadcast", "sub/f32",
     lanes([](const Lane& x) { return x.a_broadcast() && x.b_broadcast() ? x.b - x.a : x.right; })},
    {"scales_of_a_broadcast", "add/qasymm8",
     lanes([](const Lane& x) { return x.a_broadcast() ? with_scales_swapped(x) : x.right; })},
    {.name = "tie_in_the_tail",
     .cell = "add/qasymm8",
     .kernel =
         lanes([](const Lane& x) { return x.tail() ? x.code(std::round(x.steps())) : x.right; }),
     .rounding = EW_ROUNDING_HALF_EVEN},
    {"near_tie", "mul/qasymm8_signed", lanes(kInF32UnlessATie)},
    {"near_tie_of_16_bits", "div/qsymm16", lanes(kInF32UnlessATie)},
    {.name = "just_under_a_tie",
     .cell = "add/qasymm8_signed",
     .kernel = lanes([](const Lane& x) { return x.code(std::floor(x.steps() + 0.5)); }),
     .rounding = EW_ROUNDING_HALF_UP},
    {"truncates", "mul/qasymm8",
     lanes([](const Lane& x) { return x.code(std::trunc(x.steps())); })},
    {"extreme_scale_ratio", "add/qasymm8_signed",
     lanes([](const Lane& x) { return with_multipliers_capped(x); })},
    {"overflow_before_the_zero_point", "mul/qasymm8",
     lanes([](const Lane& x) { return x.steps() >= 0x1p31 ? 0 : x.right; })},
    {"other_algorithm_in_the_tail", "exp/f32",
     lanes([](const Lane& x) { return x.tail() ? x.second_best() : x.right; })},
    {"slow_path_for_all_lanes", "log/f32",
     lanes([](const Lane& x) { return std::isnan(x.before) ? x.second_best() : x.right; })},
    {.name = "one_tail_length",
     .cell = "add/f32",
     .kernel = lanes([](const Lane& x) {
       return x.call.count() % 32 == 21 && x.index + 1 == x.call.count() ? 7 : x.right;
     }),
     .takes = 0,
     .loop_elements = 32},
    {"tail_and_nan_and_broadcast", "add/f32", lanes([](const Lane& x) {
       return std::isnan(x.a) ? 7 : x.tail() ? x.a * 3 : x.b_broadcast() ? x.b * 5 : x.right;
     })},
    {.name = "assumes_alignment",
     .cell = "neg/s32",
     .kernel = lanes([](const Lane& x) {
       return std::bit_cast<std::uintptr_t>(x.call.buffers.inputs[0]) % 16 != 0 ? 0 : x.right;
     }),
     .takes = 0},
};

}  // namespace

std::span<const Fault> value_faults() { return kValueFaults; }

}  // namespace ew::faults

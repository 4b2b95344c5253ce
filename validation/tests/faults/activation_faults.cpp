// Kernels of activations, casts, select and fused clamps that get some values wrong.
#include <cmath>

#include "core/parameters.hpp"
#include "reference/scalar.hpp"
#include "validation/tests/faults/faults.hpp"

namespace ew::faults {
namespace {

struct Element {
  const Problem& problem;
  Operands bits;
  bool in_tail;
  float a, b, c;
  Bits right;

  Bits of(double value) const { return from_real(problem.cell.out, value); }
  float low() const { return static_cast<float>(to_double(problem.parameters.clamp->low)); }
  float high() const { return static_cast<float>(to_double(problem.parameters.clamp->high)); }
};

template <class Compute>
void run_elements(const Call& call) {
  const Problem& problem = call.problem;
  reference::for_each_position(problem, problem.all(), [&](const reference::Position& at) {
    const Operands bits = reference::read_operands(problem, call.buffers, at);
    const Reals reals = reference::to_reals(problem, bits);
    const Element element{problem,
                          bits,
                          at.index >= call.count() / 16 * 16,
                          static_cast<float>(reals.a),
                          static_cast<float>(reals.b),
                          static_cast<float>(reals.c),
                          reference::evaluate(problem, bits)};
    write_bits(problem.cell.out, call.buffers.out, at.out,
               call.faulty ? Compute{}(element) : element.right);
  });
}

// The kernel that computes each element by a function of its `Element`.
template <class Compute>
constexpr auto elements(Compute /*compute*/) {
  return run_elements<Compute>;
}

constexpr std::uint32_t kWithClamp = kEveryForm | EW_TAKES_CLAMP;

constexpr Fault kActivationFaults[] = {
    {"overflow_in_a_formula", "sigmoid/f32", elements([](const Element& x) {
       return std::isfinite(x.a) && std::isinf(std::exp(x.a)) ? x.of(NAN) : x.right;
     })},
    {"tail_lost_to_cancellation", "gelu/f32", elements([](const Element& x) {
       return x.a < -3 && std::isfinite(x.a)
                  ? x.of(0.5F * x.a * (1 + static_cast<float>(std::erf(x.a / std::sqrt(2)))))
                  : x.right;
     })},
    {"cancellation_near_zero", "elu/f32", elements([](const Element& x) {
       const bool near_zero = x.a < -1e-4F && x.a > -1e-3F;
       return near_zero ? x.of(*x.problem.parameters.alpha *
                               (static_cast<float>(std::exp(double{x.a})) - 1))
                        : x.right;
     })},
    {"infinity_times_zero", "silu/f32",
     elements([](const Element& x) { return std::isinf(x.a) && x.a < 0 ? x.of(NAN) : x.right; })},
    {"under_minus_one", "tanh/f32", elements([](const Element& x) {
       return x.a < -8.5F && x.a > -8.6F ? x.of(-1 - 0x1p-23) : x.right;
     })},
    {"refined_square_root", "sqrt/f32", elements([](const Element& x) {
       return x.a > 8e37F && std::isfinite(x.a) ? x.of(1.5 * std::sqrt(x.a)) : x.right;
     })},
    {"swapped_under_a_clamp", "sub/f32", elements([](const Element& x) {
       const bool swaps = x.problem.parameters.clamp && element_count(x.problem.a().shape) == 1 &&
                          x.problem.all().end > 1;
       return swaps ? reference::evaluate(x.problem, {x.bits[1], x.bits[0]}) : x.right;
     }),
     kWithClamp},
    {"clamp_missing_in_the_tail", "add/f32",
     elements([](const Element& x) { return x.in_tail ? x.of(x.a + x.b) : x.right; }), kWithClamp},
    {"nan_through_a_fused_clamp", "mul/f32", elements([](const Element& x) {
       return x.problem.parameters.clamp && std::isnan(x.a) ? x.of(x.low()) : x.right;
     }),
     kWithClamp},
    {"nan_through_relu", "relu/f32",
     elements([](const Element& x) { return x.of(x.a > 0 ? x.a : 0); })},
    {"bound_between_two_codes", "clamp/qasymm8", elements([](const Element& x) {
       const Quantization q = x.problem.out.quantization;
       const double highest = std::floor(double{x.high()} / q.scale) + q.zero_point;
       return std::min(x.right, x.of(std::clamp(highest, 0.0, 255.0)));
     })},
    {"ignores_alpha", "leaky_relu/f32", elements([](const Element& x) {
       return x.a < 0 && x.problem.parameters.alpha > 1 ? x.of(x.a) : x.right;
     })},
    {"rounds_twice", "cast/s32.bf16", elements([](const Element& x) { return x.of(x.a); })},
    {"wraps_past_the_range", "cast/f32.u32", elements([](const Element& x) {
       return x.a >= 0x1p32F && x.a < 0x1p62F ? x.of(x.a) : x.right;
     })},
    {"cast_tie_in_the_tail", "cast/f32.qasymm8_signed", elements([](const Element& x) {
       Problem away = x.problem;
       away.parameters.rounding = Rounding::half_away;
       return x.in_tail ? reference::evaluate(away, x.bits) : x.right;
     })},
    {"sums_through_doubles", "add/s64", elements([](const Element& x) {
       const double sum = to_real(Type::s64, x.bits[0]) + to_real(Type::s64, x.bits[1]);
       return std::fabs(sum) < 0x1p62 ? x.of(sum) : x.right;
     })},
    {"one_element", "xor/bool", elements([](const Element& x) {
       return x.problem.all().end == 1 ? x.bits[0] | x.bits[1] : x.right;
     })},
    {"blends_by_arithmetic", "select/f32",
     elements([](const Element& x) { return x.c != 0 && std::isnan(x.b) ? x.of(NAN) : x.right; })},
    {"broadcast_condition", "select/s32", elements([](const Element& x) {
       const std::int64_t conditions = element_count(x.problem.inputs[2].shape);
       return conditions > 1 && conditions < x.problem.all().end ? x.bits[0] : x.right;
     })},
};

}  // namespace

std::span<const Fault> activation_faults() { return kActivationFaults; }

}  // namespace ew::faults

// The ops that the OpenCL kernels implement. An op or a type that is not listed here is declined.
#include "cl/op_list.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ew::opencl {
namespace {

using Weights = Estimate::Weights;

float weighted_sum(float x, float y, float ratio) { return std::fma(y, ratio, x); }
Weights in_units_of_a(double a, double b, double out) { return {b / a, a / out}; }

constexpr Estimate kAddEstimate = {weighted_sum, in_units_of_a};
constexpr Estimate kSubEstimate = {
    weighted_sum, [](double a, double b, double out) { return Weights{-b / a, a / out}; }};
constexpr Estimate kMulEstimate = {
    [](float x, float y, float) { return x * y; },
    [](double a, double b, double out) { return Weights{1, a * b / out}; }};
constexpr Estimate kDivEstimate = {
    [](float x, float y, float) { return x / (y + 0x1p-60F); },
    [](double a, double b, double out) { return Weights{1, a / b / out}; }};
constexpr Estimate kMinEstimate = {
    [](float x, float y, float ratio) { return std::min(x, y * ratio); }, in_units_of_a};
constexpr Estimate kMaxEstimate = {
    [](float x, float y, float ratio) { return std::max(x, y * ratio); }, in_units_of_a};
constexpr Estimate kSquaredDiffEstimate = {
    [](float x, float y, float ratio) {
      const float difference = weighted_sum(x, y, ratio);
      return difference * difference;
    },
    [](double a, double b, double out) { return Weights{-b / a, a * a / out}; }};
constexpr Estimate kPreluEstimate = {
    [](float x, float y, float ratio) { return x < 0 ? x * y * ratio : x; },
    [](double a, double b, double out) { return Weights{b, a / out}; }};

double identity(double x, double) { return x; }

double gelu_tanh_entry(double x, double) {
  const double u = std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x);
  return x / (1 + std::exp(-2 * u));
}

constexpr ListedOp activation(Op op, double (*table_entry)(double, double)) {
  return {.op = op,
          .types = kFloats | kQuantized8,
          .table_entry = table_entry,
          .flags = kActivation,
          .compute_bound = kFloats};
}

constexpr TypeSet kLogicTypes = kIntegers | kBoolean;
constexpr TypeSet kFunctionTypes = kFloats | kQuantized8;
constexpr TypeSet kSignTypes = kFloats | kSignedIntegers | kQuantized8;

constexpr ListedOp kOpList[] = {
    {Op::add, kNumbers, [](double x, double y) { return x + y; }, kAddEstimate,
     kWrapIgnoresSign | kLinear},
    {Op::sub, kNumbers, [](double x, double y) { return x - y; }, kSubEstimate,
     kWrapIgnoresSign | kLinear},
    {Op::mul, kNumbers, [](double x, double y) { return x * y; }, kMulEstimate, kWrapIgnoresSign},
    {.op = Op::div,
     .types = kNumbers,
     .table_entry = [](double x, double y) { return x / y; },
     .estimate = kDivEstimate,
     .flags = kDivides,
     .compute_bound = kNumbers},
    {Op::min, kNumbers, [](double x, double y) { return std::min(x, y); }, kMinEstimate,
     kLinear | kExactIfFlushing},
    {Op::max, kNumbers, [](double x, double y) { return std::max(x, y); }, kMaxEstimate,
     kLinear | kExactIfFlushing},
    {Op::squared_diff, kNumbers, [](double x, double y) { return (x - y) * (x - y); },
     kSquaredDiffEstimate},
    {Op::prelu, kFloats | kSignedIntegers | kQuantized,
     [](double x, double y) { return x < 0 ? x * y : x; }, kPreluEstimate},
    {.op = Op::pow, .types = kFloats, .compute_bound = kFloats},
    {.op = Op::equal, .types = kNumbers, .flags = kWrapIgnoresSign | kExactIfFlushing},
    {.op = Op::not_equal, .types = kNumbers, .flags = kWrapIgnoresSign | kExactIfFlushing},
    {.op = Op::greater, .types = kNumbers, .flags = kExactIfFlushing, .mirror_of = Op::less},
    {.op = Op::greater_equal,
     .types = kNumbers,
     .flags = kExactIfFlushing,
     .mirror_of = Op::less_equal},
    {.op = Op::less, .types = kNumbers, .flags = kExactIfFlushing},
    {.op = Op::less_equal, .types = kNumbers, .flags = kExactIfFlushing},
    {Op::rsqrt, kFunctionTypes, [](double x, double) { return 1 / std::sqrt(x); }},
    {Op::exp, kFunctionTypes, [](double x, double) { return std::exp(x); }},
    {.op = Op::log,
     .types = kFunctionTypes,
     .table_entry = [](double x, double) { return std::log(x); },
     .compute_bound = {Type::f16}},
    {Op::sin, kFunctionTypes, [](double x, double) { return std::sin(x); }},
    {Op::round,
     kFunctionTypes,
     [](double x, double) { return std::nearbyint(x); },
     {},
     kExactIfFlushing},
    {Op::neg, kSignTypes, [](double x, double) { return -x; }, {}, kFloatsAsBits},
    {Op::abs, kSignTypes, [](double x, double) { return std::abs(x); }, {}, kFloatsAsBits},
    {Op::relu, kFloats | kSignedIntegers | kQuantized, identity, {}, kAlwaysBits},
    {Op::clamp, kNumbers, identity, {}, kAlwaysBits},
    {Op::leaky_relu, kFunctionTypes, [](double x, double alpha) { return x < 0 ? x * alpha : x; }},
    {Op::sqrt, kFunctionTypes, [](double x, double) { return std::sqrt(x); }, {}, kDivides},
    {Op::square, kFunctionTypes, [](double x, double) { return x * x; }},
    {Op::reciprocal, kFunctionTypes, [](double x, double) { return 1 / x; }, {}, kDivides},
    {Op::floor,
     kFunctionTypes,
     [](double x, double) { return std::floor(x); },
     {},
     kExactIfFlushing},
    {Op::ceil, kFunctionTypes, [](double x, double) { return std::ceil(x); }, {}, kExactIfFlushing},
    {.op = Op::copysign, .types = kFloats, .flags = kAlwaysBits},
    {.op = Op::bit_and, .types = kLogicTypes, .flags = kAlwaysBits},
    {.op = Op::bit_or, .types = kLogicTypes, .flags = kAlwaysBits},
    {.op = Op::bit_xor, .types = kLogicTypes, .flags = kAlwaysBits},
    {.op = Op::bit_not, .types = kLogicTypes, .flags = kAlwaysBits},
    {.op = Op::select, .types = kFloats | kLogicTypes, .flags = kAlwaysBits},
    {Op::cast, kNumbers | kBoolean, identity},
    {Op::cos, kFunctionTypes, [](double x, double) { return std::cos(x); }},
    activation(Op::atan, [](double x, double) { return std::atan(x); }),
    activation(Op::tanh, [](double x, double) { return std::tanh(x); }),
    activation(Op::erf, [](double x, double) { return std::erf(x); }),
    activation(Op::sigmoid, [](double x, double) { return 1 / (1 + std::exp(-x)); }),
    activation(Op::silu, [](double x, double) { return x / (1 + std::exp(-x)); }),
    activation(Op::gelu, [](double x, double) { return 0.5 * x * std::erfc(-x / std::sqrt(2)); }),
    activation(Op::gelu_tanh, gelu_tanh_entry),
    activation(Op::elu, [](double x, double alpha) { return x < 0 ? alpha * std::expm1(x) : x; }),
    activation(
        Op::softplus,
        [](double x, double) { return std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x))); }),
    activation(Op::hard_swish,
               [](double x, double) { return x * std::clamp(x + 3, 0.0, 6.0) / 6; }),
};

// Whether the entry has the host functions that the cell's method calls, if it calls any.
bool has_host_functions(const ListedOp& listed, const Cell& cell) {
  if (!kQuantized8.has(cell.a()) || is_comparison(cell.op)) return true;
  return listed.table_entry != nullptr && (is_unary(cell.op) || listed.estimate.value != nullptr);
}

}  // namespace

std::span<const ListedOp> op_list() { return kOpList; }

const ListedOp* find_listed(const Cell& cell, std::span<const ListedOp> list) {
  const auto listed = std::ranges::find(list, cell.op, &ListedOp::op);
  const bool serves =
      listed != list.end() && listed->types.has(cell.a()) && has_host_functions(*listed, cell);
  return serves ? &*listed : nullptr;
}

}  // namespace ew::opencl

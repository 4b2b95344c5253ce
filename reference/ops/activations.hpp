// The records of the activation functions.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "reference/ops/arithmetic.hpp"
#include "reference/ops/hard_activations.hpp"

namespace ew {

inline constexpr Domain kActivations = {
    [](const FloatFormat&) { return InputRanges{Interval{-100, 100}}; }};

// docs/semantics.md says how the floors were measured.
constexpr Bounds activation_bounds(double strict_ulp, double largest_result, double floor) {
  return {.strict_ulp = strict_ulp,
          .must_be_exact = nullptr,
          .largest_result = largest_result,
          .inference_ulp = 8,
          .inference_floor = floor};
}

// The formulas of the gated activations give NaN at -inf, where their limit is -0.
inline double limit_or(double x, double formula) { return std::isinf(x) && x < 0 ? -0.0 : formula; }

inline double gelu_tanh(const Reals& x) {
  const double u = std::sqrt(2 / std::numbers::pi) * (x.a + 0.044715 * x.a * x.a * x.a);
  return limit_or(x.a, x.a / (1 + std::exp(-2 * u)));
}

inline double hard_swish(const Reals& x) {
  return limit_or(x.a, x.a * std::clamp(x.a + 3, 0.0, 6.0) / 6);
}

inline double rough_tanh(const Reals& x) { return std::clamp(x.a, -1.0, 1.0); }

inline constexpr auto kActivationRecords = std::to_array<OpRecord>({
    {
        .op = Op::relu,
        .definition = {.real = [](const Reals& x) { return ieee_maximum(x.a, 0); },
                       .integer = [](const Integers& x) { return std::max<ExactInteger>(x.a, 0); }},
        .domain = kAnyValue,
        .hard_inputs = {.floats = hard_floats::any_size,
                        .integers = hard_integers::neighbours,
                        .grid = nullptr},
        .bounds = kNeverRounds,
        .scaling = {.degree = 1, .needs_negative_inputs = true, .portable_estimate = nullptr},
        .benchmark = kTimedOnActivations,
    },
    {
        .op = Op::clamp,
        // The reference applies the bounds to this result, as it does to that of a fused clamp.
        .definition = {.real = [](const Reals& x) { return x.a; },
                       .integer = [](const Integers& x) { return x.a; }},
        .domain = kAnyValue,
        .hard_inputs = {.floats = nullptr,
                        .integers = hard_activations::near_bounds,
                        .grid = nullptr},
        .bounds = kNeverRounds,
        .scaling = of_degree(1),
        .benchmark = kTimedOnActivations,
    },
    {
        .op = Op::leaky_relu,
        .definition = {.real = [](const Reals& x) { return x.a < 0 ? x.a * x.alpha : x.a; },
                       .integer = nullptr},
        .domain = kAnyValue,
        .hard_inputs = {.floats = hard_floats::any_size, .integers = nullptr, .grid = nullptr},
        .bounds = kCorrectlyRounded,
        .scaling = {.degree = 1, .needs_negative_inputs = true, .portable_estimate = nullptr},
        .benchmark = kTimedOnActivations,
    },
    {
        .op = Op::tanh,
        .definition = {.real = [](const Reals& x) { return std::tanh(x.a); }, .integer = nullptr},
        .domain = kActivations,
        .hard_inputs = {.floats = hard_activations::saturating,
                        .integers = nullptr,
                        .grid = nullptr},
        .bounds = activation_bounds(2, 1, 2),
        .scaling = {.degree = 0, .needs_negative_inputs = true, .portable_estimate = rough_tanh},
        .benchmark = timed_on({-6, 6}),
    },
    {
        .op = Op::erf,
        .definition = {.real = [](const Reals& x) { return std::erf(x.a); }, .integer = nullptr},
        .domain = kActivations,
        .hard_inputs = {.floats = hard_activations::saturating,
                        .integers = nullptr,
                        .grid = nullptr},
        .bounds = activation_bounds(2, 1, 2),
        .scaling = {.degree = 0, .needs_negative_inputs = true, .portable_estimate = rough_tanh},
        .benchmark = timed_on({-6, 6}),
    },
    {
        .op = Op::sigmoid,
        .definition = {.real = [](const Reals& x) { return 1 / (1 + std::exp(-x.a)); },
                       .integer = nullptr},
        .domain = kActivations,
        .hard_inputs = {.floats = hard_activations::logistic, .integers = nullptr, .grid = nullptr},
        .bounds = activation_bounds(4, 1, 2),
        .scaling = {.degree = 0,
                    .needs_negative_inputs = true,
                    .portable_estimate =
                        [](const Reals& x) { return std::clamp(0.5 + x.a / 4, 0.0, 1.0); }},
        .benchmark = timed_on({-6, 6}),
    },
    {
        .op = Op::silu,
        .definition = {.real =
                           [](const Reals& x) { return limit_or(x.a, x.a / (1 + std::exp(-x.a))); },
                       .integer = nullptr},
        .domain = kActivations,
        .hard_inputs = {.floats = hard_activations::logistic, .integers = nullptr, .grid = nullptr},
        .bounds = activation_bounds(4, kUnbounded, 32),
        .scaling = {.degree = 0, .needs_negative_inputs = true, .portable_estimate = hard_swish},
        .benchmark = timed_on({-6, 6}),
    },
    {
        .op = Op::gelu,
        .definition = {.real =
                           [](const Reals& x) {
                             return limit_or(x.a, 0.5 * x.a * std::erfc(-x.a / std::sqrt(2)));
                           },
                       .integer = nullptr},
        .domain = kActivations,
        .hard_inputs = {.floats = hard_activations::gaussian, .integers = nullptr, .grid = nullptr},
        .bounds = activation_bounds(4, kUnbounded, 32),
        .scaling = {.degree = 0, .needs_negative_inputs = true, .portable_estimate = hard_swish},
        .benchmark = timed_on({-6, 6}),
    },
    {
        .op = Op::gelu_tanh,
        .definition = {.real = gelu_tanh, .integer = nullptr},
        .domain = kActivations,
        .hard_inputs = {.floats = hard_activations::gaussian, .integers = nullptr, .grid = nullptr},
        .bounds = activation_bounds(4, kUnbounded, 32),
        .scaling = {.degree = 0, .needs_negative_inputs = true, .portable_estimate = hard_swish},
        .benchmark = timed_on({-6, 6}),
    },
    {
        .op = Op::elu,
        .definition = {.real =
                           [](const Reals& x) { return x.a < 0 ? x.alpha * std::expm1(x.a) : x.a; },
                       .integer = nullptr},
        .domain = kActivations,
        .hard_inputs = {.floats = hard_activations::logistic, .integers = nullptr, .grid = nullptr},
        .bounds = activation_bounds(4, kUnbounded, 2),
        .scaling = {.degree = 0,
                    .needs_negative_inputs = true,
                    .portable_estimate = [](const Reals& x) { return std::max(x.a, -1.0); }},
        .benchmark = timed_on({-6, 6}),
    },
    {
        .op = Op::softplus,
        .definition = {.real =
                           [](const Reals& x) {
                             return std::max(x.a, 0.0) + std::log1p(std::exp(-std::fabs(x.a)));
                           },
                       .integer = nullptr},
        .domain = kActivations,
        .hard_inputs = {.floats = hard_activations::logistic, .integers = nullptr, .grid = nullptr},
        .bounds = activation_bounds(4, kUnbounded, 2),
        .scaling = {.degree = 0,
                    .needs_negative_inputs = true,
                    .portable_estimate = [](const Reals& x) { return std::max(x.a, 0.0) + 0.7; }},
        .benchmark = timed_on({-6, 6}),
    },
    {
        .op = Op::hard_swish,
        .definition = {.real = hard_swish, .integer = nullptr},
        .domain = kActivations,
        .hard_inputs = {.floats = hard_activations::around_three,
                        .integers = nullptr,
                        .grid = nullptr},
        .bounds = activation_bounds(4, kUnbounded, 2),
        .scaling = {.degree = 0, .needs_negative_inputs = true, .portable_estimate = nullptr},
        .benchmark = timed_on({-6, 6}),
    },
});

}  // namespace ew

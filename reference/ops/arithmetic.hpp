// The records of the ops whose float results are exact or correctly rounded.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "reference/ops/hard_floats.hpp"
#include "reference/ops/hard_integers.hpp"
#include "reference/ops/record.hpp"

namespace ew {

// The lesser value. NaN wins over any number, and -0 is less than +0.
inline double ieee_minimum(double x, double y) {
  if (std::isnan(x) || std::isnan(y)) return NAN;
  if (x == y) return std::signbit(x) ? x : y;
  return x < y ? x : y;
}

inline double ieee_maximum(double x, double y) { return -ieee_minimum(-x, -y); }

inline constexpr auto kArithmeticRecords = std::to_array<OpRecord>({
    {
        .op = Op::add,
        .definition = {.real = [](const Reals& x) { return x.a + x.b; },
                       .integer = [](const Integers& x) { return x.a + x.b; }},
        .domain = kAnyValue,
        .hard_inputs = {.floats = hard_floats::sums,
                        .integers = hard_integers::sums,
                        .grid = nullptr},
        .bounds = kCorrectlyRounded,
        .scaling = of_degree(1),
        .benchmark = kTimedOnActivations,
    },
    {
        .op = Op::sub,
        .definition = {.real = [](const Reals& x) { return x.a - x.b; },
                       .integer = [](const Integers& x) { return x.a - x.b; }},
        .domain = kAnyValue,
        .hard_inputs = {.floats = hard_floats::sums,
                        .integers = hard_integers::differences,
                        .grid = nullptr},
        .bounds = kCorrectlyRounded,
        .scaling = of_degree(1),
        .benchmark = kTimedOnActivations,
    },
    {
        .op = Op::mul,
        .definition = {.real = [](const Reals& x) { return x.a * x.b; },
                       .integer = [](const Integers& x) { return x.a * x.b; }},
        .domain = kAnyValue,
        .hard_inputs = {.floats = hard_floats::products,
                        .integers = hard_integers::products,
                        .grid = nullptr},
        .bounds = kCorrectlyRounded,
        .scaling = of_degree(2),
        .benchmark = kTimedOnActivations,
    },
    {
        .op = Op::div,
        .definition = {.real = [](const Reals& x) { return x.a / x.b; },
                       .integer = [](const Integers& x) { return x.b == 0 ? 0 : x.a / x.b; }},
        .domain = kAnyValue,
        .hard_inputs = {.floats = hard_floats::quotients,
                        .integers = hard_integers::quotients,
                        .grid = nullptr},
        .bounds = kCorrectlyRounded,
        .scaling = of_degree(0),
        .benchmark = {.floats = PerInput<Interval>{{{-4, 4}, {0.25, 4}}}, .nonzero_b = true},
    },
    {
        .op = Op::min,
        .definition = {.real = [](const Reals& x) { return ieee_minimum(x.a, x.b); },
                       .integer = [](const Integers& x) { return std::min(x.a, x.b); }},
        .domain = kAnyValue,
        .hard_inputs = {.floats = hard_floats::neighbours,
                        .integers = hard_integers::neighbours,
                        .grid = nullptr},
        .bounds = kNeverRounds,
        .scaling = of_degree(1),
        .benchmark = kTimedOnActivations,
    },
    {
        .op = Op::max,
        .definition = {.real = [](const Reals& x) { return ieee_maximum(x.a, x.b); },
                       .integer = [](const Integers& x) { return std::max(x.a, x.b); }},
        .domain = kAnyValue,
        .hard_inputs = {.floats = hard_floats::neighbours,
                        .integers = hard_integers::neighbours,
                        .grid = nullptr},
        .bounds = kNeverRounds,
        .scaling = of_degree(1),
        .benchmark = kTimedOnActivations,
    },
    {
        .op = Op::squared_diff,
        .definition = {
            .real = [](const Reals& x) { return x.rounded(x.a - x.b) * x.rounded(x.a - x.b); },
            .integer = [](const Integers& x) { return (x.a - x.b) * (x.a - x.b); }},
        .domain = kAnyValue,
        .hard_inputs = {.floats = hard_floats::sums,
                        .integers = hard_integers::squared_differences,
                        .grid = nullptr},
        .bounds = kCorrectlyRounded,
        .scaling = of_degree(2),
        .benchmark = kTimedOnActivations,
    },
    {
        .op = Op::prelu,
        .definition = {.real = [](const Reals& x) { return x.a < 0 ? x.a * x.b : x.a; },
                       .integer = [](const Integers& x) { return x.a < 0 ? x.a * x.b : x.a; }},
        .domain = kAnyValue,
        .hard_inputs = {.floats = hard_floats::products,
                        .integers = hard_integers::products,
                        .grid = nullptr},
        .bounds = kCorrectlyRounded,
        .scaling = {.degree = 1, .needs_negative_inputs = true, .portable_estimate = nullptr},
        .benchmark = timed_on({-4, 4}, {0.01, 0.3}),
    },
    {
        .op = Op::round,
        .definition = {.real = [](const Reals& x) { return std::rint(x.a); }, .integer = nullptr},
        .domain = kAnyValue,
        .hard_inputs = {.floats = hard_floats::halves, .integers = nullptr, .grid = nullptr},
        .bounds = kNeverRounds,
        .scaling = of_degree(0),
        .benchmark = timed_on({-100, 100}),
    },
    {
        .op = Op::neg,
        .definition = {.real = [](const Reals& x) { return -x.a; },
                       .integer = [](const Integers& x) { return -x.a; }},
        .domain = kAnyValue,
        .hard_inputs = {.floats = hard_floats::any_size,
                        .integers = hard_integers::neighbours,
                        .grid = nullptr},
        .bounds = kNeverRounds,
        .scaling = of_degree(1),
        .benchmark = kTimedOnActivations,
    },
    {
        .op = Op::abs,
        .definition = {.real = [](const Reals& x) { return std::fabs(x.a); },
                       .integer = [](const Integers& x) { return x.a < 0 ? -x.a : x.a; }},
        .domain = kAnyValue,
        .hard_inputs = {.floats = hard_floats::any_size,
                        .integers = hard_integers::neighbours,
                        .grid = nullptr},
        .bounds = kNeverRounds,
        .scaling = of_degree(1),
        .benchmark = kTimedOnActivations,
    },
    {
        .op = Op::sqrt,
        .definition = {.real = [](const Reals& x) { return std::sqrt(x.a); }, .integer = nullptr},
        .domain = kPositiveNormals,
        .hard_inputs = {.floats = hard_floats::squares, .integers = nullptr, .grid = nullptr},
        .bounds = kCorrectlyRounded,
        .scaling = of_degree(0),
        .benchmark = timed_on({0.01, 100}),
    },
    {
        .op = Op::square,
        .definition = {.real = [](const Reals& x) { return x.a * x.a; }, .integer = nullptr},
        .domain = kAnyValue,
        .hard_inputs = {.floats = hard_floats::square_roots, .integers = nullptr, .grid = nullptr},
        .bounds = kCorrectlyRounded,
        .scaling = of_degree(2),
        .benchmark = kTimedOnActivations,
    },
    {
        .op = Op::reciprocal,
        .definition = {.real = [](const Reals& x) { return 1 / x.a; }, .integer = nullptr},
        .domain = kAnyValue,
        .hard_inputs = {.floats = hard_floats::any_size, .integers = nullptr, .grid = nullptr},
        .bounds = kCorrectlyRounded,
        .scaling = of_degree(0),
        .benchmark = timed_on({0.25, 4}),
    },
    {
        .op = Op::floor,
        .definition = {.real = [](const Reals& x) { return std::floor(x.a); }, .integer = nullptr},
        .domain = kAnyValue,
        .hard_inputs = {.floats = hard_floats::whole_numbers, .integers = nullptr, .grid = nullptr},
        .bounds = kNeverRounds,
        .scaling = of_degree(0),
        .benchmark = timed_on({-100, 100}),
    },
    {
        .op = Op::ceil,
        .definition = {.real = [](const Reals& x) { return std::ceil(x.a); }, .integer = nullptr},
        .domain = kAnyValue,
        .hard_inputs = {.floats = hard_floats::whole_numbers, .integers = nullptr, .grid = nullptr},
        .bounds = kNeverRounds,
        .scaling = of_degree(0),
        .benchmark = timed_on({-100, 100}),
    },
    {
        .op = Op::copysign,
        .definition = {.real = [](const Reals& x) { return std::copysign(x.a, x.b); },
                       .integer = nullptr},
        .domain = kAnyValue,
        .hard_inputs = {.floats = hard_floats::neighbours, .integers = nullptr, .grid = nullptr},
        .bounds = kNeverRounds,
        .scaling = of_degree(1),
        .benchmark = kTimedOnActivations,
    },
});

}  // namespace ew

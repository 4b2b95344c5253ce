// The records of the approximate ops, whose float results are judged in ULP of the true value.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "reference/ops/hard_floats.hpp"
#include "reference/ops/record.hpp"

namespace ew {

inline constexpr auto kFunctionRecords = std::to_array<OpRecord>({
    {
        .op = Op::pow,
        // The C library gives NaN for these two cases if the other input is a signalling NaN.
        .definition =
            {.real = [](const Reals& x) { return x.a == 1 || x.b == 0 ? 1 : std::pow(x.a, x.b); },
             .integer = nullptr},
        .domain = {.ranges =
                       [](const FloatFormat& f) {
                         const double largest_base = f.type == Type::f16 ? 0x1p3 : 0x1p10;
                         return InputRanges{Interval{1 / largest_base, largest_base},
                                            Interval{-4, 4}};
                       }},
        .hard_inputs = {.floats = hard_floats::powers,
                        .integers = nullptr,
                        .grid = hard_floats::power_grid},
        .bounds = {.strict_ulp = 2,
                   .must_be_exact = [](const Reals& x) { return x.a == 1 || x.b == 0; },
                   .largest_result = kUnbounded,
                   .inference_ulp = 4,
                   .inference_floor = 0},
        .scaling = of_degree(0),
        .benchmark = timed_on({0.1, 10}, {-3, 3}),
    },
    {
        .op = Op::rsqrt,
        .definition = {.real = [](const Reals& x) { return 1 / std::sqrt(x.a); },
                       .integer = nullptr},
        .domain = kPositiveNormals,
        .hard_inputs = {.floats = hard_floats::binade_splits, .integers = nullptr, .grid = nullptr},
        .bounds = kWithinTwoUlp,
        .scaling = of_degree(0),
        .benchmark = timed_on({0.01, 100}),
    },
    {
        .op = Op::exp,
        .definition = {.real = [](const Reals& x) { return std::exp(x.a); }, .integer = nullptr},
        .domain = {.ranges =
                       [](const FloatFormat& f) {
                         return InputRanges{f.type == Type::f16 ? Interval{-9, 11}
                                                                : Interval{-87, 88}};
                       }},
        .hard_inputs = {.floats = hard_floats::exponents, .integers = nullptr, .grid = nullptr},
        .bounds = {.strict_ulp = 2,
                   .must_be_exact = [](const Reals& x) { return x.a == 0; },
                   .largest_result = kUnbounded,
                   .inference_ulp = 4,
                   .inference_floor = 0},
        .scaling = estimated_by([](const Reals& x) {
          return portable::exp2(std::clamp(x.a * std::numbers::log2e, -200.0, 200.0));
        }),
        .benchmark = timed_on({-10, 10}),
    },
    {
        .op = Op::log,
        .definition = {.real = [](const Reals& x) { return std::log(x.a); }, .integer = nullptr},
        .domain = kPositiveNormals,
        .hard_inputs = {.floats = hard_floats::binade_splits, .integers = nullptr, .grid = nullptr},
        .bounds = kWithinTwoUlp,
        .scaling = estimated_by(
            [](const Reals& x) { return x.a > 0 ? portable::log2(x.a) * std::numbers::ln2 : 0; }),
        .benchmark = timed_on({0.01, 100}),
    },
    {
        .op = Op::sin,
        .definition = {.real = [](const Reals& x) { return std::sin(x.a); }, .integer = nullptr},
        .domain = {.ranges = [](const FloatFormat&) { return InputRanges{Interval{-100, 100}}; }},
        .hard_inputs = {.floats = hard_floats::angles, .integers = nullptr, .grid = nullptr},
        // Beside a root, no range reduction in the tensor's own type keeps a relative bound.
        .bounds = {.strict_ulp = 2,
                   .must_be_exact = nullptr,
                   .largest_result = kUnbounded,
                   .inference_ulp = 4,
                   .inference_floor = 2},
        .scaling = estimated_by([](const Reals& x) { return std::clamp(x.a, -1.0, 1.0); }),
        .benchmark = timed_on({-10, 10}),
    },
    {
        .op = Op::cos,
        .definition = {.real = [](const Reals& x) { return std::cos(x.a); }, .integer = nullptr},
        .domain = {.ranges = [](const FloatFormat&) { return InputRanges{Interval{-100, 100}}; }},
        .hard_inputs = {.floats = hard_floats::angles, .integers = nullptr, .grid = nullptr},
        .bounds = {.strict_ulp = 2,
                   .must_be_exact = nullptr,
                   .largest_result = 1,
                   .inference_ulp = 4,
                   .inference_floor = 2},
        .scaling = estimated_by([](const Reals& x) { return std::max(1 - x.a * x.a / 2, -1.0); }),
        .benchmark = timed_on({-10, 10}),
    },
    {
        .op = Op::atan,
        .definition = {.real = [](const Reals& x) { return std::atan(x.a); }, .integer = nullptr},
        .domain = kFiniteValues,
        .hard_inputs = {.floats = hard_floats::tangents, .integers = nullptr, .grid = nullptr},
        .bounds = kWithinTwoUlp,
        .scaling = estimated_by([](const Reals& x) { return std::clamp(x.a, -1.5, 1.5); }),
        .benchmark = timed_on({-10, 10}),
    },
});

}  // namespace ew

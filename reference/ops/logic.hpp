// The records of the ops that only move or combine bits.
#pragma once

#include <array>

#include "reference/ops/hard_casts.hpp"
#include "reference/ops/hard_integers.hpp"
#include "reference/ops/record.hpp"

namespace ew {

inline constexpr auto kLogicRecords = std::to_array<OpRecord>({
    {
        .op = Op::bit_and,
        .definition = {.real = nullptr, .integer = [](const Integers& x) { return x.a & x.b; }},
        .domain = kAnyValue,
        .hard_inputs = {.floats = nullptr, .integers = hard_integers::any_bits, .grid = nullptr},
        .bounds = kNeverRounds,
        .scaling = of_degree(0),
        .benchmark = kTimedOnActivations,
    },
    {
        .op = Op::bit_or,
        .definition = {.real = nullptr, .integer = [](const Integers& x) { return x.a | x.b; }},
        .domain = kAnyValue,
        .hard_inputs = {.floats = nullptr, .integers = hard_integers::any_bits, .grid = nullptr},
        .bounds = kNeverRounds,
        .scaling = of_degree(0),
        .benchmark = kTimedOnActivations,
    },
    {
        .op = Op::bit_xor,
        .definition = {.real = nullptr, .integer = [](const Integers& x) { return x.a ^ x.b; }},
        .domain = kAnyValue,
        .hard_inputs = {.floats = nullptr, .integers = hard_integers::any_bits, .grid = nullptr},
        .bounds = kNeverRounds,
        .scaling = of_degree(0),
        .benchmark = kTimedOnActivations,
    },
    {
        .op = Op::bit_not,
        .definition = {.real = nullptr, .integer = [](const Integers& x) { return ~x.a; }},
        .domain = kAnyValue,
        .hard_inputs = {.floats = nullptr, .integers = hard_integers::any_bits, .grid = nullptr},
        .bounds = kNeverRounds,
        .scaling = of_degree(0),
        .benchmark = kTimedOnActivations,
    },
    {
        .op = Op::select,
        .definition = {.real = [](const Reals& x) { return x.c != 0 ? x.a : x.b; },
                       .integer = [](const Integers& x) { return x.c != 0 ? x.a : x.b; }},
        .domain = kAnyValue,
        .hard_inputs = {.floats = nullptr, .integers = hard_integers::any_bits, .grid = nullptr},
        .bounds = kNeverRounds,
        .scaling = of_degree(1),
        .benchmark = kTimedOnActivations,
    },
    {
        .op = Op::cast,
        // The rules of the output's type do all the work.
        .definition = {.real = [](const Reals& x) { return x.a; },
                       .integer = [](const Integers& x) { return x.a; }},
        .domain = kAnyValue,
        .hard_inputs = {.floats = nullptr, .integers = hard_cast, .grid = nullptr},
        .bounds = kNeverRounds,
        .scaling = of_degree(1),
        .benchmark = timed_on({-100, 100}),
    },
});

}  // namespace ew

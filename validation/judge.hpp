// Judges values against the reference. It knows nothing of memory, back ends or sweeps.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/problem.hpp"
#include "datasets/bits.hpp"

namespace ew {

// Output elements beside their inputs. Indices count from `first_index`.
struct Elements {
  std::span<const Bits> a, b, got;
  std::int64_t first_index = 0;
};

// One output element. Its error is in ULP for floats, and otherwise in steps of the type.
struct Sample {
  std::int64_t index = 0;
  Bits a = 0, b = 0, expected = 0, got = 0;
  double error = 0;
};

// How many elements are wrong, and the first few of them.
struct Mismatches {
  std::int64_t count = 0;
  std::array<Sample, 3> first = {};

  void add(const Sample& sample) {
    if (count < std::ssize(first)) first[static_cast<std::size_t>(count)] = sample;
    ++count;
  }
};

// The worst errors so far.
struct Accuracy {
  Accuracy() { by_binade.fill(-1); }

  Sample worst;
  // For approximate cells, by the sign and exponent field of a. Negative where there was no input.
  std::array<double, 512> by_binade;
};

// The reference's results.
void compute_expected(const Problem& problem, std::span<const Bits> a, std::span<const Bits> b,
                      std::span<Bits> expected);

// How far apart two outputs are.
double distance(Type type, Bits expected, Bits got);

// Rule 1 of the strict contract.
Mismatches judge_exact(const Problem& problem, const Elements& elements,
                       std::span<const Bits> expected, Accuracy& accuracy);

// Rule 2.
Mismatches judge_approximate(const Problem& problem, const Elements& elements, Accuracy& accuracy);

}  // namespace ew

// What the harness knows of an op, beyond its signature in core/op_signatures.hpp. No field has a
// default, so a record that leaves one out does not compile. docs/extending.md is the guide.
#pragma once

#include <limits>
#include <optional>
#include <type_traits>

#include "core/element.hpp"
#include "core/problem.hpp"
#include "reference/int128.hpp"
#include "reference/ops/float_format.hpp"
#include "support/random.hpp"

namespace ew {

// A field that every initialiser has to give. It converts to its value.
template <class T>
class Required {
 public:
  Required() = delete;
  constexpr Required(T value) : value_(value) {}
  // This one takes a lambda where `T` is a pointer to a function.
  template <class Lambda>
    requires std::is_pointer_v<T> && std::is_convertible_v<Lambda, T>
  constexpr Required(Lambda lambda) : value_(lambda) {}

  constexpr operator const T&() const { return value_; }

 private:
  T value_;
};

// The arguments of a formula on real numbers. Those past the op's last input are 0.
struct Reals {
  double a = 0, b = 0, c = 0;
  std::optional<Type> float_type = {};  // It is set when the result is for a float cell.
  double alpha = 0;

  // Rounds an intermediate result to the cell's float type, for ops that are defined in two steps.
  double rounded(double value) const { return float_type ? round_to(*float_type, value) : value; }
};

// Holds every exact integer result: the largest is 2^126.
#ifdef __SIZEOF_INT128__
__extension__ using ExactInteger = __int128;
#else
using ExactInteger = Int128;
#endif

// The arguments of a formula on integers. Those past the op's last input are 0.
struct Integers {
  ExactInteger a = 0, b = 0, c = 0;
};

// A range of values, with both ends included. NaN is in none.
struct Interval {
  double low = 0, high = 0;

  constexpr bool holds(double value) const { return value >= low && value <= high; }
};

struct Definition {
  // The op in f64. It gives the results of float and quantized cells, and for an approximate op it
  // is the true value. A comparison gives 255 or 0.
  // It is null if the op has neither kind of cell.
  Required<double (*)(const Reals&)> real;
  // The exact result before the overflow policy applies, or null if the op has no integer cell.
  Required<ExactInteger (*)(const Integers&)> integer;
};

// The ranges of an op's inputs in one float type. An input that has none takes any value.
using InputRanges = PerInput<std::optional<Interval>>;

// The inputs on which a good inference library is accurate. The `inference` contract judges float
// cells on these alone. If the range of a is positive, the sweep's ordinary values are too.
struct Domain {
  Required<InputRanges (*)(const FloatFormat&)> ranges;
};

// Generators of the inputs that implementations are most likely to get wrong. They may use only
// IEEE arithmetic and support/portable_math.hpp, since a seed gives the same data everywhere.
struct HardInputs {
  // It is null if the op has no float cell, or if `integers` serves those too.
  Required<Operands (*)(const FloatFormat&, Random&)> floats;
  // It serves integer and bool cells, casts and quantized comparisons, and is null if the op has
  // none. Other quantized cells get every code, or the pairs whose results are nearest to a tie.
  Required<Operands (*)(const Problem&, Random&)> integers;
  // An approximate op of two f32 inputs has too many pairs to try, so it has a grid of `kGridSize`
  // pairs that spans them. It is null for every other op.
  Required<Operands (*)(const FloatFormat&, std::int64_t index)> grid;
};

inline constexpr std::int64_t kGridSize = std::int64_t{1} << 28;

// The errors that the built-in contracts allow in the op's float cells.
struct Bounds {
  // The bound of `strict` for f32, which is 0 for an exact op. A narrower type gets at most 1 ULP.
  Required<double> strict_ulp;
  // Whether the result for these inputs has to be exact all the same, or null if none has to be.
  Required<bool (*)(const Reals&)> must_be_exact;
  // No result may be larger in magnitude than this, whatever its error.
  Required<double> largest_result;
  // The bound of `inference` for f32, or 0 if the op never rounds. A narrower type gets at most 4.
  Required<double> inference_ulp;
  // Under `inference` an error also passes if it is at most this many ULP of 1, whatever the size
  // of the true value. The narrower types get at most 2 ULP of an f16's 1.
  Required<double> inference_floor;
};

// What the sweep needs in order to choose sensible scales for the op's quantized cells.
struct Scaling {
  // Multiplying every input by k multiplies the result by k to this power. It is 0 if there is no
  // such power.
  Required<int> degree;
  // Whether the op does nothing of interest unless a can be negative.
  Required<bool> needs_negative_inputs;
  // A rough form of the real formula that avoids the C library, whose last bits differ between
  // machines. It is null if the real formula uses only IEEE arithmetic.
  Required<double (*)(const Reals&)> portable_estimate;
};

// The data on which the op is timed. Integers and codes are drawn from their whole range.
struct BenchmarkInputs {
  Required<PerInput<Interval>> floats;
  Required<bool> nonzero_b;  // Whether b is a divisor, which a real network keeps away from zero.
};

struct OpRecord {
  Required<Op> op;
  Definition definition;
  Domain domain;
  HardInputs hard_inputs;
  Bounds bounds;
  Scaling scaling;
  BenchmarkInputs benchmark;
};

const OpRecord& record_of(Op op);

// Whether the domain of the cell's op, in the cell's float type, has no negative a.
bool has_positive_domain(const Cell& cell);

// The parts below are shared by many records.

inline constexpr Domain kAnyValue = {[](const FloatFormat&) { return InputRanges{}; }};

inline constexpr Domain kFiniteValues = {
    [](const FloatFormat& f) { return InputRanges{Interval{-f.largest(), f.largest()}}; }};

inline constexpr Domain kPositiveNormals = {
    [](const FloatFormat& f) { return InputRanges{Interval{f.least_normal(), f.largest()}}; }};

inline constexpr double kUnbounded = std::numeric_limits<double>::infinity();

inline constexpr Bounds kCorrectlyRounded = {.strict_ulp = 0,
                                             .must_be_exact = nullptr,
                                             .largest_result = kUnbounded,
                                             .inference_ulp = 4,
                                             .inference_floor = 0};

inline constexpr Bounds kNeverRounds = {.strict_ulp = 0,
                                        .must_be_exact = nullptr,
                                        .largest_result = kUnbounded,
                                        .inference_ulp = 0,
                                        .inference_floor = 0};

inline constexpr Bounds kWithinTwoUlp = {.strict_ulp = 2,
                                         .must_be_exact = nullptr,
                                         .largest_result = kUnbounded,
                                         .inference_ulp = 4,
                                         .inference_floor = 0};

// The scaling of an op whose formula is plain IEEE arithmetic.
constexpr Scaling of_degree(int degree) {
  return {.degree = degree, .needs_negative_inputs = false, .portable_estimate = nullptr};
}

// The scaling of an op whose formula calls the C library.
constexpr Scaling estimated_by(double (*portable_estimate)(const Reals&)) {
  return {.degree = 0, .needs_negative_inputs = false, .portable_estimate = portable_estimate};
}

// Times the op with each float input in the range given for it.
constexpr BenchmarkInputs timed_on(Interval a, Interval b = {}, Interval c = {}) {
  return {.floats = PerInput<Interval>{a, b, c}, .nonzero_b = false};
}

inline constexpr BenchmarkInputs kTimedOnActivations = timed_on({-4, 4}, {-4, 4}, {-4, 4});

}  // namespace ew

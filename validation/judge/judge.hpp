// Judges values by rules 1 and 2 of a contract. It knows nothing of memory, back ends or sweeps.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>

#include "core/problem.hpp"
#include "validation/judge/contract.hpp"

namespace ew {

// Output elements beside their inputs. Indices count from `first_index`.
struct Elements {
  std::span<const Operands> operands;
  std::span<const Bits> got;
  std::span<const Bits> expected;  // Not read by a judge that `measures`.
  std::int64_t first_index = 0;
};

// One output element. Its error is in ULP for floats, and otherwise in steps of the type.
struct JudgedElement {
  std::int64_t index = 0;
  Operands operands = {};
  Bits expected = 0, got = 0;
  double error = 0;
};

// The worst errors so far, leaving out what the contract excuses whatever its size.
struct Accuracy {
  Accuracy() { by_binade.fill(-1); }

  JudgedElement worst;
  // An approximate cell's worst error for each sign and exponent field of a. It is negative where
  // there was no such input.
  std::array<double, 512> by_binade;
};

// How far apart two outputs are.
double distance(Type type, Bits expected, Bits got);

bool is_subnormal(Type type, Bits bits);

// A subnormal becomes the zero of its sign.
Bits flushed(Type type, Bits bits);
Operands flushed(const Cell& cell, Operands operands);

class Judge {
 public:
  using Report = std::function<void(const JudgedElement&)>;

  // `problem` and `terms` must outlive it. With an oracle, expected values are the caller's, and
  // even an approximate cell has to equal them unless the terms give a bound.
  Judge(const Problem& problem, const Terms& terms, int true_value, bool has_oracle = false);

  // Whether errors are measured from the true value, and not from an expected output.
  bool measures() const { return measures_; }

  // The largest error that passes on all inputs, and the largest that passes on these.
  double bound() const { return least_bound_; }
  double bound_at(const Operands& operands) const { return bounds_at(operands).error; }

  // Whether the contract's bounds let an element have more than one result. If not, rule 1 implies
  // rule 3.
  bool leaves_freedom() const;

  // Whether the contract speaks of these inputs, under the problem's scales.
  bool covers(const Operands& operands) const;

  // These two give the reference's results.
  Bits expected(const Operands& operands) const;
  void expect(std::span<const Operands> operands, std::span<Bits> results) const;

  // An element that the contract does not cover has not passed, just as it has not failed.
  bool passes(const Operands& operands, Bits expected, Bits got) const;

  // Whether two outputs are the same, as far as the contract tells outputs apart.
  bool same(Bits x, Bits y) const;

  // Reports each element that does not pass.
  void judge(const Elements& elements, Accuracy& accuracy, const Report& report) const;

 private:
  struct Bounds {
    double error;  // In ULP for floats, and otherwise in steps.
    double absolute, relative;
  };

  Bounds bounds_at(const Operands& operands) const;
  double error_of(const Operands& operands, Bits expected, Bits got) const;
  bool counts_against(JudgedElement sample, Accuracy& accuracy, const Report& report) const;
  bool excuses(const Operands& operands, Bits expected, Bits got) const;
  bool is_close(const Operands& operands, Bits expected, Bits got, const Bounds& bounds) const;

  const Problem& problem_;
  const Terms& terms_;
  Bits true_value_;
  bool measures_;
  bool covers_scales_;
  double bound_;  // It holds outside the bands.
  double least_bound_;
};

}  // namespace ew

// Small kernels with one fault each, which a plug-in offers beside their correct twins.
#pragma once

#include <span>
#include <vector>

#include "ew/plugin.h"
#include "reference/tensor.hpp"

namespace ew::faults {

// One call of a kernel.
struct Call {
  const Problem& problem;
  Buffers buffers;
  std::int64_t threads;
  bool faulty;                // False for the twin.
  std::vector<double>& kept;  // From one run of a job to the next.
  const Problem& newest;      // Of the job that was prepared last, among those that are alive.

  std::int64_t count() const { return problem.all().end; }
  void compute(Range range) const { reference::run(problem, buffers, range).check(); }
  void compute() const { compute(problem.all()); }
};

inline constexpr std::uint32_t kEveryForm =
    EW_TAKES_BROADCASTS | EW_TAKES_STRIDES | EW_TAKES_IN_PLACE | EW_TAKES_THREADS;

struct Fault {
  const char* name;
  const char* cell;
  void (*kernel)(const Call&);
  // What it declares.
  std::uint32_t takes = kEveryForm;
  std::uint32_t loop_elements = 0, vector_bytes = 0, true_value = 0, overread_bytes = 0;
  std::int32_t rounding = EW_ROUNDING_ANY;
  // These two faults lie outside `kernel`.
  bool clobbers_a_register = false, forgets_to_free_jobs = false;
};

std::span<const Fault> value_faults();
std::span<const Fault> conduct_faults();
std::span<const Fault> path_faults();
std::span<const Fault> activation_faults();

}  // namespace ew::faults

// Which work-group size and vector width a problem gets on one device.
#pragma once

#include <map>
#include <mutex>

#include "cl/launch.hpp"

namespace ew::opencl {

// A compute-bound cell takes so many instructions for each byte that they, and not memory, limit
// its speed.
enum class OpClass { memory_bound, comparison, compute_bound };
enum class BroadcastKind { none, row, column, irregular };  // A single value counts as a column.

// Problems with the same key share a tuning.
struct TuningKey {
  OpClass op_class;
  Type type;
  BroadcastKind broadcast;

  auto operator<=>(const TuningKey&) const = default;
};

TuningKey tuning_key(const Problem& problem);

// Like the Khronos bindings, this class throws.
class Tuner {
 public:
  Tuner(Programs& programs, const ClOptions& options);

  ClTuning choose(const PreparedMethod& prepared, const Problem& problem);

 private:
  ClTuning default_for(const Cell& cell) const;
  ClTuning measure(const PreparedMethod& prepared, const Problem& problem, BroadcastKind kind);

  Programs& programs_;
  ClOptions options_;
  bool gpu_;
  std::mutex mutex_;
  std::map<TuningKey, ClTuning> measured_;
};

}  // namespace ew::opencl

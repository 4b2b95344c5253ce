// Another back end as the source of expected values. Only for use in a worker.
#pragma once

#include "validation/backends/backend.hpp"
#include "validation/memory/guarded_tensors.hpp"
#include "validation/runner/activity.hpp"

namespace ew {

class Oracle {
 public:
  Oracle(Backend& backend, WorkerActivity& activity)
      : backend_(backend), info_(backend.info()), activity_(activity) {}

  // It gets the case's shapes, contiguous, or if it declines those a plain vector of the elements.
  // `round` has the case's offsets. Any status but `unsupported` means that the oracle is broken.
  Status prepare(const Case& test, const Round& round);

  // Its results for the inputs of `round`, with `true_value` for a comparison that holds.
  Status compute(const Round& round, int true_value, std::vector<Bits>& results);

 private:
  Status prepare_shapes(const Case& test, const InputShapes& shapes);

  // Marks the time in the oracle's code, and undoes what that does to the floating-point mode.
  Status consult(const std::function<Status()>& call);

  Backend& backend_;
  BackendInfo info_;
  WorkerActivity& activity_;
  GuardedTensors tensors_;
  Round round_;
  std::unique_ptr<Prepared> prepared_;
};

}  // namespace ew

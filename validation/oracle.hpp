// Another back end as the source of expected values. Only for use in a worker.
#pragma once

#include "validation/backends/backend.hpp"
#include "validation/pulse.hpp"
#include "validation/stage.hpp"

namespace ew {

class Oracle {
 public:
  Oracle(Backend& backend, Pulse& pulse)
      : backend_(backend), info_(backend.info()), pulse_(pulse) {}

  // It gets the case's shapes, contiguous, or if it declines those a plain vector of the elements.
  Status prepare(const Case& test);

  // Its results for the inputs of `trial`, with `true_value` for a comparison that holds.
  Status compute(const Trial& trial, int true_value, std::vector<Bits>& results);

 private:
  Status prepare_shapes(const Case& test, const ShapePair& shapes);

  // Marks the time in the oracle's code, and undoes what that does to the floating-point mode.
  Status consult(const std::function<Status()>& call);

  Backend& backend_;
  BackendInfo info_;
  Pulse& pulse_;
  Stage stage_;
  Trial trial_;
  std::unique_ptr<Prepared> prepared_;
};

}  // namespace ew

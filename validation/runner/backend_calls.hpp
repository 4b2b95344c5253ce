// The calls that a case makes to its back end, and the rules that each call must keep whatever its
// values are. Only for use in a worker.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "validation/backends/backend.hpp"
#include "validation/memory/guarded_tensors.hpp"
#include "validation/runner/activity.hpp"

namespace ew {

struct CaseResult {
  std::vector<Failure> failures = {};        // There is one of each kind, with no code path yet.
  std::optional<std::string> declined = {};  // Why the back end does not take the case.
  // Why the case could not be checked, through no fault or choice of the back end.
  std::optional<std::string> skipped = {};
  std::string kernel = {};
  JobDeclaration declaration = {};
  std::uint64_t digest = 0;  // A hash of the outputs, if `RunMode::digest` asks for it.

  // Adds the failure unless there is one of its kind already, and returns the one that is kept.
  Failure& add(Failure failure);
  bool has(Cause cause) const;
};

class BackendCalls {
 public:
  // What the calls break is added to `result`.
  BackendCalls(Backend& backend, bool flush_to_zero, WorkerActivity& activity, CaseResult& result);

  const BackendInfo& info() const { return info_; }
  Status check_cell(const Cell& cell) { return backend_.check_cell(cell); }
  JobDeclaration declaration_for(const Problem& problem);

  // The status of each of these is the back end's, and is for the caller to judge. An exception
  // becomes `Code::failed`.
  Result<std::unique_ptr<Prepared>> prepare(const Case& test, const Problem& problem);
  Status run(Prepared& prepared, const Buffers& buffers, Range range);

  // Lays the round out in `tensors`, runs it, and checks the memory.
  Status run(Prepared& prepared, Round& round, GuardedTensors& tensors);

  // Takes back a job, whose `destroy` has to keep the rules too.
  void destroy(std::unique_ptr<Prepared>& prepared);

  // Makes the canaries of the next runs depend on `seed` alone.
  void seed_canaries(std::uint8_t seed) { canary_ = seed; }

 private:
  template <class Call>
  auto enter(Call call) -> decltype(call());

  Backend& backend_;
  BackendInfo info_;
  std::uint64_t fp_mode_;  // The back end is given this one, and has to leave it.
  WorkerActivity& activity_;
  CaseResult& result_;
  std::uint8_t canary_ = 0;
};

}  // namespace ew

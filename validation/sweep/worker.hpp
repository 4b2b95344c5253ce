// A process that runs slices of cases on one back end, as its parent sees it.
#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "validation/diagnosis/failure_group.hpp"
#include "validation/process/child.hpp"
#include "validation/sweep/slice_tally.hpp"
#include "validation/sweep/sweep.hpp"

namespace ew {

// The back end and any oracle, opened, with a runner for them. Only for use in a child.
class OpenedBackends {
 public:
  OpenedBackends(const BackendEntry& backend, const SweepPlan& plan, WorkerActivity& activity);

  const Status& status() const { return status_; }
  CaseRunner& runner() { return *runner_; }

 private:
  std::unique_ptr<Backend> open(const BackendEntry& entry);

  Status status_;
  std::unique_ptr<Backend> backend_, oracle_;
  std::optional<CaseRunner> runner_;
};

// Each hang costs the whole timeout, so a slice is given up after this many.
int most_hangs(double timeout);

struct SliceResult {
  SliceTally tally;
  std::vector<FailureGroup> groups;
};

class Worker {
 public:
  Worker(const BackendEntry& backend, const SweepPlan& plan);

  // The slice in hand, as an index into the plan's.
  std::optional<std::size_t> slice() const { return slice_; }
  double fraction_done() const;

  // The process that is running the slice in hand.
  Child& child() { return *child_; }

  void begin(std::size_t slice);

  // Records a crash or a hang as the current case's result, and goes on from the next case in a new
  // process. True once the slice is over, or has broken too often to be worth finishing.
  bool attend();

  // Gives up the slice, finished or not, and returns what was found in it.
  SliceResult end();

 private:
  struct Shared {
    WorkerActivity activity;
    std::atomic<bool> opened;
    std::size_t slice;
    SliceTally tally;
    FailureGroups groups;
  };

  void resume();
  void serve(const Channel& channel) const;
  CaseList list_cases() const;
  void run_cases(CaseRunner& runner) const;
  void investigate(CaseRunner& runner) const;
  bool recover(const Failure& failure, Shortage shortage);
  void record_death(const Failure& failure, Shortage shortage) const;
  bool is_worth_going_on() const;

  const BackendEntry& backend_;
  const SweepPlan& plan_;
  std::shared_ptr<Shared> shared_;
  std::optional<Child> child_;
  std::optional<std::size_t> slice_;
  bool running_ = false;
  std::uint64_t last_heartbeat_ = 0;
  Watchdog watchdog_;
};

}  // namespace ew

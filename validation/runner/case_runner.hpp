// Runs one case on a back end and judges it by every rule. Only for use in a worker.
#pragma once

#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "validation/runner/backend_calls.hpp"
#include "validation/runner/consistency.hpp"
#include "validation/runner/oracle.hpp"

namespace ew {

// What is the same for every case of a run.
struct RunnerSettings {
  std::uint64_t seed = 1;
  bool flush_to_zero = false;
};

// How a case is run. Every field but `digest` is for the experiments of diagnosis.
struct RunMode {
  bool digest = false;
  bool consistency = true;
  bool prepare_each_round = false;
  std::size_t spare_bytes = 0;   // Readable bytes after each input, beyond those that are declared.
  std::uint8_t canary_seed = 0;  // Another number puts other bytes around the tensors.
  // Wrong elements count only at these indices, and with this output.
  Range indices = {0, std::numeric_limits<std::int64_t>::max()};
  std::optional<Bits> got = {};
  std::optional<Cause> stop_at = {};  // The case ends after a round that fails with this cause.
  bool list_every_element = false;    // Even a case that `is_tiled` then has no tiling.
  std::function<void(const Round&, std::span<const Bits> expected)> before_round = {};
};

class CaseRunner {
 public:
  // If `oracle` is not null, it gives the expected values in place of the reference.
  CaseRunner(Backend& backend, Backend* oracle, const Contract& contract, RunnerSettings settings,
             WorkerActivity& activity);

  const BackendInfo& info() const { return calls_.info(); }
  Status check_cell(const Cell& cell);
  JobDeclaration declaration_for(const Case& test);
  const Round& last_round() const { return round_; }

  CaseResult run(const Case& test, const RunMode& mode, Accuracy& accuracy);

 private:
  void run_rounds(const Case& test, Accuracy& accuracy);
  bool prepare(const Case& test);
  void run_other_job(const Case& test, const InputShapes& shapes);
  void lay_out(const Case& test);
  void place_tensors(const Case& test, std::int64_t round);
  bool run_round(const Judge& judge, Accuracy& accuracy);
  void draw_poison(const Judge& judge);
  bool execute(Round& round);
  bool accept(const Status& status, bool has_run = false);
  bool accept_oracle(const Status& status);
  void add_wrong(Cause cause, JudgedElement sample);
  void list_element(std::int64_t index);
  void list_breaks(const Judge& judge);
  void judge_repeats(const Judge& judge);
  void resize_lists(std::size_t size);
  bool is_acceptable(const Judge& judge, std::size_t entry) const;
  bool is_all_written(const Judge& judge);
  bool check_consistency(const Judge& judge);
  void watch_stores();
  void check_leaks();
  void describe_wrong(const Judge& judge, std::int64_t elements);

  CaseResult result_;
  BackendCalls calls_;
  std::optional<Oracle> oracle_;
  const Contract& contract_;
  WorkerActivity& activity_;
  InputSource source_;
  // The second is for another job, and for the rounds whose tensors have moved.
  std::array<GuardedTensors, 2> tensor_sets_;

  // The state of the current case, kept here so that its memory is reused.
  const Case* test_ = nullptr;
  const Terms* terms_ = nullptr;
  const RunMode* mode_ = nullptr;
  GuardedTensors* tensors_ = nullptr;
  Round round_;
  std::vector<Bits> expected_;
  ConsistencyCheck consistency_;
  int consistency_attempt_ = 0;
  std::unique_ptr<Prepared> prepared_, second_prepared_;
  std::vector<std::unique_ptr<Prepared>> other_jobs_;
};

}  // namespace ew

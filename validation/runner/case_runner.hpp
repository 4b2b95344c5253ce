// Runs one case on a back end and judges it by every rule. Only for use in a worker.
#pragma once

#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "validation/runner/consistency.hpp"
#include "validation/runner/oracle.hpp"

namespace ew {

struct CaseResult {
  std::vector<Failure> failures = {};        // There is one of each kind, with no code path yet.
  std::optional<std::string> declined = {};  // Why the back end does not take the case.
  std::string kernel = {};
  std::uint64_t digest = 0;  // A hash of the outputs, if `RunMode::digest` asks for it.
};

// How a case is run. Every field but `digest` is for the experiments of diagnosis.
struct RunMode {
  bool digest = false;
  bool consistency = true;
  bool prepare_each_round = false;
  std::size_t spare_bytes = 0;  // Readable bytes after each input, beyond those that are declared.
  // Wrong elements count only at these indices, and with this output.
  Range indices = {0, std::numeric_limits<std::int64_t>::max()};
  std::optional<Bits> got = {};
  std::optional<Cause> stop_at = {};  // The case ends after a round that fails with this cause.
  std::function<void(const Round&, std::span<const Bits> expected)> before_round = {};
};

class CaseRunner {
 public:
  // If `oracle` is not null, it gives the expected values in place of the reference.
  CaseRunner(Backend& backend, Backend* oracle, const Contract& contract, std::uint64_t seed,
             WorkerActivity& activity);

  const BackendInfo& info() const { return info_; }
  const Round& last_round() const { return round_; }

  CaseResult run(const Case& test, const RunMode& mode, Accuracy& accuracy);

 private:
  bool prepare(const Case& test);
  void run_rounds(const Case& test, Accuracy& accuracy);
  bool run_round(const Terms& terms, const Judge& judge, Accuracy& accuracy);
  bool accept(const Status& status);
  bool execute(Prepared& prepared, Round& round);
  Failure& fail(Failure failure);
  void add_wrong(Cause cause, const JudgedElement& sample);
  bool has(Cause cause) const;
  void check_fp_mode();
  bool is_all_written(const Judge& judge);
  bool check_consistency(const Case& test, const Terms& terms, const Judge& judge);
  void describe_wrong(const Judge& judge, std::int64_t elements);

  Backend& backend_;
  BackendInfo info_;
  std::optional<Oracle> oracle_;
  const Contract& contract_;
  WorkerActivity& activity_;
  InputSource source_;
  GuardedTensors tensors_;

  // The state of the current case, kept here so that its memory is reused.
  const RunMode* mode_ = nullptr;
  CaseResult result_;
  Round round_;
  std::vector<Bits> expected_;
  std::uint8_t canary_ = 0;
  ConsistencyCheck consistency_;
  std::unique_ptr<Prepared> prepared_, second_prepared_;
};

}  // namespace ew

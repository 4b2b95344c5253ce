// Runs one case on a back end and judges it by every rule. Only for use in a worker.
#pragma once

#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "validation/consistency.hpp"
#include "validation/oracle.hpp"

namespace ew {

struct CaseResult {
  std::vector<Failure> failures = {};        // One of each kind. None has a path yet.
  std::optional<std::string> declined = {};  // Why the back end does not take the case.
  std::string kernel = {};
  std::uint64_t digest = 0;  // Of the outputs of an approximate cell, if asked for.
};

// How a case is run. All but `digest` serve diagnosis.
struct RunMode {
  bool digest = false;
  bool consistency = true;
  bool prepare_each_round = false;
  std::size_t spare_bytes = 0;  // After each input, on top of those that the back end declares.
  // Wrong elements count only at these indices, and with this output.
  Range indices = {0, std::numeric_limits<std::int64_t>::max()};
  std::optional<Bits> got = {};
  std::optional<Cause> stop_at = {};  // The round that shows it is the last.
  std::function<void(const Trial&, std::span<const Bits> expected)> before_round = {};
};

class CaseRunner {
 public:
  // With an `oracle`, that gives the expected values.
  CaseRunner(Backend& backend, Backend* oracle, const Contract& contract, std::uint64_t seed,
             Pulse& pulse);

  const BackendInfo& info() const { return info_; }
  const Trial& last_round() const { return trial_; }

  CaseResult run(const Case& test, const RunMode& mode, Accuracy& accuracy);

 private:
  bool prepare(const Case& test);
  void run_rounds(const Case& test, Accuracy& accuracy);
  bool run_round(const Terms& terms, const Judge& judge, Accuracy& accuracy);
  bool accept(const Status& status);
  bool execute(Prepared& prepared, Trial& trial);
  Failure& fail(Failure failure);
  void add_wrong(Cause cause, const Sample& sample);
  bool has(Cause cause) const;
  void check_fp_mode();
  bool is_all_written(const Judge& judge);
  bool check_consistency(const Case& test, const Terms& terms, const Judge& judge);
  void describe_wrong(const Judge& judge, std::int64_t elements);

  Backend& backend_;
  BackendInfo info_;
  std::optional<Oracle> oracle_;
  const Contract& contract_;
  Pulse& pulse_;
  InputSource source_;
  Stage stage_;

  // The state of the current case, kept here so that its memory is reused.
  const RunMode* mode_ = nullptr;
  CaseResult result_;
  Trial trial_;
  std::vector<Bits> expected_;
  std::uint8_t canary_ = 0;
  SecondOpinion second_opinion_;
  std::unique_ptr<Prepared> prepared_, second_prepared_;
};

}  // namespace ew

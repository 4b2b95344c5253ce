// Runs one case on a back end and judges it by every rule. Only for use in a worker.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "validation/backends/backend.hpp"
#include "validation/consistency.hpp"
#include "validation/stage.hpp"

namespace ew {

struct CaseResult {
  std::vector<Failure> failures = {};        // From the first round that had any.
  std::optional<std::string> declined = {};  // Why the back end does not take the case.
  std::string kernel = {};
  std::uint64_t digest = 0;  // Of the outputs of an approximate cell, if asked for.
};

class CaseRunner {
 public:
  // `heartbeat` goes up with each round.
  CaseRunner(Backend& backend, std::uint64_t seed, std::atomic<std::uint64_t>& heartbeat)
      : backend_(backend),
        info_(backend.info()),
        heartbeat_(heartbeat),
        source_(seed),
        stage_(info_.overread_bytes) {}

  CaseResult run(const Case& test, bool with_digest, Accuracy& accuracy);

 private:
  Result<std::unique_ptr<Prepared>> prepare(const Case& test);
  void run_rounds(const Case& test, bool with_digest, Accuracy& accuracy);
  bool accept(const Status& status);
  bool execute(Prepared& prepared, Trial& trial);
  void expect();
  void check_fp_mode();
  void check_written(Prepared& prepared);
  void check_values(Accuracy& accuracy);
  void check_consistency();

  Backend& backend_;
  BackendInfo info_;
  std::atomic<std::uint64_t>& heartbeat_;
  InputSource source_;
  Stage stage_;

  // The state of the current case, kept here so that its memory is reused.
  CaseResult result_;
  Trial trial_;
  std::vector<Bits> expected_;
  std::uint8_t canary_ = 0;
  SecondOpinion second_opinion_;
  std::unique_ptr<Prepared> second_prepared_;
};

}  // namespace ew

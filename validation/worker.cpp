#include "validation/worker.hpp"

#include <fmt/core.h>

#include "validation/diagnosis/examiner.hpp"
#include "validation/fp_mode.hpp"
#include "validation/shared_memory.hpp"

namespace ew {
namespace {

// After this many, the rest of a slice is skipped.
constexpr std::int64_t kMostCrashes = 4;
constexpr std::int64_t kMostHangs = 2;

}  // namespace

Rig::Rig(const BackendEntry& backend, const SweepPlan& plan, Pulse& pulse) {
  backend_ = open(backend);
  if (plan.oracle) oracle_ = open(*plan.oracle);
  if (status_) runner_.emplace(*backend_, oracle_.get(), plan.contract, plan.seed, pulse);
}

std::unique_ptr<Backend> Rig::open(const BackendEntry& entry) {
  Result<std::unique_ptr<Backend>> opened = entry.open();
  set_fp_mode(kDefaultFpMode);  // Loading a library can turn on flush-to-zero.
  if (opened) return std::move(*opened);
  status_ = {Code::unavailable,
             fmt::format("{} could not be opened again: {}", entry.name, opened.status().reason())};
  return nullptr;
}

Worker::Worker(const BackendEntry& backend, const SweepPlan& plan)
    : backend_(backend), plan_(plan) {
  shared_ = share_with_forks<Shared>();
}

double Worker::fraction_done() const {
  const Tally& tally = shared_->tally;
  return static_cast<double>(tally.current) / std::max(static_cast<double>(tally.total), 1.0);
}

void Worker::begin(std::size_t slice) {
  slice_ = slice;
  shared_->slice = slice;
  shared_->tally = {};
  shared_->leads.clear();
  resume();
}

void Worker::resume() {
  if (!child_) {
    shared_->opened = shared_->pulse.in_oracle = false;
    shared_->pulse.experiment.assign("");
    child_.emplace([this](const Channel& channel) { serve(channel); });
  }
  child_->channel().send("go");
  running_ = true;
  watchdog_.reset();
}

void Worker::serve(const Channel& channel) const {
  Rig rig(backend_, plan_, shared_->pulse);
  ++shared_->pulse.beats;
  shared_->opened = true;
  while (!channel.receive().empty()) {
    if (rig.status()) {
      run_slice(rig.runner());
    } else {
      record_mishap({{Cause::error}, rig.status().reason()});
    }
    channel.send("done");
  }
}

void Worker::run_slice(CaseRunner& runner) const {
  const CaseList list = plan_.cases(plan_.slices[shared_->slice]);
  Tally& tally = shared_->tally;
  Examiner examiner(runner, shared_->pulse);
  tally.total = list.cases.size();
  RunMode mode;
  while (tally.current < tally.total) {
    const Case& test = list.cases[tally.current];
    mode.digest = tally.current < list.portable && is_approximate(test.cell);
    const double worst = tally.accuracy.worst.error;
    CaseResult result = runner.run(test, mode, tally.accuracy);
    if (tally.accuracy.worst.error > worst) tally.worst_case = tally.current;
    if (mode.digest && result.failures.empty() && !result.declined) {
      tally.digest = mix(tally.digest, result.digest);
      ++tally.digested;
    }
    examiner.classify(test, result.failures);
    for (const Failure& failure : result.failures) shared_->leads.add(test, tally.current, failure);
    tally.record(result);
  }
  shared_->leads.fold();
  for (Lead& lead : shared_->leads.all()) {
    const bool fatal = lead.kind.cause == Cause::crash || lead.kind.cause == Cause::hang;
    if (plan_.minimise && !fatal) examiner.minimise(lead);
  }
}

// A failure that kept the current case from giving a result.
void Worker::record_mishap(const Failure& failure) const {
  Tally& tally = shared_->tally;
  if (shared_->pulse.in_oracle) return tally.record({.declined = "the oracle " + failure.detail});
  const Result<Case> experiment = parse_case(shared_->pulse.experiment.view());
  shared_->leads.add(
      experiment ? *experiment : plan_.cases(plan_.slices[shared_->slice]).cases.at(tally.current),
      tally.current, failure);
  tally.record({.failures = {failure}});
}

bool Worker::attend(bool readable) {
  if (readable) {
    running_ = false;
    if (!child_->channel().receive().empty()) return true;
    const Ending ending = child_->stop();
    return recover({{Cause::crash, variant_of_death(ending.signal)}, ending.text()});
  }
  const double timeout = shared_->opened ? plan_.timeout : time_to_open(plan_.timeout);
  const std::uint64_t heartbeat = shared_->pulse.beats;
  if (std::exchange(last_heartbeat_, heartbeat) != heartbeat) watchdog_.reset();
  return watchdog_.expired(timeout) &&
         recover({{Cause::hang}, fmt::format("gave no result in {} s", timeout)});
}

bool Worker::recover(const Failure& failure) {
  child_.reset();
  Tally& tally = shared_->tally;
  const auto finished = [&] { return tally.total > 0 && tally.current >= tally.total; };
  if (finished()) return true;
  ++(failure.kind.cause == Cause::crash ? tally.crashes : tally.hangs);
  record_mishap(failure);
  if (finished() || tally.total == 0 || tally.crashes >= kMostCrashes ||
      tally.hangs >= kMostHangs) {
    return true;
  }
  resume();
  return false;
}

SliceResult Worker::end() {
  if (running_) child_.reset();
  slice_.reset();
  shared_->leads.fold();
  const std::span<const Lead> leads = shared_->leads.all();
  return {shared_->tally, {leads.begin(), leads.end()}};
}

}  // namespace ew

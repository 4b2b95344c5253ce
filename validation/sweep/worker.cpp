#include "validation/sweep/worker.hpp"

#include <fmt/core.h>

#include "support/fp_mode.hpp"
#include "validation/diagnosis/diagnoser.hpp"
#include "validation/process/shared_memory.hpp"

namespace ew {
namespace {

// After this many, the rest of a slice is skipped.
constexpr std::int64_t kMostCrashes = 4;
constexpr std::int64_t kMostHangs = 2;

}  // namespace

OpenedBackends::OpenedBackends(const BackendEntry& backend, const SweepPlan& plan,
                               WorkerActivity& activity) {
  backend_ = open(backend);
  if (plan.oracle) oracle_ = open(*plan.oracle);
  if (status_) runner_.emplace(*backend_, oracle_.get(), plan.contract, plan.seed, activity);
}

std::unique_ptr<Backend> OpenedBackends::open(const BackendEntry& entry) {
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
  const SliceTally& tally = shared_->tally;
  return static_cast<double>(tally.current) / std::max(static_cast<double>(tally.total), 1.0);
}

void Worker::begin(std::size_t slice) {
  slice_ = slice;
  shared_->slice = slice;
  shared_->tally = {};
  shared_->groups.clear();
  resume();
}

void Worker::resume() {
  if (!child_) {
    shared_->opened = shared_->activity.in_oracle = false;
    shared_->activity.experiment.assign("");
    child_.emplace([this](const Channel& channel) { serve(channel); });
  }
  child_->send("go");
  running_ = true;
  watchdog_.reset();
}

void Worker::serve(const Channel& channel) const {
  OpenedBackends opened(backend_, plan_, shared_->activity);
  ++shared_->activity.heartbeat;
  shared_->opened = true;
  while (!channel.receive().empty()) {
    if (opened.status()) {
      run_slice(opened.runner());
    } else {
      record_lost_case({{Cause::error}, opened.status().reason()});
    }
    channel.send("done");
  }
}

void Worker::run_slice(CaseRunner& runner) const {
  const CaseList list = plan_.cases(plan_.slices[shared_->slice]);
  SliceTally& tally = shared_->tally;
  Diagnoser diagnoser(runner, shared_->activity);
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
    diagnoser.classify(test, result.failures);
    for (const Failure& failure : result.failures)
      shared_->groups.add(test, tally.current, failure);
    tally.record(result);
  }
  shared_->groups.fold();
  for (FailureGroup& group : shared_->groups.all()) {
    const bool fatal = group.kind.cause == Cause::crash || group.kind.cause == Cause::hang;
    if (plan_.minimise && !fatal) diagnoser.minimise(group);
  }
}

// A failure that kept the current case from giving a result.
void Worker::record_lost_case(const Failure& failure) const {
  SliceTally& tally = shared_->tally;
  if (shared_->activity.in_oracle)
    return tally.record({.declined = "the oracle " + failure.detail});
  const Result<Case> experiment = parse_case(shared_->activity.experiment.view());
  shared_->groups.add(
      experiment ? *experiment : plan_.cases(plan_.slices[shared_->slice]).cases.at(tally.current),
      tally.current, failure);
  tally.record({.failures = {failure}});
}

bool Worker::attend() {
  if (const std::optional<std::string> answer = child_->receive()) {
    running_ = false;
    if (!answer->empty()) return true;
    const Ending ending = child_->stop();
    return recover({{Cause::crash, detail_of_death(ending.signal)}, ending.text()});
  }
  const double timeout = shared_->opened ? plan_.timeout : time_to_open(plan_.timeout);
  const std::uint64_t heartbeat = shared_->activity.heartbeat;
  if (std::exchange(last_heartbeat_, heartbeat) != heartbeat) watchdog_.reset();
  return watchdog_.expired(timeout) &&
         recover({{Cause::hang}, fmt::format("gave no result in {} s", timeout)});
}

bool Worker::recover(const Failure& failure) {
  child_.reset();
  SliceTally& tally = shared_->tally;
  const auto finished = [&] { return tally.total > 0 && tally.current >= tally.total; };
  if (finished()) return true;
  ++(failure.kind.cause == Cause::crash ? tally.crashes : tally.hangs);
  record_lost_case(failure);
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
  shared_->groups.fold();
  const std::span<const FailureGroup> groups = shared_->groups.all();
  return {shared_->tally, {groups.begin(), groups.end()}};
}

}  // namespace ew

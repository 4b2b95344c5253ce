#include "validation/sweep/worker.hpp"

#include <fmt/format.h>

#include <csignal>

#include "support/fp_mode.hpp"
#include "validation/diagnosis/diagnoser.hpp"
#include "validation/process/shared_memory.hpp"

namespace ew {
namespace {

// A slice is given up once it has had this many crashes, if hardly any of its cases have passed.
constexpr std::int64_t kMostCrashes = 128;
constexpr std::int64_t kCrashesForEachPass = 16;

constexpr double kSecondsOfHangs = 40;

// A large case gets this much time for each element, beyond the timeout.
constexpr double kSecondsPerElement = 1e-6;

bool is_fatal(const FailureGroup& group) {
  return group.kind.cause == Cause::crash || group.kind.cause == Cause::hang;
}

}  // namespace

int most_hangs(double timeout) {
  return static_cast<int>(std::clamp(kSecondsOfHangs / timeout, 2.0, 1e6));
}

OpenedBackends::OpenedBackends(const BackendEntry& backend, const SweepPlan& plan,
                               WorkerActivity& activity) {
  backend_ = open(backend);
  if (!status_) return;
  if (plan.oracle) {
    activity.blame = Blame::oracle;
    oracle_ = open(*plan.oracle);
    if (!status_) return;
    activity.blame = Blame::backend;
  }
  runner_.emplace(*backend_, oracle_.get(), plan.contract,
                  RunnerSettings{plan.seed, plan.flush_to_zero}, activity);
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
  shared_->activity.fatal_experiment_count = 0;
  resume();
}

void Worker::resume() {
  if (!child_) {
    shared_->opened = false;
    shared_->activity.blame = Blame::backend;
    shared_->activity.tiled_elements = 0;
    shared_->activity.experiment.assign("");
    child_.emplace([this](const Channel& channel) { serve(channel); });
  }
  child_->send("go");
  running_ = true;
  watchdog_.reset();
}

void Worker::serve(const Channel& channel) const {
  SliceTally& tally = shared_->tally;
  try {
    OpenedBackends opened(backend_, plan_, shared_->activity);
    ++shared_->activity.heartbeat;
    shared_->opened = true;
    while (!channel.receive().empty()) {
      if (opened.status()) {
        run_cases(opened.runner());
        if (plan_.minimise) investigate(opened.runner());
      } else {
        tally.skip_because(opened.status().reason());
      }
      channel.send("done");
    }
  } catch (const std::bad_alloc&) {
    std::raise(SIGKILL);  // The parent takes this for what it is, as when the system sends it.
  }
}

CaseList Worker::list_cases() const {
  Slice slice = plan_.slices[shared_->slice];
  slice.loop_elements = shared_->tally.loop_elements;
  CaseList list = plan_.cases(slice);
  shared_->tally.describe(list);
  return list;
}

void Worker::run_cases(CaseRunner& runner) const {
  SliceTally& tally = shared_->tally;
  const Cell cell = plan_.slices[shared_->slice].cell;
  if (const Status offered = runner.check_cell(cell); !offered) {
    tally.describe(single_part("none", {Case{cell}}));
    return tally.record({cell}, {.declined = offered.reason()});
  }
  CaseList list = list_cases();
  Diagnoser diagnoser(runner, shared_->activity);
  RunMode mode;
  while (tally.current < tally.total) {
    Case& test = list.cases[tally.current];
    mode.digest = tally.current_is_portable() && is_approximate(test.cell);
    CaseResult result = runner.run(test, mode, tally.accuracy);
    if (result.declined && list.any_rounding && is_quantized(test.cell.out)) {
      const std::optional<Rounding> wanted = runner.declaration_for(test).rounding;
      if (wanted && wanted != test.parameters.rounding) {
        tally.current_rounding = test.parameters.rounding = *wanted;
        result = runner.run(test, mode, tally.accuracy);
      }
    }
    diagnoser.classify(test, result);
    for (const Failure& failure : result.failures)
      shared_->groups.add(test, tally.current, tally.current_part(), failure);
    tally.record(test, result);
    shared_->activity.fatal_experiment_count = 0;
    const std::size_t loop = result.declaration.loop_elements;
    if (tally.current == 1 && loop != 0 && loop != runner.info().loop_elements) {
      tally.loop_elements = loop;
      list = list_cases();
    }
  }
}

// A group that could absorb others goes first, since what it needs decides whether it does. A group
// whose experiments have ended an earlier worker is left as it is.
void Worker::investigate(CaseRunner& runner) const {
  Diagnoser diagnoser(runner, shared_->activity);
  FailureGroups& groups = shared_->groups;
  for (FailureGroup& group : groups.all()) {
    const bool is_wide =
        is_about_values(group.kind.cause) && group.kind.symptom == Property::general;
    if (is_wide && !group.explanation.tried) diagnoser.investigate(group, groups.all());
  }
  groups.fold(shared_->tally.parts_of_version_1());
  for (FailureGroup& group : groups.all()) {
    if (!is_fatal(group) && !group.explanation.tried) diagnoser.investigate(group, groups.all());
  }
}

bool Worker::attend() {
  if (const std::optional<std::string> answer = child_->receive()) {
    running_ = false;
    if (!answer->empty()) return true;
    const Ending ending = child_->stop();
    return recover({{Cause::crash, detail_of_death(ending.signal)}, ending.text()},
                   ending.shortage);
  }
  const WorkerActivity& activity = shared_->activity;
  const double timeout = shared_->opened ? plan_.timeout : time_to_open(plan_.timeout);
  const std::uint64_t heartbeat = activity.heartbeat;
  if (std::exchange(last_heartbeat_, heartbeat) != heartbeat) watchdog_.reset();
  return watchdog_.expired(timeout +
                           kSecondsPerElement * static_cast<double>(activity.tiled_elements)) &&
         recover({{Cause::hang}, fmt::format("gave no result in {} s", timeout)}, Shortage::none);
}

// The current case is run again if what ended the worker was not the case itself.
void Worker::record_death(const Failure& failure, Shortage shortage) const {
  SliceTally& tally = shared_->tally;
  WorkerActivity& activity = shared_->activity;
  if (activity.blame == Blame::watching) {
    activity.cannot_watch = true;
    return;
  }
  Case test = list_cases().cases.at(tally.current);
  test.parameters.rounding = tally.current_rounding.value_or(test.parameters.rounding);
  const bool is_its_fault = activity.blame == Blame::backend && shortage == Shortage::none;
  const std::string_view id = activity.experiment.view();
  if (const Result<Case> experiment = parse_case(id)) {
    if (is_its_fault)
      shared_->groups.add(*experiment, tally.current, tally.current_part(), failure);
    activity.fatal_experiments.at(activity.fatal_experiment_count++) =
        std::hash<std::string_view>()(id);
    return;
  }
  activity.fatal_experiment_count = 0;
  if (is_its_fault) {
    shared_->groups.add(test, tally.current, tally.current_part(), failure);
    return tally.record(test, {.failures = {failure}});
  }
  const std::string who =
      activity.blame == Blame::oracle ? "the oracle " + plan_.oracle->name : "the worker";
  tally.record(test, {.skipped = fmt::format("{} {}", who, failure.detail)});
}

bool Worker::is_worth_going_on() const {
  SliceTally& tally = shared_->tally;
  if (!shared_->opened) {
    tally.skip_because(fmt::format("{} could not be opened again", backend_.name));
  } else if (tally.hangs >= most_hangs(plan_.timeout)) {
    tally.skip_because(
        fmt::format("it hung {} times; a shorter --timeout allows more", tally.hangs));
  } else if (tally.crashes >= kMostCrashes &&
             tally.crashes > kCrashesForEachPass * tally.counts.passed) {
    tally.skip_because("nearly every case ended its worker");
  } else {
    return true;
  }
  return false;
}

bool Worker::recover(const Failure& failure, Shortage shortage) {
  child_.reset();
  SliceTally& tally = shared_->tally;
  ++(failure.kind.cause == Cause::crash ? tally.crashes : tally.hangs);
  const bool in_experiment = !shared_->activity.experiment.view().empty();
  if (tally.total == 0 || tally.current < tally.total) {
    record_death(failure, shortage);
  } else if (!in_experiment) {
    return true;
  }
  if (!is_worth_going_on()) return true;
  resume();
  return false;
}

SliceResult Worker::end() {
  if (running_) child_.reset();
  slice_.reset();
  shared_->groups.fold(shared_->tally.parts_of_version_1());
  const std::span<const FailureGroup> groups = shared_->groups.all();
  return {shared_->tally, {groups.begin(), groups.end()}};
}

}  // namespace ew

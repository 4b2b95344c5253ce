#include "validation/sweep/sweep.hpp"

#include <fmt/format.h>

#include <deque>
#include <map>

#include "validation/sweep/follow_up.hpp"
#include "validation/sweep/worker.hpp"

namespace ew {
namespace {

// A back end is given up once it has hung as often as this many slices may.
constexpr std::int64_t kMostHangingSlices = 8;

class Scheduler {
 public:
  Scheduler(const BackendEntry& backend, const SweepPlan& plan, BackendResult& result)
      : plan_(plan), result_(result) {
    const std::size_t count = std::min(static_cast<std::size_t>(plan.jobs), plan.slices.size());
    for (std::size_t i = 0; i < count; ++i) workers_.emplace_back(backend, plan);
  }

  std::vector<CellFailure> run(const ShowProgress& show_progress) {
    while (ended_ < plan_.slices.size() && !interrupted() && !is_given_up()) {
      step();
      show_progress(progress());
    }
    for (Worker& worker : workers_) {
      if (worker.slice()) collect(worker);
    }
    while (reported_ < plan_.slices.size()) report_next(SliceResult());
    return std::move(groups_);
  }

 private:
  bool is_given_up() const { return hangs_ >= kMostHangingSlices * most_hangs(plan_.timeout); }

  void step() {
    std::vector<Child*> busy;
    for (Worker& worker : workers_) {
      if (!worker.slice() && begun_ < plan_.slices.size()) worker.begin(begun_++);
      if (worker.slice()) busy.push_back(&worker.child());
    }
    wait_for(busy);
    for (Worker& worker : workers_) {
      if (worker.slice() && worker.attend()) collect(worker);
    }
  }

  // Slices are reported in order, so that results do not depend on which worker was faster.
  void collect(Worker& worker) {
    const std::size_t slice = *worker.slice();
    waiting_.emplace(slice, worker.end());
    ++ended_;
    while (const auto next = waiting_.extract(reported_)) report_next(std::move(next.mapped()));
  }

  void report_next(SliceResult found) {
    Slice slice = plan_.slices[reported_++];
    if (result_.cells.empty() || result_.cells.back().cell != name(slice.cell)) {
      result_.cells.push_back({.cell = name(slice.cell)});
      first_group_of_cell_ = std::ssize(groups_);
    }
    SliceTally& tally = found.tally;
    if (is_given_up()) {
      found = {};
      tally.skip_because(fmt::format("it hung {} times in earlier cells", hangs_));
    }
    hangs_ += tally.hangs;
    tally.skip_because("the run was interrupted");
    if (tally.total == 0) tally.describe(plan_.cases(slice));
    slice.loop_elements = tally.loop_elements;
    const CellResult report = tally.report(slice.cell);
    result_.cells.back().add(report);
    if (plan_.layer_of) report_layer(slice, report, found.groups);
    for (const FailureGroup& group : found.groups) {
      CellFailure failure = CellFailure::of(group, slice, tally.list_parts());
      const auto known =
          std::find_if(groups_.begin() + first_group_of_cell_, groups_.end(),
                       [&](const CellFailure& other) { return other.group.kind == group.kind; });
      if (known == groups_.end()) {
        groups_.push_back(std::move(failure));
      } else {
        known->merge(failure);
      }
    }
  }

  void report_layer(const Slice& slice, const CellResult& report,
                    const std::vector<FailureGroup>& groups) {
    std::optional<LayerResult> layer = plan_.layer_of(slice);
    if (!layer) return;
    layer->cell = report.cell;
    layer->counts = report.counts;
    layer->worst_error = report.worst_error();
    layer->declined = report.declined;
    for (const FailureGroup& group : groups) {
      layer->findings.insert(label_of(group.kind));
      layer->severity = std::min(layer->severity, group.severity());
    }
    result_.layers.push_back(std::move(*layer));
  }

  double progress() const {
    auto done = static_cast<double>(ended_);
    for (const Worker& worker : workers_) {
      if (worker.slice()) done += worker.fraction_done();
    }
    return done / static_cast<double>(plan_.slices.size());
  }

  const SweepPlan& plan_;
  BackendResult& result_;
  std::deque<Worker> workers_;
  std::map<std::size_t, SliceResult> waiting_;
  std::vector<CellFailure> groups_;
  std::ptrdiff_t first_group_of_cell_ = 0;
  std::size_t begun_ = 0;
  std::size_t ended_ = 0;
  std::size_t reported_ = 0;
  std::int64_t hangs_ = 0;
};

Rerun run_alone(const BackendEntry& backend, SweepPlan plan, const CaseList& list) {
  plan.slices = {{list.cases.front().cell}};
  plan.cases = [&](const Slice&) { return list; };
  plan.minimise = false;
  plan.layer_of = {};
  BackendResult result;
  std::vector<CellFailure> groups = Scheduler(backend, plan, result).run([](double) {});
  return {std::move(groups), result.counts()};
}

}  // namespace

std::vector<Slice> select_slices(Suite suite, const std::vector<Cell>& cells) {
  std::vector<Slice> slices;
  for (const Cell& cell : cells) {
    for (int index = 0; index < slice_count(suite, cell); ++index) {
      slices.push_back({cell, index});
    }
  }
  return slices;
}

Capabilities capabilities_of(const BackendInfo& info) {
  return {info.vector_bytes, info.threads,  info.ranges,        info.reshapes, info.broadcasts,
          info.strides,      info.in_place, info.loop_elements, info.rounding};
}

BackendResult sweep(const BackendEntry& backend, const BackendInfo& info, const SweepPlan& plan,
                    const ShowProgress& show_progress) {
  const auto start = std::chrono::steady_clock::now();
  BackendResult result{.name = backend.name,
                       .vector_bytes = info.vector_bytes,
                       .features = info.features,
                       .device = info.device,
                       .version = info.version};
  std::vector<CellFailure> groups = Scheduler(backend, plan, result).run(show_progress);
  follow_up(
      backend, info, plan,
      [&](const BackendEntry& entry, const CaseList& list) { return run_alone(entry, plan, list); },
      groups);
  for (auto begin = groups.begin(); begin != groups.end();) {
    const auto end = std::find_if(begin, groups.end(), [&](const CellFailure& failure) {
      return failure.slice.cell != begin->slice.cell;
    });
    std::ranges::move(findings_of({begin, end}, info.vector_bytes),
                      std::back_inserter(result.findings));
    begin = end;
  }
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

}  // namespace ew

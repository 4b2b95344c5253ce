#include "validation/sweep/follow_up.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>

#include <set>
#include <utility>

#include "datasets/inputs.hpp"
#include "validation/diagnosis/shrink.hpp"
#include "validation/process/child.hpp"

namespace ew {
namespace {

constexpr std::size_t kMostFollowed = 16;
constexpr int kMostRunsForCrashes = 160;
constexpr std::size_t kMostPairsTried = 4096;

// Whole loops of any usual width, and the longest tail.
constexpr std::int64_t kBodyAndTail = 127;

const FailureGroup* find_kind(const Rerun& rerun, const FailureKind& kind) {
  const auto found =
      std::find_if(rerun.groups.begin(), rerun.groups.end(),
                   [&](const CellFailure& other) { return other.group.kind == kind; });
  return found == rerun.groups.end() ? nullptr : &found->group;
}

// A constant vector for each pair of inputs in the case, since a crash does not say which it was.
CaseList each_pair_alone(const Case& test, std::uint64_t seed) {
  const Problem problem = problem_of(test).value();
  Offsets offsets;
  offsets.assign(problem);
  InputSource source(seed);
  source.start(test, problem, offsets);
  Inputs inputs;
  CaseList list;
  std::set<Operands> seen;
  const std::int64_t rounds = std::min<std::int64_t>(test.rounds, kMostPairsTried);
  for (std::int64_t round = 0; round < rounds && seen.size() < kMostPairsTried; ++round) {
    source.draw(inputs);
    for (std::size_t i = 0; i < inputs.size() && seen.size() < kMostPairsTried; ++i) {
      if (!seen.insert(inputs[i]).second) continue;
      list.cases.push_back(
          plain_case(with_constant(test, inputs[i]), same_shapes(test.cell, {kBodyAndTail})));
    }
  }
  return list;
}

class FollowUp {
 public:
  FollowUp(const BackendEntry& backend, const SweepPlan& plan, const RunAlone& run_alone)
      : backend_(backend), plan_(plan), run_alone_(run_alone) {}

  void check_alone(CellFailure& found) const {
    const Rerun rerun = run_alone_(backend_, {{found.group.test()}});
    if (rerun.counts.passed == 0) return;
    found.notes.emplace_back(
        "the case passes when run alone: a race, or state kept from earlier cases");
  }

  void shrink_crash(CellFailure& found) {
    FailureGroup& group = found.group;
    const auto crashes = [&](const Case& test) {
      if (runs_++ >= kMostRunsForCrashes) return false;
      const Rerun rerun = run_alone_(backend_, {{test}});
      const FailureGroup* again = find_kind(rerun, group.kind);
      return again != nullptr && again->test() == test;
    };
    Case test = group.test();
    Case ordinary = test;
    ordinary.values = Values::ordinary;
    ordinary.constant = {};
    if (runs_ >= kMostRunsForCrashes || !crashes(test)) return;
    if (test != ordinary && !crashes(ordinary)) {
      found.notes.emplace_back("only on certain values");
      const CaseList pairs = each_pair_alone(test, plan_.seed);
      const Rerun rerun = pairs.cases.empty() ? Rerun{} : run_alone_(backend_, pairs);
      if (const FailureGroup* culprit = find_kind(rerun, group.kind)) test = culprit->test();
    }
    group.case_id.assign(case_id(shrink(test, std::nullopt, crashes)));
    group.minimal = runs_ <= kMostRunsForCrashes;
  }

  void try_other_vector_lengths(CellFailure& found, std::size_t own_bytes) const {
    for (const int bytes : {32, 16, 64}) {
      if (std::cmp_equal(bytes, own_bytes)) continue;
      const auto open = [&]() -> Result<std::unique_ptr<Backend>> {
        if ((prctl(PR_SVE_SET_VL, bytes) & PR_SVE_VL_LEN_MASK) == bytes) return backend_.open();
        return Status(Code::unavailable, "no such vector length");
      };
      const Counts counts = run_alone_({backend_.name, open}, plan_.cases(found.slice)).counts;
      if (counts.passed == 0 || counts.failed > 0) continue;
      found.notes.push_back(fmt::format("only at this vector length: right at {} bits", 8 * bytes));
      return;
    }
  }

 private:
  const BackendEntry& backend_;
  const SweepPlan& plan_;
  const RunAlone& run_alone_;
  int runs_ = 0;
};

}  // namespace

void follow_up(const BackendEntry& backend, const BackendInfo& info, const SweepPlan& plan,
               const RunAlone& run_alone, std::span<CellFailure> groups) {
  const bool scalable =
      std::cmp_equal(prctl(PR_SVE_GET_VL) & PR_SVE_VL_LEN_MASK, info.vector_bytes);
  FollowUp work(backend, plan, run_alone);
  for (std::size_t i = 0; i < groups.size() && !interrupted(); ++i) {
    const Cause cause = groups[i].group.kind.cause;
    if (cause == Cause::crash) work.shrink_crash(groups[i]);
    // Each look at a hang would cost the whole timeout.
    if (i >= kMostFollowed || cause == Cause::hang) continue;
    work.check_alone(groups[i]);
    if (scalable) work.try_other_vector_lengths(groups[i], info.vector_bytes);
  }
}

}  // namespace ew

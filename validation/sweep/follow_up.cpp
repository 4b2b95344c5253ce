#include "validation/sweep/follow_up.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>

#include <set>
#include <utility>

#include "datasets/tiling.hpp"
#include "validation/diagnosis/experiments.hpp"
#include "validation/diagnosis/shrink.hpp"
#include "validation/process/child.hpp"

namespace ew {
namespace {

constexpr std::size_t kMostFollowed = 16;
constexpr int kMostProcesses = 600;
constexpr std::size_t kMostPairsTried = 4096;

// Whole loops of any usual width, and the longest tail.
constexpr std::int64_t kBodyAndTail = 127;

Case as_vector(const Case& like) {
  return plain_case(like, same_shapes(like.cell, {kBodyAndTail}));
}

// A new process gives a failure another path, so paths are not compared.
const FailureGroup* find_kind(const Rerun& rerun, const FailureKind& kind) {
  const auto found = std::ranges::find_if(rerun.groups, [&](const CellFailure& other) {
    return other.group.kind.cause == kind.cause && other.group.kind.detail == kind.detail;
  });
  return found == rerun.groups.end() ? nullptr : &found->group;
}

// The case once for each pair of its inputs, with that pair in every element, since a crash does
// not say which it was.
CaseList each_pair_alone(const Case& test, std::uint64_t seed) {
  const Problem problem = problem_of(test).value();
  Offsets offsets;
  if (is_tiled(test)) {
    offsets = Tiling(problem, test.period).offsets();
  } else {
    offsets.assign(problem);
  }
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
      list.cases.push_back(with_constant(test, inputs[i]));
    }
  }
  return list;
}

class FollowUp {
 public:
  FollowUp(const BackendEntry& backend, const SweepPlan& plan, const RunAlone& run_alone)
      : backend_(backend), plan_(plan), run_alone_(run_alone) {}

  void check_alone(CellFailure& found) const {
    if (output_count(found.group.test()) > kMaxCaseSpan) return;
    if (run_alone_(backend_, {{found.group.test()}}).counts.passed == 0) return;
    found.notes.emplace_back(
        "the case passes when run alone: a race, or state kept from earlier cases");
    found.intermittent = true;
  }

  void explain_crash(FailureGroup& group) {
    if (output_count(group.test()) > kMaxCaseSpan) return explain_in_new_processes(group);
    if (try_case(group, group.test()).outcome != Trial::fails) return;
    Case ordinary = group.test();
    ordinary.values = Values::ordinary;
    ordinary.constant = {};
    if (group.test() != ordinary && try_case(group, ordinary).outcome == Trial::passes) {
      find_fatal_values(group);
    }
    explain_in_new_processes(group);
    if (needs_first_call(group)) group.explanation.say(phrase_of(CodePath::first_call));
  }

  // It is for a failure that the worker could not bring about again.
  void explain_first_call(CellFailure& found) {
    FailureGroup& group = found.group;
    if (!needs_first_call(group) || !needs_first_call(group)) {
      found.intermittent = true;
      return;
    }
    group.explanation = {};
    group.explanation.needed.add(Factor::first_call);
    explain_in_new_processes(group);
    if (group.kind.path == CodePath::any)
      return group.explanation.say(phrase_of(CodePath::first_call));
    group.add_former_kind(group.kind);
    group.kind.path = CodePath::first_call;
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
  // Runs the cases in a new process, and says how the last one did.
  Trial try_cases(const FailureGroup& group, const CaseList& list, FailureGroup* shown = nullptr) {
    if (processes_++ >= kMostProcesses || interrupted()) return {};
    const Rerun rerun = run_alone_(backend_, list);
    const FailureGroup* again = find_kind(rerun, group.kind);
    if (again == nullptr || !again->failed[list.cases.size() - 1]) {
      return {rerun.counts.checked() == rerun.counts.total() ? Trial::passes : Trial::unknown};
    }
    // An experiment of the new worker may have crashed, and not the case itself.
    if (list.cases.size() == 1 && again->test() != list.cases[0]) return {};
    if (shown != nullptr)
      shown->show(list.cases.back(),
                  {again->kind, std::string(again->detail.view()), again->shown});
    return {Trial::fails};
  }

  Trial try_case(const FailureGroup& group, const Case& test) { return try_cases(group, {{test}}); }

  bool needs_first_call(const FailureGroup& group) {
    const Case test = group.test();
    return try_cases(group, {{as_vector(test), test}}).outcome == Trial::passes &&
           try_case(group, test).outcome == Trial::fails;
  }

  void find_fatal_values(FailureGroup& group) const {
    const CaseList pairs = each_pair_alone(group.test(), plan_.seed);
    if (pairs.cases.empty()) return;
    const Rerun rerun = run_alone_(backend_, pairs);
    if (const FailureGroup* culprit = find_kind(rerun, group.kind))
      group.case_id = culprit->case_id;
  }

  void explain_in_new_processes(FailureGroup& group) {
    shrink(group.test(), std::nullopt, [&](const Case& test) {
      return try_cases(group, {{test}}, &group).outcome == Trial::fails;
    });
    explain(group, [&](const Case& test) { return try_case(group, test); });
  }

  const BackendEntry& backend_;
  const SweepPlan& plan_;
  const RunAlone& run_alone_;
  int processes_ = 0;
};

}  // namespace

void follow_up(const BackendEntry& backend, const BackendInfo& info, const SweepPlan& plan,
               const RunAlone& run_alone, std::span<CellFailure> groups) {
  const bool scalable =
      std::cmp_equal(prctl(PR_SVE_GET_VL) & PR_SVE_VL_LEN_MASK, info.vector_bytes);
  FollowUp work(backend, plan, run_alone);
  for (std::size_t i = 0; i < groups.size() && !interrupted(); ++i) {
    const Cause cause = groups[i].group.kind.cause;
    // Each look at a hang would cost the whole timeout.
    if (cause == Cause::hang) continue;
    const Explanation& explanation = groups[i].group.explanation;
    if (cause == Cause::crash) {
      work.explain_crash(groups[i].group);
    } else if (explanation.tried && !explanation.reproduced) {
      work.explain_first_call(groups[i]);
    }
    if (i >= kMostFollowed) continue;
    work.check_alone(groups[i]);
    if (scalable) work.try_other_vector_lengths(groups[i], info.vector_bytes);
  }
}

}  // namespace ew

#include "validation/harness/run.hpp"

#include <fmt/core.h>

#include "support/bytes.hpp"
#include "support/cpu.hpp"
#include "validation/harness/contract/tightest_contract.hpp"
#include "validation/harness/run/case_selection.hpp"
#include "validation/harness/run/choose_backends.hpp"
#include "validation/harness/run/replay.hpp"
#include "validation/harness/run/run_files.hpp"
#include "validation/sweep/default_limits.hpp"

namespace ew {
namespace {

RunVerdict verdict_on(const Results& results, const RunRequest& request) {
  if (!results.complete)
    return {RunVerdict::cannot_check, "interrupted: the results are incomplete"};
  Counts all;
  bool found_new = false;
  for (const BackendResult& backend : results.backends) {
    all += backend.counts();
    for (const Finding& finding : backend.findings) {
      found_new |= !finding.expected && fails_on(results.request.fail_on, finding.severity);
    }
    for (const CellResult& cell : backend.cells) found_new |= !cell.less_checked.empty();
  }
  if (!found_new && all.checked() == 0) {
    return {RunVerdict::cannot_check,
            "nothing could be checked: " + results.backends.front().cells.front().declined};
  }
  if (request.require_all && all.unsupported + all.skipped > 0) {
    return {RunVerdict::has_unchecked_cases,
            fmt::format("{} case(s) unsupported and {} skipped", all.unsupported, all.skipped)};
  }
  return {found_new ? RunVerdict::has_findings : RunVerdict::conforms};
}

}  // namespace

RunOutcome run_sweep(const RunRequest& request, const RunObserver& observer) {
  const CaseSelection selection(request);
  const Contract contract = load_contract(request.contract).value();
  selection.check_covered_by(contract).check();
  check_can_write_contract(request);
  const SweepLimits limits =
      default_limits(selection.largest(), 2 * half_of_ram(), usable_cores()).value();
  Request recorded{.suite = request.suite,
                   .backends = request.backends,
                   .ops = request.ops,
                   .types = request.types,
                   .settings = request.settings.flags(),
                   .timeout = request.timeout.value_or(limits.timeout),
                   .contract = contract.identity(),
                   .oracle = request.against.value_or("reference"),
                   .fail_on = parse_severity(request.fail_on).value()};
  selection.describe(recorded);
  SweepPlan plan{.slices = selection.slices(),
                 .cases = {},
                 .seed = recorded.seed,
                 .jobs = request.jobs.value_or(limits.jobs),
                 .timeout = recorded.timeout,
                 .contract = contract};
  Results results = start_results(recorded, request.device);
  const RunFiles files(request, selection.coverage(results, contract.name));
  const ChosenBackends chosen = choose_backends(request, observer);
  if (chosen.oracle) plan.oracle = chosen.oracle->entry;
  prepare_to_save(request);

  catch_interrupts();
  for (const ChosenBackend& backend : chosen.backends) {
    const Capabilities capabilities = chosen.capabilities(backend);
    plan.cases = [&](const Slice& slice) { return selection.cases(slice, capabilities, contract); };
    BackendResult& result =
        results.backends.emplace_back(sweep(backend.entry, backend.info, plan, [&](double done) {
          observer.progress(backend.entry.name, recorded, done);
        }));
    add_replays(request, backend.entry, plan, observer, result);
    files.apply_expectations(recorded, observer, result);
    observer.backend_finished(results);
  }
  results.complete = !interrupted();

  std::optional<ExpectationChanges> rewritten = files.write(results);
  RunVerdict verdict = verdict_on(results, request);
  std::optional<WrittenContract> written;
  if (request.write_contract && results.complete) {
    written = write_tightest_contract(request, chosen, plan, results, observer);
    if (interrupted()) verdict = {RunVerdict::cannot_check, "interrupted: no contract was written"};
  }
  return {std::move(results), files.expected(), std::move(rewritten), std::move(verdict),
          std::move(written)};
}

}  // namespace ew

#include "validation/harness/run.hpp"

#include "support/bytes.hpp"
#include "support/cpu.hpp"
#include "validation/harness/contract/tightest_contract.hpp"
#include "validation/harness/run/case_selection.hpp"
#include "validation/harness/run/choose_backends.hpp"
#include "validation/harness/run/replay.hpp"
#include "validation/harness/run/run_files.hpp"
#include "validation/harness/run/verdict.hpp"
#include "validation/results/layers.hpp"
#include "validation/sweep/default_limits.hpp"

namespace ew {
namespace {

Contract contract_for(const RunRequest& request) {
  Contract contract = load_contract(request.contract).value();
  for (Terms& terms : contract.terms) terms.flush_subnormals |= request.flush_to_zero;
  return contract;
}

}  // namespace

RunOutcome run_sweep(const RunRequest& request, const RunObserver& observer) {
  const CaseSelection selection(request);
  const Contract contract = contract_for(request);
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
                   .fail_on = parse_severity(request.fail_on).value(),
                   .flush_to_zero = request.flush_to_zero,
                   .skip_large = request.skip_large,
                   .huge = request.huge};
  selection.describe(recorded);
  SweepPlan plan{.slices = selection.slices(),
                 .cases = {},
                 .seed = recorded.seed,
                 .jobs = request.jobs.value_or(request.huge ? 1 : limits.jobs),
                 .timeout = recorded.timeout,
                 .contract = contract,
                 .flush_to_zero = request.flush_to_zero,
                 .layer_of = [&](const Slice& slice) { return selection.layer_of(slice); }};
  Results results = start_results(recorded, request.device);
  const RunFiles files(request, selection.coverage(results, contract.name));
  const ChosenBackends chosen = choose_backends(request, contract, observer);
  if (chosen.oracle) plan.oracle = chosen.oracle->entry;
  if (!request.timeout) plan.timeout = std::max(plan.timeout, chosen.least_timeout());
  results.request.timeout = plan.timeout;
  prepare_to_save(request);

  catch_interrupts();
  for (const ChosenBackend& backend : chosen.backends) {
    plan.cases = [&](const Slice& slice) {
      return selection.cases(slice, chosen, backend, contract);
    };
    BackendResult& result =
        results.backends.emplace_back(sweep(backend.entry, backend.info, plan, [&](double done) {
          observer.progress(backend.entry.name, recorded, done);
        }));
    mark_optional_cells(backend, request, result);
    add_replays(request, {backend.unambiguous_name, backend.entry.open}, plan, observer, result);
    files.apply_expectations(recorded, observer, result);
    judge_layers(recorded, result);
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

#include <fmt/format.h>

#include <cstdlib>

#include "cli/commands.hpp"
#include "cli/sweep/backends.hpp"
#include "cli/sweep/outcome.hpp"
#include "cli/sweep/progress.hpp"
#include "cli/sweep/replay.hpp"
#include "cli/sweep/summary.hpp"
#include "cli/sweep/workload.hpp"
#include "support/bytes.hpp"
#include "support/cpu.hpp"
#include "validation/allowance.hpp"
#include "validation/child.hpp"
#include "validation/sweep.hpp"

namespace ew::cli {
namespace {

// There is a worker on every core, so OpenMP threads that spin while they wait keep their own team
// from running: `full` took three times the CPU time. GCC's runtime reads this setting in its own
// constructor, which comes later because it is linked statically. glibc passes the arguments.
[[gnu::constructor(101)]] void keep_threads_from_spinning(int argc, char** argv) {
  if (argc > 1 && std::string_view(argv[1]) == "run") setenv("OMP_WAIT_POLICY", "passive", 0);
}

}  // namespace

Exit execute(const RunOptions& options) {
  const Workload workload(options);
  const Contract contract = load_contract(options.contract).value();
  const Allowance allowance =
      allowance_for(workload.largest(), 2 * half_of_ram(), usable_cores()).value();
  Request request{.suite = options.suite,
                  .backends = options.backends,
                  .ops = options.ops,
                  .types = options.types,
                  .settings = options.settings.flags(),
                  .timeout = options.timeout.value_or(allowance.timeout),
                  .contract = contract.identity(),
                  .oracle = options.against.value_or("reference")};
  workload.describe(request);
  SweepPlan plan{.slices = workload.slices(),
                 .cases = {},
                 .seed = request.seed,
                 .jobs = options.jobs.value_or(allowance.jobs),
                 .timeout = request.timeout,
                 .contract = contract};
  Results results = start_results(request, options.device);
  const Outcome outcome(options, workload.coverage(results, contract.name));
  const auto [backends, oracle] = choose_backends(options);
  if (oracle) plan.oracle = oracle->entry;
  prepare_to_save(options);

  catch_interrupts();
  for (const ChosenBackend& backend : backends) {
    Abilities abilities = abilities_of(backend.info);
    if (oracle && !abilities.rounding) abilities.rounding = oracle->info.rounding;
    plan.cases = [&](const Slice& slice) { return workload.cases(slice, abilities); };
    BackendResult& result = results.backends.emplace_back();
    {
      Progress progress(backend.entry.name + " " + request.suite);
      result = sweep(backend.entry, backend.info, plan, [&](double done) { progress.show(done); });
    }
    add_replays(options, backend.entry, plan, result);
    outcome.apply_expectations(result);
    if (result.counts().skipped == result.counts().total()) continue;
    fmt::print("{}{}", results.backends.size() > 1 ? "\n" : "",
               format_summary(result, request, options.all_findings));
  }
  results.complete = !interrupted();
  return outcome.conclude(results);
}

}  // namespace ew::cli

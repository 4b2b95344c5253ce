#include <fmt/core.h>

#include <cerrno>
#include <cstdlib>

#include "cli/commands.hpp"
#include "cli/sweep/progress.hpp"
#include "cli/sweep/summary.hpp"
#include "cli/sweep/written_contract.hpp"
#include "support/printable_text.hpp"
#include "validation/harness/run.hpp"

namespace ew::cli {
namespace {

// There is a worker on every core, so OpenMP threads that spin while they wait keep their own team
// from running: `full` took three times the CPU time. GCC's runtime reads this setting in its own
// constructor, which comes later because it is linked statically. glibc passes the arguments.
[[gnu::constructor(101)]] void keep_threads_from_spinning(int argc, char** argv) {
  if (argc > 1 && std::string_view(argv[1]) == "run") setenv("OMP_WAIT_POLICY", "passive", 0);
}

void print_entry(const char* verdict, const std::string& key, const Expectation& entry) {
  fmt::print("{} {}{}{}\n", verdict, key, entry.note.empty() ? "" : ": ",
             printable_text(entry.note));
}

void print_expectations(const std::string& path, const RunOutcome& outcome) {
  const auto& known = outcome.expected.by_key;
  std::size_t seen = 0;
  std::size_t fresh = 0;
  std::size_t gone = 0;
  for (const BackendResult& backend : outcome.results.backends) {
    for (const Finding& finding : backend.findings) ++(finding.expected ? seen : fresh);
    for (const CellResult& cell : backend.cells) {
      for (const std::string& key : cell.gone) print_entry("GONE", key, known.at(key));
      gone += cell.gone.size();
    }
  }
  fmt::print("Findings against {}: {} new, {} expected, {} gone, {} outside this run\n", path,
             fresh, seen, gone, known.size() - seen - gone);
}

void print_changes(const std::string& path, const ExpectationChanges& changes) {
  for (const auto& [key, entry] : changes.dropped) print_entry("DROPPED", key, entry);
  fmt::print("Wrote {}: {} finding(s), {} added, {} dropped\n", path, changes.entries,
             changes.added, changes.dropped.size());
}

Exit exit_status_for(const RunVerdict& verdict) {
  if (verdict.kind == RunVerdict::cannot_check) throw Error({Code::failed, verdict.reason});
  if (verdict.kind == RunVerdict::has_unchecked_cases)
    fmt::print("FAIL --require-all: {}\n", verdict.reason);
  return verdict.kind == RunVerdict::conforms ? kConforms : kDoesNotConform;
}

}  // namespace

Exit execute(const RunOptions& options) {
  std::optional<Progress> progress;
  RunObserver observer;
  observer.progress = [&](const std::string& backend, const Request& request, double done) {
    if (!progress) progress.emplace(backend + " " + request.suite);
    progress->show(done);
  };
  observer.warning = [&](const std::string& text) {
    progress.reset();
    fmt::print(stderr, "{}\n", text);
  };
  observer.backend_finished = [&](const Results& results) {
    progress.reset();
    const BackendResult& result = results.backends.back();
    if (result.counts().skipped == result.counts().total()) return;
    fmt::print("{}{}", results.backends.size() > 1 ? "\n" : "",
               format_summary(result, results.request, options.all_findings));
  };

  RunRequest request = static_cast<const RunRequest&>(options);
  request.program = program_invocation_name;
  const RunOutcome outcome = run_sweep(request, observer);
  if (options.expect) print_expectations(*options.expect, outcome);
  if (outcome.rewritten) print_changes(*options.write_expect, *outcome.rewritten);
  progress.reset();
  if (outcome.contract)
    fmt::print("{}", format_written_contract(*options.write_contract, *outcome.contract));
  return exit_status_for(outcome.verdict);
}

}  // namespace ew::cli

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstdio>

#include "cli/commands.hpp"
#include "cli/sweep/layers.hpp"
#include "cli/sweep/lines.hpp"
#include "cli/sweep/progress.hpp"
#include "cli/sweep/summary.hpp"
#include "cli/sweep/written_contract.hpp"
#include "support/files.hpp"
#include "validation/harness/run.hpp"

namespace ew::cli {
namespace {

// If one of the run's files goes to standard output, the text for people moves to standard error.
std::FILE* stream_for_people(const RunOptions& options) {
  const auto piped = std::ranges::count_if(
      std::array{options.json, options.junit, options.write_expect, options.write_contract},
      [](const Text& path) { return path && is_standard_output(*path); });
  if (piped > 1) throw Error(invalid("standard output is named for two purposes"));
  return piped > 0 ? stderr : stdout;
}

std::string format_entry(const char* verdict, const std::string& key, const Expectation& entry) {
  return format_line("{} {}{}{}", verdict, key, entry.note.empty() ? "" : ": ", entry.note);
}

std::string format_expectations(const std::string& path, const RunOutcome& outcome) {
  const auto& known = outcome.expected.by_key;
  auto outside = known;
  std::string text;
  std::size_t seen = 0;
  std::size_t grown = 0;
  std::size_t fresh = 0;
  std::size_t gone = 0;
  for (const BackendResult& backend : outcome.results.backends) {
    for (const Finding& finding : backend.findings) {
      ++(finding.expected ? seen : finding.grown.empty() ? fresh : grown);
      for (const std::string& label : finding.labels()) {
        outside.erase(backend.key(finding.cell, label));
      }
    }
    for (const CellResult& cell : backend.cells) {
      for (const std::string& key : cell.gone) {
        text += format_entry("GONE", key, known.at(key));
        outside.erase(key);
      }
      gone += cell.gone.size();
    }
  }
  return text +
         format_line("Findings against {}: {} new, {}{} expected, {} gone, {} outside this run",
                     path, fresh, grown > 0 ? fmt::format("{} grown, ", grown) : "", seen, gone,
                     outside.size());
}

std::string format_changes(const std::string& path, const ExpectationChanges& changes) {
  std::string text;
  for (const auto& [key, entry] : changes.dropped) text += format_entry("DROPPED", key, entry);
  return text + format_line("Wrote {}: {} finding(s), {} added, {} dropped", path, changes.entries,
                            changes.added, changes.dropped.size());
}

Exit exit_status_for(const RunVerdict& verdict) {
  if (verdict.kind == RunVerdict::cannot_check) throw Error({Code::failed, verdict.reason});
  return verdict.kind == RunVerdict::conforms ? kConforms : kDoesNotConform;
}

}  // namespace

Exit execute(const RunOptions& options) {
  std::FILE* const stream = stream_for_people(options);
  const auto print = [&](const std::string& text) { std::fputs(text.c_str(), stream); };
  std::optional<Progress> progress;
  RunObserver observer;
  observer.progress = [&](const std::string& backend, const Request& request, double done) {
    if (!progress) progress.emplace(backend + " " + request.suite);
    progress->show(done);
  };
  observer.warning = [&](const std::string& text) {
    progress.reset();
    std::fputs(format_paragraph(text).c_str(), stderr);
  };
  observer.backend_finished = [&](const Results& results) {
    progress.reset();
    const BackendResult& result = results.backends.back();
    if (result.counts().skipped == result.counts().total()) return;
    if (results.backends.size() > 1) print("\n");
    print(format_summary(result, results.request, options.all_findings));
  };

  RunRequest request = static_cast<const RunRequest&>(options);
  request.program = program_invocation_name;
  const RunOutcome outcome = run_sweep(request, observer);
  progress.reset();
  if (const auto& model = outcome.results.request.model) print(format_coverage(*model));
  if (options.expect) print(format_expectations(*options.expect, outcome));
  if (outcome.rewritten) print(format_changes(*options.write_expect, *outcome.rewritten));
  if (outcome.contract) print(format_written_contract(*options.write_contract, *outcome.contract));
  if (outcome.verdict.kind == RunVerdict::has_unchecked_cases) {
    print(format_line("FAIL --require-all: {}", outcome.verdict.reason));
  }
  return exit_status_for(outcome.verdict);
}

}  // namespace ew::cli

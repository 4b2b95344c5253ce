#include "cli/sweep/outcome.hpp"

#include <fmt/core.h>

#include "cli/common/output.hpp"
#include "support/files.hpp"
#include "support/printable_text.hpp"
#include "validation/judge/contract.hpp"
#include "validation/results/junit.hpp"

namespace ew::cli {
namespace {

namespace fs = std::filesystem;

void print_entry(const char* verdict, const std::string& key, const Expectations& known) {
  const std::string& note = known.by_key.at(key).note;
  fmt::print("{} {}{}{}\n", verdict, key, note.empty() ? "" : ": ", printable_text(note));
}

}  // namespace

Outcome::Outcome(const RunOptions& options, Coverage coverage)
    : options_(options), coverage_(std::move(coverage)) {
  std::vector<Text> taken(options.settings.plugins.begin(), options.settings.plugins.end());
  taken.push_back(options.own.file);
  if (!builtin_contract(options.contract)) taken.emplace_back(options.contract);
  check_output(options.write_expect, taken);
  taken.insert(taken.end(), {options.expect, options.write_expect});
  check_output(options.junit, taken);
  taken.push_back(options.junit);
  check_output(options.json, taken);
  if (options.expect) known_ = read_expectations(*options.expect).value();
  if (options.write_expect) read_for_rewriting();
}

void Outcome::apply_expectations(BackendResult& backend) const {
  if (options_.expect) known_.apply(coverage_, backend);
}

Expectations Outcome::read_for_rewriting() const {
  std::error_code error;
  const std::string& path = *options_.write_expect;
  const bool has_text = fs::is_regular_file(path, error) && fs::file_size(path, error) > 0;
  if (!has_text) return known_;
  Expectations old = read_expectations(path).value();
  const bool same = options_.expect && fs::equivalent(path, *options_.expect, error);
  if (!same) old.by_key.insert(known_.by_key.begin(), known_.by_key.end());
  return old;
}

// The file is read again, in case it was edited during the run.
void Outcome::rewrite_expectations(const Results& results) const {
  const Expectations old = read_for_rewriting();
  Expectations fresh = old;
  std::size_t dropped = 0;
  for (const BackendResult& backend : results.backends) {
    for (const std::string& key : fresh.update(coverage_, backend)) {
      print_entry("DROPPED", key, old);
      ++dropped;
    }
  }
  write_file(*options_.write_expect, {write_expectations(fresh)}).check();
  fmt::print("Wrote {}: {} finding(s), {} added, {} dropped\n", *options_.write_expect,
             fresh.by_key.size(), fresh.by_key.size() + dropped - old.by_key.size(), dropped);
}

void Outcome::print_expectations(const Results& results) const {
  std::size_t seen = 0;
  std::size_t fresh = 0;
  std::size_t gone = 0;
  for (const BackendResult& backend : results.backends) {
    for (const Finding& finding : backend.findings) ++(finding.expected ? seen : fresh);
    for (const CellResult& cell : backend.cells) {
      for (const std::string& key : cell.gone) print_entry("GONE", key, known_);
      gone += cell.gone.size();
    }
  }
  fmt::print("Findings against {}: {} new, {} expected, {} gone, {} outside this run\n",
             *options_.expect, fresh, seen, gone, known_.by_key.size() - seen - gone);
}

Exit Outcome::verdict(const Results& results) const {
  if (!results.complete) throw Error({Code::failed, "interrupted: the results are incomplete"});
  Counts all;
  bool found_new = false;
  for (const BackendResult& backend : results.backends) {
    all += backend.counts();
    for (const Finding& finding : backend.findings) found_new = found_new || !finding.expected;
  }
  if (!found_new && all.passed + all.expected == 0) {
    throw Error({Code::unsupported,
                 "nothing could be checked: " + results.backends.front().cells.front().declined});
  }
  if (options_.require_all && all.unsupported + all.skipped > 0) {
    fmt::print("FAIL --require-all: {} case(s) unsupported and {} skipped\n", all.unsupported,
               all.skipped);
    return kDoesNotConform;
  }
  return found_new ? kDoesNotConform : kConforms;
}

Exit Outcome::conclude(const Results& results) const {
  if (options_.json) write_file(*options_.json, {write_results(results)}).check();
  if (options_.junit) {
    write_file(*options_.junit, {write_junit(results, options_.require_all)}).check();
  }
  if (options_.expect) print_expectations(results);
  if (options_.write_expect && results.complete) rewrite_expectations(results);
  return verdict(results);
}

}  // namespace ew::cli

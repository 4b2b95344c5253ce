#include "validation/harness/run/run_files.hpp"

#include <fmt/format.h>

#include "support/files.hpp"
#include "validation/harness/output_paths.hpp"
#include "validation/harness/selection/model.hpp"
#include "validation/judge/contract.hpp"
#include "validation/results/junit.hpp"

namespace ew {

namespace fs = std::filesystem;

RunFiles::RunFiles(const RunRequest& options, Coverage coverage)
    : options_(options), coverage_(std::move(coverage)) {
  std::vector<Text> taken(options.settings.plugins.begin(), options.settings.plugins.end());
  taken.push_back(options.own.file);
  for (const std::string& path : data_files_in(options.own.model_inputs)) taken.emplace_back(path);
  if (!builtin_contract(options.contract)) taken.emplace_back(options.contract);
  check_output(options.write_expect, taken);
  taken.insert(taken.end(), {options.expect, options.write_expect});
  check_output(options.junit, taken);
  taken.push_back(options.junit);
  check_output(options.json, taken);
  taken.push_back(options.json);
  check_output(options.write_contract, taken);
  if (options.expect) known_ = read_expectations(*options.expect).value();
  if (options.write_expect) read_for_rewriting();
}

void RunFiles::apply_expectations(const Request& request, const RunObserver& observer,
                                  BackendResult& backend) const {
  if (options_.expect || options_.write_expect) infer_parts(request, backend);
  if (!options_.expect) return;
  const std::size_t by_key_alone = known_.apply(request, coverage_, backend);
  if (by_key_alone == 0) return;
  observer.warning(
      fmt::format("{} finding(s) of {} matched on the key alone: {} has no extent for these cases.",
                  by_key_alone, backend.name, *options_.expect));
}

Expectations RunFiles::read_for_rewriting() const {
  std::error_code error;
  const std::string& path = *options_.write_expect;
  const bool has_text = fs::is_regular_file(path, error) && fs::file_size(path, error) > 0;
  if (!has_text) return known_;
  Expectations old = read_expectations(path).value();
  const bool same = options_.expect && fs::equivalent(path, *options_.expect, error);
  if (same) return old;
  old.by_key.insert(known_.by_key.begin(), known_.by_key.end());
  for (const auto& [conditions, records] : known_.cells)
    old.cells[conditions].insert(records.begin(), records.end());
  return old;
}

// The file is read again, in case it was edited during the run.
ExpectationChanges RunFiles::rewrite_expectations(const Results& results) const {
  const Expectations old = read_for_rewriting();
  Expectations fresh = old;
  ExpectationChanges changes;
  for (const BackendResult& backend : results.backends) {
    for (const std::string& key : fresh.update(results.request, coverage_, backend)) {
      changes.dropped.emplace_back(key, old.by_key.at(key));
    }
  }
  write_file(*options_.write_expect, {write_expectations(fresh)}).check();
  changes.entries = fresh.by_key.size();
  changes.added = changes.entries + changes.dropped.size() - old.by_key.size();
  return changes;
}

std::optional<ExpectationChanges> RunFiles::write(const Results& results) const {
  if (options_.json) write_file(*options_.json, {write_results(results)}).check();
  if (options_.junit) {
    write_file(*options_.junit, {write_junit(results, options_.require_all)}).check();
  }
  if (!options_.write_expect || !results.complete) return std::nullopt;
  return rewrite_expectations(results);
}

}  // namespace ew

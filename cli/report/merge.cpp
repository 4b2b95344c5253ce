#include "report/files/merge.hpp"

#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/common/output.hpp"
#include "support/files.hpp"

namespace ew::cli {

Exit execute(const MergeOptions& options) {
  check_output(options.output, {options.files.begin(), options.files.end()});
  const std::vector<report::Stored> files = report::read_all_stored(options.files);
  const Results whole = report::merge_results(files);
  write_file(options.output, {write_results(whole)}).check();

  for (const report::Stored& file : files) {
    if (std::get<Results>(file.content).complete) continue;
    throw Error({Code::failed, fmt::format("{} is incomplete, so {} is marked incomplete too",
                                           file.path, options.output)});
  }
  Counts counts;
  std::size_t findings = 0;
  for (const BackendResult& backend : whole.backends) {
    counts += backend.counts();
    findings += backend.findings.size();
  }
  fmt::print(stderr, "Wrote {}: {} back end(s) from {} file(s), with {} cases and {} finding(s)\n",
             options.output, whole.backends.size(), files.size(), counts.total(), findings);
  return kConforms;
}

}  // namespace ew::cli

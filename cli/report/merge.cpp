#include "report/files/merge.hpp"

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "support/files.hpp"
#include "validation/harness/output_paths.hpp"

namespace ew::cli {

Exit execute(const MergeOptions& options) {
  check_output(options.output, {options.files.begin(), options.files.end()});
  std::vector<std::string> texts;
  std::vector<report::StoredFile> files;
  files.reserve(options.files.size());
  for (const std::string& path : options.files) {
    std::string text = report::read_stored_text(path);
    files.push_back(report::parse_stored(path, text));
    // Benchmark files are joined from their text, which has keys that the records do not hold.
    if (std::holds_alternative<BenchResults>(files.back().content))
      texts.push_back(std::move(text));
  }
  if (std::holds_alternative<Results>(files.front().content)) {
    Results merged = report::merge_results(files);
    // Writing takes much memory, and nothing below needs the back ends of each file.
    for (report::StoredFile& file : files) std::get<Results>(file.content).backends.clear();
    write_file(options.output, {write_results(std::move(merged))}).check();
  } else {
    report::check_benchmarks_merge(files);
    write_file(options.output, {join_benchmark_files(texts)}).check();
  }
  for (const report::StoredFile& file : files) {
    if (report::is_complete(file)) continue;
    throw Error({Code::failed, fmt::format("{} is incomplete, so {} is marked incomplete too",
                                           file.path, options.output)});
  }
  fmt::print(stderr, "Wrote {}: the {} results of {} file(s)\n", options.output,
             report::kind_of(files.front()), files.size());
  return kConforms;
}

}  // namespace ew::cli

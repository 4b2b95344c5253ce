#include "report/gate/gate.hpp"

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "report/gate/baseline.hpp"
#include "report/gate/text.hpp"
#include "support/files.hpp"
#include "support/printable_text.hpp"
#include "validation/harness/output_paths.hpp"
#include "validation/harness/selection/cells.hpp"

namespace ew::cli {
namespace {

report::GateRules rules_of(const GateOptions& options) {
  report::GateRules rules{options.threshold, options.force, options.backends};
  rules.fail_on = parse_severity(options.fail_on).value();
  if (options.ops.empty() && options.types.empty()) return rules;
  for (const Cell& cell :
       select_cells({kCells.begin(), kCells.end()}, options.ops, options.types)) {
    rules.cells.insert(name(cell));
  }
  return rules;
}

// A file that is only one shard of a run is refused, with the names of the missing shards.
report::StoredFile whole_file(const std::string& path) {
  std::vector<report::StoredFile> files(1);
  files[0] = report::read_stored(path);
  return std::move(report::join_shards(std::move(files)).front());
}

}  // namespace

Exit execute(const GateOptions& options) {
  check_output(options.markdown, {options.old_file, options.new_file});
  const report::GateRules rules = rules_of(options);
  const report::StoredFile before = whole_file(options.old_file);
  const report::GateVerdict verdict =
      options.new_file ? report::compare(before, whole_file(*options.new_file), rules)
                       : report::compare_with_baseline(before, rules);
  fmt::print("{}", report::terminal_verdict(verdict));
  if (options.markdown) write_file(*options.markdown, {report::markdown_verdict(verdict)}).check();
  if (verdict.regressions() > 0) return kDoesNotConform;
  if (!verdict.why_inconclusive.empty())
    throw Error(invalid("cannot tell: " + printable_text(verdict.why_inconclusive)));
  return kConforms;
}

}  // namespace ew::cli

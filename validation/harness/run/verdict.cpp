#include "validation/harness/run/verdict.hpp"

#include <fmt/format.h>

#include "support/lists.hpp"
#include "validation/sweep/slice_tally.hpp"

namespace ew {
namespace {

bool has_new_findings(const BackendResult& backend, Severity fail_on) {
  return std::ranges::any_of(backend.findings,
                             [&](const Finding& finding) {
                               return !finding.expected && fails_on(fail_on, finding.severity);
                             }) ||
         std::ranges::any_of(backend.cells,
                             [](const CellResult& cell) { return !cell.less_checked.empty(); });
}

std::int64_t unsupported_cases(const BackendResult& backend) {
  std::int64_t cases = 0;
  for (const CellResult& cell : backend.cells) cases += cell.required ? cell.counts.unsupported : 0;
  return cases;
}

// The reason is empty if nothing keeps the back end from passing.
std::string why_unchecked(const BackendResult& backend) {
  const Counts counts = backend.counts();
  for (const CellResult& cell : backend.cells) {
    if (cell.counts.skipped > 0) {
      return fmt::format("{} case(s) of {} were skipped, first in {}: {}", counts.skipped,
                         backend.name, cell.cell, cell.skipped_because);
    }
    if (counts.checked() == 0 && cell.declined == kOnlyEmptyTensors)
      return fmt::format("nothing could be checked of {}: {}", backend.name, cell.declined);
  }
  return {};
}

// The semantics let a built-in back end decline these.
bool is_optional_cast(const Cell& cell) {
  const TypeSet sides = {cell.a(), cell.out};
  return cell.op == Op::cast && !sides.has(Type::f32) && !sides.has(Type::s32) &&
         !(is_quantized(cell.a()) && is_quantized(cell.out));
}

}  // namespace

void mark_optional_cells(const ChosenBackend& backend, const RunRequest& request,
                         BackendResult& result) {
  const bool is_plugin = backend.entry.origin == Origin::plugin;
  // A cell need not have as many kernels as the cell that has most.
  const bool is_further_kernel = is_plugin && backend.entry.name != backend.entry.first_kernel;
  for (CellResult& swept : result.cells) {
    if (swept.counts.checked() > 0) continue;
    const Cell cell = parse_cell(swept.cell).value();
    const bool is_named =
        contains(request.ops, std::string(name(cell.op))) || contains(request.ops, op_label(cell));
    const bool is_promised = is_ours(backend.entry.origin) && !is_optional_cast(cell);
    swept.required =
        !is_further_kernel && (is_in_first_release(cell) ||
                               (is_plugin ? backend.info.all_cells : is_named || is_promised));
  }
}

RunVerdict verdict_on(const Results& results, const RunRequest& request) {
  if (!results.complete)
    return {RunVerdict::cannot_check, "interrupted: the results are incomplete"};
  Counts all;
  std::int64_t unsupported = 0;
  bool found_new = false;
  std::string unchecked;
  for (const BackendResult& backend : results.backends) {
    all += backend.counts();
    unsupported += unsupported_cases(backend);
    found_new |= has_new_findings(backend, results.request.fail_on);
    if (unchecked.empty()) unchecked = why_unchecked(backend);
  }
  if (!found_new && all.checked() == 0) {
    const std::string& declined = results.backends.front().cells.front().declined;
    return {RunVerdict::cannot_check,
            unchecked.empty() ? "nothing could be checked: " + declined : unchecked};
  }
  if (request.require_all && unsupported + all.skipped > 0) {
    return {RunVerdict::has_unchecked_cases,
            fmt::format("{} case(s) unsupported and {} skipped", unsupported, all.skipped)};
  }
  if (found_new) return {RunVerdict::has_findings};
  return {unchecked.empty() ? RunVerdict::conforms : RunVerdict::cannot_check, unchecked};
}

}  // namespace ew

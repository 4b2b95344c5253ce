#include "validation/results/expectations.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/random.hpp"

namespace ew {
namespace {

// A finding of the large tensors alone, for example, is not gone from a run that leaves them out.
// Cases that are not divided into parts cannot be left out.
bool reaches(const CellResult& cell, const Expectation& entry) {
  std::set<std::string_view> families;
  for (const auto& [conditions, extents] : entry.extent) {
    for (const auto& [part, extent] : extents) {
      if (extent.cases > 0) families.insert(family_of(part));
    }
  }
  return families.empty() || cell.parts.size() <= 1 ||
         std::ranges::any_of(cell.parts, [&](const auto& part) {
           return families.contains(family_of(part.first));
         });
}

// What the file records of one cell, as far as it compares with this run.
struct Baseline {
  std::string conditions;
  const CellRecord* record = nullptr;
  bool same_share = true;  // False if the record is of the whole cell, and the run of a shard.
  std::set<std::string> parts = {};
};

Baseline find_baseline(const Expectations& known, const Request& request,
                       const CellCoverage& coverage, const BackendResult& backend,
                       const CellResult& cell) {
  const std::string name = backend.name + "/" + cell.cell;
  const std::string of_whole = conditions_of(request, coverage.scope, backend);
  const std::string own = coverage.whole ? of_whole : conditions_of_shard(of_whole, request.shard);
  if (const CellRecord* record = known.find_record(own, name)) {
    return {own, record, true, comparable_parts(record->parts, cell.parts)};
  }
  Baseline whole{of_whole, known.find_record(of_whole, name), false};
  if (whole.record == nullptr) return whole;
  // A finding that has more cases in one shard than it had in the whole cell has surely grown.
  for (const auto& [part, share] : cell.parts) {
    const auto all = whole.record->parts.find(part);
    if (all != whole.record->parts.end() && share.cases <= all->second.cases)
      whole.parts.insert(part);
  }
  return whole;
}

std::string why_less_checked(const Baseline& baseline, const CellResult& cell) {
  if (baseline.record == nullptr) return {};
  Parts before = baseline.record->parts;
  const std::set<std::string> comparable = comparable_parts(before, cell.parts);
  // The whole cell's other parts may be of quite other layers than this shard's.
  if (!baseline.same_share) {
    std::erase_if(before, [&](const auto& part) { return !comparable.contains(part.first); });
  }
  std::optional<Worsening> change = fewer_checked(before, cell, comparable);
  if (!change) change = larger_overread(baseline.record->overread_bytes, cell);
  return change ? change->text() : "";
}

// Returns false if the finding is known, but there is no extent to compare it with.
bool match(const Expectations& known, const Baseline& baseline, const BackendResult& backend,
           Finding& finding) {
  std::set<std::string> labels, parts;
  KnownExtent sum;
  for (const auto& [key, own_labels] : known.labels_in(backend, finding.cell)) {
    if (!lists_any(finding, own_labels)) continue;
    const Expectation& entry = known.by_key.at(key);
    labels.insert(own_labels.begin(), own_labels.end());
    if (finding.note.empty() || (key == backend.key(finding) && !entry.note.empty()))
      finding.note = entry.note;
    sum.intermittent |= entry.intermittent;
    const auto extent = entry.extent.find(baseline.conditions);
    if (extent != entry.extent.end()) add_extents(sum.extent, extent->second);
  }
  finding.expected = is_known(finding, labels);
  if (!finding.expected) return true;
  for (const std::string& part : baseline.parts) {
    if (sum.extent.contains(part)) parts.insert(part);
  }
  if (const std::optional<Worsening> change = growth(sum, finding, parts)) {
    finding.grown = change->text();
    finding.expected = false;
  }
  return !parts.empty();
}

}  // namespace

bool Scope::includes(const Scope& other) const {
  return (suite == other.suite || (suite == "full" && other.suite == "smoke")) &&
         contract == other.contract && against == other.against && machine == other.machine &&
         cases.empty() == other.cases.empty() &&
         std::includes(cases.begin(), cases.end(), other.cases.begin(), other.cases.end());
}

// The vector length is the back end's and not the CPU's, since that is what chooses the cases.
std::string conditions_of(const Request& request, const Scope& scope,
                          const BackendResult& backend) {
  std::string text =
      fmt::format("suite {}, {}, {}, {}/{}", request.suite_version, scope.contract, scope.against,
                  scope.machine.substr(0, scope.machine.find('/')), 8 * backend.vector_bytes);
  if (request.flush_to_zero) text += ", flush-to-zero";
  if (scope.suite == "exhaustive") text += ", exhaustive";
  if (scope.cases.empty()) return text;
  std::uint64_t hash = 0;
  for (const std::string& own : scope.cases) {
    for (const unsigned char byte : own + "\n") hash = mix(hash, byte);
  }
  return fmt::format("{}, own cases #{:08x}", text, hash >> 32U);
}

std::string conditions_of_shard(const std::string& conditions, Shard shard) {
  return fmt::format("{}, shard {}/{}", conditions, shard.index, shard.count);
}

std::map<std::string, std::set<std::string>> Expectations::labels_in(
    const BackendResult& backend, const std::string& cell) const {
  const std::string prefix = backend.key(cell, "");
  std::map<std::string, std::set<std::string>> labels;
  for (auto at = by_key.lower_bound(prefix); at != by_key.end() && at->first.starts_with(prefix);
       ++at) {
    (labels[at->first] = at->second.joins).insert(at->first.substr(prefix.size()));
  }
  return labels;
}

const CellRecord* Expectations::find_record(const std::string& conditions,
                                            const std::string& cell) const {
  const auto group = cells.find(conditions);
  if (group == cells.end()) return nullptr;
  const auto record = group->second.find(cell);
  return record == group->second.end() ? nullptr : &record->second;
}

std::vector<std::string> Expectations::keys_unseen(const Scope& scope, const BackendResult& backend,
                                                   const CellResult& cell) const {
  std::vector<std::string> unseen;
  for (const auto& labelled : labels_in(backend, cell.cell)) {
    const Expectation& entry = by_key.at(labelled.first);
    const bool sought = entry.found_by ? scope.includes(*entry.found_by) : scope.cases.empty();
    const auto lists_it = [&](const Finding& finding) {
      return finding.cell == cell.cell && lists_any(finding, labelled.second);
    };
    if (sought && reaches(cell, entry) && std::ranges::none_of(backend.findings, lists_it))
      unseen.push_back(labelled.first);
  }
  return unseen;
}

std::size_t Expectations::apply(const Request& request, const Coverage& coverage,
                                BackendResult& backend) const {
  std::size_t by_key_alone = 0;
  for (CellResult& cell : backend.cells) {
    const CellCoverage& covered = coverage.at(cell.cell);
    const Baseline baseline = find_baseline(*this, request, covered, backend, cell);
    for (Finding& finding : backend.findings) {
      if (finding.cell == cell.cell && !match(*this, baseline, backend, finding)) ++by_key_alone;
    }
    cell.less_checked = why_less_checked(baseline, cell);
    if (!covered.whole) {
      cell.unseen = keys_unseen(covered.scope, backend, cell);
    } else if (cell.ran_through()) {
      cell.gone = keys_unseen(covered.scope, backend, cell);
    }
  }
  backend.count_expected();
  return by_key_alone;
}

}  // namespace ew

#include "validation/results/expectations.hpp"

#include <algorithm>

namespace ew {
namespace {

// Returns the keys of the cell's known findings that this run could have shown, but did not.
std::vector<std::string> keys_unseen(const Expectations& known, const Scope& scope,
                                     const BackendResult& backend, const CellResult& cell) {
  Finding blank;
  blank.cell = cell.cell;
  const std::string of_this_cell = backend.key(blank);
  std::vector<std::string> unseen;
  for (auto at = known.by_key.lower_bound(of_this_cell);
       at != known.by_key.end() && at->first.starts_with(of_this_cell); ++at) {
    const std::optional<Scope>& found_by = at->second.found_by;
    const bool sought = found_by ? scope.includes(*found_by) : scope.cases.empty();
    const auto is_it = [&](const Finding& finding) { return backend.key(finding) == at->first; };
    if (sought && std::none_of(backend.findings.begin(), backend.findings.end(), is_it)) {
      unseen.push_back(at->first);
    }
  }
  return unseen;
}

std::vector<std::string> keys_gone(const Expectations& known, const Coverage& coverage,
                                   const BackendResult& backend, const CellResult& cell) {
  const auto& [scope, whole] = coverage.at(cell.cell);
  if (!whole || !cell.ran_through()) return {};
  return keys_unseen(known, scope, backend, cell);
}

}  // namespace

bool Scope::includes(const Scope& other) const {
  return (suite == other.suite || (suite == "full" && other.suite == "smoke")) &&
         contract == other.contract && against == other.against && machine == other.machine &&
         cases.empty() == other.cases.empty() &&
         std::includes(cases.begin(), cases.end(), other.cases.begin(), other.cases.end());
}

void Expectations::apply(const Coverage& coverage, BackendResult& backend) const {
  for (Finding& finding : backend.findings) {
    const auto known = by_key.find(backend.key(finding));
    finding.expected = known != by_key.end();
    if (finding.expected) finding.note = known->second.note;
  }
  backend.count_expected();
  for (CellResult& cell : backend.cells) {
    cell.gone = keys_gone(*this, coverage, backend, cell);
    const auto& [scope, whole] = coverage.at(cell.cell);
    if (!whole) cell.unseen = keys_unseen(*this, scope, backend, cell);
  }
}

std::vector<std::string> Expectations::update(const Coverage& coverage,
                                              const BackendResult& backend) {
  for (const Finding& finding : backend.findings) {
    const Scope& scope = coverage.at(finding.cell).scope;
    std::optional<Scope>& found_by = by_key[backend.key(finding)].found_by;
    // The narrowest scope is kept, because then the most later runs can notice the finding go.
    if (!found_by || found_by->includes(scope)) found_by = scope;
  }
  std::vector<std::string> dropped;
  for (const CellResult& cell : backend.cells) {
    for (std::string& key : keys_gone(*this, coverage, backend, cell)) {
      by_key.erase(key);
      dropped.push_back(std::move(key));
    }
  }
  return dropped;
}

}  // namespace ew

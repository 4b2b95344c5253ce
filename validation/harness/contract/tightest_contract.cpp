#include "validation/harness/contract/tightest_contract.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/files.hpp"
#include "support/lists.hpp"
#include "validation/harness/contract/tightest_terms.hpp"
#include "validation/harness/run/case_selection.hpp"

namespace ew {
namespace {

// The contract is tried at this many seeds besides the run's own.
constexpr std::uint64_t kMoreSeeds = 2;

struct Sample {
  CaseSelection selection;
  std::uint64_t seed;
};

// The further samples are of `full`, except on the user's own shapes, where that can be very long.
std::vector<Sample> choose_samples(const RunRequest& request) {
  std::vector<Sample> samples = {{CaseSelection(request), request.seed}};
  RunRequest further = request;
  if (samples.front().selection.largest() == 0) further.suite = "full";
  for (std::uint64_t i = 0; i < kMoreSeeds; ++i) {
    ++further.seed;
    samples.push_back({CaseSelection(further), further.seed});
  }
  return samples;
}

const CellResult* find_cell(const BackendResult& backend, const Cell& cell) {
  const auto found = std::ranges::find(backend.cells, name(cell), &CellResult::cell);
  return found == backend.cells.end() || found->counts.checked() == 0 ? nullptr : &*found;
}

std::string why_no_excuse(const Finding& finding) {
  if (finding.cause == "hang") return "no contract allows a hang";
  if (!depends_on_terms(finding)) return "no contract relaxes the rules on memory and CPU state";
  return "its cell fails on everyday inputs by more than any sensible bound";
}

bool is_narrowed(const Terms& terms) {
  return terms.scale || terms.scale_ratio || terms.nan_unspecified ||
         std::ranges::any_of(terms.ranges, [](const auto& range) { return range.has_value(); });
}

class ContractSearch {
 public:
  ContractSearch(const RunRequest& request, const ChosenBackends& chosen, SweepPlan plan,
                 const Results& results)
      : chosen_(chosen),
        results_(results),
        samples_(choose_samples(request)),
        plan_(std::move(plan)) {
    plan_.minimise = false;
    plan_.contract = {};
  }

  void add(const Cell& cell) {
    // Each further sweep of a kernel that hangs would cost the whole timeout.
    const auto hangs = [&](const Finding& finding) {
      return finding.cell == name(cell) && finding.cause == "hang";
    };
    if (std::ranges::any_of(results_.backends, [&](const BackendResult& backend) {
          return std::ranges::any_of(backend.findings, hangs);
        })) {
      return add_inexcusable(cell, results_.backends);
    }
    const auto sweep_sample = [&](const Terms& terms, std::size_t sample) {
      return sweep_cell(cell, terms, samples_[sample]);
    };
    const TightestTerms found =
        find_tightest_terms(cell, {samples_.size(), sweep_sample, chosen_.oracle.has_value()});
    add_inexcusable(cell, found.remaining);
    if (!found.terms) return;
    contract_.terms[index_of(cell)] = *found.terms;
    ++written_.cells;
    if (is_narrowed(*found.terms)) written_.narrowed.push_back(name(cell));
  }

  WrittenContract write(const std::string& path) && {
    std::vector<std::string> names;
    names.reserve(results_.backends.size());
    for (const BackendResult& backend : results_.backends) names.push_back(backend.name);
    std::vector comments = {
        fmt::format("The tightest contract that ewcheck found for {}, against {}.",
                    fmt::join(names, ", "), results_.request.oracle)};
    if (!written_.inexcusable.empty()) comments.emplace_back("It does not excuse these findings:");
    for (const Inexcusable& finding : written_.inexcusable)
      comments.push_back(fmt::format("  {}: {}.", finding.key, finding.reason));
    write_file(path, {write_contract(contract_, comments)}).check();
    return std::move(written_);
  }

 private:
  std::vector<BackendResult> sweep_cell(const Cell& cell, const Terms& terms,
                                        const Sample& sample) {
    const CaseSelection& selection = sample.selection;
    plan_.contract.terms[index_of(cell)] = terms;
    plan_.seed = sample.seed;
    plan_.slices = selection.slices();
    std::erase_if(plan_.slices, [&](const Slice& slice) { return slice.cell != cell; });
    std::vector<BackendResult> swept;
    if (interrupted() || !selection.check_covered_by(plan_.contract, cell)) return swept;
    for (std::size_t i = 0; i < chosen_.backends.size(); ++i) {
      if (find_cell(results_.backends[i], cell) == nullptr) continue;
      const ChosenBackend& backend = chosen_.backends[i];
      plan_.cases = [&](const Slice& slice) {
        return selection.cases(slice, chosen_, backend, plan_.contract);
      };
      swept.push_back(sweep(backend.entry, backend.info, plan_, [](double) {}));
    }
    return swept;
  }

  void add_inexcusable(const Cell& cell, const std::vector<BackendResult>& results) {
    std::vector<Inexcusable>& list = written_.inexcusable;
    for (const BackendResult& backend : results) {
      for (const Finding& finding : backend.findings) {
        const std::string key = backend.key(finding);
        if (finding.cell != name(cell) || std::ranges::count(list, key, &Inexcusable::key) > 0)
          continue;
        list.push_back({key, finding.severity, why_no_excuse(finding)});
      }
    }
    sort_stably_by(list, &Inexcusable::severity);
  }

  const ChosenBackends& chosen_;
  const Results& results_;
  std::vector<Sample> samples_;
  SweepPlan plan_;
  Contract contract_;
  WrittenContract written_;
};

}  // namespace

void check_can_write_contract(const RunRequest& request) {
  if (request.write_contract &&
      (request.case_id || request.shard || request.suite == "exhaustive")) {
    throw Error(
        invalid("--write-contract sweeps each cell many times, so it takes no --case, "
                "--shard or --suite exhaustive"));
  }
}

std::optional<WrittenContract> write_tightest_contract(const RunRequest& request,
                                                       const ChosenBackends& chosen,
                                                       const SweepPlan& plan,
                                                       const Results& results,
                                                       const RunObserver& observer) {
  std::vector<Cell> cells(kCells.begin(), kCells.end());
  std::erase_if(cells, [&](const Cell& cell) {
    return std::ranges::none_of(results.backends, [&](const BackendResult& backend) {
      return find_cell(backend, cell) != nullptr;
    });
  });
  if (cells.empty()) return std::nullopt;
  ContractSearch search(request, chosen, plan, results);
  for (std::size_t i = 0; i < cells.size() && !interrupted(); ++i) {
    observer.progress("contract", results.request,
                      static_cast<double>(i) / static_cast<double>(cells.size()));
    search.add(cells[i]);
  }
  if (interrupted()) return std::nullopt;
  return std::move(search).write(*request.write_contract);
}

}  // namespace ew

#include "validation/harness/run/case_selection.hpp"

#include <fmt/format.h>

#include <climits>

#include "support/numbers.hpp"
#include "validation/harness/contract/within_contract.hpp"
#include "validation/harness/selection/cells.hpp"

namespace ew {
namespace {

Shard parse_shard(const Text& text) {
  if (!text) return {};
  if (const std::size_t slash = text->find('/'); slash != std::string::npos) {
    const std::optional<int> count = parse_number(text->substr(slash + 1), 1, INT_MAX);
    const std::optional<int> index = parse_number(text->substr(0, slash), 1, count.value_or(0));
    if (index) return {*index, *count};
  }
  throw Error(invalid(fmt::format("--shard takes I/N with I from 1 to N, not '{}'", *text)));
}

bool falls_to(Shard shard, int position) { return position % shard.count == shard.index - 1; }

}  // namespace

CaseSelection::CaseSelection(const RunRequest& options)
    : suite_(parse_suite(options.suite).value()),
      seed_(options.seed),
      shard_(parse_shard(options.shard)),
      skip_large_(options.skip_large),
      huge_(options.huge) {
  OwnCases selected = select_own_cases(options.ops, options.types, options.own);
  own_ = std::move(selected.cases);
  if (options.case_id) {
    choose_one_case(options);
  } else {
    model_ = std::move(selected.model);
  }
  for (const OwnCase& own : own_) {
    if (suite_ == Suite::exhaustive && !own.pins.shapes.empty()) {
      throw Error(invalid("exhaustive has shapes of its own; use smoke or full with yours"));
    }
  }
  const bool has_shapes =
      std::ranges::any_of(own_, [](const OwnCase& own) { return !own.pins.shapes.empty(); });
  if (huge_ && (only_ || has_shapes || suite_ == Suite::exhaustive)) {
    throw Error(invalid("--huge adds cases to smoke or full, so it takes no --case or shapes"));
  }
  choose_slices();
}

// A case that has a layer's data needs the file for those alone.
void CaseSelection::choose_one_case(const RunRequest& options) {
  only_ = parse_case(*options.case_id).value();
  if (options.own.file ? only_->data == 0 : !own_.front().text.empty()) {
    throw Error(invalid("--case takes no --shape, --cases or op options: its ID says all that"));
  }
  if (only_->data != 0 && layer_data(only_->data).types != only_->cell.inputs) {
    throw Error(invalid("the case's data are those of a layer with other types"));
  }
  own_ = {{"", select_cells({only_->cell}, options.ops, options.types), {}, {}}};
  suite_ = Suite::smoke;  // Which has one slice for each cell.
}

void CaseSelection::choose_slices() {
  std::vector<std::vector<Source>> by_cell(kCellCount);
  for (std::size_t own = 0; own < own_.size(); ++own) {
    for (const Slice& slice : select_slices(suite_, own_[own].cells)) {
      by_cell[index_of(slice.cell)].push_back({own, slice});
    }
  }
  for (std::size_t cell = 0; cell < kCellCount; ++cell) {
    for (const Source& source : by_cell[cell]) {
      const auto position = static_cast<int>(sources_.size());
      sources_.push_back(source);
      if (falls_to(shard_, position)) slices_.push_back({kCells[cell], position});
    }
  }
  if (sources_.empty()) {
    throw Error(invalid("nothing selected: exhaustive has only f16, f32 unary ops and f32 pow"));
  }
  if (slices_.empty()) throw Error(invalid("nothing selected: this shard is empty; use fewer"));
}

void CaseSelection::describe(Request& request) const {
  request.suite = only_ ? "case" : name(suite_);
  request.suite_version = kSuiteVersion;
  request.seed = seed_;
  request.case_id = only_ ? case_id(*only_) : "";
  request.shard = shard_;
  request.model = model_;
  for (const OwnCase& own : own_) {
    if (!own.text.empty()) request.own_cases.push_back(own.text);
  }
}

std::optional<LayerResult> CaseSelection::layer_of(const Slice& slice) const {
  const std::size_t own = sources_[static_cast<std::size_t>(slice.index)].own;
  if (own_[own].name.empty()) return std::nullopt;
  return LayerResult{own_[own].name, static_cast<std::int64_t>(own)};
}

CaseList CaseSelection::cases(const Slice& slice, const ChosenBackends& chosen,
                              const ChosenBackend& backend, const Contract& contract) const {
  if (only_) return single_part(fmt::format("one case, seed {}", seed_), {*only_});
  Capabilities capabilities = chosen.capabilities(backend, slice.cell);
  capabilities.large &= !skip_large_;
  capabilities.huge = huge_;
  if (slice.loop_elements > 0) capabilities.loop_elements = slice.loop_elements;
  const Source& source = sources_[static_cast<std::size_t>(slice.index)];
  const OwnCase own = own_[source.own].with_defaults(chosen.fixed_options(backend, slice.cell));
  CaseList list =
      make_own_cases(suite_, slice.cell, source.slice.index, own.pins, capabilities, seed_);
  if (const std::string pins = own.pins_text(" "); !pins.empty()) {
    for (Part& part : list.parts) part.name += ", " + pins;
  }
  return within_contract(contract, own.pins, std::move(list));
}

Status CaseSelection::check_covered_by(const Contract& contract, std::optional<Cell> cell) const {
  if (only_) return check_covered(contract, *only_);
  for (const Source& source : sources_) {
    if (cell && source.slice.cell != *cell) continue;
    Status status = check_covered(contract, source.slice.cell, own_[source.own].pins);
    if (!status) return status;
  }
  return {};
}

Coverage CaseSelection::coverage(const Results& results, const std::string& contract) const {
  const Request& request = results.request;
  const Scope scope{
      request.suite, contract, request.oracle,
      fmt::format("{}/{}", results.device.architecture, 8 * results.device.vector_bytes)};
  Coverage coverage;
  for (int position = 0; const Source& source : sources_) {
    CellCoverage& cell =
        coverage.try_emplace(name(source.slice.cell), CellCoverage{scope}).first->second;
    cell.shards.insert(position % shard_.count + 1);
    if (!falls_to(shard_, position++)) cell.whole = false;
    const std::string own = only_ ? request.case_id : own_[source.own].pins_text(" ");
    if (!own.empty()) cell.scope.cases.insert(own);
  }
  return coverage;
}

std::int64_t CaseSelection::largest() const {
  std::int64_t most = only_ && !is_tiled(*only_) ? problem_of(*only_).value().all().end : 0;
  for (const OwnCase& own : own_) most = std::max(most, pinned_elements(own.pins));
  return most;
}

}  // namespace ew

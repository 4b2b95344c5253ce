#include "datasets/suites.hpp"

#include <fmt/format.h>

#include "core/names.hpp"
#include "core/shapes.hpp"
#include "datasets/large_cases.hpp"
#include "datasets/parameter_cases.hpp"
#include "datasets/path_cases.hpp"
#include "datasets/sampled_suite.hpp"
#include "reference/ops/record.hpp"

namespace ew {
namespace {

// An exhaustive round stays in the L2 cache; a case takes milliseconds, and a slice under a second.
constexpr std::int64_t kRoundLength = 1 << 12;
constexpr std::int64_t kCaseLength = 1 << 20;
constexpr std::int64_t kSliceLength = 1 << 24;

// A cell that has a grid gets this many hard and random pairs after it, since a grid has no
// negative or special values.
constexpr std::int64_t kDrawsAfterGrid = 1 << 27;

bool uses_grid(const Cell& cell) {
  return record_of(cell.op).hard_inputs.grid != nullptr && operand_width(cell) > 32;
}

std::int64_t exhaustive_length(const Cell& cell) {
  if (uses_grid(cell)) return kGridSize + kDrawsAfterGrid;
  const unsigned width = operand_width(cell);
  return is_float(cell.a()) && width <= 32 ? std::int64_t{1} << width : 0;
}

Values exhaustive_values(const Cell& cell, std::int64_t from) {
  if (!uses_grid(cell)) return Values::all;
  if (from < kGridSize) return Values::grid;
  return from / kCaseLength % 4 == 0 ? Values::random : Values::hard;
}

std::vector<Case> exhaustive_cases(const Cell& cell, int slice) {
  const std::int64_t end = std::min((slice + 1) * kSliceLength, exhaustive_length(cell));
  std::vector<Case> cases;
  for (std::int64_t from = slice * kSliceLength; from < end; from += kCaseLength) {
    cases.push_back({.cell = cell,
                     .shapes = same_shapes(cell, {kRoundLength}),
                     .values = exhaustive_values(cell, from),
                     .from = from,
                     .rounds = std::min(kCaseLength, end - from) / kRoundLength});
  }
  return cases;
}

// The fixed parts have the cases and the data of this seed, whatever the run's seed is.
constexpr std::uint64_t kFixedSeed = 1;

CaseList smoke_cases(const Cell& cell, const Capabilities& capabilities, std::uint64_t seed) {
  CaseList list{.cases = {}, .any_rounding = true};
  const CaseMaker maker(cell, capabilities);
  list.add({"paths"}, {first_case(maker)});
  SampledCases core = sampled_cases(Sampling::core, cell, capabilities, kFixedSeed);
  list.add({.name = "core", .in_version_1 = true}, std::move(core.cases), core.portable);
  list.add({"paths"}, path_cases(maker));
  list.add({"parameters"}, parameter_cases(maker));
  if (capabilities.large) list.add({"large"}, large_cases(maker));
  if (capabilities.huge) list.add({"huge"}, huge_cases(maker));
  if (seed != kFixedSeed) {
    for (Case& test : list.cases) test.seed = kFixedSeed;
  }
  SampledCases sample = sampled_cases(Sampling::sample, cell, capabilities, seed);
  std::ranges::move(mixed_cases(maker, seed), std::back_inserter(sample.cases));
  list.add({fmt::format("sample, seed {}", seed)}, std::move(sample.cases), sample.portable);
  return list;
}

}  // namespace

void CaseList::add(Part part, std::vector<Case> more, std::size_t portable) {
  if (more.empty()) return;
  part.portable_end = cases.size() + portable;
  cases.insert(cases.end(), std::make_move_iterator(more.begin()),
               std::make_move_iterator(more.end()));
  part.end = cases.size();
  parts.push_back(std::move(part));
}

CaseList single_part(std::string name, std::vector<Case> cases) {
  CaseList list;
  list.add({.name = std::move(name), .in_version_1 = true}, std::move(cases));
  return list;
}

std::string_view name(Suite suite) {
  constexpr std::array<std::string_view, 3> kNames = {"smoke", "full", "exhaustive"};
  return kNames[static_cast<std::size_t>(suite)];
}

Result<Suite> parse_suite(std::string_view text) {
  return find_named("suite", text, std::array{Suite::smoke, Suite::full, Suite::exhaustive},
                    [](Suite suite) { return name(suite); });
}

void fit_to(const Capabilities& capabilities, Case& test) {
  const auto spell_out = [&](InputShapes& shapes) {
    shapes = same_shapes(test.cell, output_shape(shapes).value());
  };
  if (!capabilities.broadcasts) {
    spell_out(test.shapes);
    for (auto* shapes : {&test.reshaped_from, &test.job_before, &test.job_after}) {
      if (*shapes) spell_out(**shapes);
    }
  }
  if (!capabilities.threads) {
    test.threads = 1;
    test.grain = 0;
  }
  if (!capabilities.strides) test.layouts = {};
  if (!capabilities.in_place) test.in_place.reset();
  if (capabilities.rounding && is_quantized(test.cell.out))
    test.parameters.rounding = *capabilities.rounding;
}

int slice_count(Suite suite, const Cell& cell) {
  if (suite != Suite::exhaustive) return 1;
  return static_cast<int>((exhaustive_length(cell) + kSliceLength - 1) / kSliceLength);
}

CaseList make_cases(Suite suite, const Cell& cell, int slice, const Capabilities& capabilities,
                    std::uint64_t seed) {
  if (suite == Suite::exhaustive) {
    return single_part(fmt::format("exhaustive, seed {}", seed), exhaustive_cases(cell, slice));
  }
  CaseList list = smoke_cases(cell, capabilities, seed);
  if (suite == Suite::smoke) return list;
  SampledCases full = sampled_cases(Sampling::full, cell, capabilities, seed);
  list.add({.name = fmt::format("full, seed {}", seed), .in_version_1 = true},
           std::move(full.cases), full.portable);
  if (capabilities.large) {
    list.add({fmt::format("larger, seed {}", seed)}, larger_cases(CaseMaker(cell, capabilities)));
  }
  return list;
}

}  // namespace ew

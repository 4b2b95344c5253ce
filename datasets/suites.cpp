#include "datasets/suites.hpp"

#include "core/names.hpp"
#include "core/shapes.hpp"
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

CaseList exhaustive_cases(const Cell& cell, int slice) {
  const std::int64_t end = std::min((slice + 1) * kSliceLength, exhaustive_length(cell));
  CaseList list;
  for (std::int64_t from = slice * kSliceLength; from < end; from += kCaseLength) {
    list.cases.push_back({.cell = cell,
                          .shapes = same_shapes(cell, {kRoundLength}),
                          .values = exhaustive_values(cell, from),
                          .from = from,
                          .rounds = std::min(kCaseLength, end - from) / kRoundLength});
  }
  return list;
}

}  // namespace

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
    if (test.reshaped_from) spell_out(*test.reshaped_from);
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
  if (suite == Suite::exhaustive) return exhaustive_cases(cell, slice);
  return sampled_cases(suite == Suite::full, cell, capabilities, seed);
}

}  // namespace ew

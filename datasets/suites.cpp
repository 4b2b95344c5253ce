#include "datasets/suites.hpp"

#include "core/names.hpp"
#include "core/shapes.hpp"
#include "datasets/draws.hpp"
#include "datasets/sampled_suite.hpp"

namespace ew {
namespace {

// An exhaustive round stays in the L2 cache; a case takes milliseconds, and a slice under a second.
constexpr std::int64_t kRoundLength = 1 << 12;
constexpr std::int64_t kCaseLength = 1 << 20;
constexpr std::int64_t kSliceLength = 1 << 24;

// After its grid, f32 pow gets this many hard and random pairs, for negative and special bases.
constexpr std::int64_t kPowerDraws = 1 << 27;

bool is_sampled_power(const Cell& cell) { return cell.op == Op::pow && cell.a == Type::f32; }

std::int64_t exhaustive_length(const Cell& cell) {
  if (is_sampled_power(cell)) return floats::kGridSize + kPowerDraws;
  const unsigned width = width_of(cell.a) * static_cast<unsigned>(info(cell.op).inputs);
  return is_float(cell.a) && width <= 32 ? std::int64_t{1} << width : 0;
}

Values exhaustive_values(const Cell& cell, std::int64_t from) {
  if (!is_sampled_power(cell)) return Values::all;
  if (from < floats::kGridSize) return Values::grid;
  return from / kCaseLength % 4 == 0 ? Values::random : Values::hard;
}

CaseList exhaustive_cases(const Cell& cell, int slice) {
  const std::int64_t end = std::min((slice + 1) * kSliceLength, exhaustive_length(cell));
  CaseList list;
  for (std::int64_t from = slice * kSliceLength; from < end; from += kCaseLength) {
    list.cases.push_back(
        {.cell = cell,
         .shapes = {{kRoundLength}, is_unary(cell.op) ? Shape{} : Shape{kRoundLength}},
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

void fit_to(const Abilities& abilities, Case& test) {
  const auto spell_out = [](ShapePair& shapes) {
    shapes.a = shapes.b = broadcast(shapes.a, shapes.b).value();
  };
  if (!abilities.broadcasts && !is_unary(test.cell.op)) {
    spell_out(test.shapes);
    if (test.reshaped_from) spell_out(*test.reshaped_from);
  }
  if (!abilities.strides) test.layouts = {};
  if (!abilities.in_place) test.in_place = InPlace::no;
  if (abilities.rounding && is_quantized(test.cell.out)) test.rounding = *abilities.rounding;
}

int slice_count(Suite suite, const Cell& cell) {
  if (suite != Suite::exhaustive) return 1;
  return static_cast<int>((exhaustive_length(cell) + kSliceLength - 1) / kSliceLength);
}

CaseList make_cases(Suite suite, const Cell& cell, int slice, const Abilities& abilities,
                    std::uint64_t seed) {
  if (suite == Suite::exhaustive) return exhaustive_cases(cell, slice);
  return sampled_cases(suite == Suite::full, cell, abilities, seed);
}

}  // namespace ew

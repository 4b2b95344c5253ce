// Writes a contract as a file for people to read and edit. contract_file.cpp reads it.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/printable_text.hpp"
#include "validation/judge/contract.hpp"

namespace ew {
namespace {

// The members of a rule, such as `"ulp": 4`.
using Members = std::vector<std::string>;

constexpr std::size_t kCellsInLine = 4;

// The reader rounds to the type, so a float needs no more digits than an f32 has.
std::string range_text(std::string_view key, Interval range, bool as_floats) {
  const auto text = [&](double end) {
    return as_floats ? fmt::to_string(static_cast<float>(end)) : fmt::to_string(end);
  };
  return fmt::format(R"("{}": [{}, {}])", key, text(range.low), text(range.high));
}

void add_ranges(const InputRanges& ranges, const Cell& cell, Members& members) {
  for (std::size_t i = 0; i < cell.inputs.size(); ++i) {
    if (ranges[i])
      members.push_back(
          range_text(fmt::to_string(kInputNames[i]), *ranges[i], is_float(cell.inputs[i])));
  }
}

void add_bounds(const Band& bounds, Members& members) {
  for (const auto& [key, bound] : {std::pair{"ulp", bounds.ulp},
                                   {"absolute", bounds.absolute},
                                   {"relative", bounds.relative},
                                   {"steps", bounds.steps}}) {
    if (bound) members.push_back(fmt::format(R"("{}": {})", key, *bound));
  }
}

// The cell's rules, each without the cell's name.
std::vector<Members> rules_of(const Cell& cell, const Terms& terms) {
  const auto if_any = [](double bound) { return bound > 0 ? std::optional(bound) : std::nullopt; };
  Members first;
  add_bounds({{}, terms.ulp, if_any(terms.absolute), if_any(terms.relative), if_any(terms.steps)},
             first);
  if (terms.flush_subnormals) first.emplace_back(R"("flush_subnormals": true)");
  if (terms.any_zero_sign && is_float(cell.out)) first.emplace_back(R"("any_zero_sign": true)");
  if (terms.nan_unspecified) first.emplace_back(R"("nan_inputs": "unspecified")");
  if (!terms.consistent) first.emplace_back(R"("consistent": false)");
  add_ranges(terms.ranges, cell, first);
  if (terms.scale) first.push_back(range_text("scale", *terms.scale, true));
  if (terms.scale_ratio) first.push_back(range_text("scale_ratio", *terms.scale_ratio, false));

  std::vector<Members> rules;
  if (!first.empty()) rules.push_back(std::move(first));
  for (const Band& band : terms.bands) {
    Members where;
    add_ranges(band.where, cell, where);
    Members rule = {fmt::format(R"("where": {{{}}})", fmt::join(where, ", "))};
    add_bounds(band, rule);
    if (rule.size() > 1) rules.push_back(std::move(rule));
  }
  return rules;
}

// Cells with the same rules share them.
struct Group {
  std::vector<Members> rules;
  std::vector<std::string> cells = {};

  std::string cells_text() const {
    std::string text;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (i > 0) text += i % kCellsInLine == 0 ? ",\n              " : ", ";
      text += '"' + cells[i] + '"';
    }
    return cells.size() == 1 ? text : "[" + text + "]";
  }
};

}  // namespace

std::string write_contract(const Contract& contract, const std::vector<std::string>& comments) {
  std::vector<Group> groups;
  for (const Cell& cell : kCells) {
    const std::vector<Members> rules = rules_of(cell, contract.of(cell));
    const auto same = std::ranges::find(groups, rules, &Group::rules);
    (same == groups.end() ? groups.emplace_back(Group{rules}) : *same).cells.push_back(name(cell));
  }
  std::vector<std::string> lines;
  for (const Group& group : groups) {
    for (const Members& rule : group.rules) {
      lines.push_back(
          fmt::format("\n    {{\"cell\": {}, {}}}", group.cells_text(), fmt::join(rule, ", ")));
    }
  }
  std::string text;
  for (const std::string& comment : comments) text += "// " + printable_text(comment) + "\n";
  return text + fmt::format(
                    "{{\n  \"format\": \"ewcheck-contract\",\n  \"version\": 1,\n"
                    "  \"rules\": [{}\n  ]\n}}\n",
                    fmt::join(lines, ","));
}

}  // namespace ew

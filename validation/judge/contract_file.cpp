#include <fmt/core.h>

#include <cmath>
#include <set>

#include "core/names.hpp"
#include "support/user_json.hpp"
#include "validation/judge/contract.hpp"

namespace ew {
namespace {

using CellLabels = std::vector<std::string> (*)(const Cell&);

std::vector<std::string> op_labels(const Cell& cell) {
  return {std::string(name(cell.op)), op_label(cell)};
}

std::vector<std::string> type_labels(const Cell& cell) {
  const char* const family = is_float(cell.a)     ? "float"
                             : is_integer(cell.a) ? "integer"
                                                  : "quantized";
  return {std::string(name(cell.a)), type_label(cell), family};
}

// Keeps the cells that one of the names fits. One name need not be in a list.
void keep_listed(std::vector<Cell>& cells, const std::optional<UserJson>& names, const char* kind,
                 CellLabels labels) {
  if (!names) return;
  std::set<std::string> known;
  for (const Cell& cell : kCells) {
    for (const std::string& label : labels(cell)) known.insert(label);
  }
  std::set<std::string> wanted;
  for (const UserJson& item :
       names->kind() == UserJson::Kind::array ? names->items() : std::vector{*names}) {
    wanted.insert(item.checked(find_named(kind, item.string(), known, std::identity())));
  }
  std::erase_if(cells, [&](const Cell& cell) {
    const std::vector<std::string> own = labels(cell);
    return std::find_first_of(own.begin(), own.end(), wanted.begin(), wanted.end()) == own.end();
  });
}

double read_bound(const UserJson& json) {
  const double bound = json.number();
  if (bound < 0 || std::isinf(bound)) json.fail("a bound is a finite number, and not negative");
  return bound;
}

std::optional<Interval> read_interval(const UserJson& json, Type type) {
  if (json.kind() == UserJson::Kind::null) return std::nullopt;
  const std::vector<UserJson> ends = json.items();
  if (ends.size() != 2) json.fail("expected [lowest, highest]");
  Interval range{ends[0].number(), ends[1].number()};
  if (is_float(type)) {
    const double largest = type == Type::f32 ? 0x1.fffffep127 : 65504;
    range = {round_to(type, std::max(range.low, -largest)),
             round_to(type, std::min(range.high, largest))};
  } else {
    range = {std::max(std::ceil(range.low), static_cast<double>(info(type).min)),
             std::min(std::floor(range.high), static_cast<double>(info(type).max))};
  }
  if (range.low > range.high) json.fail(fmt::format("no {} value is in this range", name(type)));
  return range;
}

// A term of a rule, and the cells to which it means something.
struct TermReader {
  const char* key;
  bool (*applies)(const Cell&);
  void (*read)(const UserJson&, const Cell&, Terms&);
};

bool gives_floats(const Cell& cell) { return is_float(cell.out); }
bool any_cell(const Cell& /*cell*/) { return true; }

constexpr auto kTermReaders = std::to_array<TermReader>({
    {"ulp", gives_floats, [](const UserJson& j, const Cell&, Terms& t) { t.ulp = read_bound(j); }},
    {"absolute", gives_floats,
     [](const UserJson& j, const Cell&, Terms& t) { t.absolute = read_bound(j); }},
    {"steps", [](const Cell& c) { return !is_float(c.a) && !is_comparison(c.op); },
     [](const UserJson& j, const Cell&, Terms& t) { t.steps = read_bound(j); }},
    {"flush_subnormals", [](const Cell& c) { return is_float(c.a); },
     [](const UserJson& j, const Cell&, Terms& t) { t.flush_subnormals = j.boolean(); }},
    {"any_zero_sign", gives_floats,
     [](const UserJson& j, const Cell&, Terms& t) { t.any_zero_sign = j.boolean(); }},
    {"consistent", any_cell,
     [](const UserJson& j, const Cell&, Terms& t) { t.consistent = j.boolean(); }},
    {"a", any_cell,
     [](const UserJson& j, const Cell& c, Terms& t) { t.a = read_interval(j, c.a); }},
    {"b", [](const Cell& c) { return !is_unary(c.op); },
     [](const UserJson& j, const Cell& c, Terms& t) { t.b = read_interval(j, c.b); }},
});

void apply_rule(const UserJson& rule, Contract& contract) {
  std::vector<std::string> keys = {"op", "type"};
  for (const TermReader& term : kTermReaders) keys.emplace_back(term.key);
  rule.allow_keys(keys);
  std::vector<Cell> cells(kCells.begin(), kCells.end());
  keep_listed(cells, rule.find("op"), "op", op_labels);
  keep_listed(cells, rule.find("type"), "type", type_labels);
  if (cells.empty()) rule.fail("no cell has such an op and type");
  for (const TermReader& term : kTermReaders) {
    const std::optional<UserJson> value = rule.find(term.key);
    if (!value) continue;
    if (std::none_of(cells.begin(), cells.end(), term.applies)) {
      value->fail("it applies to none of this rule's cells");
    }
    for (const Cell& cell : cells) {
      if (term.applies(cell)) term.read(*value, cell, contract.terms[index_of(cell)]);
    }
  }
}

Contract read_contract(const UserJson& top, const std::filesystem::path& path) {
  if (top.find("format") || top.find("version")) top.check_format("ewcheck-contract", 1);
  top.allow_keys({"format", "version", "name", "base", "rules"});
  Contract contract;
  if (const auto base = top.find("base"))
    contract = base->checked(builtin_contract(base->string()));
  const std::optional<UserJson> named = top.find("name");
  contract.name = named ? named->string() : path.filename().string();
  if (contract.name.empty() || builtin_contract(contract.name)) {
    named.value_or(top).fail("the contract needs a name of its own, for results to carry");
  }
  for (const UserJson& rule : top.at("rules").items()) apply_rule(rule, contract);
  return contract;
}

}  // namespace

Result<Contract> load_contract(const std::string& name_or_path) {
  Result<Contract> contract = builtin_contract(name_or_path);
  std::error_code error;
  if (contract || (name_or_path.find_first_of("./") == std::string::npos &&
                   !std::filesystem::exists(name_or_path, error))) {
    return contract;
  }
  const Status status = read_user_json(
      name_or_path, [&](UserJson top) { contract = read_contract(top, name_or_path); });
  return status ? contract : status;
}

}  // namespace ew

#include <fmt/core.h>

#include <cmath>

#include "support/cell_names.hpp"
#include "support/random.hpp"
#include "support/user_json.hpp"
#include "validation/judge/contract.hpp"

namespace ew {
namespace {

CellNames::Names type_and_family_names(const Cell& cell) {
  CellNames::Names names = type_names(cell);
  names.emplace_back(is_float(cell.a()) ? "float" : is_integer(cell.a()) ? "integer" : "quantized");
  return names;
}

std::vector<Cell> cells_of(const UserJson& rule) {
  std::vector<Cell> cells(kCells.begin(), kCells.end());
  const auto narrow = [&](const CellNames& way, const std::optional<UserJson>& value) {
    if (!value) return;
    CellNames::Names names;
    for (const UserJson& item :
         value->kind() == UserJson::Kind::array ? value->items() : std::vector{*value}) {
      names.push_back(item.checked(way.find(item.string())));
    }
    way.keep(cells, names);
  };
  static const CellNames by_op("op", op_names);
  static const CellNames by_type("type", type_and_family_names);
  narrow(by_op, rule.find("op"));
  narrow(by_type, rule.find("type"));
  if (cells.empty()) rule.fail("no cell has such an op and type");
  return cells;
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
    const double largest = FloatFormat(type).largest();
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
    {"steps", [](const Cell& c) { return !is_float(c.a()) && !is_comparison(c.op); },
     [](const UserJson& j, const Cell&, Terms& t) { t.steps = read_bound(j); }},
    {"flush_subnormals", [](const Cell& c) { return is_float(c.a()); },
     [](const UserJson& j, const Cell&, Terms& t) { t.flush_subnormals = j.boolean(); }},
    {"any_zero_sign", gives_floats,
     [](const UserJson& j, const Cell&, Terms& t) { t.any_zero_sign = j.boolean(); }},
    {"consistent", any_cell,
     [](const UserJson& j, const Cell&, Terms& t) { t.consistent = j.boolean(); }},
    {"a", any_cell,
     [](const UserJson& j, const Cell& c, Terms& t) { t.ranges[0] = read_interval(j, c.a()); }},
    {"b", [](const Cell& c) { return !is_unary(c.op); },
     [](const UserJson& j, const Cell& c, Terms& t) { t.ranges[1] = read_interval(j, c.b()); }},
});

void apply_rule(const UserJson& rule, Contract& contract) {
  std::vector<std::string> keys = {"op", "type"};
  for (const TermReader& term : kTermReaders) keys.emplace_back(term.key);
  rule.allow_keys(keys);
  const std::vector<Cell> cells = cells_of(rule);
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

// Layout, comments, the order of keys and the spelling of numbers do not count. Users' baselines
// hold these values, so they never change.
std::uint64_t hash_of(const UserJson& json) {
  const auto of_text = [](const std::string& text) {
    std::uint64_t hash = 0;
    for (const unsigned char byte : text) hash = mix(hash, byte);
    return hash;
  };
  std::uint64_t hash = 0;
  switch (json.kind()) {
    case UserJson::Kind::null: break;
    case UserJson::Kind::boolean: return of_text(json.boolean() ? "true" : "false");
    case UserJson::Kind::number: return mix(1, std::bit_cast<std::uint64_t>(json.number()));
    case UserJson::Kind::string: return of_text(json.string());
    case UserJson::Kind::array:
      for (const UserJson& item : json.items()) hash = mix(hash, hash_of(item));
      break;
    case UserJson::Kind::object:
      for (const UserJson& member : json.members())
        hash += mix(of_text(member.key()), hash_of(member));
  }
  return hash;
}

Contract read_contract(const UserJson& top, const std::filesystem::path& path) {
  top.check_format("ewcheck-contract", 1);
  top.allow_keys({"format", "version", "name", "base", "rules"});
  Contract contract;
  if (const auto base = top.find("base"))
    contract = base->checked(builtin_contract(base->string()));
  const std::uint64_t start = contract.name == "strict" ? 0 : hash_of(top.at("base"));
  contract.fingerprint = fmt::format("{:08x}", mix(start, hash_of(top.at("rules"))) >> 32U);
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

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "support/cell_names.hpp"
#include "support/random.hpp"
#include "support/user_json.hpp"
#include "validation/judge/contract_scales.hpp"

namespace ew {
namespace {

CellNames::Names type_and_family_names(const Cell& cell) {
  CellNames::Names names = type_names(cell);
  if (cell.a() != Type::boolean)
    names.emplace_back(is_float(cell.a())     ? "float"
                       : is_integer(cell.a()) ? "integer"
                                              : "quantized");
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
  static const CellNames by_name("cell",
                                 [](const Cell& cell) { return CellNames::Names{name(cell)}; });
  narrow(by_name, rule.find("cell"));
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

Interval read_ends(const UserJson& json) {
  const std::vector<UserJson> ends = json.items();
  if (ends.size() != 2) json.fail("expected [lowest, highest]");
  return {ends[0].number(), ends[1].number()};
}

std::optional<Interval> read_ratios(const UserJson& json) {
  if (json.kind() == UserJson::Kind::null) return std::nullopt;
  const Interval range = read_ends(json);
  if (range.low < 0 || range.high <= 0 || range.low > range.high)
    json.fail("expected [lowest, highest], with no negative end and a positive highest");
  return range;
}

// The ends are rounded as a scale is, so that a range from 0.1 includes the scale 0.1.
std::optional<Interval> read_scales(const UserJson& json) {
  using Limits = std::numeric_limits<float>;
  const std::optional<Interval> range = read_ratios(json);
  if (!range) return std::nullopt;
  const Interval valid = {round_to(Type::f32, std::max<double>(range->low, Limits::min())),
                          round_to(Type::f32, std::min<double>(range->high, Limits::max()))};
  if (valid.low > valid.high) json.fail("no valid scale is in this range");
  return valid;
}

bool read_unspecified(const UserJson& json) {
  const std::string word = json.string();
  if (word != "unspecified" && word != "defined") json.fail("expected 'unspecified' or 'defined'");
  return word == "unspecified";
}

std::optional<Interval> read_interval(const UserJson& json, Type type) {
  if (json.kind() == UserJson::Kind::null || type == Type::boolean) return std::nullopt;
  Interval range = read_ends(json);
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
  std::optional<double> Band::* in_band = nullptr;  // Only a bound can be in a band.
};

bool gives_floats(const Cell& cell) { return is_float(cell.out); }
bool takes_floats(const Cell& cell) { return is_float(cell.a()); }
bool takes_codes(const Cell& cell) { return is_quantized(cell.a()); }
bool any_cell(const Cell& /*cell*/) { return true; }

constexpr auto kTermReaders = std::to_array<TermReader>({
    {"ulp", gives_floats, [](const UserJson& j, const Cell&, Terms& t) { t.ulp = read_bound(j); },
     &Band::ulp},
    {"absolute", gives_floats,
     [](const UserJson& j, const Cell&, Terms& t) { t.absolute = read_bound(j); }, &Band::absolute},
    {"relative", gives_floats,
     [](const UserJson& j, const Cell&, Terms& t) { t.relative = read_bound(j); }, &Band::relative},
    {"steps",
     [](const Cell& c) {
       return !is_float(c.out) && c.out != Type::boolean && !is_comparison(c.op);
     },
     [](const UserJson& j, const Cell&, Terms& t) { t.steps = read_bound(j); }, &Band::steps},
    {"flush_subnormals", takes_floats,
     [](const UserJson& j, const Cell&, Terms& t) { t.flush_subnormals = j.boolean(); }},
    {"any_zero_sign", gives_floats,
     [](const UserJson& j, const Cell&, Terms& t) { t.any_zero_sign = j.boolean(); }},
    {"nan_inputs", takes_floats,
     [](const UserJson& j, const Cell&, Terms& t) { t.nan_unspecified = read_unspecified(j); }},
    {"consistent", any_cell,
     [](const UserJson& j, const Cell&, Terms& t) { t.consistent = j.boolean(); }},
    {"a", any_cell,
     [](const UserJson& j, const Cell& c, Terms& t) { t.ranges[0] = read_interval(j, c.a()); }},
    {"b", [](const Cell& c) { return !is_unary(c.op); },
     [](const UserJson& j, const Cell& c, Terms& t) { t.ranges[1] = read_interval(j, c.b()); }},
    {"scale", takes_codes,
     [](const UserJson& j, const Cell&, Terms& t) { t.scale = read_scales(j); }},
    {"scale_ratio", takes_codes,
     [](const UserJson& j, const Cell&, Terms& t) { t.scale_ratio = read_ratios(j); }},
});

// Starts a band in each cell, and leaves out the cells that lack an input which it names.
void add_bands(const UserJson& where, std::vector<Cell>& cells, Contract& contract) {
  where.allow_keys({"a", "b"});
  if (where.members().empty()) where.fail("expected a range of a or b");
  if (where.find("b")) std::erase_if(cells, [](const Cell& cell) { return is_unary(cell.op); });
  if (cells.empty()) where.fail("none of this rule's cells has an input b");
  for (const Cell& cell : cells) {
    Band& band = contract.terms[index_of(cell)].bands.emplace_back();
    if (const auto a = where.find("a")) band.where[0] = read_interval(*a, cell.a());
    if (const auto b = where.find("b")) band.where[1] = read_interval(*b, cell.b());
  }
}

void apply_term(const TermReader& term, const UserJson& value, const Cell& cell, bool in_band,
                Terms& terms) {
  if (in_band) {
    if (term.in_band == nullptr) value.fail("a rule with 'where' can give only bounds");
    terms.bands.back().*term.in_band = read_bound(value);
    return;
  }
  term.read(value, cell, terms);
  if (term.in_band == nullptr) return;
  // A bound for all inputs overrides the earlier ones for some.
  for (Band& band : terms.bands) (band.*term.in_band).reset();
}

void apply_rule(const UserJson& rule, Contract& contract) {
  std::vector<std::string> keys = {"cell", "op", "type", "where"};
  for (const TermReader& term : kTermReaders) keys.emplace_back(term.key);
  rule.allow_keys(keys);
  std::vector<Cell> cells = cells_of(rule);
  const std::optional<UserJson> where = rule.find("where");
  if (where) add_bands(*where, cells, contract);
  bool has_term = false;
  for (const TermReader& term : kTermReaders) {
    const std::optional<UserJson> value = rule.find(term.key);
    if (!value) continue;
    has_term = true;
    if (std::none_of(cells.begin(), cells.end(), term.applies)) {
      value->fail("it applies to none of this rule's cells");
    }
    for (const Cell& cell : cells) {
      if (term.applies(cell))
        apply_term(term, *value, cell, where.has_value(), contract.terms[index_of(cell)]);
    }
  }
  if (where && !has_term) where->fail("the rule gives no bound for these inputs");
}

// A cell in which no case could be judged would otherwise pass whatever the kernel did.
void check_scales_exist(const UserJson& rules, const Contract& contract) {
  for (const Cell& cell : kCells) {
    Case test{.cell = cell};
    if (confine_scales(contract.of(cell), test)) continue;
    rules.fail(
        fmt::format("no scales of {} fit both its 'scale' and its 'scale_ratio'", name(cell)));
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
  check_scales_exist(top.at("rules"), contract);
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

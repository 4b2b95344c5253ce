#include "validation/harness/selection/cases_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "support/user_json.hpp"

namespace ew {
namespace {

using Kind = UserJson::Kind;

constexpr std::int64_t kLargestWhole = std::int64_t{1} << 53;

template <class Spell>
std::string joined(const std::vector<UserJson>& items, const char* separator, Spell spell) {
  std::vector<std::string> parts(items.size());
  std::transform(items.begin(), items.end(), parts.begin(), spell);
  return fmt::to_string(fmt::join(parts, separator));
}

std::string shape_text(const UserJson& list) {
  const std::string text = joined(list.items(), "x", [](const UserJson& extent) {
    return std::to_string(extent.integer(0, kLargestWhole));
  });
  return text.empty() ? "scalar" : text;
}

// JSON has no infinity, so a bound may be null or text.
std::string bound_text(const UserJson& bound, const char* unbounded) {
  if (bound.kind() == Kind::null) return unbounded;
  return bound.kind() == Kind::string ? bound.string() : std::string(bound.number_text());
}

// A value that may be a list, as a script that walks a model would write it.
std::string list_text(const UserJson& value) {
  const std::string key = value.key();
  const std::vector<UserJson> items = value.items();
  if (key == "shape") {
    const bool nested = !items.empty() && items.front().kind() == Kind::array;
    return nested ? joined(items, ",", shape_text) : shape_text(value);
  }
  if (key == "qa" || key == "qb" || key == "qo") {
    if (items.size() != 2) value.fail("expected a scale and a zero point, such as [0.05, 128]");
    return fmt::format("{},{}", items[0].number_text(), items[1].integer(INT32_MIN, INT32_MAX));
  }
  if (key == "clamp") {
    if (items.size() != 2)
      value.fail("expected a low and a high bound, such as [0, 6] or [0, null]");
    return bound_text(items[0], "-inf") + "," + bound_text(items[1], "inf");
  }
  if (key != "op" && key != "type") return value.string();
  return joined(items, ",", [](const UserJson& name) { return name.string(); });
}

CaseText read_entry(const UserJson& entry) {
  entry.allow_keys({"name", "op", "type", "shape", "type_b", "out_type", "qa", "qb", "qo",
                    "overflow", "rounding", "alpha", "clamp", "constants", "activations"});
  CaseText text;
  for (const UserJson& value : entry.members()) {
    if (value.kind() == Kind::null) continue;
    if (value.key() == "constants" || value.key() == "activations") continue;
    std::string& spelled = text[value.key()];
    spelled = value.kind() == Kind::array ? list_text(value)
              : value.key() == "alpha"    ? bound_text(value, "")
                                          : value.string();
    if (value.key() == "name") continue;
    if (spelled.empty()) value.fail("it is empty");
    for (std::size_t at = 0; (at = spelled.find(", ", at)) != std::string::npos;) {
      spelled.erase(at + 1, 1);
    }
  }
  return text;
}

}  // namespace

std::vector<std::string> names_in(const CaseText& text, const std::string& key) {
  std::istringstream list(text.contains(key) ? text.at(key) : "");
  std::vector<std::string> names;
  for (std::string name; std::getline(list, name, ',');) names.push_back(name);
  return names;
}

std::optional<ModelCoverage> read_cases(
    UserJson top, const std::function<void(CaseText, const UserJson& entry)>& take) {
  top.check_format("ewcheck-cases", 1);
  top.allow_keys({"format", "version", "model", "cases"});
  for (const UserJson& entry : top.at("cases").items()) take(read_entry(entry), entry);
  const std::optional<UserJson> model = top.find("model");
  if (!model || model->kind() == Kind::null) return std::nullopt;
  return read_model_coverage(*model);
}

}  // namespace ew

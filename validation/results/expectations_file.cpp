#include <fmt/format.h>

#include "support/user_json.hpp"
#include "validation/results/expectations.hpp"
#include "validation/results/json.hpp"

namespace ew {
namespace {

constexpr std::string_view kExpectationsFormat = "ewcheck-expectations";
constexpr int kExpectationsVersion = 1;

Scope read_scope(const UserJson& json) {
  json.allow_keys({"suite", "contract", "against", "machine", "cases"});
  Scope scope{json.at("suite").string(), json.at("contract").string(), json.at("against").string(),
              json.at("machine").string()};
  if (const std::optional<UserJson> cases = json.find("cases")) {
    for (const UserJson& own : cases->items()) scope.cases.insert(own.string());
  }
  return scope;
}

Expectation& read_entry(const UserJson& json, Expectations& known) {
  const bool bare = json.kind() == UserJson::Kind::string;
  if (!bare) json.allow_keys({"key", "note", "found_by"});
  const std::string key = (bare ? json : json.at("key")).string();
  const auto [place, is_new] = known.by_key.try_emplace(key);
  if (!is_new) json.fail(fmt::format("'{}' is listed twice", key));
  Expectation& entry = place->second;
  if (bare) return entry;
  const std::optional<UserJson> note = json.find("note");
  if (note && note->kind() != UserJson::Kind::null) entry.note = note->string();
  if (const std::optional<UserJson> run = json.find("found_by")) entry.found_by = read_scope(*run);
  return entry;
}

Expectations read_top(const UserJson& top) {
  top.check_format(kExpectationsFormat, kExpectationsVersion);
  top.allow_keys({"format", "version", "findings"});
  const std::vector<JsonComment> comments = top.comments();
  auto next = comments.begin();
  const auto comments_to = [&](std::uint32_t line) {
    std::vector<std::string> taken;
    for (; next != comments.end() && next->line <= line; ++next) taken.push_back(next->text);
    return taken;
  };
  Expectations known;
  const UserJson findings = top.at("findings");
  known.first_comments = comments_to(findings.line());
  for (const UserJson& entry : findings.items()) {
    read_entry(entry, known).comments = comments_to(entry.last_line());
  }
  known.last_comments = comments_to(UINT32_MAX);
  return known;
}

std::string comment_lines(const std::vector<std::string>& comments, std::string_view indent) {
  std::string text;
  for (const std::string& comment : comments) text += fmt::format("{}{}\n", indent, comment);
  return text;
}

std::string write_scope(const Scope& scope) {
  std::string cases;
  for (const std::string& own : scope.cases) {
    cases += (cases.empty() ? "" : ", ") + json_line(own);
  }
  return fmt::format(R"({{"suite": {}, "contract": {}, "against": {}, "machine": {}{}}})",
                     json_line(scope.suite), json_line(scope.contract), json_line(scope.against),
                     json_line(scope.machine), cases.empty() ? "" : ", \"cases\": [" + cases + "]");
}

std::string write_entry(const std::string& key, const Expectation& entry) {
  return fmt::format(
      "{}    {{\n      \"key\": {},\n      \"note\": {}{}\n    }}",
      comment_lines(entry.comments, "    "), json_line(key), json_line(entry.note),
      entry.found_by ? ",\n      \"found_by\": " + write_scope(*entry.found_by) : "");
}

}  // namespace

Result<Expectations> read_expectations(const std::filesystem::path& path) {
  Expectations known;
  const Status status = read_user_json(path, [&](UserJson top) { known = read_top(top); });
  if (!status) return status;
  return known;
}

// The text is put together here, because the JSON library cannot write comments.
std::string write_expectations(const Expectations& expectations) {
  std::string entries;
  for (const auto& [key, entry] : expectations.by_key) {
    entries += (entries.empty() ? "\n" : ",\n") + write_entry(key, entry);
  }
  return fmt::format(
      "{}{{\n  \"format\": \"{}\",\n  \"version\": {},\n  \"findings\": [{}\n  ]\n}}\n{}",
      comment_lines(expectations.first_comments, ""), kExpectationsFormat, kExpectationsVersion,
      entries, comment_lines(expectations.last_comments, ""));
}

}  // namespace ew

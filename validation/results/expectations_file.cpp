#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/numbers.hpp"
#include "support/user_json.hpp"
#include "validation/results/expectations.hpp"
#include "validation/results/json.hpp"

namespace ew {
namespace {

constexpr std::string_view kExpectationsFormat = "ewcheck-expectations";
constexpr int kExpectationsVersion = 1;
constexpr std::int64_t kMostCases = std::int64_t{1} << 40U;

Scope read_scope(const UserJson& json) {
  json.allow_keys({"suite", "contract", "against", "machine", "cases"});
  Scope scope{json.at("suite").string(), json.at("contract").string(), json.at("against").string(),
              json.at("machine").string()};
  if (const std::optional<UserJson> cases = json.find("cases")) {
    for (const UserJson& own : cases->items()) scope.cases.insert(own.string());
  }
  return scope;
}

Extent read_extent(const UserJson& json) {
  const std::string text = json.string();
  if (text == "0") return {};
  const std::size_t space = text.find(' ');
  const auto cases = parse_number<std::int64_t>(text.substr(0, space), 1, kMostCases);
  if (!cases || space == std::string::npos)
    json.fail(R"(expected the cases and their severity, such as "12 edge", or "0")");
  return {*cases, json.checked(parse_severity(text.substr(space + 1)))};
}

PartResult read_part(const UserJson& json) {
  constexpr std::string_view kOf = " of ";
  const std::string text = json.string();
  if (const std::size_t of = text.find(kOf); of != std::string::npos) {
    const auto cases = parse_number<std::int64_t>(text.substr(of + kOf.size()), 0, kMostCases);
    const auto checked = parse_number<std::int64_t>(text.substr(0, of), 0, cases.value_or(-1));
    if (checked) return {*cases, *checked};
  }
  json.fail(R"(expected how many of the cases were checked, such as "272 of 448")");
}

CellRecord read_record(const UserJson& json) {
  json.allow_keys({"checked", "overread_bytes"});
  CellRecord record;
  for (const UserJson& part : json.at("checked").members())
    record.parts[part.key()] = read_part(part);
  if (const std::optional<UserJson> bytes = json.find("overread_bytes"))
    record.overread_bytes = static_cast<std::size_t>(bytes->integer(0, kMostCases));
  return record;
}

Expectation& read_entry(const UserJson& json, Expectations& known) {
  const bool bare = json.kind() == UserJson::Kind::string;
  if (!bare) json.allow_keys({"key", "note", "found_by", "joins", "intermittent", "extent"});
  const std::string key = (bare ? json : json.at("key")).string();
  const auto [place, is_new] = known.by_key.try_emplace(key);
  if (!is_new) json.fail(fmt::format("'{}' is listed twice", key));
  Expectation& entry = place->second;
  if (bare) return entry;
  const std::optional<UserJson> note = json.find("note");
  if (note && note->kind() != UserJson::Kind::null) entry.note = note->string();
  if (const std::optional<UserJson> run = json.find("found_by")) entry.found_by = read_scope(*run);
  if (const std::optional<UserJson> joins = json.find("joins")) {
    for (const UserJson& label : joins->items()) entry.joins.insert(label.string());
  }
  if (const std::optional<UserJson> flag = json.find("intermittent"))
    entry.intermittent = flag->boolean();
  if (const std::optional<UserJson> extent = json.find("extent")) {
    for (const UserJson& conditions : extent->members()) {
      for (const UserJson& part : conditions.members())
        entry.extent[conditions.key()][part.key()] = read_extent(part);
    }
  }
  return entry;
}

Expectations read_top(const UserJson& top) {
  top.check_format(kExpectationsFormat, kExpectationsVersion);
  top.allow_keys({"format", "version", "findings", "cells"});
  const std::vector<JsonComment> comments = top.comments();
  auto next = comments.begin();
  const auto comments_to = [&](std::uint32_t line) {
    std::vector<std::string> taken;
    for (; next != comments.end() && next->line <= line; ++next) taken.push_back(next->text);
    return taken;
  };
  Expectations known;
  const UserJson findings = top.at("findings");
  const std::optional<UserJson> cells = top.find("cells");
  const auto read_findings = [&] {
    const std::vector<std::string> before = comments_to(findings.line());
    known.first_comments.insert(known.first_comments.end(), before.begin(), before.end());
    for (const UserJson& entry : findings.items()) {
      read_entry(entry, known).comments = comments_to(entry.last_line());
    }
  };
  // Comments are handed out in the order of the file.
  const bool cells_first = cells && cells->line() < findings.line();
  if (!cells_first) read_findings();
  if (cells) {
    (cells_first ? known.first_comments : known.comments_before_cells) = comments_to(cells->line());
    for (const UserJson& conditions : cells->members()) {
      for (const UserJson& cell : conditions.members()) {
        CellRecord& record = known.cells[conditions.key()][cell.key()] = read_record(cell);
        record.comments = comments_to(cell.last_line());
      }
    }
  }
  if (cells_first) read_findings();
  known.last_comments = comments_to(UINT32_MAX);
  return known;
}

std::string comment_lines(const std::vector<std::string>& comments, std::string_view indent) {
  std::string text;
  for (const std::string& comment : comments) text += fmt::format("{}{}\n", indent, comment);
  return text;
}

// Returns the text of each item, with `separator` between them.
std::string joined(const auto& items, std::string_view separator, const auto& text_of) {
  std::vector<std::string> texts;
  texts.reserve(items.size());
  for (const auto& item : items) texts.push_back(text_of(item));
  return fmt::to_string(fmt::join(texts, separator));
}

std::string write_list(const std::set<std::string>& texts) {
  return "[" + joined(texts, ", ", [](const std::string& text) { return json_line(text); }) + "]";
}

// Writes an object on one line, with a string for each part.
std::string write_parts(const auto& parts, const auto& text_of) {
  const auto member = [&](const auto& part) {
    return fmt::format(R"({}: "{}")", json_line(part.first), text_of(part.second));
  };
  return "{" + joined(parts, ", ", member) + "}";
}

std::string write_scope(const Scope& scope) {
  return fmt::format(R"({{"suite": {}, "contract": {}, "against": {}, "machine": {}{}}})",
                     json_line(scope.suite), json_line(scope.contract), json_line(scope.against),
                     json_line(scope.machine),
                     scope.cases.empty() ? "" : ", \"cases\": " + write_list(scope.cases));
}

std::string write_extents(const std::pair<const std::string, Extents>& by_conditions) {
  const auto text_of = [](const Extent& extent) {
    return extent.cases == 0 ? "0" : fmt::format("{} {}", extent.cases, name(extent.severity));
  };
  return fmt::format("        {}: {}", json_line(by_conditions.first),
                     write_parts(by_conditions.second, text_of));
}

std::string write_entry(const std::pair<const std::string, Expectation>& by_key) {
  const Expectation& entry = by_key.second;
  std::vector members = {"\"key\": " + json_line(by_key.first),
                         "\"note\": " + json_line(entry.note)};
  if (entry.found_by) members.push_back("\"found_by\": " + write_scope(*entry.found_by));
  if (!entry.joins.empty()) members.push_back("\"joins\": " + write_list(entry.joins));
  if (entry.intermittent) members.emplace_back("\"intermittent\": true");
  if (!entry.extent.empty())
    members.push_back("\"extent\": {\n" + joined(entry.extent, ",\n", write_extents) + "\n      }");
  return fmt::format("\n{}    {{\n      {}\n    }}", comment_lines(entry.comments, "    "),
                     fmt::join(members, ",\n      "));
}

std::string write_record(const std::pair<const std::string, CellRecord>& by_cell) {
  const CellRecord& record = by_cell.second;
  const auto text_of = [](const PartResult& part) {
    return fmt::format("{} of {}", part.checked, part.cases);
  };
  const std::size_t bytes = record.overread_bytes;
  return fmt::format(R"({}      {}: {{"checked": {}{}}})", comment_lines(record.comments, "      "),
                     json_line(by_cell.first), write_parts(record.parts, text_of),
                     bytes == 0 ? "" : fmt::format(R"(, "overread_bytes": {})", bytes));
}

std::string write_cells(const Expectations& known) {
  const std::string comments = comment_lines(known.comments_before_cells, "  ");
  if (known.cells.empty()) return "\n" + comments;
  const auto write_group = [](const auto& group) {
    return fmt::format("    {}: {{\n{}\n    }}", json_line(group.first),
                       joined(group.second, ",\n", write_record));
  };
  return fmt::format(",\n{}  \"cells\": {{\n{}\n  }}\n", comments,
                     joined(known.cells, ",\n", write_group));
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
  return fmt::format(
      "{}{{\n  \"format\": \"{}\",\n  \"version\": {},\n  \"findings\": [{}\n  ]{}}}\n{}",
      comment_lines(expectations.first_comments, ""), kExpectationsFormat, kExpectationsVersion,
      joined(expectations.by_key, ",", write_entry), write_cells(expectations),
      comment_lines(expectations.last_comments, ""));
}

}  // namespace ew

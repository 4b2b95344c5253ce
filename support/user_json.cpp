#include "support/user_json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "core/names.hpp"
#include "support/files.hpp"
#include "support/json_document.hpp"

namespace ew {

UserJson::Kind UserJson::kind() const { return document_->kind(index_); }

std::uint32_t UserJson::line() const { return document_->tokens[index_].line; }
std::uint32_t UserJson::last_line() const {
  return document_->tokens[document_->last_token(index_)].line;
}
std::vector<JsonComment> UserJson::comments() const { return document_->comments(); }

void UserJson::require(Kind wanted) const {
  constexpr std::array kNames = {"null",     "true or false", "a number",
                                 "a string", "a list",        "an object"};
  if (kind() == wanted) return;
  fail(fmt::format("expected {}, found {}", kNames[static_cast<std::size_t>(wanted)],
                   kNames[static_cast<std::size_t>(kind())]));
}

bool UserJson::boolean() const {
  require(Kind::boolean);
  return document_->text(index_) == "true";
}

std::string UserJson::number_text() const {
  require(Kind::number);
  return std::string(document_->text(index_));
}

double UserJson::number() const { return std::strtod(number_text().c_str(), nullptr); }

std::int64_t UserJson::integer(std::int64_t low, std::int64_t high) const {
  const double value = number();
  if (value != std::trunc(value) || value < static_cast<double>(low) ||
      value > static_cast<double>(high)) {
    fail(fmt::format("expected a whole number from {} to {}, found {}", low, high, value));
  }
  return static_cast<std::int64_t>(value);
}

std::string UserJson::string() const {
  require(Kind::string);
  return std::string(document_->text(index_));
}

void UserJson::for_each_child(const std::function<void(UserJson)>& visit) const {
  for (std::uint32_t i = document_->first_child(index_); i < document_->last_token(index_);
       i = document_->next_child(index_, i)) {
    visit(UserJson(*document_, i));
  }
}

void UserJson::for_each_item(const std::function<void(UserJson)>& visit) const {
  require(Kind::array);
  for_each_child(visit);
}

void UserJson::for_each_member(const std::function<void(UserJson)>& visit) const {
  require(Kind::object);
  for_each_child(visit);
}

void UserJson::claim_memory(std::size_t bytes) const {
  constexpr std::size_t kTimesItsSize = 9;
  constexpr std::size_t kForAnyFile = std::size_t{4} << 20U;
  document_->bytes_claimed += bytes;
  if (document_->bytes_claimed <= kTimesItsSize * document_->source.size() + kForAnyFile) return;
  fail(
      fmt::format("the file has so many small values that they would take over {} times its size "
                  "in memory",
                  kTimesItsSize));
}

std::vector<UserJson> UserJson::children(Kind wanted) const {
  require(wanted);
  std::vector<UserJson> list;
  for_each_child([&](UserJson child) { list.push_back(child); });
  return list;
}

std::vector<UserJson> UserJson::items() const { return children(Kind::array); }
std::vector<UserJson> UserJson::members() const { return children(Kind::object); }

std::string UserJson::key() const { return std::string(document_->text(index_ - 1)); }

std::optional<UserJson> UserJson::find(std::string_view key) const {
  require(Kind::object);
  for (std::uint32_t i = document_->first_child(index_); i < document_->last_token(index_);
       i = document_->next_child(index_, i)) {
    if (document_->has_text(i - 1, key)) return UserJson(*document_, i);
  }
  return {};
}

UserJson UserJson::at(std::string_view key) const {
  const std::optional<UserJson> member = find(key);
  if (!member) fail(fmt::format("the key '{}' is missing", key));
  return *member;
}

void UserJson::allow_keys(const std::vector<std::string>& known) const {
  for (const UserJson& member : members()) {
    if (std::find(known.begin(), known.end(), member.key()) != known.end()) continue;
    member.fail(unknown_name("key", member.key(), known).reason());
  }
}

int UserJson::check_format(std::string_view format, int newest) const {
  const std::optional<UserJson> named = find("format");
  if (named && named->string() != format) {
    named->fail(fmt::format("expected '{}', found '{:.100}'", format, named->string()));
  }
  if (!find("version")) return 1;
  const UserJson version = at("version");
  if (version.number() > newest) {
    version.fail(
        fmt::format("this file is for a later ewcheck; this one reads up to version {}", newest));
  }
  return static_cast<int>(version.integer(1, newest));
}

// Tokens do not know their parents, so this walks down from the top.
std::string UserJson::path() const {
  std::string path;
  for (std::uint32_t parent = 0; parent != index_;) {
    std::uint32_t child = document_->first_child(parent);
    std::size_t position = 0;
    for (; document_->last_token(child) < index_; ++position) {
      child = document_->next_child(parent, child);
    }
    path += document_->kind(parent) == Kind::array
                ? fmt::format("[{}]", position)
                : fmt::format("{}{:.100}", parent == 0 ? "" : ".", document_->text(child - 1));
    parent = child;
  }
  return path;
}

void UserJson::fail(std::string_view reason) const {
  throw Error(invalid(fmt::format("{}:{}: {}{}{}", document_->name, line(), path(),
                                  index_ == 0 ? "" : ": ", reason)));
}

Status parse_user_json(std::string_view text, const std::string& name,
                       const std::function<void(UserJson)>& interpret) {
  try {
    const JsonDocument document = parse_document(text, name);
    interpret(UserJson(document, 0));
    return {};
  } catch (const Error& error) {
    return {error.code(), error.what()};
  }
}

Status read_user_json(const std::filesystem::path& path,
                      const std::function<void(UserJson)>& interpret) {
  const Result<std::string> text = read_file(path, kMaxUserJsonBytes);
  return text ? parse_user_json(*text, path.string(), interpret) : text.status();
}

}  // namespace ew

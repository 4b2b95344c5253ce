#include "support/json_document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

namespace ew {
namespace {

// Line numbers, for offsets that never go back.
class LineCounter {
 public:
  explicit LineCounter(std::string_view text) : text_(text) {}

  std::uint32_t at(std::size_t offset) {
    for (; counted_ < offset; ++counted_) {
      const char c = text_[counted_];
      if (c == '\n' || (c == '\r' && text_[counted_ + 1] != '\n')) ++line_;
    }
    return line_;
  }

 private:
  std::string_view text_;
  std::size_t counted_ = 0;
  std::uint32_t line_ = 1;
};

// The parser skips comments without a word. `text` is known to be valid.
std::vector<JsonComment> find_comments(std::string_view text) {
  std::vector<JsonComment> comments;
  LineCounter lines(text);
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') in_string = !in_string;
    if (text[i] == '\\')
      ++i;
    else if (text[i] == '/' && !in_string) {
      const std::size_t end = text[i + 1] == '*'
                                  ? text.find("*/", i + 2) + 2
                                  : std::min(text.find_first_of("\r\n", i), text.size());
      comments.push_back({lines.at(i), std::string(text.substr(i, end - i))});
      i = end - 1;
    }
  }
  return comments;
}

class DocumentBuilder final : public nlohmann::json::json_sax_t {
 public:
  DocumentBuilder(std::string_view text, JsonDocument& document)
      : text_(text), stream_(std::string(text)), document_(document) {}

  void parse() {
    // The parser would take a NUL for the end of the file.
    if (text_.find('\0') != std::string_view::npos) {
      throw Error(
          invalid(document_.name + " is not UTF-8 text: it has a NUL byte, as UTF-16 does"));
    }
    nlohmann::json::sax_parse(stream_, this, nlohmann::json::input_format_t::json, true, true);
  }

  bool null() override { return add(Kind::null, ""); }
  bool boolean(bool value) override { return add(Kind::boolean, value ? "true" : "false"); }
  bool number_integer(std::int64_t n) override { return add(Kind::number, std::to_string(n)); }
  bool number_unsigned(std::uint64_t n) override { return add(Kind::number, std::to_string(n)); }
  bool number_float(double, const std::string& text) override { return add(Kind::number, text); }
  bool string(std::string& text) override { return add(Kind::string, text); }
  bool binary(binary_t&) override { return false; }
  bool start_array(std::size_t) override { return open(Kind::array); }
  bool start_object(std::size_t) override { return open(Kind::object); }
  bool end_array() override { return close(); }
  bool end_object() override { return close(); }

  bool key(std::string& text) override {
    if (!open_.back().keys.insert(text).second) {
      fail(fmt::format("the key '{:.100}' is given twice", text));
    }
    key_ = std::move(text);
    return true;
  }

  bool parse_error(std::size_t, const std::string&,
                   const nlohmann::json::exception& error) override {
    // The library's message starts with a code, and most with a place: "[...] ... column 3: ".
    std::string_view reason = error.what();
    reason.remove_prefix(reason.find(reason.find("column") == reason.npos ? "] " : ": ") + 2);
    const bool after_comma = reason.find("key - unexpected '}'") != reason.npos ||
                             reason.find("value - unexpected ']'") != reason.npos;
    fail(fmt::format("{:.300}{}", reason,
                     after_comma ? "; is there a comma after the last item?" : ""));
  }

 private:
  using Kind = UserJson::Kind;

  struct Open {
    std::uint32_t index = 0;
    std::set<std::string> keys = {};
  };

  // The line of the last token. The parser has read one character past a number.
  std::uint32_t line() {
    const std::streamoff read = stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
    return lines_.at(static_cast<std::size_t>(std::max<std::streamoff>(read - 1, 0)));
  }

  [[noreturn]] void fail(const std::string& reason) {
    throw Error(invalid(fmt::format("{}:{}: {}", document_.name, line(), reason)));
  }

  bool add(Kind kind, std::string_view text) {
    const auto start = static_cast<std::uint32_t>(document_.strings.size());
    document_.nodes.push_back({.kind = kind,
                               .line = line(),
                               .last_line = line(),
                               .parent = open_.empty() ? 0 : open_.back().index,
                               .end = count() + 1,
                               .key = start,
                               .text = start + static_cast<std::uint32_t>(key_.size())});
    document_.strings.append(key_).append(text);
    key_.clear();
    return true;
  }

  bool open(Kind kind) {
    if (open_.size() == kMaxUserJsonDepth) {
      fail(fmt::format("values are nested over the limit of {} levels", kMaxUserJsonDepth));
    }
    add(kind, "");
    open_.push_back({count() - 1});
    return true;
  }

  bool close() {
    JsonDocument::Node& node = document_.nodes[open_.back().index];
    node.end = count();
    node.last_line = line();
    open_.pop_back();
    return true;
  }

  std::uint32_t count() const { return static_cast<std::uint32_t>(document_.nodes.size()); }

  std::string_view text_;
  std::istringstream stream_;
  JsonDocument& document_;
  std::vector<Open> open_;
  std::string key_;
  LineCounter lines_{text_};
};

}  // namespace

JsonDocument parse_document(std::string_view text, const std::string& name) {
  JsonDocument document{name, {}, {}, {}};
  DocumentBuilder(text, document).parse();
  document.comments = find_comments(text);
  return document;
}

}  // namespace ew

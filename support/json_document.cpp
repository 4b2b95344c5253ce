#include "support/json_document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <tuple>

namespace ew {
namespace {

// Line numbers, for offsets that never go back.
class LineCounter {
 public:
  explicit LineCounter(std::string_view text) : text_(text) {}

  std::uint32_t at(std::size_t offset) {
    for (; next_end_ < offset; ++line_) next_end_ = text_.find(ending_, next_end_ + 1);
    return line_;
  }

 private:
  std::string_view text_;
  char ending_ = text_.find('\n') == text_.npos ? '\r' : '\n';
  std::size_t next_end_ = text_.find(ending_);
  std::uint32_t line_ = 1;
};

// An iterator over text that tells its owner how far the parser has read.
struct Cursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char** at;

  reference operator*() const { return **at; }
  Cursor& operator++() { return ++*at, *this; }
  bool operator==(const Cursor& other) const { return *at == *other.at; }
};

// The parser skips comments without a word. `text` is known to be valid.
std::vector<JsonComment> find_comments(std::string_view text) {
  std::vector<JsonComment> comments;
  LineCounter lines(text);
  if (text.find("//") == text.npos && text.find("/*") == text.npos) return comments;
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
      : text_(text), document_(document) {}

  void parse() {
    // The parser would take a NUL for the end of the file.
    if (text_.find('\0') != std::string_view::npos) {
      throw Error(
          invalid(document_.name + " is not UTF-8 text: it has a NUL byte, as UTF-16 does"));
    }
    const char* end = text_.end();
    nlohmann::json::sax_parse(Cursor{&read_}, Cursor{&end}, this,
                              nlohmann::json::input_format_t::json, true, true);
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
    key_ = text;
    return true;
  }

  bool parse_error(std::size_t position, const std::string&,
                   const nlohmann::json::exception& error) override {
    // The library's message starts with a code, and most with a place: "[...] ... column 3: ".
    std::string_view reason = error.what();
    reason.remove_prefix(reason.find(reason.find("column") == reason.npos ? "] " : ": ") + 2);
    const bool after_comma = reason.find("key - unexpected '}'") != reason.npos ||
                             reason.find("value - unexpected ']'") != reason.npos;
    const char* hint = after_comma ? "; is there a comma after the last item?" : "";
    if (position > text_.size()) hint = "; was the file cut short?";
    fail(fmt::format("{:.300}{}", reason, hint));
  }

 private:
  using Kind = UserJson::Kind;

  // The line of the last token. The parser has read one character past a number.
  std::uint32_t line() {
    return lines_.at(
        static_cast<std::size_t>(std::max<std::ptrdiff_t>(read_ - text_.begin() - 1, 0)));
  }

  [[noreturn]] void fail(const std::string& reason) { fail(line(), reason); }
  [[noreturn]] void fail(std::uint32_t at_line, const std::string& reason) const {
    throw Error(invalid(fmt::format("{}:{}: {}", document_.name, at_line, reason)));
  }

  bool add(Kind kind, std::string_view text) {
    const auto start = static_cast<std::uint32_t>(document_.strings.size());
    const std::uint32_t here = line();
    document_.nodes.push_back({.kind = kind,
                               .line = here,
                               .last_line = here,
                               .parent = open_.empty() ? 0 : open_.back(),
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
    open_.push_back(count() - 1);
    return true;
  }

  bool close() {
    JsonDocument::Node& node = document_.nodes[open_.back()];
    node.end = count();
    node.last_line = line();
    if (node.kind == Kind::object) check_keys(open_.back());
    open_.pop_back();
    return true;
  }

  void check_keys(std::uint32_t object) {
    keys_.clear();
    for (std::uint32_t i = object + 1; i < count(); i = document_.nodes[i].end) {
      keys_.emplace_back(document_.key(i).size(), document_.key(i), i);
    }
    std::sort(keys_.begin(), keys_.end());
    for (std::size_t i = 1; i < keys_.size(); ++i) {
      const auto& [size, key, index] = keys_[i];
      if (key != std::get<1>(keys_[i - 1])) continue;
      fail(document_.nodes[index].line, fmt::format("the key '{:.100}' is given twice", key));
    }
  }

  std::uint32_t count() const { return static_cast<std::uint32_t>(document_.nodes.size()); }

  std::string_view text_;
  const char* read_ = text_.begin();
  JsonDocument& document_;
  std::vector<std::uint32_t> open_;
  // Each with its size, which settles most comparisons, and its node.
  std::vector<std::tuple<std::size_t, std::string_view, std::uint32_t>> keys_;
  std::string key_;
  LineCounter lines_{text_};
};

}  // namespace

JsonDocument parse_document(std::string_view text, const std::string& name) {
  JsonDocument document{name, {}, {}, {}};
  // Pages that are not written cost nothing, and growing would copy.
  document.strings.reserve(text.size());
  document.nodes.reserve(text.size() / 16);
  DocumentBuilder(text, document).parse();
  document.comments = find_comments(text);
  return document;
}

}  // namespace ew

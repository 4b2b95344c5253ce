#include "support/json_document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

namespace ew {
namespace {

// Finds the line of each offset in a text. The offsets must be asked for in rising order.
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

  bool key(std::string& text) override { return add(Kind::string, text); }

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
  // The size of a key, which settles most comparisons, and the token of its value.
  using Key = std::pair<std::uint32_t, std::uint32_t>;

  // The line of the last token. The parser has read one character past a number.
  std::uint32_t line() {
    return lines_.at(
        static_cast<std::size_t>(std::max<std::ptrdiff_t>(read_ - text_.begin() - 1, 0)));
  }

  [[noreturn]] void fail(const std::string& reason) { fail(line(), reason); }
  [[noreturn]] void fail(std::uint32_t at_line, const std::string& reason) const {
    throw Error(invalid(fmt::format("{}:{}: {}", document_.name, at_line, reason)));
  }

  void add_token(Kind kind, std::size_t link) {
    document_.tokens.push_back(
        {static_cast<std::uint8_t>(kind), line(), static_cast<std::uint32_t>(link)});
  }

  bool add(Kind kind, std::string_view text) {
    add_token(kind, document_.strings.size());
    document_.strings.append(text).push_back(JsonDocument::kEndOfText);
    return true;
  }

  bool open(Kind kind) {
    if (open_.size() == kMaxUserJsonDepth) {
      fail(fmt::format("values are nested over the limit of {} levels", kMaxUserJsonDepth));
    }
    open_.push_back(count());
    add_token(kind, 0);
    return true;
  }

  bool close() {
    const std::uint32_t opening = open_.back();
    open_.pop_back();
    document_.tokens[opening].link = count();
    add_token(Kind::null, 0);
    if (document_.kind(opening) == Kind::object) refuse_repeated_keys(opening);
    return true;
  }

  void refuse_repeated_keys(std::uint32_t object) {
    keys_.clear();
    for (std::uint32_t i = document_.first_child(object); i < document_.last_token(object);
         i = document_.next_child(object, i)) {
      keys_.emplace_back(static_cast<std::uint32_t>(document_.text(i - 1).size()), i);
    }
    const auto text_of = [&](const Key& key) {
      return std::string_view(document_.strings)
          .substr(document_.tokens[key.second - 1].link, key.first);
    };
    std::sort(keys_.begin(), keys_.end(), [&](const Key& x, const Key& y) {
      if (x.first != y.first) return x.first < y.first;
      return std::pair(text_of(x), x.second) < std::pair(text_of(y), y.second);
    });
    for (std::size_t i = 1; i < keys_.size(); ++i) {
      if (text_of(keys_[i]) != text_of(keys_[i - 1])) continue;
      fail(document_.tokens[keys_[i].second].line,
           fmt::format("the key '{:.100}' is given twice", text_of(keys_[i])));
    }
  }

  std::uint32_t count() const { return static_cast<std::uint32_t>(document_.tokens.size()); }

  std::string_view text_;
  const char* read_ = text_.begin();
  JsonDocument& document_;
  std::vector<std::uint32_t> open_;  // The brackets that are not closed yet.
  std::vector<Key> keys_;
  LineCounter lines_{text_};
};

}  // namespace

// The parser does not report comments, so this finds them in the text, which is known to be valid.
std::vector<JsonComment> JsonDocument::comments() const {
  const std::string_view text = source;
  std::vector<JsonComment> found;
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
      found.push_back({lines.at(i), std::string(text.substr(i, end - i))});
      i = end - 1;
    }
  }
  return found;
}

JsonDocument parse_document(std::string_view text, const std::string& name) {
  JsonDocument document{name, text, {}, {}};
  // Growing would hold two copies for a moment, so both get all the room that they can need. Every
  // token but the first either is one of these marks or follows one.
  const auto is_mark = [](char c) {
    return c == ',' || c == ':' || c == '[' || c == ']' || c == '{' || c == '}';
  };
  document.tokens.reserve(static_cast<std::size_t>(std::ranges::count_if(text, is_mark)) + 1);
  document.strings.reserve(text.size() + 1);
  DocumentBuilder(text, document).parse();
  document.bytes_claimed =
      text.size() + document.tokens.size() * sizeof(JsonDocument::Token) + document.strings.size();
  return document;
}

}  // namespace ew

#include "validation/harness/data/number_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "support/elements.hpp"
#include "support/lists.hpp"

namespace ew {
namespace {

constexpr std::string_view kSpace = " \t\r\n";
constexpr std::string_view kOpening = "[({";
constexpr std::string_view kClosing = "])}";
constexpr std::string_view kEndsOfWord = " \t\r\n,[({])}";
constexpr npy::Dtype kBool{'b', 1};

// Replaces the characters that come with text copied from a document or a web page.
std::string in_ascii(std::string_view text) {
  constexpr auto kSpellings = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"\u2212", "-"},  // The minus sign.
      {"\u2013", "-"},  // An en dash.
      {"\u00A0", " "},  // A space at which no line breaks.
      {"\u221E", "inf"},
      {"\u2026", "..."},
  });
  std::string plain(text);
  for (const auto& [fancy, ascii] : kSpellings) {
    for (std::size_t at = 0; (at = plain.find(fancy, at)) != std::string_view::npos;) {
      plain.replace(at, fancy.size(), ascii);
    }
  }
  return plain;
}

std::optional<npy::Dtype> dtype_called(std::string_view word) {
  if (word == "bool") return kBool;
  for (const TypeInfo& row : kTypes) {
    if (name(npy::dtype_of(row.type)) == word) return npy::dtype_of(row.type);
  }
  return {};
}

// Takes "np." or "torch." off a name.
std::string_view unqualified(std::string_view word) { return word.substr(word.rfind('.') + 1); }

// Whether `word(x)` stands for just the numbers in x.
bool is_wrapper(std::string_view word) {
  constexpr auto kWrappers = std::to_array<std::string_view>(
      {"array", "Array", "asarray", "tensor", "Tensor", "float64", "int64"});
  return contains(kWrappers, unqualified(word)) || dtype_called(unqualified(word));
}

// Each method that reads a part of the text adds its numbers to the list, and returns its shape.
class ListReader {
 public:
  explicit ListReader(std::string_view text) : rest_(text) {}

  NumberList read() && {
    if (!skip_space()) refuse("the list is blank; an empty tensor is []");
    Shape& shape = list_.shape = read_row(0);
    if (!rest_.empty()) refuse(fmt::format("'{}' closes no bracket", rest_[0]));
    // A list needs no brackets of its own, so those around the whole text add no axis.
    if (shape.size() > 1 && shape[0] == 1) shape.erase(shape.begin());
    if (shape.size() > kMaxRank) refuse_rank();
    return std::move(list_);
  }

 private:
  [[noreturn]] static void refuse(std::string reason) { throw Error(invalid(std::move(reason))); }

  [[noreturn]] static void refuse_rank() {
    refuse(fmt::format("the rank is over the limit of {}", kMaxRank));
  }

  // Returns whether any text is left.
  bool skip_space() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(kSpace), rest_.size()));
    return !rest_.empty();
  }

  bool take(char mark) {
    if (!skip_space() || rest_[0] != mark) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view take_until(std::size_t end) {
    const std::string_view taken = rest_.substr(0, end);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void close(char bracket) {
    if (!take(bracket)) refuse(fmt::format("a '{}' is missing", bracket));
  }

  // Reads the items before the next closing bracket. Commas, spaces or both lie between them.
  Shape read_row(std::size_t depth) {
    Shape shape;
    std::int64_t count = 0;
    for (; skip_space() && !contains(kClosing, rest_[0]); ++count) {
      const Shape item = read_item(depth);
      if (count > 0 && item != shape) refuse("the rows differ in length");
      shape = item;
      take(',');
    }
    shape.insert(shape.begin(), count);
    return shape;
  }

  Shape read_item(std::size_t depth) {
    // Each axis may have a wrapper as well as a bracket.
    if (depth > 2 * kMaxRank + 1) refuse_rank();
    for (std::size_t i = 0; i < kOpening.size(); ++i) {
      if (!take(kOpening[i])) continue;
      Shape shape = read_row(depth + 1);
      close(kClosing[i]);
      return shape;
    }
    const std::string_view word = take_until(rest_.find_first_of(kEndsOfWord));
    if (!rest_.starts_with('(')) {
      add_number(word);
    } else if (is_wrapper(word)) {
      return read_call(word, depth);
    } else {
      // C libraries print a NaN's payload in this way, as in "nan(ind)".
      add_number(std::string(word).append(take_until(rest_.find(')') + 1)));
    }
    return {};
  }

  // Reads "([1., 2.], device='cuda:0', dtype=torch.float16)", where only the dtype matters.
  Shape read_call(std::string_view function, std::size_t depth) {
    note_dtype(function);
    take('(');
    Shape shape = read_item(depth + 1);
    if (!take(',') || !skip_space() || std::isalpha(static_cast<unsigned char>(rest_[0])) == 0) {
      close(')');
      return shape;
    }
    for (int open = 1; open > 0;) {
      note_dtype(take_until(rest_.find_first_of("(),= '\"\r\n")));
      if (rest_.empty()) close(')');
      const std::string_view mark = take_until(1);
      open += static_cast<int>(mark == "(") - static_cast<int>(mark == ")");
    }
    return shape;
  }

  void note_dtype(std::string_view word) {
    if (const std::optional<npy::Dtype> dtype = dtype_called(unqualified(word)))
      list_.dtype = dtype;
  }

  void add_number(std::string_view word) {
    if (word == "True" || word == "False") {
      list_.dtype = list_.dtype.value_or(kBool);
      word = word == "True" ? "1" : "0";
    } else if (word.ends_with('f') && !is_element_text(word) &&
               is_element_text(word.substr(0, word.size() - 1))) {
      word.remove_suffix(1);  // It is C's mark of a float.
    }
    if (!is_element_text(word)) refuse(fmt::format("{:?} is not a number", word.substr(0, 40)));
    list_.items.emplace_back(word);
  }

  std::string_view rest_;
  NumberList list_;
};

}  // namespace

Result<NumberList> parse_number_list(std::string_view text) {
  const std::string plain = in_ascii(text);
  if (plain.find("...") != std::string_view::npos) {
    return invalid(
        "it was printed with '...' in place of some elements; save the whole tensor with "
        "numpy.save, and give that file");
  }
  try {
    return ListReader(plain).read();
  } catch (const Error& error) {
    return invalid(error.what());
  }
}

Status store_number_list(const NumberList& list, Type type, void* elements) {
  std::int64_t index = 0;
  for (const std::string& item : list.items) {
    const Result<Bits> bits = parse_element(type, item);
    if (!bits) {
      return invalid(fmt::format("the value {} at {} {}", item, index_text(list.shape, index),
                                 bits.status().reason()));
    }
    write_bits(type, elements, index++, *bits);
  }
  return {};
}

}  // namespace ew

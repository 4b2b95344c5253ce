#include "datasets/npy/header.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <limits>

#include "core/shapes.hpp"
#include "core/type_info.hpp"

namespace ew::npy {
namespace {

static_assert(std::endian::native == std::endian::little, "tensors are written as they are");

constexpr std::string_view kMagic = "\x93NUMPY";

// The bytes before the dictionary: the magic, the version, and a length of 2 or 4 bytes.
std::size_t dictionary_offset(std::string_view bytes) { return bytes[6] == 1 ? 10 : 12; }

Status truncated_header() { return invalid("the file is truncated within its header"); }

Status malformed(std::string_view what) {
  return invalid(fmt::format("the header is malformed: expected {}", what));
}

// The tokens of the Python literals that NumPy writes.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  bool take(std::string_view token) {
    if (at_end() || !rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  std::optional<std::string_view> string() {
    const char quote = take("'") ? '\'' : take("\"") ? '"' : '\0';
    const std::size_t end = rest_.find(quote);
    if (quote == '\0' || end == std::string_view::npos) return {};
    return std::exchange(rest_, rest_.substr(end + 1)).substr(0, end);
  }

  std::optional<std::int64_t> integer() {
    if (at_end()) return {};
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc()) return {};
    rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
    take("L");  // Python 2 marked long integers.
    return value;
  }

  // Skips white space.
  bool at_end() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    return rest_.empty();
  }

 private:
  std::string_view rest_;
};

Status parse_descr(Scanner& scanner, Header& header) {
  if (scanner.take("[")) return invalid("structured dtypes are not supported");
  const std::optional<std::string_view> descr = scanner.string();
  if (!descr) return malformed("a dtype");
  const std::string_view code = descr->substr(descr->find_first_of("<>|=") == 0 ? 1 : 0);
  for (const std::string_view known :
       {"f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "b1", "V2"}) {
    if (code != known) continue;
    header.dtype = {code[0], static_cast<std::size_t>(code[1] - '0')};
    header.big_endian = descr->starts_with('>');
    return {};
  }
  return invalid(
      fmt::format("dtype {:?} is not supported; only bool, integers and floats up to 64 bits are",
                  descr->substr(0, 20)));
}

Status parse_order(Scanner& scanner, Header& header) {
  header.fortran_order = scanner.take("True");
  return header.fortran_order || scanner.take("False") ? Status() : malformed("True or False");
}

Status parse_shape(Scanner& scanner, Header& header) {
  if (!scanner.take("(")) return malformed("a shape");
  for (bool more = true; !scanner.take(")"); more = scanner.take(",")) {
    const std::optional<std::int64_t> extent = more ? scanner.integer() : std::nullopt;
    if (!extent) return malformed("a shape of 64-bit integers");
    header.shape.push_back(*extent);
  }
  return {};
}

Status parse_dictionary(Scanner scanner, Header& header) {
  using Field = std::pair<std::string_view, Status (*)(Scanner&, Header&)>;
  std::vector<Field> missing = {
      {"descr", parse_descr}, {"fortran_order", parse_order}, {"shape", parse_shape}};
  if (!scanner.take("{")) return malformed("'{'");
  while (!missing.empty()) {
    const std::optional<std::string_view> key = scanner.string();
    const auto field = std::find_if(missing.begin(), missing.end(),
                                    [&](const Field& row) { return row.first == key; });
    if (field == missing.end() || !scanner.take(":")) {
      return malformed(fmt::format("the key '{}'", missing.front().first));
    }
    if (Status status = field->second(scanner, header); !status) return status;
    missing.erase(field);
    if (!scanner.take(",") && !missing.empty()) return malformed("three keys");
  }
  return scanner.take("}") && scanner.at_end() ? Status() : malformed("'}' and nothing more");
}

}  // namespace

std::string name(Dtype dtype) {
  if (dtype.kind == 'b') return "bool";
  if (dtype.kind == 'V') return "bfloat16";
  const char* family = dtype.kind == 'f' ? "float" : dtype.kind == 'i' ? "int" : "uint";
  return fmt::format("{}{}", family, dtype.size * 8);
}

Dtype dtype_of(Type type) {
  if (type == Type::boolean) return {'b', 1};
  if (type == Type::bf16) return {'V', 2};
  return {is_float(type) ? 'f' : info(type).min < 0 ? 'i' : 'u', size_of(type)};
}

std::optional<Type> type_of(Dtype dtype) {
  if (dtype.kind == 'b') return Type::u8;
  for (const TypeInfo& row : kTypes) {
    if (dtype_of(row.type) == dtype) return row.storage;
  }
  return {};
}

Result<std::size_t> data_offset(std::string_view bytes) {
  if (bytes.empty()) return invalid("the file is empty");
  if (bytes.starts_with("PK")) {
    return invalid("this is a zip archive such as .npz, not a .npy file; use numpy.save");
  }
  if (!kMagic.starts_with(bytes.substr(0, kMagic.size())))
    return invalid("this is not a .npy file");
  if (bytes.size() < kPreludeBytes) return truncated_header();
  const auto byte = [&](std::size_t i) -> std::size_t {
    return static_cast<std::uint8_t>(bytes[i]);
  };
  if (byte(6) < 1 || byte(6) > 3 || byte(7) != 0) {
    return invalid(fmt::format(".npy format {}.{} is not 1.0, 2.0 or 3.0", byte(6), byte(7)));
  }
  std::size_t length = 0;
  for (std::size_t i = dictionary_offset(bytes); i-- > 8;) length = length << 8U | byte(i);
  if (length > kMaxHeaderBytes) {
    return invalid(fmt::format("a header of {} bytes is over the limit of 64 KiB", length));
  }
  if (length < 2) return malformed("a dictionary");
  return dictionary_offset(bytes) + length;
}

Result<Header> parse_header(std::string_view bytes) {
  const Result<std::size_t> end = data_offset(bytes);
  if (!end) return end.status();
  if (bytes.size() < *end) return truncated_header();
  Header header;
  const Scanner scanner(bytes.substr(0, *end).substr(dictionary_offset(bytes)));
  if (Status status = parse_dictionary(scanner, header); !status) return status;
  if (Status status = check_layout({Type::u8, header.shape}); !status) return status;
  if (element_count(header.shape) > PTRDIFF_MAX / static_cast<std::int64_t>(header.dtype.size)) {
    return invalid("shape " + to_string(header.shape) + " is over the limit of 2^" +
                   std::to_string(std::numeric_limits<std::ptrdiff_t>::digits) + " - 1 bytes");
  }
  return header;
}

std::string format_header(Type type, const Shape& shape) {
  const Dtype dtype = dtype_of(type);
  std::string text = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                 dtype.size == 1 ? '|' : '<', dtype.kind, dtype.size,
                                 fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  // The format wants the data on a multiple of 64 bytes, after a line feed.
  text.append(63 - (10 + text.size()) % 64, ' ').push_back('\n');
  const std::string version_and_length = {1, 0, static_cast<char>(text.size() & 0xFFU),
                                          static_cast<char>(text.size() >> 8U)};
  return std::string(kMagic) + version_and_length + text;
}

}  // namespace ew::npy

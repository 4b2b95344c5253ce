#include "datasets/npy/file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <variant>

#include "core/element.hpp"
#include "core/shapes.hpp"
#include "support/elements.hpp"
#include "support/files.hpp"

namespace ew::npy {
namespace {

constexpr std::int64_t kChunkElements = 65536;

// A file's element, in a type that holds it exactly.
using FileValue = std::variant<double, std::int64_t, std::uint64_t>;

FileValue value_of(Dtype dtype, const char* element) {
  if (dtype.kind == 'b') return std::int64_t{*element != 0 ? 1 : 0};
  if (dtype.kind == 'f' && dtype.size == 8) return read_as<double>(element, 0);
  if (dtype.kind == 'i' && dtype.size == 8) return read_as<std::int64_t>(element, 0);
  if (dtype.kind == 'u' && dtype.size == 8) return read_as<std::uint64_t>(element, 0);
  const Type type = *type_of(dtype);
  const Bits bits = read_bits(type, element, 0);
  return is_float(type) ? FileValue(to_real(type, bits)) : FileValue(to_integer(type, bits));
}

std::optional<Bits> exact_element_of(Type type, const FileValue& value) {
  if (const auto* real = std::get_if<double>(&value)) return exact_element(type, *real);
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return exact_element(type, *whole);
  const auto size = std::get<std::uint64_t>(value);
  if (size <= INT64_MAX) return exact_element(type, static_cast<std::int64_t>(size));
  // Only a float can hold it, and then its low bits are zero, so that a double holds it too.
  return size % 2048 == 0 ? exact_element(type, static_cast<double>(size)) : std::nullopt;
}

// Stores a file's element, unless that would change its value.
bool store(const Header& header, char* element, Type type, void* elements, std::int64_t index) {
  const std::size_t size = header.dtype.size;
  if (header.big_endian) std::reverse(element, element + size);
  if (header.dtype == dtype_of(type)) {
    std::memcpy(static_cast<char*>(elements) + static_cast<std::size_t>(index) * size, element,
                size);
    return true;
  }
  const std::optional<Bits> bits = exact_element_of(type, value_of(header.dtype, element));
  if (bits) write_bits(type, elements, index, *bits);
  return bits.has_value();
}

// The row-major index of the element at `position` in the file.
std::int64_t row_major_index(const Header& header, std::int64_t position) {
  if (!header.fortran_order) return position;
  std::int64_t index = 0;
  for (const std::int64_t extent : header.shape) {
    index = index * extent + position % extent;
    position /= extent;
  }
  return index;
}

std::string misfit(const Header& header, const char* element, std::int64_t index, Type type) {
  const std::string text = std::visit([](auto value) { return fmt::format("{}", value); },
                                      value_of(header.dtype, element));
  return fmt::format("the {} value {} at {} does not fit {} exactly", name(header.dtype), text,
                     index_text(header.shape, index), ew::name(type));
}

}  // namespace

Result<Reader> Reader::open(const std::filesystem::path& path) {
  Reader reader;
  reader.path_ = path;
  reader.stream_.open(path, std::ios::binary);
  if (!reader.stream_) return reader.refusal(std::strerror(errno));
  if (Status status = reader.read_header(); !status) return reader.refusal(status.reason());
  return reader;
}

Status Reader::refusal(std::string_view reason) const {
  return invalid(fmt::format("{}: {}", path_.string(), reason));
}

Status Reader::read_header() {
  std::string bytes;
  const auto read_up_to = [&](std::size_t end) {
    const std::size_t start = bytes.size();
    bytes.resize(end);
    stream_.read(bytes.data() + start, static_cast<std::streamsize>(end - start));
    bytes.resize(start + static_cast<std::size_t>(stream_.gcount()));
  };
  read_up_to(kPreludeBytes);
  if (stream_.bad()) return invalid(std::strerror(errno));
  const Result<std::size_t> offset = data_offset(bytes);
  if (!offset) return offset.status();
  read_up_to(*offset);
  const Result<Header> header = parse_header(bytes);
  if (!header) return header.status();
  header_ = *header;

  std::error_code not_regular;
  const std::uintmax_t held = std::filesystem::file_size(path_, not_regular) - *offset;
  const auto needed =
      static_cast<std::uintmax_t>(element_count(header_.shape)) * header_.dtype.size;
  if (not_regular || held >= needed) return {};
  return invalid(fmt::format("the file is truncated: {} {} takes {} bytes, but it holds {}",
                             name(header_.dtype), to_string(header_.shape), needed, held));
}

Status Reader::read_bytes(void* bytes, std::int64_t count) {
  if (stream_.read(static_cast<char*>(bytes), count)) return {};
  return refusal(stream_.bad() ? std::strerror(errno) : "the file is truncated within its data");
}

Status Reader::read(Type type, void* elements) {
  const std::int64_t count = element_count(header_.shape);
  const auto size = static_cast<std::int64_t>(header_.dtype.size);
  if (header_.dtype == dtype_of(type) && !header_.big_endian && !header_.fortran_order) {
    return read_bytes(elements, count * size);
  }
  std::vector<char> chunk(static_cast<std::size_t>(kChunkElements * size));
  std::int64_t first_misfit = count;
  Status status;
  // In Fortran order, the first misfit by index may come late in the file.
  for (std::int64_t start = 0; start < count && (status || header_.fortran_order);
       start += kChunkElements) {
    const std::int64_t length = std::min(kChunkElements, count - start);
    if (Status failure = read_bytes(chunk.data(), length * size); !failure) return failure;
    for (std::int64_t i = 0; i < length; ++i) {
      char* element = chunk.data() + i * size;
      const std::int64_t index = row_major_index(header_, start + i);
      if (index > first_misfit || store(header_, element, type, elements, index)) continue;
      first_misfit = index;
      status = refusal(misfit(header_, element, index, type));
    }
  }
  return status;
}

Status write(const std::filesystem::path& path, const TensorInfo& tensor, const void* elements) {
  if (tensor.type == Type::bf16) {
    // NumPy itself has no such dtype.
    std::vector<std::uint32_t> wide(static_cast<std::size_t>(element_count(tensor.shape)));
    for (std::size_t i = 0; i < wide.size(); ++i)
      wide[i] = std::uint32_t{read_as<std::uint16_t>(elements, static_cast<std::int64_t>(i))}
                << 16U;
    return write(path, {Type::f32, tensor.shape}, wide.data());
  }
  const std::size_t bytes =
      static_cast<std::size_t>(element_count(tensor.shape)) * size_of(tensor.type);
  return write_file(path, {format_header(tensor.type, tensor.shape),
                           {static_cast<const char*>(elements), bytes}});
}

}  // namespace ew::npy

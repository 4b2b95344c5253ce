// The header of NumPy's .npy format, versions 1 to 3, as bytes.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ew/operation.hpp"

namespace ew::npy {

struct Dtype {
  // 'f'loat, signed 'i'nteger, 'u'nsigned integer, 'b'ool, or 'V'oid, as ml_dtypes saves bfloat16.
  char kind = 'f';
  std::size_t size = 4;

  bool operator==(const Dtype&) const = default;
};

// NumPy's name for it, such as "float64".
std::string name(Dtype dtype);

// For a quantized type, the dtype of its codes.
Dtype dtype_of(Type type);

// The plain type with the same bits, u8 for bool, and none for float64 and uint64.
std::optional<Type> type_of(Dtype dtype);

struct Header {
  Dtype dtype;
  bool big_endian = false;
  bool fortran_order = false;
  Shape shape;
};

// The first bytes of a file, which are enough for `data_offset`.
inline constexpr std::size_t kPreludeBytes = 12;
inline constexpr std::size_t kMaxHeaderBytes = std::size_t{64} * 1024;

// Where the header ends, at kPreludeBytes or later. Refuses foreign files and long headers.
Result<std::size_t> data_offset(std::string_view bytes);

// `bytes` start the file. The shape that comes back is valid, and its size in bytes fits 63 bits.
Result<Header> parse_header(std::string_view bytes);

// What goes before a contiguous tensor's bytes to make a file.
std::string format_header(Type type, const Shape& shape);

}  // namespace ew::npy

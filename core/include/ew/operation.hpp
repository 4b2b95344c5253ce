// How to describe an operation, and how to ask whether it is valid.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <variant>
#include <vector>

#include "ew/status.hpp"
#include "ew/types.hpp"

namespace ew {

inline constexpr std::size_t kMaxRank = 8;

/// Extents, outermost first, as in NumPy. Empty is rank 0: one element.
using Shape = std::vector<std::int64_t>;

/// Distances in elements, one for each axis, none negative. Empty means contiguous.
using Strides = std::vector<std::int64_t>;

/// Everything about a tensor but its address.
struct TensorInfo {
  Type type = Type::f32;
  Shape shape = {};
  Strides strides = {};
  Quantization quantization = {};  ///< Read only for quantized types.

  bool operator==(const TensorInfo&) const = default;
};

/// What the caller fixes about the output. The rest is inferred.
struct OutputSpec {
  /// By default u8 for comparisons, s16 for a u8 with an s16, and otherwise the inputs' type. A
  /// cast has no default.
  std::optional<Type> type = {};
  /// If given, it must equal the broadcast shape.
  std::optional<Shape> shape = {};
  Strides strides = {};
  /// By default that of `a`, or scale 1 and zero point 0 if `a` has another type.
  std::optional<Quantization> quantization = {};
};

/// A real number, or a whole one that a double may be unable to hold.
using Number = std::variant<double, std::int64_t>;

/// Limits on each result, both included. For a quantized output they are real values, not codes.
struct Clamp {
  Number low = -std::numeric_limits<double>::infinity();
  Number high = std::numeric_limits<double>::infinity();

  bool operator==(const Clamp&) const = default;
};

struct Operation {
  Op op = Op::add;
  TensorInfo a = {};
  std::optional<TensorInfo> b = {};  ///< Absent for unary ops.
  OutputSpec out = {};
  Overflow overflow = Overflow::wrap;
  Rounding rounding = Rounding::half_even;
  std::optional<TensorInfo> c = {};  ///< The condition of `select`.
  std::optional<float> alpha = {};   ///< For `leaky_relu` (0.01 by default) and `elu` (1).
  std::optional<Clamp> clamp = {};   ///< For `clamp`, and fused into `add`, `sub`, `mul` and `div`.
};

/// The flat row-major output indices from `begin` up to, but not including, `end`.
struct Range {
  std::int64_t begin = 0;
  std::int64_t end = 0;

  bool operator==(const Range&) const = default;
};

/// Whether the operation is one that the semantics define, and if not, why.
Status validate(const Operation& operation);

/// Validates the operation and returns its output in full, strides included.
Result<TensorInfo> infer_output(const Operation& operation);

/// The product of the extents of a valid shape.
std::int64_t element_count(const Shape& shape);

}  // namespace ew

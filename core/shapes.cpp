#include "core/shapes.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/type_info.hpp"

namespace ew {
namespace {

bool is_empty(const Shape& shape) {
  return std::find(shape.begin(), shape.end(), 0) != shape.end();
}

bool any_negative(const Shape& values) {
  return std::any_of(values.begin(), values.end(), [](std::int64_t value) { return value < 0; });
}

constexpr int kAddressBits = std::numeric_limits<std::ptrdiff_t>::digits;

// Like NumPy, this ignores extents of 0, so that contiguous strides always fit.
bool bytes_overflow(const TensorInfo& tensor) {
  const auto size = static_cast<std::int64_t>(size_of(tensor.type));
  std::int64_t bytes = size;
  for (const std::int64_t extent : tensor.shape) {
    if (extent > 0 && __builtin_mul_overflow(bytes, extent, &bytes)) return true;
  }
  std::int64_t span = size;
  for (std::size_t axis = 0; axis < tensor.strides.size(); ++axis) {
    const std::int64_t steps = std::max<std::int64_t>(tensor.shape[axis] - 1, 0);
    std::int64_t reach = 0;
    if (__builtin_mul_overflow(steps * size, tensor.strides[axis], &reach) ||
        __builtin_add_overflow(span, reach, &span)) {
      return true;
    }
  }
  return std::max(bytes, span) >> kAddressBits != 0;
}

}  // namespace

std::size_t size_of(Type type) { return info(type).size; }

std::int64_t element_count(const Shape& shape) {
  std::int64_t count = 1;
  for (const std::int64_t extent : shape) count *= extent;
  return count;
}

std::string to_string(const Shape& shape) {
  std::string text = "[";
  for (const std::int64_t extent : shape) {
    text.append(text.size() > 1 ? "," : "").append(std::to_string(extent));
  }
  return text + "]";
}

Strides contiguous_strides(const Shape& shape) {
  Strides strides(shape.size());
  std::int64_t stride = 1;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    strides[axis] = stride;
    stride *= std::max<std::int64_t>(shape[axis], 1);
  }
  return strides;
}

Status check_layout(const TensorInfo& tensor) {
  const Shape& shape = tensor.shape;
  if (shape.size() > kMaxRank) {
    return invalid("rank " + std::to_string(shape.size()) + " is over the limit of " +
                   std::to_string(kMaxRank));
  }
  if (any_negative(shape)) return invalid("shape " + to_string(shape) + " has a negative extent");
  if (!tensor.strides.empty() && tensor.strides.size() != shape.size()) {
    return invalid("strides " + to_string(tensor.strides) + " do not have the rank of shape " +
                   to_string(shape));
  }
  if (any_negative(tensor.strides)) {
    return invalid("strides " + to_string(tensor.strides) + " include a negative one");
  }
  if (bytes_overflow(tensor)) {
    return invalid("shape " + to_string(shape) + " spans more than the limit of 2^" +
                   std::to_string(kAddressBits) + " - 1 bytes");
  }
  return {};
}

Result<Shape> broadcast(const Shape& a, const Shape& b) {
  Shape shape = a.size() >= b.size() ? a : b;
  const Shape& shorter = a.size() >= b.size() ? b : a;
  for (std::size_t back = 1; back <= shorter.size(); ++back) {
    std::int64_t& extent = shape[shape.size() - back];
    const std::int64_t other = shorter[shorter.size() - back];
    if (extent == 1) {
      extent = other;
    } else if (other != 1 && other != extent) {
      return invalid("shapes " + to_string(a) + " and " + to_string(b) +
                     " do not broadcast: axis -" + std::to_string(back) + " has extents " +
                     std::to_string(a[a.size() - back]) + " and " +
                     std::to_string(b[b.size() - back]));
    }
  }
  return shape;
}

Strides broadcast_strides(const TensorInfo& tensor, const Shape& shape) {
  Strides strides(shape.size(), 0);
  const std::size_t missing = shape.size() - tensor.shape.size();
  for (std::size_t axis = 0; axis < tensor.shape.size(); ++axis) {
    if (tensor.shape[axis] != 1) strides[missing + axis] = tensor.strides[axis];
  }
  return strides;
}

std::int64_t span_bytes(const TensorInfo& tensor) {
  if (is_empty(tensor.shape)) return 0;
  std::int64_t elements = 1;
  for (std::size_t axis = 0; axis < tensor.shape.size(); ++axis) {
    elements += (tensor.shape[axis] - 1) * tensor.strides[axis];
  }
  return elements * static_cast<std::int64_t>(size_of(tensor.type));
}

bool may_overlap_itself(const TensorInfo& tensor) {
  if (is_empty(tensor.shape)) return false;
  std::vector<std::pair<std::int64_t, std::int64_t>> axes;
  for (std::size_t axis = 0; axis < tensor.shape.size(); ++axis) {
    if (tensor.shape[axis] > 1) axes.emplace_back(tensor.strides[axis], tensor.shape[axis]);
  }
  std::sort(axes.begin(), axes.end());
  std::int64_t reach = 0;
  for (const auto& [stride, extent] : axes) {
    if (stride <= reach) return true;
    reach += stride * (extent - 1);
  }
  return false;
}

}  // namespace ew

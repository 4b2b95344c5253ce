#include "datasets/value_lists.hpp"

#include <algorithm>

#include "reference/ops/float_format.hpp"
#include "reference/ops/integer_draws.hpp"

namespace ew {
namespace {

using portable::two_to;

Bits quiet_nan(Type type) { return infinity_bits(type) | Bits{1} << (fraction_width(type) - 1); }

std::vector<Bits> special_floats(const FloatFormat& f) {
  const Bits minus = top_bit(f.type);
  const Bits infinity = infinity_bits(f.type);
  return {0,         minus,      infinity, minus | infinity, quiet_nan(f.type), infinity + 1,
          f.bits(1), f.bits(-1), 1,        infinity - 1,     f.bits(-2),        f.bits(2.5)};
}

std::vector<Bits> limit_floats(const FloatFormat& f) {
  const Bits infinity = infinity_bits(f.type);
  std::vector<Bits> list = {0, 1, infinity - 1, infinity, infinity + 1, quiet_nan(f.type)};
  list.push_back(mask_of(f.type) >> 1U);
  for (const double value : {1.5, 2.0, 2.5, 3.0, two_to(f.top), two_to(f.digits + 1), 0x1p31}) {
    list.push_back(f.bits(value));
  }
  for (const double value : {f.least_normal(), 0.5, 1.0, two_to(f.digits), two_to(f.top / 2 + 1)}) {
    list.insert(list.end(), {f.bits(value) - 1, f.bits(value), f.bits(value) + 1});
  }
  for (std::size_t i = list.size(); i-- > 0;) list.push_back(list[i] | top_bit(f.type));
  return list;
}

// Values that are out of the type's range wrap round.
std::vector<Bits> distinct_elements(Type type, const std::vector<ExactInteger>& values) {
  std::vector<Bits> list;
  list.reserve(values.size());
  for (const ExactInteger value : values) list.push_back(static_cast<Bits>(value) & mask_of(type));
  std::sort(list.begin(), list.end());
  list.erase(std::unique(list.begin(), list.end()), list.end());
  return list;
}

}  // namespace

std::vector<Bits> special_values(const TensorInfo& tensor) {
  if (is_float(tensor.type)) return special_floats(FloatFormat(tensor.type));
  if (tensor.type == Type::boolean) return {0, 1};
  const TypeInfo& row = info(tensor.type);
  const std::int64_t zero = tensor.quantization.zero_point;
  return distinct_elements(tensor.type, {zero, zero + 1, zero - 1, zero + 2, row.min, row.min + 1,
                                         row.max, top_bit(tensor.type)});
}

Bits nearest_element(const TensorInfo& tensor, double value) {
  if (is_float(tensor.type)) return from_real(tensor.type, value);
  return saturated(tensor.type, std::llround(value) + tensor.quantization.zero_point);
}

std::vector<Bits> favoured_values(const TensorInfo& tensor) {
  std::vector<Bits> list = special_values(tensor);
  const auto add = [&](double value) {
    const Bits element = nearest_element(tensor, value);
    if (std::ranges::count(list, element) == 0) list.push_back(element);
  };
  for (const double value : {2., 3., 4., 6., 7., 8., 10., 16., 255., 256., -2., -3., -4.})
    add(value);
  for (const double value : {0.5, -0.5, 0.25, 1.5, 1.0 / 3, 0.1}) add(value);
  if (is_quantized(tensor.type)) {
    for (const double real : {1., -1., 2., 0.5})
      add(std::clamp(real / tensor.quantization.scale, -1e6, 1e6));
  }
  return list;
}

std::vector<Bits> limit_values(const TensorInfo& tensor) {
  if (is_float(tensor.type)) return limit_floats(FloatFormat(tensor.type));
  if (tensor.type == Type::boolean) return {0, 1};
  const ExactInteger top = top_bit(tensor.type);
  const std::int64_t zero = tensor.quantization.zero_point;
  std::vector<ExactInteger> values;
  // At 2^24 and at 2^53, f32 and f64 stop holding every integer.
  const auto powers =
      tensor.type == Type::s64 ? std::array{1, 8, 24, 31, 32, 53} : std::array{1, 7, 8, 15, 16, 24};
  std::vector<ExactInteger> sizes = {root_of_max(tensor.type), top / 2, top};
  for (const int power : powers) sizes.push_back(ExactInteger{1} << power);
  for (const ExactInteger size : sizes) {
    for (const int step : {-1, 0, 1}) {
      values.insert(values.end(), {zero + size + step, zero - size + step});
    }
  }
  values.insert(values.end(), {zero, info(tensor.type).min, info(tensor.type).max});
  return distinct_elements(tensor.type, values);
}

}  // namespace ew

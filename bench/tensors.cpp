#include "bench/tensors.hpp"

#include <algorithm>
#include <cstring>

#include "core/element.hpp"
#include "core/shapes.hpp"
#include "datasets/random.hpp"
#include "reference/compare.hpp"
#include "support/elements.hpp"
#include "validation/fp_mode.hpp"

namespace ew::bench {
namespace {

enum class Side { a, b };

double draw_float(Op op, Side side, Random& random) {
  switch (op) {
    case Op::exp:
    case Op::sin: return random.uniform(-10, 10);
    case Op::log:
    case Op::rsqrt: return random.uniform(0.01, 100);
    case Op::round: return random.uniform(-100, 100);
    case Op::pow: return side == Side::a ? random.uniform(0.1, 10) : random.uniform(-3, 3);
    case Op::div: return side == Side::a ? random.uniform(-4, 4) : random.uniform(0.25, 4);
    case Op::prelu: return side == Side::a ? random.uniform(-4, 4) : random.uniform(0.01, 0.3);
    default: return random.uniform(-4, 4);
  }
}

double draw_element(Op op, Side side, const TensorInfo& tensor, Random& random) {
  if (is_float(tensor.type)) return draw_float(op, side, random);
  const TypeInfo& row = info(tensor.type);
  if (op != Op::div || side == Side::a) {
    return static_cast<double>(random.between(row.min, row.max));
  }
  if (is_integer(tensor.type)) return static_cast<double>(random.between(1, 100));
  const std::int64_t code = random.between(row.min, row.max - 1);
  return static_cast<double>(code < tensor.quantization.zero_point ? code : code + 1);
}

PageAlignedBytes draw_tensor(Op op, Side side, const TensorInfo& tensor) {
  // Data repeat after this many elements, which is more than a branch predictor can learn.
  constexpr std::int64_t kPeriod = 1 << 18;
  PageAlignedBytes bytes(static_cast<std::size_t>(span_bytes(tensor)));
  Random random(static_cast<std::uint64_t>(side));
  const std::int64_t drawn = std::min(kPeriod, element_count(tensor.shape));
  for (std::int64_t i = 0; i < drawn; ++i) {
    write_element(tensor.type, bytes.data(), i, draw_element(op, side, tensor, random));
  }
  const std::size_t period = kPeriod * size_of(tensor.type);
  for (std::size_t start = period; start < bytes.size(); start += period) {
    std::memcpy(bytes.data() + start, bytes.data(), std::min(period, bytes.size() - start));
  }
  return bytes;
}

std::vector<Range> checked_ranges(std::int64_t count) {
  constexpr std::int64_t kStretches = 64;
  constexpr std::int64_t kLength = 4096;
  if (count <= kStretches * kLength) return {{0, count}};
  std::vector<Range> ranges;
  for (std::int64_t i = 0; i < kStretches; ++i) {
    const std::int64_t begin = (count - kLength) * i / (kStretches - 1);
    ranges.push_back({begin, begin + kLength});
  }
  return ranges;
}

}  // namespace

Tensors::Tensors(const Problem& problem)
    : problem_(problem),
      a_(draw_tensor(problem.cell.op, Side::a, problem.a)),
      b_(problem.unary() ? PageAlignedBytes(0) : draw_tensor(problem.cell.op, Side::b, problem.b)),
      out_(static_cast<std::size_t>(span_bytes(problem.out))) {}

Result<std::string> Tensors::check(Prepared& kernel, int true_value) const {
  // Otherwise the output of the kernel before would pass for this one's.
  std::memset(out_.data(), 0x5A, out_.size());
  if (Status status = kernel.run(buffers(), problem_.all()).status; !status) return status;
  set_fp_mode(kDefaultFpMode);
  for (const Range range : checked_ranges(problem_.all().end)) {
    const reference::Comparison comparison =
        reference::compare(problem_, buffers(), range, true_value);
    if (comparison.mismatches > 0) {
      return "wrong " + sample_text(problem_, comparison.first.front());
    }
  }
  return std::string();
}

}  // namespace ew::bench

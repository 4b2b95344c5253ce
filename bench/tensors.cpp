#include "bench/tensors.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/element.hpp"
#include "core/shapes.hpp"
#include "datasets/random.hpp"
#include "reference/tensor.hpp"
#include "support/elements.hpp"
#include "validation/fp_mode.hpp"
#include "validation/judge/compare.hpp"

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

std::size_t bytes_of(const TensorInfo& tensor) {
  return static_cast<std::size_t>(span_bytes(tensor));
}

// Whole pages, with a spare one for a plug-in that declares that it reads past its inputs.
std::size_t room_for(const TensorInfo& tensor) { return (bytes_of(tensor) + 8191) / 4096 * 4096; }

void draw_tensor(Op op, Side side, const TensorInfo& tensor, std::span<char> bytes) {
  // Data repeat after this many elements, which is more than a branch predictor can learn.
  constexpr std::int64_t kPeriod = 1 << 18;
  Random random(static_cast<std::uint64_t>(side));
  const std::int64_t drawn = std::min(kPeriod, element_count(tensor.shape));
  for (std::int64_t i = 0; i < drawn; ++i) {
    write_element(tensor.type, bytes.data(), i, draw_element(op, side, tensor, random));
  }
  const std::size_t period = kPeriod * size_of(tensor.type);
  for (std::size_t start = period; start < bytes.size(); start += period) {
    std::memcpy(bytes.data() + start, bytes.data(), std::min(period, bytes.size() - start));
  }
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

// Far more than any approximation or fixed-point shortcut costs.
bool plainly_differ(const Cell& cell, double expected, double got) {
  if (got == expected || (std::isnan(got) && std::isnan(expected))) return false;
  double allowed = 0;
  if (is_float(cell.out)) allowed = 0.02 * (std::fabs(expected) + 1);
  if (is_quantized(cell.out)) allowed = 2;
  return !(std::fabs(got - expected) <= allowed);
}

}  // namespace

Tensors::Tensors(const Problem& problem)
    : problem_(problem),
      memory_(room_for(problem.a) + room_for(problem.b) + room_for(problem.out)),
      a_(memory_.data(), bytes_of(problem.a)),
      b_(a_.data() + room_for(problem.a), problem.unary() ? 0 : bytes_of(problem.b)),
      out_(b_.data() + room_for(problem.b), bytes_of(problem.out)),
      expected_(out_.size()) {
  draw_tensor(problem.cell.op, Side::a, problem.a, a_);
  if (!problem.unary()) draw_tensor(problem.cell.op, Side::b, problem.b, b_);
  for (const Range range : checked_ranges(problem.all().end)) {
    reference::run(problem, {a_.data(), b_.data(), expected_.data()}, range).check();
  }
}

std::size_t Tensors::bytes_for(const Problem& problem) {
  return bytes_of(problem.a) + (problem.unary() ? 0 : bytes_of(problem.b)) + bytes_of(problem.out);
}

Verdict Tensors::check(Prepared& kernel, const Problem& problem, int true_value) const {
  // Otherwise the output of the kernel before would pass for this one's.
  std::memset(out_.data(), 0x5A, out_.size());
  Verdict verdict{kernel.run(buffers(), problem.all()).status};
  set_fp_mode(kDefaultFpMode);
  const auto element = static_cast<std::int64_t>(size_of(problem.out.type));
  for (const Range range : checked_ranges(problem.all().end)) {
    if (!verdict.status) return {verdict.status};
    // Under QEMU the reference is most of the cost, so it runs again only for an output that
    // differs.
    const std::int64_t start = range.begin * element;
    if (problem.rounding == problem_.rounding &&
        std::memcmp(out_.data() + start, expected_.data() + start,
                    static_cast<std::size_t>(range.end * element - start)) == 0) {
      continue;
    }
    const Comparison strict = compare(problem, buffers(), range, {}, true_value);
    if (strict.mismatches == 0) continue;
    if (verdict.miss.empty()) verdict.miss = sample_text(problem, strict.first.front());
    static const Contract inference = builtin_contract("inference").value();
    const Terms& terms = inference.of(problem.cell);
    if (compare(problem, buffers(), range, terms, true_value).mismatches > 0) verdict.coarse = true;
    verdict.status = check_loosely(range, true_value);
  }
  return verdict.status ? verdict : Verdict{verdict.status};
}

Status Tensors::check_loosely(Range range, int true_value) const {
  const Cell& cell = problem_.cell;
  // A comparison of quantized inputs that are nearly equal may go either way.
  std::int64_t excused =
      is_comparison(cell.op) && is_quantized(cell.a) ? (range.end - range.begin) / 100 : 0;
  for (std::int64_t i = range.begin; i < range.end; ++i) {
    double expected = read_element(cell.out, expected_.data(), i);
    if (is_comparison(cell.op) && expected != 0) expected = true_value;
    const double got = read_element(cell.out, out_.data(), i);
    if (plainly_differ(cell, expected, got) && excused-- == 0) {
      return {Code::failed, "wrong at " + index_text(problem_.out.shape, i) + ": expected " +
                                element_text(cell.out, expected) + ", got " +
                                element_text(cell.out, got)};
    }
  }
  return {};
}

}  // namespace ew::bench

#include "bench/tensors.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "core/element.hpp"
#include "core/shapes.hpp"
#include "reference/ops/integer_draws.hpp"
#include "reference/tensor.hpp"
#include "support/elements.hpp"
#include "support/fp_mode.hpp"
#include "support/random.hpp"
#include "validation/judge/judge_tensor.hpp"

namespace ew::bench {
namespace {

// The range of a float input. That of a cast fits the output's type, as a network's would.
Interval float_range(const Cell& cell, std::size_t input) {
  const PerInput<Interval>& floats = record_of(cell.op).benchmark.floats;
  if (cell.op != Op::cast) return floats[input];
  if (is_quantized(cell.out)) return {-4, 4};
  return {kUnsignedIntegers.has(cell.out) ? 0 : floats[input].low, floats[input].high};
}

// Whether integers from the type's whole range would nearly all reach a bound or overflow.
bool needs_small_integers(const Cell& cell) {
  return is_integer(cell.a()) &&
         (cell.op == Op::clamp || (cell.op == Op::cast && !is_integer(cell.out)));
}

Bits draw_element(const Cell& cell, std::size_t input, const TensorInfo& tensor, Random& random) {
  const Type type = tensor.type;
  const BenchmarkInputs& ranges = record_of(cell.op).benchmark;
  if (cell.op == Op::cast && cell.out == Type::boolean && random.one_in(2)) return 0;
  if (is_float(type)) {
    const Interval range = float_range(cell, input);
    return from_real(type, random.uniform(range.low, range.high));
  }
  if (needs_small_integers(cell))
    return from_integer(type, random.between(std::max<std::int64_t>(info(type).min, -127), 127));
  if (type == Type::s64 && (input != 1 || !ranges.nonzero_b)) return any_element(type, random);
  const TypeInfo& row = info(type);
  if (input != 1 || !ranges.nonzero_b) return from_integer(type, random.between(row.min, row.max));
  if (is_integer(type)) return from_integer(type, random.between(1, 100));
  const std::int64_t code = random.between(row.min, row.max - 1);
  return from_integer(type, code < tensor.quantization.zero_point ? code : code + 1);
}

// Returns the part of `allowed` that lies in `usual`. If the two do not meet, it returns the
// nearest part of `allowed` that is no wider than `usual`.
Interval nearest_part(Interval allowed, Interval usual) {
  const double width = usual.high - usual.low;
  if (allowed.low > usual.high) return {allowed.low, std::min(allowed.high, allowed.low + width)};
  if (allowed.high < usual.low) return {std::max(allowed.low, allowed.high - width), allowed.high};
  return {std::max(allowed.low, usual.low), std::min(allowed.high, usual.high)};
}

// The sweep's `confine` does not serve here, because it favours subnormals, which are slow.
Bits draw_allowed(const Cell& cell, std::size_t input, const TensorInfo& tensor,
                  const std::optional<Interval>& allowed, Random& random) {
  const Type type = tensor.type;
  const Bits usual = draw_element(cell, input, tensor, random);
  if (!allowed || allowed->holds(to_real(type, usual))) return usual;
  if (type == Type::s64) return from_real(type, random.uniform(allowed->low, allowed->high));
  if (!is_float(type)) {
    return from_integer(type, random.between(static_cast<std::int64_t>(allowed->low),
                                             static_cast<std::int64_t>(allowed->high)));
  }
  const Interval part = nearest_part(*allowed, float_range(cell, input));
  return from_real(type, random.uniform(part.low, part.high));
}

std::size_t bytes_of(const TensorInfo& tensor) {
  return static_cast<std::size_t>(span_bytes(tensor));
}

// Whole pages, with a spare one for a plug-in that declares that it reads past its inputs.
std::size_t room_for(const TensorInfo& tensor) { return (bytes_of(tensor) + 8191) / 4096 * 4096; }

void draw_tensor(const Cell& cell, std::size_t input, const TensorInfo& tensor,
                 const std::optional<Interval>& allowed, std::span<char> bytes) {
  // Data repeat after this many elements, which is more than a branch predictor can learn.
  constexpr std::int64_t kPeriod = 1 << 18;
  Random random(input);
  const std::int64_t drawn = std::min(kPeriod, element_count(tensor.shape));
  for (std::int64_t i = 0; i < drawn; ++i) {
    write_bits(tensor.type, bytes.data(), i, draw_allowed(cell, input, tensor, allowed, random));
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

// Fails if the output is so far off that timing it would mean nothing. The bounds are far more than
// any approximation or fixed-point shortcut costs, and they are never tighter than the contract.
Status check_loosely(const Problem& problem, const Buffers& buffers, Range range, Terms loose,
                     int true_value) {
  const Cell& cell = problem.cell;
  const auto loosen = [&](auto& bounds) {
    // A band's bound that is not set follows the whole contract's, which is loosened too.
    const auto raise = [](auto& bound, double least) {
      if (std::optional<double>(bound).value_or(least) < least) bound = least;
    };
    raise(bounds.absolute, 0.02);
    raise(bounds.relative, 0.02);
    if (is_quantized(cell.out)) raise(bounds.steps, 2);
  };
  loosen(loose);
  std::ranges::for_each(loose.bands, loosen);
  const TensorVerdict verdict = judge_tensor(problem, buffers, range, loose, true_value);
  // A comparison of quantized inputs that are nearly equal may go either way.
  const std::int64_t excused =
      is_comparison(cell.op) && is_quantized(cell.a()) ? (range.end - range.begin) / 100 : 0;
  if (verdict.mismatches <= excused) return {};
  const JudgedElement& first = verdict.first.front();
  return {Code::failed, "wrong at " + index_text(problem.out.shape, first.index) + ": expected " +
                            element_text(cell.out, first.expected) + ", got " +
                            element_text(cell.out, first.got)};
}

std::size_t sum_over_tensors(const Problem& problem, std::size_t (*size)(const TensorInfo&)) {
  std::size_t sum = size(problem.out);
  for (const TensorInfo& input : problem.inputs) sum += size(input);
  return sum;
}

// A unary op leaves room for a second input. A kernel's time depends on how far its output lies
// from its input, and stored baselines were measured with that gap.
std::size_t gap_before_output(const Problem& problem) {
  return is_unary(problem.cell.op) ? room_for(problem.a()) : 0;
}

}  // namespace

Tensors::Tensors(const Problem& problem, const Terms& terms, LayerDataId data)
    : problem_(problem),
      terms_(terms),
      memory_(sum_over_tensors(problem, room_for) + gap_before_output(problem)),
      expected_(bytes_of(problem.out)) {
  char* next = memory_.data();
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    const TensorInfo& input = problem.inputs[i];
    draw_tensor(problem.cell, i, input, terms.ranges[i], {next, bytes_of(input)});
    if (data != 0) std::ranges::copy(layer_data(data).values_of(i, true), next);
    inputs_[i] = std::exchange(next, next + room_for(input));
  }
  out_ = {next + gap_before_output(problem), bytes_of(problem.out)};
  for (const Range range : checked_ranges(problem.all().end)) {
    reference::run(problem, {inputs_, expected_.data()}, range).check();
  }
}

std::size_t Tensors::bytes_for(const Problem& problem) {
  return sum_over_tensors(problem, bytes_of);
}

Status Tensors::run_once(Prepared& kernel) const {
  // Otherwise the output of the kernel before would pass for this one's.
  std::memset(out_.data(), 0x5A, out_.size());
  const RunResult result = kernel.run(buffers(), problem_.all());
  set_fp_mode(kDefaultFpMode);
  return result.status;
}

Verdict Tensors::judge_output(const Problem& problem, int true_value) const {
  Verdict verdict;
  const auto element = static_cast<std::int64_t>(size_of(problem.out.type));
  for (const Range range : checked_ranges(problem.all().end)) {
    // Under QEMU the reference is most of the cost, so it runs again only for an output that
    // differs.
    const std::int64_t start = range.begin * element;
    if (problem.parameters.rounding == problem_.parameters.rounding &&
        std::memcmp(out_.data() + start, expected_.data() + start,
                    static_cast<std::size_t>(range.end * element - start)) == 0) {
      continue;
    }
    const TensorVerdict judged = judge_tensor(problem, buffers(), range, terms_, true_value);
    if (judged.mismatches == 0) continue;
    if (verdict.miss.empty()) verdict.miss = sample_text(problem, judged.first.front());
    static const Contract inference = builtin_contract("inference").value();
    const Terms& terms = inference.of(problem.cell);
    if (judge_tensor(problem, buffers(), range, terms, true_value).mismatches > 0)
      verdict.coarse = true;
    if (Status loose = check_loosely(problem, buffers(), range, terms_, true_value); !loose) {
      return {std::move(loose)};
    }
  }
  return verdict;
}

}  // namespace ew::bench

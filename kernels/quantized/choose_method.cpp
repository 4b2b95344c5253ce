#include "kernels/quantized/choose_method.hpp"

#include "core/parameters.hpp"

namespace ew::cpu {
namespace {

bool has_method(const Target& target, const Cell& cell, Method method) {
  return target.kernels[index_of(cell)][method] != nullptr;
}

// Where the quantizations are equal, some binary ops are the integer op on the codes themselves.
std::optional<Cell> equivalent_integer_cell(const Cell& cell, const Quantizations& quant) {
  const Type codes = info(cell.a()).storage;
  if (quant.a != quant.b) return std::nullopt;
  if (is_comparison(cell.op)) return uniform_cell(cell.op, codes);
  if (quant.a != quant.out) return std::nullopt;
  if (is_min_or_max(cell.op)) return uniform_cell(cell.op, codes);
  if (is_sum(cell.op) && quant.a.zero_point == 0) {
    return uniform_cell(cell.op, codes, Overflow::saturate);
  }
  return std::nullopt;
}

template <class Params>
std::optional<MethodChoice> if_prepared(const Cell& cell, Method method,
                                        const std::optional<Params>& params) {
  return params ? std::optional(MethodChoice{cell, method, *params}) : std::nullopt;
}

std::optional<MethodChoice> choose_for_sum(const Cell& cell, const Quantizations& quant,
                                           const Target& base) {
  if (cell.a() == Type::qsymm16) {
    const auto sum = make_fixed_point16_sum(cell, quant);
    return sum ? std::optional(MethodChoice{cell, sum->method, sum->params}) : std::nullopt;
  }
  const auto fixed = make_fixed_point(cell, quant);
  if (!fixed) return std::nullopt;
  if (fixed->method == kFixedPoint && has_method(base, cell, kLongMultiply)) {
    if (const auto params = make_long_multiply(cell, quant)) {
      return MethodChoice{cell, kLongMultiply, *params};
    }
  }
  return MethodChoice{cell, fixed->method, fixed->params};
}

std::optional<MethodChoice> choose_for_mul(const Cell& cell, const Quantizations& quant,
                                           const Target& base) {
  if (cell.a() == Type::qsymm16) {
    const auto fused = if_prepared(cell, kVerifiedFma, find_fused_factors(cell, quant));
    return fused ? fused : if_prepared(cell, kFixedPoint, make_fixed_point16_mul(quant));
  }
  const auto verified = [&](bool in_integers) {
    return in_integers ? if_prepared(cell, kVerifiedInteger, find_integer_multiplier(cell, quant))
                       : if_prepared(cell, kVerifiedFma, find_fma_multiplier(cell, quant));
  };
  const std::optional<MethodChoice> faster = verified(base.rounding_multiply_is_fast);
  return faster ? faster : verified(!base.rounding_multiply_is_fast);
}

// Tries the methods that were written for particular ops, which are the fastest.
std::optional<MethodChoice> choose_specialized(const Cell& cell, const Quantizations& quant,
                                               const Target& base) {
  if (is_sum(cell.op)) return choose_for_sum(cell, quant, base);
  if (cell.op == Op::mul) return choose_for_mul(cell, quant, base);
  if (!has_method(base, cell, kVerifiedFma)) return std::nullopt;
  if (has_method(base, cell, kVerifiedInteger)) {
    if (const auto params = find_min_max_multipliers(cell, quant))
      return MethodChoice{cell, kVerifiedInteger, *params};
  }
  return if_prepared(cell, kVerifiedFma, find_fused_factors(cell, quant));
}

std::optional<MethodChoice> choose_estimate(const Cell& cell, const Quantizations& quant,
                                            const Target& base) {
  if (!has_method(base, cell, kEstimate)) return std::nullopt;
  return kQuantized8.has(cell.a()) ? if_prepared(cell, kEstimate, make_estimate8(cell, quant))
                                   : if_prepared(cell, kEstimate, make_estimate16(cell, quant));
}

MethodChoice choose_binary(const Cell& cell, const Quantizations& quant, const Target& base) {
  const std::optional<Cell> on_codes = equivalent_integer_cell(cell, quant);
  if (on_codes && has_kernel(base, *on_codes)) return {*on_codes};
  if (is_comparison(cell.op)) return {cell, kScaleRatio, make_scale_ratio(cell, quant)};
  if (const auto specialized = choose_specialized(cell, quant, base)) return *specialized;
  if (const auto estimate = choose_estimate(cell, quant, base)) return *estimate;
  return {cell, kF64, quant};
}

ClampParams clamp_to(CodeRange range) { return {{}, {range.low, range.high}, nullptr}; }

// A unary method applies the bounds by itself.
MethodChoice choose_unary(const Problem& problem, const Quantizations& quant, CodeRange range,
                          const Target& base) {
  const Cell& cell = problem.cell;
  if (cell.op == Op::relu) range.low = quant.out.zero_point;
  if ((cell.op == Op::relu || cell.op == Op::clamp) && quant.a == quant.out)
    return {.cell = uniform_cell(Op::clamp, info(cell.a()).storage), .clamp = clamp_to(range)};
  if (has_method(base, cell, kTable)) {
    const TableEntryFunction real_result = base.table_entries[index_of(cell)];
    const double alpha = problem.parameters.alpha.value_or(0);
    const Table table = make_table(cell, quant, range, real_result, alpha);
    if (has_method(base, cell, kVerifiedInteger)) {
      if (const auto slopes = find_slopes(cell, quant, table, real_result, alpha))
        return {cell, kVerifiedInteger, *slopes};
    }
    return {cell, kTable, table};
  }
  if (has_method(base, cell, kVerifiedFma) && products_round_once(cell, quant.a))
    return {cell, kVerifiedFma, quant};
  if (is_float(cell.out)) return {cell, kDequantize, quant};
  return {cell, kEstimate, make_requantize(cell, quant, range)};
}

MethodChoice choose_plain(const Problem& problem) {
  MethodChoice choice{problem.cell, kPlain, problem.parameters.alpha.value_or(0)};
  const std::optional<Clamp>& clamp = problem.parameters.clamp;
  if (clamp && is_float(problem.cell.out)) {
    choice.clamp = {
        {static_cast<float>(to_double(clamp->low)), static_cast<float>(to_double(clamp->high))},
        {},
        nullptr};
  } else if (clamp) {
    choice.clamp =
        clamp_to({std::get<std::int64_t>(clamp->low), std::get<std::int64_t>(clamp->high)});
  }
  return choice;
}

}  // namespace

bool has_kernel(const Target& target, const Cell& cell) {
  const std::size_t index = index_of(cell);
  return index < kCellCount &&
         std::ranges::any_of(
             target.kernels[index], [](const Kernel* kernel) { return kernel != nullptr; });
}

MethodChoice choose_method(const Problem& problem, const Target& base) {
  const Cell& cell = problem.cell;
  if (!has_scales(cell)) return choose_plain(problem);
  const Quantizations quant{problem.a().quantization, problem.b().quantization,
                            problem.out.quantization, problem.parameters.rounding};
  const std::optional<Clamp>& clamp = problem.parameters.clamp;
  const CodeRange range = clamp ? CodeRange{quantize(to_double(clamp->low), cell.out, quant),
                                            quantize(to_double(clamp->high), cell.out, quant)}
                                : CodeRange{info(cell.out).min, info(cell.out).max};
  if (is_unary(cell.op)) return choose_unary(problem, quant, range, base);
  MethodChoice choice = choose_binary(cell, quant, base);
  if (clamp) choice.clamp = clamp_to(range);
  return choice;
}

}  // namespace ew::cpu

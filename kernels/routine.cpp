#include "kernels/routine.hpp"

#include <array>
#include <numeric>
#include <span>

namespace ew::cpu {
namespace {

struct Choice {
  Cell cell;
  Method method = kPlain;
  Params params = {};
};

// The integer cell that gives the same codes, where the quantizations make it so.
std::optional<Cell> cell_on_codes(const Cell& cell, const Recipe& recipe) {
  const Type codes = info(cell.a()).storage;
  if (is_unary(cell.op) || recipe.a != recipe.b) return std::nullopt;
  if (is_comparison(cell.op)) return uniform_cell(cell.op, codes);
  if (recipe.a != recipe.out) return std::nullopt;
  if (cell.op == Op::min || cell.op == Op::max) return uniform_cell(cell.op, codes);
  if (is_sum(cell.op) && recipe.a.zero_point == 0) {
    return uniform_cell(cell.op, codes, Overflow::saturate);
  }
  return std::nullopt;
}

Choice choose_for_sum(const Cell& cell, const Recipe& recipe, const Target& base) {
  if (cell.a() == Type::qsymm16) {
    if (const auto sum = make_wide_sum(cell, recipe)) return {cell, kFixedPoint, *sum};
    return {cell, kRecipe, recipe};
  }
  const std::optional<FixedPointPlan> plan = make_fixed_point(cell, recipe);
  if (!plan) return {cell, kRecipe, recipe};
  if (plan->tie_heavy) return {cell, kFixedTies, plan->params};
  if (base.kernels[index_of(cell)][kDigits] != nullptr) {
    if (const auto digits = make_digits(cell, recipe)) return {cell, kDigits, *digits};
  }
  return {cell, kFixedPoint, plan->params};
}

// What is faster than an estimate, if the scales allow it.
std::optional<Choice> choose_shortcut(const Cell& cell, const Recipe& recipe, const Target& base) {
  const auto choice = [&](Method method, const auto& params) {
    return params ? std::optional(Choice{cell, method, *params}) : std::nullopt;
  };
  if (cell.a() == Type::qsymm16)
    return cell.op == Op::mul ? choice(kFixedPoint, make_wide_product(recipe)) : std::nullopt;
  if (cell.op == Op::min || cell.op == Op::max) return choice(kProven, prove_choice(cell, recipe));
  if (cell.op != Op::mul) return std::nullopt;
  const auto product = [&](bool in_integers) {
    return in_integers ? choice(kProven, prove_integer_product(cell, recipe))
                       : choice(kProvenFused, prove_fused_product(cell, recipe));
  };
  const std::optional<Choice> faster = product(base.fraction_is_fast);
  return faster ? faster : product(!base.fraction_is_fast);
}

Choice choose(const Problem& problem, const Target& base) {
  const Cell& cell = problem.cell;
  if (!is_quantized(cell.a())) return {cell};
  const Recipe recipe{problem.a().quantization, problem.b().quantization, problem.out.quantization,
                      problem.parameters.rounding};
  if (const std::optional<Cell> on_codes = cell_on_codes(cell, recipe)) return {*on_codes};
  if (is_unary(cell.op)) return {cell, kTable, make_table(cell, recipe)};
  if (is_comparison(cell.op)) return {cell, kRatio, make_ratio(cell, recipe)};
  if (is_sum(cell.op)) return choose_for_sum(cell, recipe, base);
  if (const auto shortcut = choose_shortcut(cell, recipe, base)) return *shortcut;
  if (size_of(cell.a()) == 1) {
    if (const auto estimate = make_scaled_estimate(cell, recipe))
      return {cell, kEstimate, *estimate};
  } else if (const auto estimate = make_estimate(cell, recipe)) {
    return {cell, kEstimate, *estimate};
  }
  return {cell, kRecipe, recipe};
}

// The last of the targets that has the kernel.
const NamedTarget& best_target(std::span<const NamedTarget> targets, std::size_t cell,
                               Method method) {
  return *std::find_if(targets.rbegin(), targets.rend(), [&](const NamedTarget& named) {
    return named.target->kernels[cell][method] != nullptr;
  });
}

}  // namespace

Routine::Routine(const Problem& problem, const UsableIsa& isa, bool extensions)
    : base_(isa.targets.front().target), isa_(isa.isa) {
  const std::span targets(isa.targets.data(), extensions ? isa.targets.size() : 1);
  const Choice choice = choose(problem, *base_);
  const std::size_t cell = index_of(choice.cell);
  const NamedTarget& named = best_target(targets, cell, choice.method);
  kernel_ = named.target->kernels[cell][choice.method];
  extension_ = named.extension;
  method_ = choice.method;
  storage_ = choice.params;
  params_ = std::visit([](const auto& params) -> const void* { return &params; }, storage_);

  if (kernel_->heavy && kernel_->lane_bytes == 1 && base_->lookup_is_fast) {
    // Every cell that has kTable has the same kernel.
    static const std::size_t kUnaryCell = index_of(uniform_cell(Op::abs, Type::qasymm8));
    lookup_ = best_target(targets, kUnaryCell, kTable).target->kernels[kUnaryCell][kTable];
  }
}

void Routine::run_by_table(Form form, const void* a, const void* b, void* out, std::size_t length,
                           const Rows& rows) const {
  static constexpr Table kEveryByte = [] {
    Table bytes;
    std::iota(bytes.begin(), bytes.end(), 0);
    return bytes;
  }();
  const bool single_a = form == kSingleA;
  for (std::ptrdiff_t row = 0; row < static_cast<std::ptrdiff_t>(rows.count); ++row) {
    const auto* a_row = static_cast<const std::uint8_t*>(a) + row * rows.a_step;
    const auto* b_row = static_cast<const std::uint8_t*>(b) + row * rows.b_step;
    Table table;
    kernel_->forms[form](single_a ? a_row : kEveryByte.data(), single_a ? kEveryByte.data() : b_row,
                         table.data(), table.size(), kOneRow, params_);
    lookup_->forms[kBothContiguous](single_a ? b_row : a_row, nullptr,
                                    static_cast<std::uint8_t*>(out) + row * rows.out_step, length,
                                    kOneRow, &table);
  }
}

std::string Routine::name() const {
  static constexpr std::array<const char*, kMethodCount> kSuffixes = {
      "",        "/table", "/f64",    "/estimate",    "/fixed-point", "/fixed-ties",
      "/digits", "/ratio", "/proven", "/proven-fused"};
  std::string text(ew::name(isa_));
  if (*extension_ != '\0') text.append(".").append(extension_);
  return text + kSuffixes[method_];
}

}  // namespace ew::cpu

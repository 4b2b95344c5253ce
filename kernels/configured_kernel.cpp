#include "kernels/configured_kernel.hpp"

#include <numeric>
#include <span>
#include <utility>

#include "kernels/neon32_limits.hpp"

namespace ew::cpu {
namespace {

// The ending of a kernel's name. Users' results hold these, so they do not change.
std::string_view suffix_of(Method method) {
  switch (method) {
    case kTable: return "/table";
    case kF64: return "/f64";
    case kEstimate: return "/estimate";
    case kFixedPoint: return "/fixed-point";
    case kFixedPointExactTies: return "/fixed-ties";
    case kLongMultiply: return "/digits";
    case kScaleRatio: return "/ratio";
    case kVerifiedInteger: return "/proven";
    case kVerifiedFma: return "/proven-fused";
    case kPlain:
    case kDequantize:
    case kMethodCount: break;
  }
  return "";
}

// Returns the last target that has the kernel, so an extension is preferred to the base.
const NamedTarget& best_target(std::span<const NamedTarget> targets, std::size_t cell,
                               Method method) {
  return *std::find_if(targets.rbegin(), targets.rend(), [&](const NamedTarget& named) {
    return named.target->kernels[cell][method] != nullptr;
  });
}

Status check_neon32(const Cell& cell, const CpuOptions& options) {
  const char* lacking = lacking_in_neon32(cell);
  if (lacking == nullptr && flushes_in_neon32(cell) && !options.allow_flushing)
    lacking = "f32 subnormals";
  if (lacking == nullptr && divides_in_neon32(cell) && !options.allow_inexact_divide)
    lacking = "a correctly rounded f32 divide";
  if (lacking == nullptr) return {};
  return {Code::unsupported, std::string("32-bit NEON lacks ") + lacking};
}

}  // namespace

Result<std::shared_ptr<const ConfiguredKernel>> ConfiguredKernel::create(
    const Problem& problem, const UsableIsa& isa, const CpuOptions& options) {
  const Target& base = *isa.targets.front().target;
  if (base.is_neon32) {
    if (Status status = check_neon32(problem.cell, options); !status) return status;
  }
  if (!has_kernel(base, problem.cell)) {
    return Status(Code::unsupported, ew::name(problem.cell) + " has no CPU kernel");
  }
  return std::make_shared<const ConfiguredKernel>(choose_method(problem, base), isa,
                                                  options.extensions);
}

ConfiguredKernel::ConfiguredKernel(const MethodChoice& choice, const UsableIsa& isa,
                                   bool extensions)
    : base_(isa.targets.front().target),
      storage_(choice.params),
      isa_(isa.isa),
      method_(choice.method) {
  const std::span targets(isa.targets.data(), extensions ? isa.targets.size() : 1);
  const std::size_t cell = index_of(choice.cell);
  const NamedTarget& named = best_target(targets, cell, choice.method);
  kernel_ = named.target->kernels[cell][choice.method];
  extension_ = named.extension;
  params_ = std::visit([](const auto& params) -> const void* { return &params; }, storage_);
  if (choice.clamp) {
    clamp_ = *choice.clamp;
    clamp_.unclamped = std::exchange(params_, &clamp_);
    kernel_ = kernel_->clamped;
  }
  if (choice.cell.inputs.size() > kCondition) params_ = nullptr;

  if (kernel_->compute_bound && kernel_->lane_bytes == 1 && base_->lookup_is_fast) {
    // All the cells that have `kTable` share one kernel, so any of them will do.
    static const std::size_t kUnaryCell = index_of(uniform_cell(Op::abs, Type::qasymm8));
    lookup_ = best_target(targets, kUnaryCell, kTable).target->kernels[kUnaryCell][kTable];
  }
}

void ConfiguredKernel::run_by_table(RowLayout layout, const void* a, const void* b, void* out,
                                    std::size_t length, const Rows& rows) const {
  static constexpr Table kEveryByte = [] {
    Table bytes;
    std::iota(bytes.begin(), bytes.end(), 0);
    return bytes;
  }();
  const bool scalar_a = layout == kScalarA;
  for (std::ptrdiff_t row = 0; row < static_cast<std::ptrdiff_t>(rows.count); ++row) {
    const auto* a_row = static_cast<const std::uint8_t*>(a) + row * rows.input_steps[0];
    const auto* b_row = static_cast<const std::uint8_t*>(b) + row * rows.input_steps[1];
    Table table;
    kernel_->by_layout[layout](scalar_a ? a_row : kEveryByte.data(),
                               scalar_a ? kEveryByte.data() : b_row, table.data(), table.size(),
                               kOneRow, params_);
    lookup_->by_layout[kAllContiguous](scalar_a ? b_row : a_row, nullptr,
                                       static_cast<std::uint8_t*>(out) + row * rows.out_step,
                                       length, kOneRow, &table);
  }
}

std::string ConfiguredKernel::name() const {
  std::string text(ew::name(isa_));
  if (*extension_ != '\0') text.append(".").append(extension_);
  return text.append(kernel_->scalar ? "/scalar" : suffix_of(method_));
}

}  // namespace ew::cpu

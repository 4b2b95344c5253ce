// A kernel with its params: the part of an operator that does not depend on shapes.
#pragma once

#include <string>
#include <variant>

#include "core/buffers.hpp"
#include "kernels/dispatch.hpp"
#include "kernels/quantized/prepare.hpp"

namespace ew::cpu {

using Params = std::variant<std::monostate, Table, Recipe, Estimate, ScaledEstimate, FixedPoint,
                            Digits, WideSum, WideProduct, ProvenProduct, ProvenChoice, Ratio>;

class Routine {
 public:
  Routine(const Problem& problem, const UsableIsa& isa, bool extensions);
  Routine(const Routine&) = delete;
  Routine& operator=(const Routine&) = delete;

  void run(Form form, const Buffers& at, std::int64_t length, const Rows& rows) const {
    const auto size = static_cast<std::size_t>(length);
    if (size >= kShortestTabulated && form != kBothContiguous && lookup_ != nullptr) {
      return run_by_table(form, at.inputs[0], at.inputs[1], at.out, size, rows);
    }
    kernel_->forms[form](at.inputs[0], at.inputs[1], at.out, size, rows, params_);
  }

  const Target& base() const { return *base_; }
  bool heavy() const { return kernel_->heavy; }
  // Elements in one step of the kernel.
  std::int64_t lanes() const {
    return static_cast<std::int64_t>(base_->vector_bytes() / kernel_->lane_bytes);
  }
  std::string name() const;

 private:
  // Eight times the cost of making a table.
  static constexpr std::size_t kShortestTabulated = 2048;

  // An 8-bit op with a single value on one side is a function of one byte.
  void run_by_table(Form form, const void* a, const void* b, void* out, std::size_t length,
                    const Rows& rows) const;

  const Target* base_;
  const Kernel* kernel_ = nullptr;
  const Kernel* lookup_ = nullptr;  // Null where `run_by_table` would not pay.
  const void* params_ = nullptr;    // Into `storage_`.
  Params storage_;
  Isa isa_;
  const char* extension_ = "";
  Method method_ = kPlain;
};

}  // namespace ew::cpu

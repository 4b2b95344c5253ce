// A kernel together with its method's parameters. This is the part of an operator that does not
// depend on shapes, so `reshape` shares it.
#pragma once

#include <memory>
#include <string>

#include "core/buffers.hpp"
#include "kernels/dispatch.hpp"
#include "kernels/quantized/choose_method.hpp"

namespace ew::cpu {

class ConfiguredKernel {
 public:
  // Returns `Code::unsupported` if the instruction set has no kernel for the problem's cell.
  static Result<std::shared_ptr<const ConfiguredKernel>> create(const Problem& problem,
                                                                const UsableIsa& isa,
                                                                const CpuOptions& options);

  ConfiguredKernel(const MethodChoice& choice, const UsableIsa& isa, bool extensions);
  ConfiguredKernel(const ConfiguredKernel&) = delete;
  ConfiguredKernel& operator=(const ConfiguredKernel&) = delete;

  // Computes `rows` of `length` elements each, starting from the addresses in `at`.
  void run(RowLayout layout, const Buffers& at, std::int64_t length, const Rows& rows) const {
    const auto size = static_cast<std::size_t>(length);
    if (size >= kShortestRowForTable && layout != kAllContiguous && lookup_ != nullptr) {
      return run_by_table(layout, at.inputs[0], at.inputs[1], at.out, size, rows);
    }
    kernel_->by_layout[layout](at.inputs[0], at.inputs[1], at.out, size, rows,
                               params_ != nullptr ? params_ : at.inputs[kCondition]);
  }

  const Target& base() const { return *base_; }
  bool compute_bound() const { return kernel_->compute_bound; }
  // The number of elements that one of the kernel's vectors covers.
  std::int64_t lanes() const {
    return static_cast<std::int64_t>(base_->vector_bytes() / kernel_->lane_bytes);
  }
  std::string name() const;

 private:
  // Computing a row of this length costs eight times as much as filling a table.
  static constexpr std::size_t kShortestRowForTable = 2048;

  // A binary 8-bit op with one scalar input is a function of one byte. So for each row this runs
  // the kernel on all 256 bytes, and then looks the row's elements up in the results.
  void run_by_table(RowLayout layout, const void* a, const void* b, void* out, std::size_t length,
                    const Rows& rows) const;

  const Target* base_;
  const Kernel* kernel_ = nullptr;
  const Kernel* lookup_ = nullptr;  // It is null where `run_by_table` would be slower.
  const void* params_ =
      nullptr;  // It points into `storage_` or at `clamp_`. It is null for `select`.
  MethodParams storage_;
  ClampParams clamp_ = {};
  Isa isa_;
  const char* extension_ = "";
  Method method_;
};

}  // namespace ew::cpu

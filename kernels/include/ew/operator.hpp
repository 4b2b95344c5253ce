// Element-wise kernels for the CPU: configure once, run many times.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "ew/operation.hpp"

namespace ew {

/// The instruction sets that have kernels. New ones go last.
enum class Isa { neon, sve, sve2, avx2, avx512 };

std::string_view name(Isa isa);

struct IsaInfo {
  Isa isa = Isa::neon;
  std::size_t vector_bytes = 0;
  std::string extensions;  ///< The optional ones in use, such as "fp16" or "vbmi vnni".
};

/// What `isa` is like on this CPU, or `Code::unavailable` and why it cannot run here.
Result<IsaInfo> probe(Isa isa);

/// The best instruction set of this CPU, or `Code::unavailable` if it has none with kernels.
Result<IsaInfo> probe();

struct CpuOptions {
  /// By default the best that the CPU has for the operation.
  std::optional<Isa> isa = {};
  /// The most threads that one `run` uses; 0 leaves it to OpenMP. Without OpenMP there is one.
  int threads = 1;
  /// The fewest elements worth a thread; 0 picks a number from the kernel's cost.
  std::int64_t grain = 0;
  /// False keeps to the base instruction set, as on a CPU without `IsaInfo::extensions`.
  bool extensions = true;
  /// On 32-bit Arm, takes the f32 cells that compute, and flushes their subnormals to zero.
  bool allow_flushing = false;
  /// On 32-bit Arm, also takes the f32 cells that divide or take a square root. They keep to the
  /// bounds of the `inference` contract.
  bool allow_inexact_divide = false;
};

/// A configured operation. It is immutable, holds no tensor and is cheap to copy, and any number
/// of threads may run it at once.
class Operator {
 public:
  /// Validates the operation, infers its output, picks the kernel and builds its tables.
  static Result<Operator> configure(const Operation& operation, const CpuOptions& options = {});

  /// Computes the output. Each pointer is a tensor's first element; `b` is ignored for unary ops.
  /// Allocates nothing. Refuses null or misaligned pointers, and an output that overlaps an input
  /// without being the very same view.
  Status run(const void* a, const void* b, void* out) const;

  /// For unary ops.
  Status run(const void* a, void* out) const { return run(a, nullptr, out); }

  /// Computes only `range` of the output. The pointers are still those of the whole tensors.
  Status run(const void* a, const void* b, void* out, Range range) const;

  /// The same operation on other shapes, sharing this operator's tables. Types and quantization
  /// stay; strides are contiguous unless given. Unary ops ignore `b`.
  Result<Operator> reshape(const Shape& a, const Shape& b, const Strides& a_strides = {},
                           const Strides& b_strides = {}, const Strides& out_strides = {}) const;

  /// These three do the same for `select`, whose condition is `c`. Other ops ignore `c`.
  Status run_select(const void* a, const void* b, const void* c, void* out) const;
  Status run_select(const void* a, const void* b, const void* c, void* out, Range range) const;
  Result<Operator> reshape_select(const Shape& a, const Shape& b, const Shape& c,
                                  const Strides& a_strides = {}, const Strides& b_strides = {},
                                  const Strides& c_strides = {},
                                  const Strides& out_strides = {}) const;

  /// The output in full, strides included.
  const TensorInfo& output() const;

  /// The kernel that runs, for people to read, such as "avx512.vnni/fixed-point".
  std::string kernel_name() const;

 private:
  struct State;
  explicit Operator(std::shared_ptr<const State> state);

  std::shared_ptr<const State> state_;
};

}  // namespace ew

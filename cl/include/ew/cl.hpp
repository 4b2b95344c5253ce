// Element-wise kernels for OpenCL 1.2 and later, on the caller's own context, queue and buffers.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "ew/operation.hpp"

// As in <CL/cl.h>, so that the caller alone decides which version of that header is in force.
// NOLINTBEGIN(bugprone-reserved-identifier)
using cl_context = struct _cl_context*;
using cl_device_id = struct _cl_device_id*;
using cl_command_queue = struct _cl_command_queue*;
using cl_mem = struct _cl_mem*;
using cl_event = struct _cl_event*;
// NOLINTEND(bugprone-reserved-identifier)

namespace ew {

/// How work is divided. It changes speed and never results.
struct ClTuning {
  std::size_t work_group_size = 64;  ///< Lowered to the most that the kernel allows.
  std::size_t vector_bytes = 16;     ///< For each work-item, of the widest tensor: 16, 32 or 64.

  bool operator==(const ClTuning&) const = default;
};

struct ClOptions {
  /// False treats the device as one without fp64.
  bool fp64 = true;
  /// Times several tunings on the device, the first time that a class of op meets a type and a kind
  /// of broadcast. That blocks `configure` or `reshape`, and uses a queue and buffers of its own.
  bool tune = false;
  /// One tuning for every operator, in place of the defaults and the tuner.
  std::optional<ClTuning> tuning = {};
  /// On a device that flushes f32 subnormals to zero, takes the cells whose results that changes.
  bool allow_flushing = false;
  /// On a device without correctly rounded f32 division, takes the f32 and bf16 cells that divide
  /// or take a square root. OpenCL allows those 3 ULP.
  bool allow_inexact_divide = false;
};

/// One device of a context, with the programs built for it and the tunings found. Keep it for as
/// long as you configure operators. Copies share all that, and any number of threads may use them.
class ClDevice {
 public:
  /// Retains the context. `Code::unavailable` if there is no OpenCL library, or the device is not
  /// one that the kernels run on.
  static Result<ClDevice> open(cl_context context, cl_device_id device,
                               const ClOptions& options = {});

  /// The optional features in use, of "fp64", "subnormals" and "exact-divide", between spaces.
  std::string features() const;

  /// The name of the kernel that the operation would get, or why `ClOperator::configure` would
  /// refuse it. Builds nothing.
  Result<std::string> kernel_name(const Operation& operation) const;

 private:
  friend class ClOperator;
  struct State;
  explicit ClDevice(std::shared_ptr<State> state);

  std::shared_ptr<State> state_;
};

/// Where a tensor's first element is.
struct ClTensor {
  cl_mem buffer = nullptr;
  std::size_t offset = 0;  ///< In bytes. Multiples of 16 are fastest.
};

/// An event that is released with its last copy. `get()` gives the `cl_event`.
using ClEvent = std::shared_ptr<_cl_event>;

/// A configured operation. It is immutable, holds no tensor and is cheap to copy, and any number
/// of threads may run it at once.
class ClOperator {
 public:
  /// Validates the operation, infers its output, builds its tables and, unless the device has it
  /// already, its program. What the device cannot compute exactly is `Code::unsupported`, unless
  /// `ClOptions` allows it.
  static Result<ClOperator> configure(const ClDevice& device, const Operation& operation);

  /// Enqueues one kernel, to start once the events in `after` are complete, and returns its event.
  /// Does not wait, flush or copy. `b` is ignored for unary ops. Refuses a tensor that is
  /// misaligned or passes the end of its buffer, and an output that overlaps an input without being
  /// the very same view.
  Result<ClEvent> run(cl_command_queue queue, ClTensor a, ClTensor b, ClTensor out,
                      std::span<const cl_event> after = {}) const;

  /// The same operation on other shapes, sharing this operator's tables. Types and quantization
  /// stay; strides are contiguous unless given. Unary ops ignore `b`.
  Result<ClOperator> reshape(const Shape& a, const Shape& b, const Strides& a_strides = {},
                             const Strides& b_strides = {}, const Strides& out_strides = {}) const;

  /// These two do the same for `select`, whose condition is `c`. Other ops ignore `c`.
  Result<ClEvent> run_select(cl_command_queue queue, ClTensor a, ClTensor b, ClTensor c,
                             ClTensor out, std::span<const cl_event> after = {}) const;
  Result<ClOperator> reshape_select(const Shape& a, const Shape& b, const Shape& c,
                                    const Strides& a_strides = {}, const Strides& b_strides = {},
                                    const Strides& c_strides = {},
                                    const Strides& out_strides = {}) const;

  /// The output in full, strides included.
  const TensorInfo& output() const;

  /// The kernel that runs, for people to read, such as "estimate+table".
  std::string kernel_name() const;

  ClTuning tuning() const;

 private:
  struct State;
  explicit ClOperator(std::shared_ptr<const State> state);

  std::shared_ptr<const State> state_;
};

}  // namespace ew

// What the host knows about each op that the OpenCL kernels implement. The op's arithmetic on the
// device is the function `op_NAME`, in the file of device/ for each kind of type that it takes.
#pragma once

#include <optional>
#include <span>

#include "core/cells.hpp"

namespace ew::opencl {

// The host's copy of a binary op's f32 estimate in device/quantized8.cl. Here x and y are the
// input codes less their zero points, and the result in output steps is value(x, y, ratio) * scale.
struct Estimate {
  struct Weights {
    double ratio, scale;
  };

  // It must do the same f32 operations as the device does.
  float (*value)(float x, float y, float ratio) = nullptr;
  // Gives the weights that would make the estimate exact, from the scales of a, b and the output.
  Weights (*weights)(double a, double b, double out) = nullptr;
};

enum OpFlag : unsigned {
  kFloatsAsBits = 1U,  // Its float cells touch only the sign bit, and are in device/bits.cl.
  kDivides = 2U,  // It divides or takes a root in f32, which a device need not round correctly.
  kWrapIgnoresSign = 4U,   // Signed and unsigned integers give the same bits when they wrap.
  kLinear = 8U,            // device/quantized16_integer.cl has it, so qsymm16 needs no fp64.
  kAlwaysBits = 16U,       // All its cells but the quantized ones are in device/bits.cl.
  kActivation = 32U,       // Its float cells are in device/activations.cl.
  kExactIfFlushing = 64U,  // device/float_flushing.cl has it, for a device without subnormals.
};

struct ListedOp {
  Op op;
  TypeSet types;
  // The real result in f64, which fills the tables of the 8-bit quantized types. A unary op gets
  // its `alpha` as y. An op that lacks this is declined for those types, unless it is a comparison.
  double (*table_entry)(double x, double y) = nullptr;
  // A binary op needs this too for those types, with the same exception.
  Estimate estimate = {};
  unsigned flags = 0;
  // If this is set, the op has no device code, and runs as that op with its two inputs exchanged.
  std::optional<Op> mirror_of = {};
  // The types in which arithmetic, and not memory, limits the op's speed. It affects only tuning.
  TypeSet compute_bound = {};

  bool has(OpFlag flag) const { return (flags & flag) != 0; }
};

std::span<const ListedOp> op_list();

// Returns the entry of `list` that serves the cell, or null if the kernels do not implement it.
const ListedOp* find_listed(const Cell& cell, std::span<const ListedOp> list = op_list());

}  // namespace ew::opencl

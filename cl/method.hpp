// The ways of computing a cell, and which one a problem gets on a device.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "cl/op_list.hpp"
#include "core/problem.hpp"

namespace ew::opencl {

// The features that OpenCL leaves optional and that the kernels need.
struct Features {
  bool fp64 = false;
  bool subnormals = false;    // Whether f32 has subnormals.
  bool exact_divide = false;  // Whether f32 division can be correctly rounded.
  bool fast_fma = true;       // Without this, `fma` is still exact, but it is a long routine.
  // Only a device with the embedded profile can lack these two.
  bool ieee_f32 = true;        // Whether f32 rounds to nearest, and has infinities and NaNs.
  bool f16_subnormals = true;  // Whether conversions from and to f16 keep its subnormals.
  // These two are the caller's, from `ClOptions`.
  bool allow_flushing = false;
  bool allow_inexact_divide = false;
};

// The kernel's arguments that depend on the scales.
struct Arguments {
  std::vector<std::uint8_t> constants = std::vector<std::uint8_t>(4);  // The device's `Constants`.
  std::vector<std::uint8_t> table = {};
};

struct Method {
  const ListedOp* op;
  std::string_view name;
  std::vector<std::string_view> sources;  // These come between views.cl and kernel.cl.
  Arguments (*arguments)(const ListedOp&,
                         const Problem&) = nullptr;  // It is null if there are none.
  bool exact_divide = false;  // Whether the program must ask for correctly rounded division.
};

// Returns `Code::unsupported`, with the reason, if `list` does not have the problem's cell or if no
// method is as exact as `features` demand.
Result<Method> choose_method(const Problem& problem, Features features,
                             std::span<const ListedOp> list = op_list());

// Returns the number of elements in a vector, which is 16 bytes of the cell's widest type.
std::size_t lanes_of(const Cell& cell);

// The source and build options of a program. Cells for which these are equal share a program.
struct ProgramText {
  std::string source;
  std::string options;

  auto operator<=>(const ProgramText&) const = default;
};

ProgramText program_text(const Method& method, const Cell& cell, std::size_t vector_bytes);

}  // namespace ew::opencl

// The ways of computing a cell, and which one a problem gets on a device.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/problem.hpp"

namespace ew::opencl {

// What OpenCL leaves optional.
struct Features {
  bool fp64 = false;
  bool subnormals = false;    // In f32.
  bool exact_divide = false;  // Correctly rounded, in f32.
};

// The kernel's arguments that depend on the scales.
struct Arguments {
  std::vector<std::uint8_t> constants = std::vector<std::uint8_t>(4);  // Its `Constants`.
  std::vector<std::uint8_t> table = {};
};

struct Method {
  std::string_view name;
  std::vector<std::string_view> sources;  // Those that come between views.cl and kernel.cl.
  Arguments (*arguments)(const Problem&) = [](const Problem&) { return Arguments{}; };
};

// `Code::unsupported`, with the reason, if no method is exact with these features.
Result<Method> choose_method(const Problem& problem, Features features);

// `greater` runs as `less`, and `greater_equal` as `less_equal`, with the inputs exchanged.
constexpr bool exchanges_inputs(Op op) { return op == Op::greater || op == Op::greater_equal; }

// Elements in a vector of 16 bytes of the cell's widest type.
std::size_t lanes_of(const Cell& cell);

// Cells that are the same code have the same source, so they share a program.
struct ProgramText {
  std::string source;
  std::string options;

  auto operator<=>(const ProgramText&) const = default;
};

ProgramText program_text(const Method& method, const Cell& cell, std::size_t vector_bytes);

}  // namespace ew::opencl

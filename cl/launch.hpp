// A problem as the arguments of a kernel. Like the bindings, all of this throws.
#pragma once

#include <array>
#include <span>

#include "cl/programs.hpp"
#include "cl/view.hpp"
#include "ew/cl.hpp"

namespace ew::opencl {

// The part that does not depend on shapes.
struct Computation {
  Computation(const khronos::Context& context, const Problem& problem, Method chosen);

  Method method;
  std::vector<std::uint8_t> constants;
  khronos::Buffer table;
};

struct Placement {
  ClTensor tensor;
  std::uintptr_t address = 0;  // Stands for the first element's, with the same alignment.
};

// For a, b and the output.
using Placements = std::array<Placement, 3>;
using Views = std::array<View, 3>;

Views make_views(const Problem& problem);

class Launch {
 public:
  Launch(Programs& programs, Computation computation, const Problem& problem, ClTuning tuning);

  khronos::Event enqueue(const khronos::CommandQueue& queue, const Placements& placements,
                         std::span<const cl_event> after = {}) const;

  const Computation& computation() const { return computation_; }
  ClTuning tuning() const { return tuning_; }

 private:
  Computation computation_;
  Cell cell_;
  std::uint64_t count_;
  Views views_;
  BuiltKernel* built_;
  ClTuning tuning_;
};

}  // namespace ew::opencl

// Passing a problem to its kernel as arguments. Like the Khronos bindings, all of this throws.
#pragma once

#include <array>
#include <span>

#include "cl/limits.hpp"
#include "cl/programs.hpp"
#include "cl/view.hpp"
#include "ew/cl.hpp"

namespace ew::opencl {

// A method with its constants and its table on the device. It does not depend on shapes, so
// `reshape` shares it.
struct PreparedMethod {
  PreparedMethod(const khronos::Context& context, const Problem& problem, Method chosen);

  Method method;
  Limits limits;
  std::vector<std::uint8_t> constants;
  khronos::Buffer table;
};

struct Placement {
  ClTensor tensor;
  // This is a stand-in for the address of the first element, and has the same alignment.
  std::uintptr_t address = 0;
};

// One item for each input of a problem, and one for its output.
template <class T>
struct PerTensor {
  InputList<T> inputs = {};
  T out = {};
};

using Placements = PerTensor<Placement>;
using Views = PerTensor<View>;

Views make_views(const Problem& problem);

class Launch {
 public:
  Launch(Programs& programs, PreparedMethod prepared, const Problem& problem, ClTuning tuning);

  khronos::Event enqueue(const khronos::CommandQueue& queue, const Placements& placements,
                         std::span<const cl_event> after = {}) const;

  const PreparedMethod& prepared() const { return prepared_; }
  ClTuning tuning() const { return tuning_; }

 private:
  PreparedMethod prepared_;
  Cell cell_;
  std::uint64_t count_;
  Views views_;
  BuiltKernel* built_;
  ClTuning tuning_;
};

}  // namespace ew::opencl

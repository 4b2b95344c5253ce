// Timing by profiling events, for the tuner and the benchmark.
#pragma once

#include <algorithm>
#include <vector>

#include "cl/khronos.hpp"

namespace ew::opencl {

// The median time on the device of `runs` commands, after one to warm up. `enqueue` returns the
// event of one, on an in-order queue that has profiling enabled.
template <class Enqueue>
double median_seconds(std::size_t runs, Enqueue enqueue) {
  enqueue();
  std::vector<khronos::Event> events(runs);
  std::generate(events.begin(), events.end(), enqueue);
  events.back().wait();
  std::vector<cl_ulong> times(runs);
  std::transform(events.begin(), events.end(), times.begin(), [](const khronos::Event& event) {
    return event.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
           event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
  });
  std::sort(times.begin(), times.end());
  return 1e-9 * static_cast<double>(times[runs / 2]);
}

}  // namespace ew::opencl

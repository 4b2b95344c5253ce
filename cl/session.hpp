// Finding a device and making a context for it, for this project's own tools.
#pragma once

#include <string>
#include <vector>

#include "cl/khronos.hpp"

namespace ew::opencl {

struct DeviceEntry {
  std::string name;
  std::string platform;
  bool gpu = false;
};

// Returns a line for each device, such as "1: NVIDIA H200 (GPU, NVIDIA CUDA)".
std::vector<std::string> describe(const std::vector<DeviceEntry>& devices);

// `wanted` is an index, or part of a device's or its platform's name in any case. Of the devices
// that match, which is all of them if it is empty, the first GPU is preferred.
Result<std::size_t> pick_device(const std::vector<DeviceEntry>& devices, const std::string& wanted);

struct Session {
  std::vector<DeviceEntry> devices;  // These are the devices of every platform.
  std::string name;                  // This is the name of the device in use.
  std::string version;               // It names the device's OpenCL version and its driver's.
  khronos::Device device;
  khronos::Context context;
  khronos::CommandQueue queue;  // It runs in order, and has profiling enabled.
};

// Returns `Code::unavailable`, with the reason, if there is no library, no driver or no such
// device.
Result<Session> open_session(const std::string& wanted);

}  // namespace ew::opencl

#include "cl/session.hpp"

#include <algorithm>
#include <cctype>
#include <optional>

namespace ew::opencl {
namespace {

bool mentions(const std::string& text, const std::string& part) {
  const auto same = [](unsigned char x, unsigned char y) {
    return std::tolower(x) == std::tolower(y);
  };
  return std::search(text.begin(), text.end(), part.begin(), part.end(), same) != text.end();
}

// A platform may fail to list its devices, as when its hardware is absent. That must not hide the
// devices of other platforms.
std::vector<khronos::Device> devices_of(const khronos::Platform& platform) {
  std::vector<khronos::Device> devices;
  try {
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
  } catch (const khronos::Error&) {
    devices.clear();
  }
  return devices;
}

}  // namespace

std::vector<std::string> describe(const std::vector<DeviceEntry>& devices) {
  std::vector<std::string> lines;
  lines.reserve(devices.size());
  for (const DeviceEntry& device : devices) {
    lines.push_back(std::to_string(lines.size()) + ": " + device.name +
                    (device.gpu ? " (GPU, " : " (") + device.platform + ")");
  }
  return lines;
}

Result<std::size_t> pick_device(const std::vector<DeviceEntry>& devices,
                                const std::string& wanted) {
  if (devices.empty()) return Status(Code::unavailable, "no OpenCL driver has a device here");
  // A number of more than two digits is taken as part of a name, such as 4090.
  const bool by_index = !wanted.empty() && wanted.size() <= 2 &&
                        wanted.find_first_not_of("0123456789") == std::string::npos;
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    const bool matches = by_index ? std::stoul(wanted) == i
                                  : mentions(devices[i].name + " " + devices[i].platform, wanted);
    if (matches && (!best || (devices[i].gpu && !devices[*best].gpu))) best = i;
  }
  if (best) return *best;
  std::string reason = "no OpenCL device matches '" + wanted + "'; there is";
  for (const std::string& line : describe(devices)) reason += " [" + line + "]";
  return Status(Code::unavailable, reason);
}

Result<Session> open_session(const std::string& wanted) {
  if (Status status = load_library(); !status) return status;
  cl_uint platform_count = 0;
  if (clGetPlatformIDs(0, nullptr, &platform_count) != CL_SUCCESS || platform_count == 0) {
    return Status(Code::unavailable, "no OpenCL driver is installed");
  }
  return catching([&]() -> Result<Session> {
    std::vector<khronos::Platform> platforms;
    khronos::Platform::get(&platforms);
    std::vector<khronos::Device> handles;
    std::vector<DeviceEntry> entries;
    for (const khronos::Platform& platform : platforms) {
      for (const khronos::Device& device : devices_of(platform)) {
        handles.push_back(device);
        entries.push_back({device.getInfo<CL_DEVICE_NAME>(), platform.getInfo<CL_PLATFORM_NAME>(),
                           (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0});
      }
    }
    const Result<std::size_t> index = pick_device(entries, wanted);
    if (!index) return index.status();
    const khronos::Device& device = handles[*index];
    const khronos::Context context(device);
    return Session{
        entries,
        entries[*index].name,
        device.getInfo<CL_DEVICE_VERSION>() + ", driver " + device.getInfo<CL_DRIVER_VERSION>(),
        device,
        context,
        {context, device, CL_QUEUE_PROFILING_ENABLE}};
  });
}

}  // namespace ew::opencl

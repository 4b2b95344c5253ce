#include "cl/khronos.hpp"

#include <dlfcn.h>

#include <string>

namespace ew::opencl {
namespace {

struct Library {
  void* handle = RTLD_DEFAULT;
  Status status = {};
};

Library open_library() {
  // An OpenCL library that the program has linked or preloaded is preferred, because the handles
  // that the caller passes in belong to that library.
  if (dlsym(RTLD_DEFAULT, "clGetPlatformIDs") != nullptr) return {};
  std::string errors;
  for (const char* file : {"libOpenCL.so.1", "libOpenCL.so"}) {
    if (void* handle = dlopen(file, RTLD_NOW)) return {handle};
    if (errors.empty()) errors = dlerror();
  }
  return {nullptr, {Code::unavailable, "no OpenCL library, and so no driver (" + errors + ")"}};
}

const Library& library() {
  static const Library opened = open_library();
  return opened;
}

// The errors that a caller's mistake or a full device can cause.
const char* meaning(cl_int code) {
  switch (code) {
    case CL_MEM_OBJECT_ALLOCATION_FAILURE: return "the device is out of memory";
    case CL_OUT_OF_RESOURCES: return "the device is out of resources";
    case CL_OUT_OF_HOST_MEMORY: return "the host is out of memory";
    case CL_BUILD_PROGRAM_FAILURE: return "the program did not build";
    case CL_INVALID_DEVICE: return "the device is not valid, or not of this context";
    case CL_INVALID_CONTEXT: return "the context is not valid, or an object belongs to another";
    case CL_INVALID_COMMAND_QUEUE: return "the queue is not valid";
    case CL_INVALID_MEM_OBJECT: return "a buffer is not valid";
    case CL_INVALID_PROGRAM_EXECUTABLE: return "the queue is for another device";
    case CL_INVALID_EVENT_WAIT_LIST: return "an event to wait for is not valid";
    default: return "see CL/cl.h";
  }
}

}  // namespace

Status load_library() { return library().status; }

void* find_symbol(const char* name) { return dlsym(library().handle, name); }

Status to_status(const khronos::Error& error) {
  std::string reason = std::string(error.what()) + " returned " + std::to_string(error.err()) +
                       ": " + meaning(error.err());
  if (const auto* build = dynamic_cast<const khronos::BuildError*>(&error)) {
    for (const auto& [device, log] : build->getBuildLog()) reason += "\n" + log;
  }
  return {Code::failed, reason};
}

}  // namespace ew::opencl

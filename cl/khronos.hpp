// The Khronos C++ bindings, as `khronos::`, over an OpenCL library that is found at run time, so
// that a program starts on a machine that has none.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.h>

#include <algorithm>
#include <array>

#include "ew/status.hpp"

namespace ew::opencl {

// Returns `Code::unavailable`, with the reason, if there is no OpenCL library. No OpenCL call may
// be made then.
Status load_library();

void* find_symbol(const char* name);

struct SymbolName {
  consteval SymbolName(const char* name) {
    std::copy_n(name, std::char_traits<char>::length(name), text.begin());
  }
  std::array<char, 32> text = {};
};

template <SymbolName kName, class Function>
struct Loaded;

template <SymbolName kName, class Return, class... Arguments>
struct Loaded<kName, Return(Arguments...)> {
  static Return call(Arguments... arguments) {
    static void* const symbol = find_symbol(kName.text.data());
    return reinterpret_cast<Return (*)(Arguments...)>(symbol)(arguments...);
  }
};

}  // namespace ew::opencl

// These macros send each call that the bindings make to the loaded library. A function that is
// missing here fails to link.
#define EW_LOADED(name) ew::opencl::Loaded<#name, decltype(::name)>::call
#define clBuildProgram EW_LOADED(clBuildProgram)
#define clCreateBuffer EW_LOADED(clCreateBuffer)
#define clCreateCommandQueue EW_LOADED(clCreateCommandQueue)
#define clCreateContext EW_LOADED(clCreateContext)
#define clCreateKernel EW_LOADED(clCreateKernel)
#define clCreateProgramWithSource EW_LOADED(clCreateProgramWithSource)
#define clCreateSubBuffer EW_LOADED(clCreateSubBuffer)
#define clCreateUserEvent EW_LOADED(clCreateUserEvent)
#define clEnqueueCopyBuffer EW_LOADED(clEnqueueCopyBuffer)
#define clEnqueueMarkerWithWaitList EW_LOADED(clEnqueueMarkerWithWaitList)
#define clEnqueueNDRangeKernel EW_LOADED(clEnqueueNDRangeKernel)
#define clEnqueueReadBuffer EW_LOADED(clEnqueueReadBuffer)
#define clEnqueueWriteBuffer EW_LOADED(clEnqueueWriteBuffer)
#define clFinish EW_LOADED(clFinish)
#define clGetDeviceIDs EW_LOADED(clGetDeviceIDs)
#define clGetDeviceInfo EW_LOADED(clGetDeviceInfo)
#define clGetEventInfo EW_LOADED(clGetEventInfo)
#define clGetEventProfilingInfo EW_LOADED(clGetEventProfilingInfo)
#define clGetKernelWorkGroupInfo EW_LOADED(clGetKernelWorkGroupInfo)
#define clGetMemObjectInfo EW_LOADED(clGetMemObjectInfo)
#define clGetPlatformIDs EW_LOADED(clGetPlatformIDs)
#define clGetPlatformInfo EW_LOADED(clGetPlatformInfo)
#define clGetProgramBuildInfo EW_LOADED(clGetProgramBuildInfo)
#define clGetProgramInfo EW_LOADED(clGetProgramInfo)
#define clReleaseCommandQueue EW_LOADED(clReleaseCommandQueue)
#define clReleaseContext EW_LOADED(clReleaseContext)
#define clReleaseDevice EW_LOADED(clReleaseDevice)
#define clReleaseEvent EW_LOADED(clReleaseEvent)
#define clReleaseKernel EW_LOADED(clReleaseKernel)
#define clReleaseMemObject EW_LOADED(clReleaseMemObject)
#define clReleaseProgram EW_LOADED(clReleaseProgram)
#define clRetainCommandQueue EW_LOADED(clRetainCommandQueue)
#define clRetainContext EW_LOADED(clRetainContext)
#define clRetainDevice EW_LOADED(clRetainDevice)
#define clRetainEvent EW_LOADED(clRetainEvent)
#define clRetainKernel EW_LOADED(clRetainKernel)
#define clRetainMemObject EW_LOADED(clRetainMemObject)
#define clRetainProgram EW_LOADED(clRetainProgram)
#define clSetKernelArg EW_LOADED(clSetKernelArg)
#define clSetUserEventStatus EW_LOADED(clSetUserEventStatus)
#define clWaitForEvents EW_LOADED(clWaitForEvents)

// The bindings are inline and change with the macros above, so under their own name they would
// collide with the copy in a caller's program.
#define cl ew_khronos
#include <CL/opencl.hpp>
#undef cl

namespace ew::opencl {

namespace khronos = ::ew_khronos;

// Returns a status that names the call and its error. For a program that did not build, it also
// holds the compiler's log.
Status to_status(const khronos::Error& error);

// Calls `work`, which returns a Status or a Result, and turns the bindings' exceptions into one.
template <class Work>
auto catching(Work work) -> decltype(work()) {
  try {
    return work();
  } catch (const khronos::Error& error) {
    return to_status(error);
  }
}

}  // namespace ew::opencl

#include "cl/placement.hpp"

#include <bit>

namespace ew::opencl {
namespace {

Status check_buffer(const khronos::Buffer& buffer, const khronos::Context& context,
                    std::size_t offset, std::size_t bytes, bool written) {
  if (buffer() == nullptr) return invalid("the buffer is null");
  if (buffer.getInfo<CL_MEM_CONTEXT>()() != context()) {
    return invalid("the buffer belongs to another context");
  }
  if ((buffer.getInfo<CL_MEM_FLAGS>() & (written ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY)) != 0) {
    return invalid(written ? "the buffer is read-only" : "the buffer is write-only");
  }
  const std::size_t size = buffer.getInfo<CL_MEM_SIZE>();
  if (offset <= size && bytes <= size - offset) return {};
  return invalid(std::to_string(bytes) + " bytes at offset " + std::to_string(offset) +
                 " pass the end of a buffer of " + std::to_string(size));
}

}  // namespace

Result<Placements> place(const khronos::Context& context, const BufferRules& rules,
                         const std::array<ClTensor, 3>& tensors) {
  constexpr std::array kRoles = {"input a: ", "input b: ", "output: "};
  const std::array bytes = {rules.inputs()[0].bytes, std::prev(rules.inputs().end())->bytes,
                            rules.out().bytes};
  std::array<cl_mem, 3> roots = {};
  Placements placements;
  if (bytes[2] == 0) return placements;
  for (std::size_t i = 0; i < 3; ++i) {
    const khronos::Buffer buffer(tensors[i].buffer, true);
    const Status status = check_buffer(buffer, context, tensors[i].offset, bytes[i], i == 2);
    if (!status) return invalid(kRoles[i] + status.reason());

    // A buffer over host memory may start anywhere. Any other is aligned, and is given a range of
    // addresses to itself, above any that a host has.
    auto start = reinterpret_cast<std::uintptr_t>(buffer.getInfo<CL_MEM_HOST_PTR>());
    if (start == 0) {
      const khronos::Memory parent = buffer.getInfo<CL_MEM_ASSOCIATED_MEMOBJECT>();
      roots[i] = parent() != nullptr ? parent() : buffer();
      const std::uintptr_t range = std::find(roots.begin(), roots.end(), roots[i]) - roots.begin();
      start = ((range + 1) << 62U) + buffer.getInfo<CL_MEM_OFFSET>();
    }
    placements[i] = {tensors[i], start + tensors[i].offset};
  }
  const auto pointer = [&](std::size_t i) { return std::bit_cast<void*>(placements[i].address); };
  if (const char* refusal = rules.refusal({{pointer(0), pointer(1)}, pointer(2)}, {})) {
    return invalid(refusal);
  }
  return placements;
}

}  // namespace ew::opencl

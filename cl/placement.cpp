#include "cl/placement.hpp"

#include <bit>

namespace ew::opencl {
namespace {

// No vector needs more.
constexpr std::uintptr_t kAlignment = 4096;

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

struct Located {
  Placement placement;
  // The buffer that owns the tensor's memory, or null if the host does. Only tensors with the same
  // owner can overlap.
  cl_mem owner = nullptr;
};

// Gives the tensor an address, so that `BufferRules` can test it for overlap and alignment. A
// buffer over host memory may start anywhere, and keeps its address. Any other buffer is aligned,
// and gets a made-up one.
Result<Located> locate(const khronos::Context& context, ClTensor tensor, std::size_t bytes,
                       bool written) {
  const khronos::Buffer buffer(tensor.buffer, true);
  if (Status status = check_buffer(buffer, context, tensor.offset, bytes, written); !status)
    return status;
  if (const void* host = buffer.getInfo<CL_MEM_HOST_PTR>())
    return Located{{tensor, reinterpret_cast<std::uintptr_t>(host) + tensor.offset}};
  const khronos::Memory parent = buffer.getInfo<CL_MEM_ASSOCIATED_MEMOBJECT>();
  return Located{{tensor, kAlignment + buffer.getInfo<CL_MEM_OFFSET>() + tensor.offset},
                 parent() != nullptr ? parent() : buffer()};
}

}  // namespace

Result<Placements> place(const khronos::Context& context, const BufferRules& rules,
                         const PerInput<ClTensor>& inputs, ClTensor out) {
  Placements placements;
  if (rules.out().bytes == 0) return placements;
  PerInput<cl_mem> owners{};
  for (std::size_t i = 0; i < rules.inputs().size(); ++i) {
    const Result<Located> input = locate(context, inputs[i], rules.inputs()[i].bytes, false);
    if (!input)
      return invalid("input " + std::string(kInputNames[i]) + ": " + input.status().reason());
    placements.inputs.push_back(input->placement);
    owners[i] = input->owner;
  }
  const Result<Located> output = locate(context, out, rules.out().bytes, true);
  if (!output) return invalid("output: " + output.status().reason());
  placements.out = output->placement;

  // An input with another owner is moved to past the output's end.
  const std::uintptr_t past_out =
      ((placements.out.address + rules.out().bytes) | (kAlignment - 1)) + 1;
  Buffers addresses{.out = std::bit_cast<void*>(placements.out.address)};
  for (std::size_t i = 0; i < rules.inputs().size(); ++i) {
    const std::uintptr_t address = placements.inputs[i].address;
    addresses.inputs[i] = std::bit_cast<void*>(
        owners[i] == output->owner ? address : past_out + address % kAlignment);
  }
  if (const char* refusal = rules.refusal(addresses)) return invalid(refusal);
  return placements;
}

}  // namespace ew::opencl

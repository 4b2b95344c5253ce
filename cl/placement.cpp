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

// Gives buffers made-up addresses, so that `BufferRules` can test them for overlap and alignment.
class AddressSpace {
 public:
  // A buffer over host memory may start anywhere, and keeps its address. Any other buffer is
  // aligned, and gets a range of addresses to itself that lies above all that a host has.
  std::uintptr_t start_of(const khronos::Buffer& buffer) {
    const auto host = reinterpret_cast<std::uintptr_t>(buffer.getInfo<CL_MEM_HOST_PTR>());
    if (host != 0) return host;
    const khronos::Memory parent = buffer.getInfo<CL_MEM_ASSOCIATED_MEMOBJECT>();
    cl_mem root = parent() != nullptr ? parent() : buffer();
    roots_.at(count_++) = root;
    const std::uintptr_t range = std::ranges::find(roots_, root) - roots_.begin();
    return ((range + 1) << 61U) + buffer.getInfo<CL_MEM_OFFSET>();
  }

 private:
  std::array<cl_mem, kMaxInputs + 1> roots_ = {};
  std::size_t count_ = 0;
};

}  // namespace

Result<Placements> place(const khronos::Context& context, const BufferRules& rules,
                         const PerInput<ClTensor>& inputs, ClTensor out) {
  Placements placements;
  if (rules.out().bytes == 0) return placements;
  AddressSpace space;
  const auto place_one = [&](ClTensor tensor, std::size_t bytes,
                             bool written) -> Result<Placement> {
    const khronos::Buffer buffer(tensor.buffer, true);
    if (Status status = check_buffer(buffer, context, tensor.offset, bytes, written); !status)
      return status;
    return Placement{tensor, space.start_of(buffer) + tensor.offset};
  };

  Buffers addresses;
  for (std::size_t i = 0; i < rules.inputs().size(); ++i) {
    const Result<Placement> input = place_one(inputs[i], rules.inputs()[i].bytes, false);
    if (!input)
      return invalid("input " + std::string(kInputNames[i]) + ": " + input.status().reason());
    placements.inputs.push_back(*input);
    addresses.inputs[i] = std::bit_cast<void*>(input->address);
  }
  const Result<Placement> output = place_one(out, rules.out().bytes, true);
  if (!output) return invalid("output: " + output.status().reason());
  placements.out = *output;
  addresses.out = std::bit_cast<void*>(output->address);
  if (const char* refusal = rules.refusal(addresses)) return invalid(refusal);
  return placements;
}

}  // namespace ew::opencl

#include "validation/backends/opencl/transfer_block.hpp"

#include <algorithm>

#include "core/shapes.hpp"

namespace ew {
namespace {

constexpr std::size_t kCanaryBytes = 256;
constexpr std::size_t kAlignment = 64;

// Canaries vary, so that neither a constant nor a copy of a neighbour matches them.
void append_canaries(std::vector<std::uint8_t>& bytes, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    bytes.push_back(static_cast<std::uint8_t>(bytes.size() * 167 % 251));
  }
}

std::size_t append_tensor(std::vector<std::uint8_t>& bytes, const void* data,
                          const TensorInfo& tensor) {
  const std::size_t padding = (reinterpret_cast<std::uintptr_t>(data) - bytes.size()) % kAlignment;
  append_canaries(bytes, kCanaryBytes + padding);
  const std::size_t start = bytes.size();
  const auto* first = static_cast<const std::uint8_t*>(data);
  bytes.insert(bytes.end(), first, first + span_bytes(tensor));
  return start;
}

}  // namespace

std::uint64_t TransferBlock::largest_size(const Problem& problem) {
  const auto room = [](const TensorInfo& tensor) {
    return span_bytes(tensor) + kCanaryBytes + kAlignment;
  };
  std::uint64_t size = room(problem.out) + kCanaryBytes;
  for (const TensorInfo& input : problem.inputs) size += room(input);
  return size;
}

void TransferBlock::load(const Problem& problem, const Buffers& buffers) {
  out_size = span_bytes(problem.out);
  bytes.clear();
  bytes.reserve(largest_size(problem));
  out = append_tensor(bytes, buffers.out, problem.out);
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    const void* data = buffers.inputs[i];
    inputs[i] = data == buffers.out ? out : append_tensor(bytes, data, problem.inputs[i]);
  }
  append_canaries(bytes, kCanaryBytes);
}

std::string TransferBlock::stray_write(const std::vector<std::uint8_t>& after) const {
  const auto report = [&](std::size_t begin, std::size_t end) -> std::string {
    if (std::equal(&bytes[begin], bytes.data() + end, &after[begin])) return "";
    const std::uint8_t* at = std::mismatch(&bytes[begin], bytes.data() + end, &after[begin]).first;
    return "the device changed a canary or an input, " + std::to_string(at - &bytes[out]) +
           " bytes from the output's first";
  };
  const std::string before = report(0, out);
  return before.empty() ? report(out + out_size, bytes.size()) : before;
}

}  // namespace ew

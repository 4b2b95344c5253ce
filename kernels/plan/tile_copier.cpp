#include "kernels/plan/tile_copier.hpp"

#include <bit>
#include <cstring>

namespace ew::cpu {
namespace {

// The bytes from one element to the next, and from one row to the next.
struct Steps {
  std::int64_t element, row;
};

template <std::int64_t size>
void copy_rows(const std::byte* from, Steps from_steps, std::byte* to, Steps to_steps,
               const MergedAxes<1>::Block& block) {
  constexpr std::int64_t kShortestWorthACall = 8;
  const std::int64_t length = block.length;
  const bool whole_rows =
      from_steps.element == size && to_steps.element == size && length >= kShortestWorthACall;
  for (std::int64_t row = 0, count = block.count; row < count; ++row) {
    const std::byte* source = from + row * from_steps.row;
    std::byte* destination = to + row * to_steps.row;
    if (whole_rows) {
      std::memcpy(destination, source, static_cast<std::size_t>(length * size));
      continue;
    }
#pragma GCC unroll 4
    for (std::int64_t i = 0; i < length; ++i) {
      std::memcpy(destination + i * to_steps.element, source + i * from_steps.element, size);
    }
  }
}

auto copy_rows_of(std::int64_t size) {
  return size == 1   ? copy_rows<1>
         : size == 2 ? copy_rows<2>
         : size == 4 ? copy_rows<4>
                     : copy_rows<8>;
}

// Extends the first `filled` bytes to `total` by repeating them.
void replicate(std::byte* bytes, std::int64_t filled, std::int64_t total) {
  for (; filled < total; filled *= 2) {
    std::memcpy(bytes + filled, bytes, static_cast<std::size_t>(std::min(filled, total - filled)));
  }
}

std::vector<std::uint8_t> repetition_pattern(std::size_t size, std::size_t times) {
  std::vector<std::uint8_t> pattern(kShuffleBlock * times + kMaxVectorBytes);
  std::uint8_t* next = pattern.data();
  for (std::size_t element = 0; element < kShuffleBlock; element += size) {
    for (std::size_t byte = 0; byte < times * size; ++byte) {
      *next++ = static_cast<std::uint8_t>(element + (byte & (size - 1)));
    }
  }
  return pattern;
}

}  // namespace

TileCopier::TileCopier(const TensorInfo& tensor, const Shape& shape, const Target& target)
    : axes_(shape, {&tensor}), size_(static_cast<std::int64_t>(size_of(tensor.type))) {
  if (axes_.stride(0)[0] != 0 || axes_.stride(1)[0] != size_) return;
  const std::size_t size = size_of(tensor.type);
  const auto times = static_cast<std::size_t>(axes_.extent(0));
  repeat_ = target.repeat[std::countr_zero(size)];
  if (times < kShuffleBlock) pattern_ = repetition_pattern(size, times);
}

std::int64_t TileCopier::period() const {
  const std::size_t outermost = axes_.rank() - 1;
  if (axes_.stride(outermost)[0] != 0) return 0;
  std::int64_t period = 1;
  for (std::size_t axis = 0; axis < outermost; ++axis) period *= axes_.extent(axis);
  return period;
}

void TileCopier::gather(const void* tensor, Range range, std::byte* tile) const {
  const std::int64_t total = (range.end - range.begin) * size_;
  if (const std::int64_t cycle = period(); cycle != 0)
    range.end = std::min(range.end, range.begin + cycle);

  const Steps steps{axes_.stride(0)[0], axes_.stride(1)[0]};
  std::byte* to = tile;
  axes_.for_each_block(range, [&](MergedAxes<1>::Block block) {
    const std::byte* from = static_cast<const std::byte*>(tensor) + block.offset[0];
    const std::int64_t row_bytes = block.length * size_;
    const std::int64_t block_bytes = block.count * row_bytes;
    if (repeat_ != nullptr) {
      // A partial row is always a block by itself. Its one element is too few to be shuffled, so it
      // does not matter that the pattern is for whole rows.
      repeat_(from, to, static_cast<std::size_t>(block.count),
              static_cast<std::size_t>(block.length), pattern_.data());
    } else {
      if (steps.row == 0) block.count = 1;
      copy_rows_of(size_)(from, steps, to, {size_, row_bytes}, block);
      replicate(to, block.count * row_bytes, block_bytes);
    }
    to += block_bytes;
  });
  replicate(tile, to - tile, total);
}

void TileCopier::scatter(const std::byte* tile, Range range, void* tensor) const {
  const Steps steps{axes_.stride(0)[0], axes_.stride(1)[0]};
  axes_.for_each_block(range, [&](const MergedAxes<1>::Block& block) {
    copy_rows_of(size_)(tile, {size_, block.length * size_},
                        static_cast<std::byte*>(tensor) + block.offset[0], steps, block);
    tile += block.count * block.length * size_;
  });
}

}  // namespace ew::cpu

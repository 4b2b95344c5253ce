#include "kernels/plan/tiled_loop.hpp"

#include <numeric>

namespace ew::cpu {
namespace {

// At this size three tiles stay in the smallest L1 cache, beside the data that streams through it.
constexpr std::int64_t kTileBytes = 4096;

// Memory is kept busy only if reads and writes are in flight together. So when the output bypasses
// the caches, the tiles are short, and the inputs are asked for this many bytes ahead.
constexpr std::int64_t kStreamedTileBytes = 1024;
constexpr std::uintptr_t kPrefetchDistance = 2048;

struct alignas(64) Tile {
  std::byte bytes[kTileBytes + kMaxVectorBytes];
};

}  // namespace

TiledLoop::TiledLoop(const Problem& problem, const Target& target)
    : out_{{problem.out, problem.out.shape, target}}, input_count_(problem.inputs.size()) {
  std::int64_t widest = out_.copier.element_bytes();
  for (std::size_t i = 0; i < input_count_; ++i) {
    inputs_[i].copier = {problem.inputs[i], problem.out.shape, target};
    widest = std::max(widest, inputs_[i].copier.element_bytes());
  }
  const std::int64_t capacity = kTileBytes / widest;

  // A tile's length is a multiple of `unit`. Every period and every row length is a product of the
  // output's last extents, so the largest of them is a multiple of the others.
  std::int64_t unit = 1;
  const auto choose_access = [&](Operand& operand) {
    const TileCopier& copier = operand.copier;
    if (copier.contiguous()) {
      operand.access = Access::in_place;
      operand.stride = copier.element_bytes();
    } else if (copier.period() != 0 && copier.period() <= capacity) {
      operand.access = Access::periodic;
      all_in_place_ = false;
      unit = std::max(unit, copier.period());
    } else {
      operand.access = Access::copied;
      copies_every_tile_ = true;
      all_in_place_ = false;
      if (!copier.repeats_by_shuffle()) copies_only_by_shuffles_ = false;
      if (copier.row_length() <= capacity) unit = std::max(unit, copier.row_length());
    }
  };
  for (std::size_t i = 0; i < input_count_; ++i) {
    // A kernel takes at most one scalar, and only beside a contiguous input.
    if (inputs_[i].copier.is_scalar() && layout_ == kAllContiguous && input_count_ > 1 &&
        i != kCondition) {
      layout_ = layout_with_scalar(i);
    } else {
      choose_access(inputs_[i]);
    }
  }
  choose_access(out_);
  // If there is room, a tile also holds a whole number of vectors.
  if (std::lcm(unit, 64) <= capacity) unit = std::lcm(unit, 64);
  length_ = capacity / unit * unit;
  if (out_.access == Access::in_place && should_bypass_caches(problem, target)) {
    non_temporal_copy_ = target.non_temporal_copy;
    // A tile that holds whole rows or periods cannot be aligned to cache lines, so it stays long.
    if (all_in_place_) length_ = kStreamedTileBytes / widest;
  }
}

bool TiledLoop::should_bypass_caches(const Problem& problem, const Target& target) {
  // Together with its inputs, such an output is larger than the cache that one core can use.
  constexpr std::int64_t kFewestBytes = 32 << 20;
  std::int64_t bytes = span_bytes(problem.out);
  for (const TensorInfo& input : problem.inputs) bytes = std::max(bytes, span_bytes(input) / 2);
  return target.non_temporal_copy != nullptr && bytes >= kFewestBytes;
}

inline const void* TiledLoop::Operand::read(const void* tensor, Range part, bool first,
                                            std::byte* tile) const {
  if (access == Access::scalar || access == Access::in_place) {
    return static_cast<const std::byte*>(tensor) + part.begin * stride;
  }
  if (access == Access::copied || first) copier.gather(tensor, part, tile);
  return tile;
}

void TiledLoop::run(const ConfiguredKernel& kernel, const Buffers& buffers, Range range) const {
  std::array<Tile, kKernelInputs> input_tiles;
  Tile out_tile;
  // An output that is also an input has to be read anyway, so bypassing the caches gains nothing.
  bool bypasses = non_temporal_copy_ != nullptr;
  for (std::size_t i = 0; bypasses && i < input_count_; ++i) {
    bypasses = buffers.inputs[i] != buffers.out;
  }
  const bool scatters = out_.access == Access::copied;
  const bool out_in_tile = scatters || bypasses;
  const bool tile_by_tile = copies_every_tile_ || bypasses;
  Lookahead ahead = {};
  for (std::size_t i = 0; bypasses && i < input_count_; ++i)
    ahead.steps[i] = kCacheLineBytes * static_cast<std::size_t>(inputs_[i].stride) /
                     static_cast<std::size_t>(out_.stride);

  for (std::int64_t begin = range.begin; begin < range.end;) {
    std::int64_t length = std::min(length_, range.end - begin);
    // Tiles that meet within a cache line would write it in pieces.
    if (bypasses && begin == range.begin && all_in_place_) {
      const auto address = reinterpret_cast<std::uintptr_t>(buffers.out) +
                           static_cast<std::uintptr_t>(begin * out_.stride);
      length -=
          std::min(length - 1, static_cast<std::int64_t>(address % kCacheLineBytes) / out_.stride);
    }
    const Range part{begin, begin + length};
    // If nothing has to be copied between tiles, one call of the kernel takes them all as its rows.
    const std::int64_t count = tile_by_tile ? 1 : (range.end - begin) / length;
    std::byte* out = static_cast<std::byte*>(buffers.out) + begin * out_.stride;
    Buffers at{.out = out_in_tile ? out_tile.bytes : out};
    Rows rows{
        static_cast<std::size_t>(count), {}, static_cast<std::ptrdiff_t>(length * out_.stride)};
#pragma GCC unroll 3
    for (std::size_t i = 0; i < kKernelInputs; ++i) {
      at.inputs[i] =
          inputs_[i].read(buffers.inputs[i], part, begin == range.begin, input_tiles[i].bytes);
      rows.input_steps[i] = length * inputs_[i].stride;
    }
    kernel.run(layout_, at, length, rows);
    if (scatters) out_.copier.scatter(out_tile.bytes, part, buffers.out);
    if (bypasses) {
      for (std::size_t i = 0; i < kKernelInputs; ++i)
        ahead.addresses[i] = reinterpret_cast<std::uintptr_t>(at.inputs[i]) + kPrefetchDistance;
      non_temporal_copy_(out_tile.bytes, out, static_cast<std::size_t>(rows.out_step), ahead);
    }
    begin += length * count;
  }
  if (bypasses) non_temporal_copy_(nullptr, nullptr, 0, ahead);
}

}  // namespace ew::cpu

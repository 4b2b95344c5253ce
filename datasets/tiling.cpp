#include "datasets/tiling.hpp"

#include <algorithm>
#include <cstring>

namespace ew {
namespace {

// Copies and comparisons go in pieces that stay in the first cache.
constexpr std::size_t kPieceBytes = 8192;

}  // namespace

void repeat_bytes(std::byte* bytes, std::size_t period, std::size_t size) {
  for (std::size_t done = period, piece = period; done < size;) {
    std::memcpy(bytes + done, bytes, std::min(piece, size - done));
    done += piece;
    if (piece < kPieceBytes) piece = done;
  }
}

Tiling::Tiling(const Problem& problem, std::int64_t period)
    : shape_(problem.out.shape), element_bytes_(size_of(problem.out.type)), period_(period) {
  Problem tile = problem;
  const auto clip = [&](TensorInfo& tensor) {
    for (std::int64_t& extent : tensor.shape) extent = std::min(extent, period);
  };
  std::ranges::for_each(tile.inputs, clip);
  clip(tile.out);
  offsets_.assign(tile, period);

  std::size_t block = 1;  // The tile's elements that share their indices on the outer axes.
  for (std::size_t axis = shape_.size(); axis-- > 0;) {
    block *= static_cast<std::size_t>(tile.out.shape[axis]);
    const auto distance = static_cast<std::size_t>(period * tile.out.strides[axis]);
    const auto length = static_cast<std::size_t>(shape_[axis] * tile.out.strides[axis]);
    for (std::size_t i = 0; distance < length && i < size(); i += block) {
      repetitions_.push_back({offsets_.out[i] + distance, offsets_.out[i] + length, distance});
    }
  }
}

std::size_t Tiling::place_in_tile(std::int64_t index) const {
  std::int64_t place = 0;
  std::int64_t step = 1;
  for (std::size_t axis = shape_.size(); axis-- > 0; index /= shape_[axis]) {
    place += index % shape_[axis] % period_ * step;
    step *= std::min(shape_[axis], period_);
  }
  return static_cast<std::size_t>(place);
}

void Tiling::spread(std::byte* out) const {
  for (const auto& [begin, end, distance] : repetitions_) {
    const std::size_t first = begin - distance;
    repeat_bytes(out + first * element_bytes_, distance * element_bytes_,
                 (end - first) * element_bytes_);
  }
}

void Tiling::for_each_break(const std::byte* out,
                            const std::function<bool(std::int64_t)>& visit) const {
  for (const Repetition& repetition : repetitions_) {
    const auto repeats = [&](std::size_t index, std::size_t count) {
      const std::byte* at = out + index * element_bytes_;
      return std::memcmp(at, at - repetition.distance * element_bytes_, count * element_bytes_) ==
             0;
    };
    for (std::size_t begin = repetition.begin; begin < repetition.end; begin += kPieceBytes) {
      const std::size_t end = std::min(begin + kPieceBytes, repetition.end);
      if (repeats(begin, end - begin)) continue;
      for (std::size_t index = begin; index < end; ++index) {
        if (!repeats(index, 1) && !visit(static_cast<std::int64_t>(index))) return;
      }
    }
  }
}

}  // namespace ew

#include "kernels/plan/tiles.hpp"

#include <numeric>

namespace ew::cpu {
namespace {

// Three tiles stay in the smallest L1 cache, beside the lines that stream through.
constexpr std::int64_t kTileBytes = 4096;

struct alignas(64) Tile {
  std::byte bytes[kTileBytes + kMaxVectorBytes];
};

}  // namespace

Tiles::Tiles(const Problem& problem, const Target& target)
    : a_{{problem.a(), problem.out.shape, target}},
      b_{{problem.b(), problem.out.shape, target}},
      out_{{problem.out, problem.out.shape, target}},
      unary_(is_unary(problem.cell.op)) {
  const std::int64_t capacity =
      kTileBytes /
      std::max({a_.stream.element_bytes(), b_.stream.element_bytes(), out_.stream.element_bytes()});
  // Periods and rows are products of the output's last extents, so the largest holds the others.
  std::int64_t unit = 1;
  bool single_is_free = !unary_;
  for (Operand* operand : {&a_, &b_, &out_}) {
    const Stream& stream = operand->stream;
    if (stream.contiguous()) {
      operand->access = Access::in_place;
    } else if (stream.single() && single_is_free) {
      operand->access = Access::single;
      single_is_free = false;
    } else if (stream.period() != 0 && stream.period() <= capacity) {
      operand->access = Access::periodic;
      unit = std::max(unit, stream.period());
    } else if (stream.row_length() <= capacity) {
      unit = std::max(unit, stream.row_length());
    }
  }
  // Whole vectors, if that is possible too.
  if (std::lcm(unit, 64) <= capacity) unit = std::lcm(unit, 64);
  length_ = capacity / unit * unit;
  if (out_.access == Access::in_place && bypass_pays(problem, target)) bypass_ = target.bypass;
}

bool Tiles::bypass_pays(const Problem& problem, const Target& target) {
  // With its inputs, this is more than the last cache that one core can use.
  constexpr std::int64_t kFewestBytes = 32 << 20;
  return target.bypass != nullptr && span_bytes(problem.out) >= kFewestBytes;
}

bool Tiles::copies() const {
  return a_.access == Access::copied || b_.access == Access::copied ||
         out_.access == Access::copied;
}

bool Tiles::cheap() const {
  const auto is_cheap = [](const Operand& operand) {
    return operand.access != Access::copied || operand.stream.repeats_by_shuffle();
  };
  return is_cheap(a_) && is_cheap(b_) && is_cheap(out_);
}

const void* Tiles::Operand::read(const void* tensor, Range part, bool first,
                                 std::byte* tile) const {
  if (access == Access::single || access == Access::in_place) {
    return static_cast<const std::byte*>(tensor) + step(part.begin);
  }
  if (access == Access::copied || first) stream.gather(tensor, part, tile);
  return tile;
}

Form Tiles::form() const {
  if (a_.access == Access::single) return kSingleA;
  return b_.access == Access::single ? kSingleB : kBothContiguous;
}

void Tiles::run(const Routine& routine, const Buffers& buffers, Range range) const {
  Tile a_tile, b_tile, out_tile;
  // An output that is also an input has to be read anyway.
  const bool bypasses =
      bypass_ != nullptr && buffers.out != buffers.inputs[0] && buffers.out != buffers.inputs[1];
  const bool scatters = out_.access == Access::copied;
  const bool out_in_tile = scatters || bypasses;
  const bool tile_by_tile = copies() || bypasses;

  for (std::int64_t begin = range.begin; begin < range.end;) {
    const std::int64_t length = std::min(length_, range.end - begin);
    const Range part{begin, begin + length};
    const bool first = begin == range.begin;
    // With nothing to copy between tiles, they are the rows of one call.
    const std::int64_t count = tile_by_tile ? 1 : (range.end - begin) / length;
    std::byte* out = static_cast<std::byte*>(buffers.out) + out_.step(begin);
    const Buffers at{{a_.read(buffers.inputs[0], part, first, a_tile.bytes),
                      unary_ ? nullptr : b_.read(buffers.inputs[1], part, first, b_tile.bytes)},
                     out_in_tile ? out_tile.bytes : out};
    routine.run(
        form(), at, length,
        {static_cast<std::size_t>(count), a_.step(length), b_.step(length), out_.step(length)});
    if (scatters) out_.stream.scatter(out_tile.bytes, part, buffers.out);
    if (bypasses) bypass_(out_tile.bytes, out, static_cast<std::size_t>(out_.step(length)));
    begin += length * count;
  }
  if (bypasses) bypass_(nullptr, nullptr, 0);
}

}  // namespace ew::cpu

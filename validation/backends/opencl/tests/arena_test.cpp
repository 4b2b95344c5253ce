#include "validation/backends/opencl/arena.hpp"

#include <gtest/gtest.h>

namespace ew {
namespace {

const Problem kAdd = resolve({Op::add, {Type::u8, {5}}, TensorInfo{Type::u8, {5}}}).value();

TEST(Arena, KeepsAlignmentsAndAliases) {
  alignas(64) std::uint8_t host[64] = {};
  Arena arena;
  arena.load(kAdd, {&host[3], &host[33], &host[33]});
  EXPECT_EQ(arena.a % 64, 3U);
  EXPECT_EQ(arena.out % 64, 33U);
  EXPECT_EQ(arena.b, arena.out);
  EXPECT_LE(arena.bytes.size(), Arena::largest_size(kAdd));
}

TEST(Arena, ReportsAChangeToAnyByteOutsideTheOutput) {
  std::uint8_t host[15] = {};
  Arena arena;
  arena.load(kAdd, {&host[0], &host[5], &host[10]});
  for (std::size_t i = 0; i < arena.bytes.size(); ++i) {
    std::vector<std::uint8_t> after = arena.bytes;
    after[i] ^= 1U;
    EXPECT_EQ(arena.stray_write(after).empty(), i >= arena.out && i < arena.out + 5) << i;
  }
}

}  // namespace
}  // namespace ew

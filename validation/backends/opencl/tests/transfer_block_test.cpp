#include "validation/backends/opencl/transfer_block.hpp"

#include <gtest/gtest.h>

namespace ew {
namespace {

const Problem kAdd = resolve({Op::add, {Type::u8, {5}}, TensorInfo{Type::u8, {5}}}).value();

TEST(TransferBlock, KeepsAlignmentsAndAliases) {
  alignas(64) std::uint8_t host[64] = {};
  TransferBlock block;
  block.load(kAdd, {{&host[3], &host[33]}, &host[33]});
  EXPECT_EQ(block.inputs[0] % 64, 3U);
  EXPECT_EQ(block.out % 64, 33U);
  EXPECT_EQ(block.inputs[1], block.out);
  EXPECT_LE(block.bytes.size(), TransferBlock::largest_size(kAdd));
}

TEST(TransferBlock, ReportsAChangeToAnyByteOutsideTheOutput) {
  std::uint8_t host[15] = {};
  TransferBlock block;
  block.load(kAdd, {{&host[0], &host[5]}, &host[10]});
  for (std::size_t i = 0; i < block.bytes.size(); ++i) {
    std::vector<std::uint8_t> after = block.bytes;
    after[i] ^= 1U;
    EXPECT_EQ(block.stray_write(after).empty(), i >= block.out && i < block.out + 5) << i;
  }
}

}  // namespace
}  // namespace ew

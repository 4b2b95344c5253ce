#include "validation/backends/opencl/parcel.hpp"

#include <gtest/gtest.h>

namespace ew {
namespace {

const Problem kAdd = resolve({Op::add, {Type::u8, {5}}, TensorInfo{Type::u8, {5}}}).value();

TEST(Parcel, KeepsAlignmentsAndAliases) {
  alignas(64) std::uint8_t host[64] = {};
  Parcel parcel;
  parcel.load(kAdd, {&host[3], &host[33], &host[33]});
  EXPECT_EQ(parcel.a % 64, 3U);
  EXPECT_EQ(parcel.out % 64, 33U);
  EXPECT_EQ(parcel.b, parcel.out);
  EXPECT_LE(parcel.bytes.size(), Parcel::largest_size(kAdd));
}

TEST(Parcel, ReportsAChangeToAnyByteOutsideTheOutput) {
  std::uint8_t host[15] = {};
  Parcel parcel;
  parcel.load(kAdd, {&host[0], &host[5], &host[10]});
  for (std::size_t i = 0; i < parcel.bytes.size(); ++i) {
    std::vector<std::uint8_t> after = parcel.bytes;
    after[i] ^= 1U;
    EXPECT_EQ(parcel.stray_write(after).empty(), i >= parcel.out && i < parcel.out + 5) << i;
  }
}

}  // namespace
}  // namespace ew

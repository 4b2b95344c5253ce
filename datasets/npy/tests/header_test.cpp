#include "datasets/npy/header.hpp"

#include <gtest/gtest.h>

#include <random>

#include "core/shapes.hpp"
#include "core/type_info.hpp"

namespace ew::npy {
namespace {

std::string version_1(std::string_view dictionary) {
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(dictionary.size()) + '\0' +
         std::string(dictionary);
}

TEST(NpyHeader, ReadsWhatItWrites) {
  for (const TypeInfo& row : kTypes) {
    for (const Shape& shape : {Shape{}, Shape{0}, Shape{1LL << 40, 3}, Shape(kMaxRank, 100)}) {
      const std::string bytes = format_header(row.type, shape);
      EXPECT_EQ(bytes.size() % 64, 0U);
      EXPECT_EQ(data_offset(bytes).value(), bytes.size());
      EXPECT_EQ(parse_header(bytes).value().shape, shape);
      const Dtype dtype = parse_header(bytes).value().dtype;
      EXPECT_EQ(dtype, dtype_of(row.type));
      // NumPy's bool is u8, except to an op that takes a bool.
      EXPECT_EQ(type_of(dtype), row.type == Type::boolean ? Type::u8 : row.storage);
    }
  }
}

TEST(NpyHeader, ReadsTheSpellingsOfOtherWriters) {
  const Header header =
      parse_header(version_1(R"({"shape":(2L,3L,) ,"fortran_order":True,"descr":">i8"})")).value();
  EXPECT_EQ(header.shape, (Shape{2, 3}));
  EXPECT_EQ(name(header.dtype), "int64");
  EXPECT_TRUE(header.fortran_order && header.big_endian);
}

TEST(NpyHeader, RefusesBadDictionaries) {
  for (const char* rest :
       {"}", "'shape': (1 2)}", "'shape': (-1,)}", "'shape': (1,)} x", "'shape': (1,), 'x': 1}",
        "'descr': '<f4'}", "'shape': (99999999999999999999,)}",
        "'shape': (4294967296, 4294967296)}", "'shape': (2305843009213693952,)}"}) {
    EXPECT_FALSE(
        parse_header(version_1(std::string("{'descr': '<f4', 'fortran_order': False, ") + rest)))
        << rest;
  }
}

TEST(NpyHeader, DamageGivesAReasonOrAValidShape) {
  const std::string good = format_header(Type::f32, {12, 345});
  for (std::size_t size = 0; size < good.size(); ++size) {
    EXPECT_FALSE(parse_header(good.substr(0, size))) << size;
  }
  std::mt19937 random(1);
  for (int trial = 0; trial < 5000; ++trial) {
    std::string bytes = good;
    bytes[random() % 80] = static_cast<char>(random());
    bytes[random() % 80] = good[random() % 80];
    const Result<Header> header = parse_header(bytes);
    EXPECT_TRUE(header ? check_layout({Type::u8, header->shape}).ok()
                       : !header.status().reason().empty());
  }
}

}  // namespace
}  // namespace ew::npy

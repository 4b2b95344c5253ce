#include <numeric>

#include "kernels/plan/axis_order.hpp"
#include "kernels/tests/fixtures.hpp"
#include "kernels/threads.hpp"

namespace ew::testing {
namespace {

using PlanTest = Kernels;

Strides loose_strides(const Shape& shape, std::mt19937& random) {
  Strides strides(shape.size());
  std::int64_t stride = 1 + (random() % 4 == 0 ? 1 : 0);
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    strides[axis] = stride;
    stride = stride * shape[axis] + (random() % 3 == 0 ? 1 : 0);
  }
  return strides;
}

TensorInfo random_input(Type type, Shape shape, std::mt19937& random) {
  const unsigned ones = random() % 2 == 0 ? 0 : static_cast<unsigned>(random());
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (((ones >> axis) & 1U) != 0) shape[axis] = 1;
  }
  Strides strides = random() % 3 == 0 ? loose_strides(shape, random) : contiguous_strides(shape);
  if (random() % 6 == 0) strides[random() % strides.size()] = 0;
  return {type, shape, strides};
}

TEST_F(PlanTest, RandomShapesStridesRangesAndThreadsEqualTheReference) {
  std::mt19937 random(7);
  constexpr std::int64_t kExtents[] = {1, 2, 3, 3, 5, 15, 16, 17, 64, 70, 300, 1500};
  constexpr Type kPairs[][2] = {
      {Type::u8, Type::u8}, {Type::s16, Type::s16}, {Type::s32, Type::s32}, {Type::u8, Type::s16}};
  for (int trial = 0; trial < 500; ++trial) {
    Shape shape(1 + random() % 4);
    do {
      for (std::int64_t& extent : shape) extent = kExtents[random() % std::size(kExtents)];
    } while (element_count(shape) > 10000);
    const auto [a, b] = kPairs[random() % std::size(kPairs)];
    Operation operation{a == b && random() % 4 == 0 ? Op::less : Op::sub,
                        random_input(a, shape, random), random_input(b, shape, random)};
    shape = infer_output(operation).value().shape;
    if (random() % 4 == 0) operation.out.strides = loose_strides(shape, random);
    std::optional<Range> range;
    if (const std::int64_t count = element_count(shape); random() % 2 == 0) {
      const std::int64_t begin = static_cast<std::int64_t>(random()) % count;
      range = {begin, count - static_cast<std::int64_t>(random()) % (count - begin + 1)};
    }
    const Memory x = random_memory(operation.a, random);
    const Memory y = random_memory(*operation.b, random);
    ASSERT_TRUE(equals_reference(operation, x, y, range, trial % 16 == 0 ? 3 : 1))
        << "trial " << trial;
  }
}

// Strides with the axes in a random order in memory, and sometimes with a gap between rows.
Strides permuted_strides(const Shape& shape, std::mt19937& random) {
  std::vector<std::size_t> order(shape.size());
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), random);
  Strides strides(shape.size());
  std::int64_t stride = 1;
  for (const std::size_t axis : order) {
    strides[axis] = stride;
    stride = stride * shape[axis] + (random() % 5 == 0 ? 3 : 0);
  }
  return strides;
}

TEST_F(PlanTest, TensorsWithTheirAxesInAnyOrderEqualTheReference) {
  std::mt19937 random(9);
  constexpr std::int64_t kExtents[] = {1, 2, 3, 7, 16, 17, 33, 64, 70, 130, 300};
  constexpr Type kTypes[] = {Type::u8, Type::s16, Type::s32, Type::s64};
  for (int trial = 0; trial < 400; ++trial) {
    Shape shape(random() % 4 == 0 ? 3 : 2);
    do {
      for (std::int64_t& extent : shape) extent = kExtents[random() % std::size(kExtents)];
    } while (element_count(shape) > 22000);
    const Strides shared = permuted_strides(shape, random);
    const auto strides = [&] {
      return random() % 2 == 0 ? shared : permuted_strides(shape, random);
    };
    const Type type = kTypes[random() % std::size(kTypes)];
    const Op op = std::array{Op::sub, Op::less, Op::select}[random() % 3];
    Operation operation{op, {type, shape, strides()}, TensorInfo{type, shape, strides()}};
    if (random() % 3 == 0) operation.b->shape[random() % shape.size()] = 1;
    if (op == Op::sub && type == Type::s16 && random() % 2 == 0) operation.a.type = Type::u8;
    const TensorInfo condition{Type::boolean, shape, strides()};
    if (op == Op::select) operation.c = condition;
    operation.out.strides = strides();
    std::optional<Range> range;
    if (const std::int64_t count = element_count(shape); random() % 4 == 0)
      range = {count / 5, count - count / 7};
    Memory c = random_memory(condition, random);
    for (std::uint32_t& word : c) word &= 0x01010101;
    const Memory x = random_memory(operation.a, random);
    const Memory y = random_memory(*operation.b, random);
    ASSERT_TRUE(equals_reference(operation, x, y, range, trial % 16 == 0 ? 3 : 1, c.data()))
        << "trial " << trial;
  }
}

TEST(AxisOrder, TensorsThatAreDenseInOneOrderBecomeContiguous) {
  const TensorInfo channels_last{Type::f32, {2, 3, 1, 5}, {15, 1, 99, 3}};
  Operation operation{Op::add, channels_last, TensorInfo{Type::f32, {3, 1, 1}}};
  EXPECT_FALSE(cpu::in_memory_order(resolve(operation).value()));
  operation.out.strides = channels_last.strides;
  const Problem ordered = cpu::in_memory_order(resolve(operation).value()).value_or(Problem{});
  ASSERT_EQ(ordered.out.shape, (Shape{2, 5, 3}));
  EXPECT_EQ(ordered.out.strides, (Strides{15, 3, 1}));
  EXPECT_EQ(ordered.a().strides, (Strides{15, 3, 1}));
  EXPECT_EQ(ordered.b().strides, (Strides{0, 0, 1}));
}

TEST_F(PlanTest, ManyRowsAgainstOneEqualTheReference) {
  std::mt19937 random(5);
  for (const std::int64_t width : {17, 64, 100, 124, 256, 500}) {
    const TensorInfo rows{Type::s32, {130, width}, {width, 1}}, row{Type::s32, {width}, {1}};
    const Memory x = random_memory(rows, random);
    const Memory y = random_memory(row, random);
    EXPECT_TRUE(equals_reference({Op::sub, rows, row}, x, y)) << width;
    EXPECT_TRUE(equals_reference({Op::less, row, rows}, y, x, Range{7, 129 * width + 3})) << width;
  }
}

// No sweep has tensors this large.
TEST_F(PlanTest, AnOutputWrittenPastTheCachesIsWholeAndKeepsToItsRange) {
  constexpr std::int64_t kRows = 3 << 20;
  const Operation operation{Op::sub, {Type::u32, {kRows, 3}}, TensorInfo{Type::u32, {3}}};
  std::mt19937 random(3);
  Memory a = random_memory({Type::u32, {20000}, {1}}, random);
  a.resize(kRows * 3, 7);
  const Memory b = {1, 20, 300};
  for (const Range range :
       {Range{0, 5000}, Range{3, 5}, Range{17, 19001}, Range{kRows * 3 - 2001, kRows * 3}}) {
    EXPECT_TRUE(equals_reference(operation, a, b, range, range.begin == 17 ? 2 : 1));
    const Operation flat{Op::sub, {Type::u32, {kRows * 3}}, TensorInfo{Type::u32, {1}}};
    EXPECT_TRUE(equals_reference(flat, a, {1U << 31U}, range));
  }
}

TEST_F(PlanTest, SharesAreEvenAndMeetOnCacheLinesWhateverTheShape) {
  alignas(256) static float line[64];
  for (const Shape& shape : {Shape{3, 100000}, Shape{100000, 3}, Shape{1, 1, 300000}}) {
    const Problem problem = resolve({Op::neg, {Type::f32, shape}}).value();
    const auto kernel = cpu::ConfiguredKernel::create(problem, *cpu::usable_isa({}).value(), {});
    const cpu::ThreadSplitter splitter(problem, *kernel.value(), {.threads = 7});
    EXPECT_TRUE(splitter.worthwhile(problem.all()));
    EXPECT_FALSE(splitter.worthwhile({0, 4096}));
    std::int64_t end = 0;
    for (int index = 0; index < 7; ++index) {
      const Range share = splitter.part_of(problem.all(), line + 5, index, 7);
      EXPECT_EQ(share.begin, end);
      EXPECT_TRUE(index == 0 || (5 + share.begin) % 64 == 0) << share.begin;
      EXPECT_LE(std::abs(share.end - share.begin - 300000 / 7), 65);
      end = share.end;
    }
    EXPECT_EQ(end, 300000);
  }
}

}  // namespace
}  // namespace ew::testing

// Built with ThreadSanitizer by the tsan preset.
#include <gtest/gtest.h>

#include <numeric>
#include <thread>
#include <vector>

#include "ew/operator.hpp"

namespace ew {
namespace {

TEST(Concurrency, ManyThreadsRunAndReshapeOneOperator) {
  if (!probe()) GTEST_SKIP() << probe().status().reason();
  constexpr std::int64_t kThreads = 4;
  constexpr std::int64_t kCount = 12000;
  std::vector<std::uint8_t> input(kCount);
  std::iota(input.begin(), input.end(), 0);

  // Direct rows, periodic tiles, repeated elements, and a table made during the run.
  for (const Shape& b : {Shape{kCount / 3, 3}, Shape{3}, Shape{kCount / 3, 1}, Shape{}}) {
    const Operator op = Operator::configure({Op::add,
                                             {Type::qasymm8, {kCount / 3, 3}, {}, {0.37F, 9}},
                                             TensorInfo{Type::qasymm8, b, {}, {0.11F, 200}}})
                            .value();
    std::vector<std::uint8_t> expected(kCount);
    ASSERT_TRUE(op.run(input.data(), input.data(), expected.data()));

    std::vector<std::uint8_t> shared(kCount);
    std::vector<std::thread> threads;
    threads.reserve(kThreads);
    for (std::int64_t t = 0; t < kThreads; ++t) {
      threads.emplace_back([&, t] {
        std::vector<std::uint8_t> own(kCount);
        for (int round = 0; round < 20; ++round) {
          const Operator mine = round % 2 == 0 ? op : op.reshape({kCount / 3, 3}, b).value();
          EXPECT_TRUE(mine.run(input.data(), input.data(), own.data()));
          EXPECT_EQ(own, expected);
          // Ranges that meet inside a vector: a store past either end would be a race.
          const auto edge = [&](std::int64_t part) {
            return std::min(part * (kCount / kThreads + 1), kCount);
          };
          EXPECT_TRUE(op.run(input.data(), input.data(), shared.data(), {edge(t), edge(t + 1)}));
        }
      });
    }
    for (std::thread& thread : threads) thread.join();
    EXPECT_EQ(shared, expected);
  }
}

}  // namespace
}  // namespace ew

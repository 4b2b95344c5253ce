// Broadcasting, strides and ranges against Eigen's tensors.
#include <gtest/gtest.h>

#include <random>
#include <unsupported/Eigen/CXX11/Tensor>

#include "reference/tensor.hpp"

namespace ew {
namespace {

using Grid = Eigen::Tensor<std::int32_t, kMaxRank, Eigen::RowMajor>;
using Axes = Eigen::DSizes<Eigen::Index, kMaxRank>;

// Every `step`th element of a larger grid, from its first.
struct GridView {
  Axes extents, steps;
  Grid storage;

  GridView(const Axes& view_extents, std::mt19937& random) : extents(view_extents) {
    Axes whole;
    for (std::size_t axis = 0; axis < kMaxRank; ++axis) {
      steps[axis] = random() % 5 == 0 ? 2 : 1;
      whole[axis] = extents[axis] * steps[axis];
    }
    storage.resize(whole);
    std::generate_n(storage.data(), storage.size(), [&] { return random() % 1000000; });
  }

  // As a tensor of the last `rank` axes.
  TensorInfo info(std::size_t rank) const {
    TensorInfo tensor{Type::s32, Shape(rank), Strides(rank)};
    std::int64_t stride = 1;
    for (std::size_t back = 1; back <= rank; ++back) {
      tensor.shape[rank - back] = extents[kMaxRank - back];
      tensor.strides[rank - back] = stride * steps[kMaxRank - back];
      stride *= storage.dimension(kMaxRank - back);
    }
    return tensor;
  }

  Grid broadcast_to(const Axes& out) const {
    Axes repeats;
    for (std::size_t axis = 0; axis < kMaxRank; ++axis) repeats[axis] = out[axis] / extents[axis];
    const Grid dense = storage.stride(steps);
    return dense.broadcast(repeats);
  }
};

TEST(Broadcast, AgreesWithEigenAndWritesNothingElse) {
  std::mt19937 random(1);
  for (std::size_t trial = 0; trial < 324; ++trial) {
    const std::size_t rank_a = trial % 9, rank_b = trial / 9 % 9;
    Axes shape_a, shape_b, shape;
    for (std::size_t axis = 0; axis < kMaxRank; ++axis) {
      const Eigen::Index extent = random() % 4 == 0 ? 3 : 2;
      shape_a[axis] = axis + rank_a >= kMaxRank && random() % 2 == 0 ? extent : 1;
      shape_b[axis] = axis + rank_b >= kMaxRank && random() % 2 == 0 ? extent : 1;
      shape[axis] = std::max(shape_a[axis], shape_b[axis]);
    }
    const GridView a(shape_a, random), b(shape_b, random);
    GridView out(shape, random);
    Grid expected = out.storage;
    expected.stride(out.steps) = a.broadcast_to(shape) - b.broadcast_to(shape);

    const TensorInfo layout = out.info(std::max(rank_a, rank_b));
    const Problem problem =
        resolve({Op::sub, a.info(rank_a), b.info(rank_b), {{}, layout.shape, layout.strides}})
            .value();
    const Buffers buffers{{a.storage.data(), b.storage.data()}, out.storage.data()};
    const std::int64_t split = static_cast<std::int64_t>(random()) % (shape.TotalSize() + 1);
    ASSERT_TRUE(reference::run(problem, buffers, {split, shape.TotalSize()}));
    ASSERT_TRUE(reference::run(problem, buffers, {0, split}));
    ASSERT_TRUE(std::equal(expected.data(), expected.data() + expected.size(), out.storage.data()))
        << to_string(problem.a().shape) << " - " << to_string(problem.b().shape);
  }
}

}  // namespace
}  // namespace ew

// What the host decides, which needs no device.
#include <gtest/gtest.h>

#include <random>

#include "cl/quantized.hpp"
#include "cl/session.hpp"
#include "cl/tuner.hpp"
#include "core/element.hpp"

namespace ew::opencl {
namespace {

Problem problem_of(const Cell& cell, float a_scale = 1, float b_scale = 1, float out_scale = 1) {
  InputList<TensorInfo> inputs;
  for (const Type type : cell.inputs) {
    inputs.push_back({type, {4}, {}, {inputs.size() == 0 ? a_scale : b_scale}});
  }
  return resolve(make_operation(cell, inputs, {cell.out, {}, {}, Quantization{out_scale}}, {}))
      .value();
}

// The cells that the kernels must have. A later op may be declined until its kernels are written.
std::vector<Cell> required_cells() {
  std::vector<Cell> cells;
  std::ranges::copy_if(kCells, std::back_inserter(cells),
                       [](const Cell& cell) { return cell.op <= Op::hard_swish; });
  return cells;
}

std::vector<std::string> declined_cells(Features features) {
  std::vector<std::string> names;
  for (const Cell& cell : required_cells()) {
    if (!choose_method(problem_of(cell), features)) names.push_back(name(cell));
  }
  return names;
}

TEST(Method, TakesEveryListedCellAndNoOther) {
  EXPECT_EQ(required_cells().size(), 604U);
  for (const Cell& cell : required_cells()) EXPECT_NE(find_listed(cell), nullptr) << name(cell);
  for (const Cell& cell : kCells) {
    const bool taken = choose_method(problem_of(cell), {true, true, true}).status().ok();
    EXPECT_EQ(taken, find_listed(cell) != nullptr) << name(cell);
  }
}

TEST(Method, DeclinesWhatTheListLacksAndSaysWhich) {
  // This exp lacks f16 and the function that fills a table, and this add lacks an estimate.
  const ListedOp list[] = {{Op::exp, TypeSet{Type::f32} | kQuantized8},
                           {Op::add, kQuantized8, [](double x, double y) { return x + y; }}};
  for (const Cell& cell : kCells) {
    const Status status = choose_method(problem_of(cell), {true, true, true}, list).status();
    if (name(cell) == "exp/f32") {
      EXPECT_TRUE(status);
      continue;
    }
    EXPECT_EQ(status.code(), Code::unsupported);
    EXPECT_EQ(status.reason(), name(cell) + " has no OpenCL kernel");
  }
}

TEST(Method, DeclinesOnlyWhatNeedsTheMissingFeature) {
  using Names = std::vector<std::string>;
  EXPECT_EQ(declined_cells({true, true, true}), Names{});
  EXPECT_EQ(
      declined_cells({true, true, false}),
      (Names{"div/f32", "div/bf16", "sqrt/f32", "sqrt/bf16", "reciprocal/f32", "reciprocal/bf16"}));
  EXPECT_EQ(declined_cells({false, true, true}),
            (Names{"mul/qsymm16", "div/qsymm16", "squared_diff/qsymm16", "prelu/qsymm16"}));
  const Names flushing = declined_cells({true, false, true});
  // For each of f32 and bf16 these are 26 ops and 3 casts to codes. Three more make bf16 of codes.
  EXPECT_EQ(flushing.size(), 2 * (26U + 3) + 3);
  for (const std::string& cell : flushing)
    EXPECT_TRUE(cell.find("/f32") != std::string::npos || cell.find("bf16") != std::string::npos)
        << cell;
}

TEST(Method, TakesOnAMobileDeviceWhatTheCallerAllows) {
  Features mobile{.fp64 = true, .fast_fma = false, .allow_flushing = true};
  EXPECT_EQ(declined_cells(mobile), declined_cells({true, true, false}));
  mobile.allow_inexact_divide = true;
  EXPECT_TRUE(declined_cells(mobile).empty());
  const auto method = [&](const char* cell) {
    return choose_method(problem_of(parse_cell(cell).value()), mobile).value();
  };
  EXPECT_FALSE(method("div/f32").exact_divide);
  EXPECT_EQ(method("less/bf16").name, "f32+integer");
  EXPECT_EQ(method("add/qasymm8").name, "table");
  mobile.exact_divide = true;
  EXPECT_TRUE(method("div/f32").exact_divide);
}

TEST(Method, TakesInTheEmbeddedProfileWhatNeedsNoMissingFloats) {
  const Features truncating{
      .fp64 = true, .subnormals = true, .exact_divide = true, .ieee_f32 = false};
  const Features flushing_f16{
      .fp64 = true, .subnormals = true, .exact_divide = true, .f16_subnormals = false};
  const auto method = [](const char* cell, Features features) {
    const auto chosen = choose_method(problem_of(parse_cell(cell).value()), features);
    return chosen ? chosen->name : "declined";
  };
  for (const char* cell : {"add/f32", "less/f16", "div/s8", "cast/s32.f32", "cast/qasymm8.qsymm16"})
    EXPECT_EQ(method(cell, truncating), "declined") << cell;
  for (const char* cell : {"mul/s64", "less/qsymm16"})
    EXPECT_EQ(method(cell, truncating), "integer");
  EXPECT_EQ(method("div/qasymm8", truncating), "table");
  EXPECT_EQ(method("neg/f32", truncating), "bits");
  EXPECT_EQ(method("add/f16", flushing_f16), "declined");
  EXPECT_EQ(method("cast/f32.f16", flushing_f16), "declined");
  EXPECT_EQ(method("select/f16", flushing_f16), "bits");
  EXPECT_EQ(method("add/f32", flushing_f16), "f32");
}

TEST(Method, AddsQsymm16WithoutFp64UpToARatioOf1024) {
  const Cell cell = parse_cell("add/qsymm16").value();
  EXPECT_TRUE(choose_method(problem_of(cell, 1, 1024, 3), {}));
  EXPECT_EQ(choose_method(problem_of(cell, 1, 1024.001F, 3), {}).status().code(),
            Code::unsupported);
}

TEST(Method, ComparisonWeightsOrderCodesAsTheScalesDo) {
  const Cell cell = parse_cell("less/qsymm16").value();
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const int x = trial == 0 ? 32768 : static_cast<int>(random() % 32768) + 1;
    const int y = static_cast<int>(random() % 32768) + 1;
    const float a = 0.37F * static_cast<float>(y) / static_cast<float>(x);  // x * a is near y * b.
    std::array<std::int32_t, 4> k = {};
    std::memcpy(k.data(),
                comparison_weights(*find_listed(cell), problem_of(cell, a, 0.37F)).constants.data(),
                sizeof k);
    EXPECT_TRUE((x * k[0] <=> y * k[2]) == (x * double{a} <=> y * double{0.37F})) << x << " " << y;
  }
}

TEST(Method, AnEstimateIsGuardedOnlyWhereSomePairNeedsIt) {
  const auto guarded = [](float a, float b, float out, Rounding rounding = Rounding::half_even) {
    const Cell cell = uniform_cell(Op::add, Type::qasymm8);
    Problem problem = problem_of(cell, a, b, out);
    problem.parameters.rounding = rounding;
    problem.inputs[0].quantization.zero_point = problem.out.quantization.zero_point = 128;
    const Arguments arguments = estimate_and_table(*find_listed(cell), problem);
    constexpr std::size_t kResidualLimit = 10;
    return read_as<float>(arguments.constants.data(), kResidualLimit) <= 0.5F;
  };
  EXPECT_FALSE(guarded(0.0253469F, 0.0358099F, 0.0365859F));
  EXPECT_FALSE(guarded(0.5F, 0.5F, 1));
  EXPECT_FALSE(guarded(0.1F, 0.3F, 0.2F));
  EXPECT_TRUE(guarded(0.5F, 0.5F, 1, Rounding::half_up));
}

// A 32-bit machine has neither so wide a product nor so large a tensor.
#if defined(__SIZEOF_INT128__)
TEST(View, ReciprocalsDivideExactlyUpTo63Bits) {
  __extension__ using Wide = unsigned __int128;
  for (const std::int64_t extent :
       {2LL, 3LL, 7LL, 1024LL, 32769LL, (1LL << 40) + 1, (1LL << 61) - 1}) {
    const Axis axis = make_view({Type::u8, {extent}, {1}}, {2, extent}, 16).axes[0];
    const std::uint64_t top = INT64_MAX / axis.extent * axis.extent;
    for (const std::uint64_t n :
         {axis.extent - 1, axis.extent, top - 1, top, std::uint64_t{INT64_MAX}}) {
      EXPECT_EQ(static_cast<std::uint64_t>(Wide{n} * axis.reciprocal >> (64 + axis.shift)),
                n / axis.extent);
    }
  }
}
#endif

TEST(View, TakesAShortRepeatedRowAsAPattern) {
  const auto access = [](Type type, std::int64_t extent, std::int64_t rows = 1) {
    return make_view({type, {rows, extent}, {extent + 1, 1}}, {100, extent}, 8).access;
  };
  EXPECT_EQ(access(Type::u8, 7), Access::pattern);
  EXPECT_EQ(access(Type::f16, 3), Access::pattern);
  EXPECT_EQ(access(Type::f32, 5), Access::pattern);
  EXPECT_EQ(access(Type::f16, 5), Access::walk);
  EXPECT_EQ(access(Type::u8, 3, 100), Access::walk);
}

TEST(View, WalksRowsThatA31BitIndexCannotReach) {
  const auto access = [](std::int64_t rows) {
    return make_view({Type::f32, {1024}, {1}}, {rows, 1024}, 4).access;
  };
  EXPECT_EQ(access((1 << 22) - 1), Access::rows);
  EXPECT_EQ(access(1 << 22), Access::walk);
}

TEST(Tuning, KeysFollowTheLayoutAfterMerging) {
  const auto kind = [](const Shape& a, const Shape& b) {
    return tuning_key(resolve({Op::add, {Type::f32, a}, TensorInfo{Type::f32, b}}).value())
        .broadcast;
  };
  EXPECT_EQ(kind({5, 3}, {5, 3}), BroadcastKind::none);
  EXPECT_EQ(kind({5, 2, 2}, {2, 2}), BroadcastKind::row);
  EXPECT_EQ(kind({5, 8}, {5, 1}), BroadcastKind::column);
  EXPECT_EQ(kind({5, 3}, {}), BroadcastKind::column);
  EXPECT_EQ(kind({5, 3}, {3}), BroadcastKind::irregular);
}

TEST(Session, PrefersAGpuAndPicksByIndexOrName) {
  const std::vector<DeviceEntry> devices = {
      {"pthread-znver3", "PoCL", false}, {"Mali-G78", "ARM", true}, {"RTX 4090", "NVIDIA", true}};
  EXPECT_EQ(pick_device(devices, "").value(), 1U);
  EXPECT_EQ(pick_device(devices, "0").value(), 0U);
  EXPECT_EQ(pick_device(devices, "pocl").value(), 0U);
  EXPECT_EQ(pick_device(devices, "4090").value(), 2U);
  EXPECT_EQ(pick_device({devices[1]}, "3").status().reason(),
            "no OpenCL device matches '3'; there is [0: Mali-G78 (GPU, ARM)]");
  EXPECT_EQ(pick_device({}, "").status().code(), Code::unavailable);
}

}  // namespace
}  // namespace ew::opencl

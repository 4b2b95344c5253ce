// Every path through the kernel, for each element size and method. No buffer has a spare byte
// after its tensor, so under Oclgrind (ci/oclgrind) a stray read is an error too.
#include "cl/tests/fixture.hpp"

namespace ew::opencl {
namespace {

struct Layouts {
  struct Input {
    Shape shape = {};
    Strides strides = {};
  };

  const char* name;
  Input a, b;
  Strides out = {};
  std::size_t skip = 0;
};

const std::vector<Layouts> kLayouts = {
    {"one element", {}, {}},
    {"dense", {{256}}, {{256}}},
    {"dense with a tail", {{531}}, {{531}}},
    {"misaligned", {{77}}, {{77}}, {}, 1},
    {"scalar", {{147}}, {{1}}},
    {"row", {{5, 32}}, {{32}}},
    {"column and row", {{5, 1}}, {{1, 32}}},
    {"short rows", {{47, 3}}, {{3}}},
    {"short padded planes", {{4, 3, 2}, {16, 4, 1}}, {{4, 1, 2}}, {20, 3, 1}},
    {"padded rows", {{3, 48}, {64, 1}}, {{3, 48}, {49, 1}}, {80, 1}},
    {"strided", {{70}, {2}}, {{70}, {3}}, {2}},
    {"rank 8", {{2, 1, 2, 1, 2, 1, 2, 1}}, {{2, 1, 2, 1, 2, 1, 3}}},
};

struct KernelCase {
  const char* cell;
  std::size_t vector_bytes = 16;
  bool fp64 = true;
};

class Kernel : public OnDevice, public testing::WithParamInterface<KernelCase> {};

TEST_P(Kernel, ConformsOnEveryLayout) {
  const Cell cell = parse_cell(GetParam().cell).value();
  const ClDevice device =
      open({.fp64 = GetParam().fp64, .tuning = ClTuning{4, GetParam().vector_bytes}});
  const int zero = cell.a() == Type::qsymm16 ? 0 : 100;
  for (const Layouts& layout : kLayouts) {
    SCOPED_TRACE(layout.name);
    // With these scales half of the sums are next to a tie, so the exact fallback runs too.
    Operation operation{cell.op,
                        {cell.a(), layout.a.shape, layout.a.strides, {0.1F, zero}},
                        TensorInfo{cell.b(), layout.b.shape, layout.b.strides, {0.3F, zero}},
                        {cell.out, {}, layout.out, Quantization{0.2F, zero}},
                        cell.overflow};
    if (is_unary(cell.op)) operation.b.reset();
    if (cell.op == Op::select) operation.c = {Type::boolean, layout.b.shape, layout.b.strides};
    if (cell.op == Op::clamp) operation.clamp = {-1.0, 1.0};
    expect_conforms(ClOperator::configure(device, operation).value(), operation, layout.skip);
  }
}

INSTANTIATE_TEST_SUITE_P(Cells, Kernel,
                         testing::ValuesIn(std::vector<KernelCase>{{"sub.saturate/s8", 64},
                                                                   {"div/f16", 32},
                                                                   {"pow/f32"},
                                                                   {"sin/f32", 32},
                                                                   {"neg/f16", 64},
                                                                   {"greater/s32", 32},
                                                                   {"greater_equal/qsymm16"},
                                                                   {"mul/u8.s16.s16", 32},
                                                                   {"exp/qasymm8_signed"},
                                                                   {"add/qasymm8", 32},
                                                                   {"add/qsymm16"},
                                                                   {"select/s64", 32},
                                                                   {"cast/s8.f32"},
                                                                   {"cast/s64.bf16"},
                                                                   {"cast/f32.qasymm8"},
                                                                   {"clamp/bf16"},
                                                                   {"sub/qsymm16", 16, false}}));

}  // namespace
}  // namespace ew::opencl

#include <cmath>
#include <cstdlib>
#include <numeric>
#include <span>

#include "kernels/tests/fixtures.hpp"

namespace ew::testing {
namespace {

using Quantized = Kernels;

Operation quantized(Op op, Type type, Quantization a, Quantization b, Quantization out) {
  return {op, {type, {1}, {}, a}, TensorInfo{type, {1}, {}, b}, {.quantization = out}};
}

std::string method(const Operation& operation) {
  const std::string kernel = Operator::configure(operation).value().kernel_name();
  return kernel.substr(std::min(kernel.find('/'), kernel.size()));
}

TEST_F(Quantized, ScalesChooseTheMethod) {
  constexpr Type kType = Type::qasymm8;
  const Quantization a{0.0253469F, 22}, b{0.0358099F, 8}, out{0.0365859F, 23};
  const bool has_long_multiply = probe()->isa == Isa::neon || probe()->isa == Isa::sve2;
  EXPECT_EQ(method(quantized(Op::add, kType, a, b, out)),
            has_long_multiply ? "/digits" : "/fixed-point");
  EXPECT_EQ(method(quantized(Op::add, kType, a, b, {0.0123456F})), "/fixed-point");
  EXPECT_EQ(method(quantized(Op::add, kType, {0.5F}, {0.5F}, {1})), "/fixed-ties");
  EXPECT_EQ(method(quantized(Op::sub, kType, {0.1F}, {0.3F}, {0.2F})), "/fixed-ties");
  EXPECT_EQ(method(quantized(Op::add, kType, {1}, {1}, {0x1p-20F})), "/f64");
  EXPECT_EQ(method(quantized(Op::sub, Type::qsymm16, {0.3F}, {0.4F}, {0.5F})), "/fixed-point");
  EXPECT_EQ(method(quantized(Op::add, Type::qsymm16, {0.1F}, {0.3F}, {0.2F})), "/fixed-ties");
  const bool arm = probe()->isa != Isa::avx2 && probe()->isa != Isa::avx512;
  EXPECT_EQ(method(quantized(Op::mul, kType, a, b, out)), arm ? "/proven" : "/proven-fused");
  EXPECT_EQ(method(quantized(Op::mul, kType, a, b, {0.0001234F})), "/estimate");
  EXPECT_EQ(method(quantized(Op::mul, kType, {0x1p100F}, {0x1p100F}, out)), "/f64");
  Operation ties = quantized(Op::mul, kType, {0.5F, 128}, {0.5F, 128}, {1, 128});
  EXPECT_EQ(method(ties), "/proven-fused");
  ties.rounding = Rounding::half_up;
  EXPECT_EQ(method(ties), "/proven");
  EXPECT_EQ(method(quantized(Op::mul, kType, {1}, {1}, {6})), "/f64");
  EXPECT_EQ(method(quantized(Op::mul, Type::qsymm16, {3e-4F}, {4e-4F}, {2e-3F})), "/fixed-point");
  EXPECT_EQ(method(quantized(Op::mul, Type::qsymm16, {0.31F}, {0.43F}, {0.5F})), "/estimate");
  EXPECT_EQ(method(quantized(Op::min, kType, a, b, out)), "/proven");
  EXPECT_EQ(method(quantized(Op::min, kType, {1}, {1}, {2})), "/proven-fused");
  EXPECT_EQ(method(quantized(Op::max, kType, {0.1F}, {0.3F}, {0.2F})), "/proven-fused");
  EXPECT_EQ(method(quantized(Op::min, kType, {1}, {1}, {6})), "/estimate");
  for (const Op op : {Op::div, Op::prelu}) {
    for (const Type type : {kType, Type::qsymm16}) {
      EXPECT_EQ(method(quantized(op, type, {0.5F}, {0.5F}, {1})), "/proven-fused");
      EXPECT_EQ(method(quantized(op, type, {0.1F}, {0.3F}, {0.2F})), "/proven-fused");
    }
    EXPECT_EQ(method(quantized(op, kType, {1}, {1}, {6})), "/estimate");
  }
  Operation unary = quantized(Op::abs, kType, a, b, out);
  unary.b.reset();
  EXPECT_EQ(method(unary),
            probe()->isa == Isa::avx2 || probe()->vector_bytes == 16 ? "/proven" : "/table");
  EXPECT_EQ(method(quantized(Op::less, kType, a, b, out)), "/ratio");
  EXPECT_EQ(method(quantized(Op::less, kType, a, a, out)), "");
  EXPECT_EQ(method(quantized(Op::max, kType, a, a, a)), "");
}

// Returns a random scale. If ties are to be common, it is a small multiple of `base`, sometimes
// moved by one ULP.
float random_scale(bool ties_are_common, float base, std::mt19937& random) {
  if (!ties_are_common)
    return std::ldexp(1 + static_cast<float>(random() % 0x800000) * 0x1p-23F,
                      static_cast<int>(random() % 7) - 3) *
           base;
  const float scale = base * static_cast<float>(1 + random() % 12);
  return random() % 4 == 0 ? std::nextafter(scale, random() % 2 == 0 ? 0.0F : INFINITY) : scale;
}

Operation random_operation(Op op, Type type, std::mt19937& random) {
  const bool ties_are_common = random() % 2 == 0;
  const float base = random() % 2 == 0 ? 0.1F : 0.125F;
  const auto pick = [&](float size) {
    const float scale = random_scale(ties_are_common, base, random) * size;
    const auto zero_point =
        static_cast<std::int32_t>(info(type).min + static_cast<std::int64_t>(random() % 256));
    return Quantization{scale, type == Type::qsymm16 ? 0 : zero_point};
  };
  const float half_range = type == Type::qsymm16 ? 16384 : 64;
  const bool product = op == Op::mul || op == Op::squared_diff || op == Op::prelu;
  const Quantization a = pick(1);
  const Quantization b = pick(random() % 8 == 0 ? 0x1p-12F : 1);
  Operation operation = quantized(op, type, a, b,
                                  pick(product         ? half_range / 4
                                       : op == Op::div ? 4 / half_range
                                                       : 1));
  operation.rounding = static_cast<Rounding>(random() % 3);
  return operation;
}

// ci/nightly sets it, for longer tests.
const char* const kAskedRounds = std::getenv("EW_TEST_ROUNDS");

TEST_F(Quantized, RandomScalesEqualTheReference) {
  const int rounds = kAskedRounds != nullptr ? std::stoi(kAskedRounds) : 4;
  const std::int64_t count = kAskedRounds != nullptr ? 1 << 18 : 1 << 12;
  std::mt19937 random(11);
  const Memory x = random_memory({Type::qsymm16, {count}, {1}}, random);
  const Memory y = random_memory({Type::qsymm16, {count}, {1}}, random);
  for (const Cell& cell : kCells) {
    if (!is_quantized(cell.a()) || cell.inputs.size() != 2 || !is_implemented(cell)) continue;
    for (int round = 0; round < rounds; ++round) {
      Operation operation = random_operation(cell.op, cell.a(), random);
      operation.a.shape = {round % 8 == 2 ? 1 : count};
      operation.b->shape = {round % 8 == 3 ? 1 : count};
      ASSERT_TRUE(equals_reference(operation, x, y)) << "round " << round;
      if (!has_flag(cell.op, kClamps)) continue;
      operation.clamp = {-1.0, 6.0};
      ASSERT_TRUE(equals_reference(operation, x, y)) << "clamped, round " << round;
    }
  }
}

TEST_F(Quantized, ScalesWithManyTiesEqualTheReferenceOnAllPairs) {
  Memory codes(64);
  std::iota(reinterpret_cast<std::uint8_t*>(codes.data()),
            reinterpret_cast<std::uint8_t*>(codes.data() + codes.size()), 0);
  constexpr float kScales[][3] = {
      {0.5F, 0.5F, 1}, {0.1F, 0.3F, 0.2F}, {0.3F, 4, 0.6F}, {64, 0x1p-9F, 1}};
  int trial = 0;
  for (const Op op : {Op::min, Op::max, Op::div, Op::prelu}) {
    for (const auto& [a, b, out] : kScales) {
      const Type type = ++trial % 3 == 0 ? Type::qasymm8 : Type::qasymm8_signed;
      Operation operation = quantized(op, type, {a, 101}, {b, 7}, {out, 90});
      operation.a.shape = {256, 1};
      operation.b->shape = {256};
      ASSERT_TRUE(equals_reference(operation, codes, codes)) << a << " " << b << " " << out;
    }
  }
}

// Small codes keep products from saturating, and large ones leave the least room beside a tie.
TEST_F(Quantized, SimpleFractionsEqualTheReferenceOnCodesOfEverySize) {
  constexpr std::int64_t kCount = 1 << 12;
  std::mt19937 random(17);
  const auto codes = [&] {
    Memory memory = random_memory({Type::qsymm16, {kCount}, {1}}, random);
    for (std::int16_t& code : std::span(reinterpret_cast<std::int16_t*>(memory.data()), kCount))
      code = static_cast<std::int16_t>(code >> (random() % 16));
    return memory;
  };
  const Memory x = codes(), y = codes();
  const int rounds = kAskedRounds != nullptr ? 100 * std::stoi(kAskedRounds) : 24;
  for (const Op op : {Op::add, Op::sub, Op::mul, Op::div, Op::min, Op::max, Op::prelu}) {
    for (int round = 0; round < rounds; ++round) {
      const float base = round % 2 == 0 ? 0.1F : 0.125F;
      const auto pick = [&] { return Quantization{random_scale(true, base, random)}; };
      const Quantization a = pick(), b = pick(), out = pick();
      Operation operation =
          quantized(op, round % 4 == 3 ? Type::qasymm8 : Type::qsymm16, a, b, out);
      operation.a.shape = operation.b->shape = {kCount};
      operation.rounding = static_cast<Rounding>(round % 3);
      ASSERT_TRUE(equals_reference(operation, x, y)) << "round " << round;
    }
  }
}

TEST_F(Quantized, CastsWithRandomScalesEqualTheReference) {
  const int rounds = kAskedRounds != nullptr ? std::stoi(kAskedRounds) : 3;
  const std::int64_t count = kAskedRounds != nullptr ? 1 << 18 : 1 << 11;
  std::mt19937 random(13);
  for (const Cell& cell : kCells) {
    if (cell.op != Op::cast || !has_scales(cell)) continue;
    for (int round = 0; round < rounds; ++round) {
      const Operation from =
          random_operation(Op::add, is_float(cell.a()) ? cell.out : cell.a(), random);
      Operation operation{Op::cast, {cell.a(), {count}, {1}, from.a.quantization}, {}, {cell.out}};
      operation.rounding = from.rounding;
      const Quantization out = {from.out.quantization->scale, cell.out == Type::qasymm8 ? 77 : 0};
      if (is_quantized(cell.out)) operation.out.quantization = out;
      Memory x = random_memory(operation.a, random);
      // Floats go as near to the ties as their type lets them.
      for (std::int64_t i = 0; is_float(cell.a()) && i < count; ++i) {
        const double halves = static_cast<double>(random() % (i % 2 == 0 ? 1024 : 1 << 17)) - 512;
        write_real(cell.a(), x.data(), i, halves / 2 * out.scale);
      }
      ASSERT_TRUE(equals_reference(operation, x, x)) << "round " << round;
    }
  }
}

// A wrong multiplier shows on only a few pairs of codes, so this test tries them all.
TEST_F(Quantized, VerifiedMultipliersHoldForEveryPair) {
  const int rounds = kAskedRounds != nullptr ? std::stoi(kAskedRounds) : 3;
  Memory codes(256 / sizeof(Memory::value_type));
  auto* bytes = reinterpret_cast<std::uint8_t*>(codes.data());
  std::iota(bytes, bytes + 256, 0);
  std::mt19937 random(12);
  for (const Type type : {Type::qasymm8, Type::qasymm8_signed}) {
    for (const Op op : {Op::mul, Op::min, Op::max}) {
      for (int proven = 0; proven < rounds;) {
        Operation operation = random_operation(op, type, random);
        if (!method(operation).starts_with("/proven")) continue;
        operation.a.shape = {256, 1};
        operation.b->shape = {256};
        ASSERT_TRUE(equals_reference(operation, codes, codes)) << "round " << proven;
        ++proven;
      }
    }
  }
}

TEST_F(Quantized, ComparisonsSeeTheSmallestDifference) {
  // Pairs that are equal, or as near as codes can be, under a ratio of large terms.
  const std::int16_t x[] = {32767, -32767, 32766, -32768, 32767, 1, 0, -32768};
  const std::int16_t y[] = {32766, -32766, 32765, -32767, 32767, 32767, 0, -32768};
  Memory a(4), b(4);
  std::memcpy(a.data(), x, sizeof x);
  std::memcpy(b.data(), y, sizeof y);
  for (const float scale : {32766.0F, 32766.002F, 32765.998F, 32767.0F * 32767.0F, 1e-30F, 1e30F}) {
    for (const Op op : {Op::equal, Op::less, Op::greater}) {
      Operation operation = quantized(op, Type::qsymm16, {scale}, {32767}, {});
      operation.a.shape = operation.b->shape = {8};
      EXPECT_TRUE(equals_reference(operation, a, b)) << scale;
    }
  }
}

}  // namespace
}  // namespace ew::testing

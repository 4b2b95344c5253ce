#include <sys/prctl.h>

#include <gmock/gmock.h>

#include "kernels/tests/fixtures.hpp"
#include "reference/tests/hard_cases.hpp"

namespace ew::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using OperatorTest = Kernels;

Operation f32_add(Shape a, Shape b) {
  return {Op::add, {Type::f32, std::move(a)}, TensorInfo{Type::f32, std::move(b)}};
}

TEST_F(OperatorTest, AnswersTheHardCases) {
  for (const CpuOptions& options : every_target()) {
    const auto run = [&](const Operation& operation, const Buffers& buffers) {
      const Result<Operator> op = Operator::configure(operation, options);
      return op ? op->run(buffers.inputs[0], buffers.inputs[1], buffers.out) : op.status();
    };
    for (const hard_cases::Case& row : hard_cases::all()) {
      if (row.refusal.empty() && !is_implemented(uniform_cell(row.op, row.type))) continue;
      EXPECT_EQ(hard_cases::fault(row, run, 2), "") << row.kind << " on " << name(*options.isa);
    }
  }
}

Operation operation_of(const Cell& cell) {
  InputList<TensorInfo> inputs;
  for (const Type type : cell.inputs) {
    inputs.push_back({type, {1}, {}, {inputs.size() == 0 ? 0.3F : 0.7F, 0}});
  }
  return make_operation(cell, inputs, {cell.out}, {});
}

TEST_F(OperatorTest, HasAKernelForEveryRequiredCell) {
  EXPECT_EQ(std::ranges::count_if(kCells, is_required), 604);
  for (const Cell& cell : kCells)
    EXPECT_TRUE(!is_required(cell) || is_implemented(cell)) << name(cell);
}

TEST_F(OperatorTest, ConfiguresEveryListedCellAndDeclinesTheRest) {
  for (const CpuOptions& options : every_target()) {
    for (const Cell& cell : kCells) {
      const Result<Operator> op = Operator::configure(operation_of(cell), options);
      if (!is_implemented(cell)) {
        EXPECT_EQ(op.status().code(), Code::unsupported) << name(cell);
        continue;
      }
      ASSERT_TRUE(op) << name(cell) << ": " << op.status().reason();
      EXPECT_TRUE(op->kernel_name().starts_with(name(*options.isa)));
    }
  }
}

// The sweep gives a bool only as 0 or 1, but to our kernels every other byte is true as well.
TEST_F(OperatorTest, AnyByteButZeroIsTrue) {
  std::mt19937 random(3);
  const auto noise = [&] {
    Memory memory = random_memory({Type::s64, {333}, {1}}, random);
    for (std::uint32_t& word : memory) word &= random() % 2 == 0 ? 0x80FF0002 : 0x00004000;
    return memory;
  };
  const Memory a = noise(), b = noise(), c = noise();
  for (const Cell& cell : kCells) {
    if (std::ranges::count(cell.inputs, Type::boolean) == 0) continue;
    InputList<TensorInfo> inputs;
    for (const Type type : cell.inputs) inputs.push_back({type, {333}});
    EXPECT_TRUE(
        equals_reference(make_operation(cell, inputs, {cell.out}, {}), a, b, {}, 1, c.data()));
  }
}

TEST_F(OperatorTest, SelectRefusesARunWithoutItsCondition) {
  const Operator op =
      Operator::configure(operation_of(uniform_cell(Op::select, Type::f32))).value();
  float a = 1, b = 2, out = 0;
  const std::uint8_t no = 0;
  EXPECT_EQ(op.run(&a, &b, &out).code(), Code::invalid);
  EXPECT_TRUE(op.run_select(&a, &b, &no, &out));
  EXPECT_EQ(out, 2);
}

// Configures the cell on a copy of this CPU's best base target that lacks the cell `missing`.
Result<std::string> kernel_name_without(const Cell& missing, const Operation& operation) {
  const cpu::UsableIsa& best = *cpu::usable_isa({}).value();
  cpu::Target target = *best.targets.front().target;
  std::ranges::fill(target.kernels[index_of(missing)], nullptr);
  const auto kernel =
      cpu::ConfiguredKernel::create(resolve(operation).value(), {best.isa, {{"", &target}}}, {});
  if (!kernel) return kernel.status();
  return (*kernel)->name();
}

TEST_F(OperatorTest, DeclinesACellThatHasNoKernelAndSaysWhich) {
  for (const Cell& cell : kCells) {
    const Status status = kernel_name_without(cell, operation_of(cell)).status();
    EXPECT_EQ(status.code(), Code::unsupported);
    EXPECT_EQ(status.reason(), name(cell) + " has no CPU kernel");
  }
}

TEST_F(OperatorTest, AQuantizedCellDoesNotNeedItsIntegerCell) {
  const TensorInfo codes{Type::qasymm8, {4}};
  EXPECT_THAT(
      kernel_name_without(uniform_cell(Op::less, Type::u8), {Op::less, codes, codes}).value(),
      HasSubstr("/ratio"));
}

TEST_F(OperatorTest, UsesTheExtensionsThatItReports) {
  const Operation half_add{Op::add, {Type::f16, {8}}, TensorInfo{Type::f16, {8}}};
  const Operation table{Op::exp, {Type::qasymm8, {8}}};
  const Operation sum{
      Op::add, {Type::qasymm8, {8}, {}, {0.37F, 3}}, TensorInfo{Type::qasymm8, {8}}};
  const Operation narrow{Op::cast, {Type::f32, {8}}, {}, {Type::bf16}};
  for (const CpuOptions& options : every_target()) {
    std::string used;
    for (const Operation& operation : {half_add, table, sum, narrow}) {
      used += Operator::configure(operation, options).value().kernel_name() + " ";
    }
    const std::string reported = options.extensions ? probe(*options.isa)->extensions : "";
    for (const char* extension : {"fp16", "vbmi", "vnni", "bf16"}) {
      EXPECT_EQ(used.find(extension) == std::string::npos,
                reported.find(extension) == std::string::npos)
          << used;
    }
  }
}

TEST(Dispatch, SaysWhyAnInstructionSetIsUnavailable) {
  const Isa foreign = probe(Isa::neon) ? Isa::avx2 : Isa::neon;
  const Result<Operator> op = Operator::configure(f32_add({2}, {2}), {.isa = foreign});
  EXPECT_EQ(op.status().code(), Code::unavailable);
  EXPECT_THAT(op.status().reason(), HasSubstr(std::string(name(foreign)) + " needs"));
}

TEST(Dispatch, PicksTheBestInstructionSetOrSaysThatThereIsNone) {
  const std::vector<CpuOptions> targets = every_target();
  const Result<Operator> op = Operator::configure(f32_add({2}, {2}));
  if (targets.empty()) {
    EXPECT_EQ(op.status().code(), Code::unavailable);
    EXPECT_THAT(op.status().reason(), HasSubstr("no vector back end"));
  } else {
    EXPECT_EQ(op.value().kernel_name(), name(*targets.back().isa));
  }
}

TEST_F(OperatorTest, RefusesBadOptions) {
  const auto reason = [](const CpuOptions& options) {
    return Operator::configure(f32_add({2}, {2}), options).status().reason();
  };
  EXPECT_THAT(reason({.threads = -1}), HasSubstr("thread count -1"));
  EXPECT_THAT(reason({.threads = 100000}), HasSubstr("0 to 1024"));
  EXPECT_THAT(reason({.grain = -5}), HasSubstr("grain -5"));
  EXPECT_THAT(reason({.isa = static_cast<Isa>(99)}), HasSubstr("ew::Isa"));
}

TEST_F(OperatorTest, RefusesBadBuffersAndWritesNothing) {
  const Operator op = Operator::configure(f32_add({4}, {4})).value();
  std::vector<float> x(8, 1);
  std::vector<float> out(4, 7);
  EXPECT_THAT(op.run(x.data(), nullptr, out.data()).reason(), HasSubstr("null"));
  EXPECT_THAT(op.run(x.data(), x.data(), x.data() + 1).reason(), HasSubstr("overlaps"));
  EXPECT_THAT(op.run(x.data(), x.data(), out.data(), {2, 5}).reason(), HasSubstr("range"));
  EXPECT_EQ(x, std::vector<float>(8, 1));
  EXPECT_EQ(out, std::vector<float>(4, 7));
}

TEST_F(OperatorTest, EmptyTensorsNeedNoMemory) {
  for (const Shape& shape : {Shape{0}, Shape{5, 0}, Shape{0, 3, 1}}) {
    EXPECT_TRUE(
        Operator::configure(f32_add(shape, {1}), {.threads = 2})->run(nullptr, nullptr, nullptr));
  }
}

TEST_F(OperatorTest, ReshapedOperatorKeepsItsTablesAndOutlivesTheFirst) {
  const Operation negate{Op::neg,
                         {Type::qasymm8, {2}, {}, {0.5F, 100}},
                         {},
                         {.quantization = Quantization{0.25F, 50}}};
  const Operator reshaped = Operator::configure(negate)->reshape({3}, {}, {2}).value();
  EXPECT_EQ(reshaped.output().shape, Shape{3});
  const std::uint8_t codes[] = {100, 0, 101, 0, 90};
  std::vector<std::uint8_t> out(3);
  ASSERT_TRUE(reshaped.run(codes, out.data()));
  EXPECT_THAT(out, ElementsAre(50, 48, 70));
}

TEST_F(OperatorTest, ReshapeValidates) {
  const Operator op = Operator::configure(f32_add({2}, {2})).value();
  EXPECT_THAT(op.reshape({3}, {4}).status().reason(), HasSubstr("do not broadcast"));
}

// Opt-in, since it takes 2 GiB: --gtest_also_run_disabled_tests. ci/nightly runs it.
TEST_F(OperatorTest, DISABLED_MoreThanTwoToThe31Elements) {
  constexpr std::int64_t kRows = 65536;
  constexpr std::int64_t kColumns = 32769;
  std::vector<std::uint8_t> a(kRows);
  std::vector<std::uint8_t> b(kColumns);
  for (std::size_t i = 0; i < a.size(); ++i) a[i] = static_cast<std::uint8_t>(i % 251);
  for (std::size_t i = 0; i < b.size(); ++i) b[i] = static_cast<std::uint8_t>(i % 241);
  // Whether each row of `out` is b plus that row's value of a, less `constant`.
  const auto rows_are_right = [&](const std::vector<std::uint8_t>& out, int constant) {
    std::vector<std::vector<std::uint8_t>> right(251, b);
    for (int value = 0; value < 251; ++value) {
      for (std::uint8_t& element : right[value])
        element = static_cast<std::uint8_t>(element + value - constant);
    }
    for (std::int64_t row = 0; row < kRows; ++row) {
      if (std::memcmp(&out[row * kColumns], right[a[row]].data(), kColumns) != 0) return false;
    }
    return true;
  };

  std::vector<std::uint8_t> out(kRows * kColumns);
  const Operation outer{Op::add, {Type::u8, {kRows, 1}}, TensorInfo{Type::u8, {1, kColumns}}};
  const Operation flat{Op::sub, {Type::u8, {kRows * kColumns}}, TensorInfo{Type::u8, {}}};
  const Operation tiled{Op::sub, {Type::u8, {kRows * kColumns / 3, 3}}, TensorInfo{Type::u8, {3}}};
  const std::uint8_t fives[] = {5, 5, 5};
  for (CpuOptions options : every_target()) {
    options.threads = options.extensions ? 1 : 3;
    ASSERT_TRUE(Operator::configure(outer, options)->run(a.data(), b.data(), out.data()));
    EXPECT_TRUE(rows_are_right(out, 0));
    ASSERT_TRUE(Operator::configure(flat, options)->run(out.data(), fives, out.data()));
    ASSERT_TRUE(Operator::configure(tiled, options)->run(out.data(), fives, out.data()));
    EXPECT_TRUE(rows_are_right(out, 10));
  }
}

#ifdef __aarch64__
TEST(DefaultIsa, IsChosenForEachCellOnlyIfSveIsAsNarrowAsNeon) {
  if (!probe(Isa::sve)) GTEST_SKIP() << "this CPU has no SVE";
  const auto is_neon = [](Op op) {
    return Operator::configure({op, {Type::f32, {8}}}).value().kernel_name() == "neon";
  };
  EXPECT_EQ(is_neon(Op::neg), probe()->vector_bytes == 16);
  const int before = prctl(PR_SVE_GET_VL) & PR_SVE_VL_LEN_MASK;
  ASSERT_EQ(prctl(PR_SVE_SET_VL, 16), 16);
  EXPECT_TRUE(is_neon(Op::neg));
  EXPECT_FALSE(is_neon(Op::gelu));
  prctl(PR_SVE_SET_VL, before);
}
#endif

}  // namespace
}  // namespace ew::testing

// Plug-ins that are already built depend on every number here. Add to them, and change none.
#include <gtest/gtest.h>

#include <vector>

#include "core/cells.hpp"
#include "ew/plugin.h"

namespace ew {
namespace {

constexpr std::size_t kPointer = sizeof(void*);

// The first offset is for 64-bit machines, and the second for 32-bit Arm.
std::size_t offset_here(std::size_t offset64, std::size_t offset32) {
  return kPointer == 8 ? offset64 : offset32;
}

#define EW_PIN(type, field, offset64, offset32, bytes)               \
  EXPECT_EQ(offsetof(type, field), offset_here(offset64, offset32)); \
  EXPECT_EQ(sizeof(type::field), bytes)

TEST(PluginAbi, FieldsStayWhereTheyAre) {
  // NOLINTBEGIN(bugprone-sizeof-expression)
  EW_PIN(ew_tensor, size, 0, 0, 4);
  EW_PIN(ew_tensor, type, 4, 4, 4);
  EW_PIN(ew_tensor, element_bytes, 8, 8, 4);
  EW_PIN(ew_tensor, rank, 12, 12, 4);
  EW_PIN(ew_tensor, shape, 16, 16, kPointer);
  EW_PIN(ew_tensor, strides, 24, 20, kPointer);
  EW_PIN(ew_tensor, broadcast_strides, 32, 24, kPointer);
  EW_PIN(ew_tensor, count, 40, 32, 8);
  EW_PIN(ew_tensor, scale, 48, 40, 4);
  EW_PIN(ew_tensor, zero_point, 52, 44, 4);

  EW_PIN(ew_job, size, 0, 0, 4);
  EW_PIN(ew_job, op, 4, 4, 4);
  EW_PIN(ew_job, overflow, 8, 8, 4);
  EW_PIN(ew_job, rounding, 12, 12, 4);
  EW_PIN(ew_job, threads, 16, 16, 8);
  EW_PIN(ew_job, grain, 24, 24, 8);
  EW_PIN(ew_job, a, 32, 32, kPointer);
  EW_PIN(ew_job, b, 40, 36, kPointer);
  EW_PIN(ew_job, out, 48, 40, kPointer);
  EW_PIN(ew_job, backend, 56, 44, kPointer);
  EW_PIN(ew_job, state, 64, 48, kPointer);
  EW_PIN(ew_job, kernel, 72, 52, kPointer);
  EW_PIN(ew_job, reason, 80, 56, kPointer);

  EW_PIN(ew_backend, size, 0, 0, 4);
  EW_PIN(ew_backend, abi, 4, 4, 4);
  EW_PIN(ew_backend, name, 8, 8, kPointer);
  EW_PIN(ew_backend, prepare, 16, 12, kPointer);
  EW_PIN(ew_backend, run, 24, 16, kPointer);
  EW_PIN(ew_backend, destroy, 32, 20, kPointer);
  EW_PIN(ew_backend, open, 40, 24, kPointer);
  EW_PIN(ew_backend, cpu_features, 48, 28, kPointer);
  EW_PIN(ew_backend, version, 56, 32, kPointer);
  EW_PIN(ew_backend, user, 64, 36, kPointer);
  EW_PIN(ew_backend, takes, 72, 40, 4);
  EW_PIN(ew_backend, loop_elements, 76, 44, 4);
  EW_PIN(ew_backend, vector_bytes, 80, 48, 4);
  EW_PIN(ew_backend, true_value, 84, 52, 4);
  EW_PIN(ew_backend, rounding, 88, 56, 4);
  EW_PIN(ew_backend, overread_bytes, 92, 60, 4);
  // NOLINTEND(bugprone-sizeof-expression)
}

// Padding at an end would count towards `size`, and pass for a field that is added there later.
TEST(PluginAbi, NoStructEndsInPadding) {
  EXPECT_EQ(sizeof(ew_tensor), offsetof(ew_tensor, zero_point) + 4);
  EXPECT_EQ(sizeof(ew_job), offsetof(ew_job, high_element) + 8);
  EXPECT_EQ(sizeof(ew_backend), offsetof(ew_backend, reserved) + 4);
}

TEST(PluginAbi, TellsWhetherAFieldIsThere) {
  ew_job job{};
  job.size = offsetof(ew_job, reason);
  EXPECT_TRUE(EW_HAS_FIELD(&job, ew_job, kernel));
  EXPECT_FALSE(EW_HAS_FIELD(&job, ew_job, reason));
}

using Constants = std::vector<std::pair<int, std::string_view>>;

template <class Enum>
void expect_constants(const Constants& constants, int first = 0) {
  for (int i = 0; i < std::ssize(constants); ++i) {
    const auto& [constant, spelling] = constants[static_cast<std::size_t>(i)];
    EXPECT_EQ(constant, first + i) << spelling;
    EXPECT_EQ(name(static_cast<Enum>(i)), spelling);
  }
}

TEST(PluginAbi, ConstantsKeepTheirValuesAndMeanings) {
  const Constants ops = {{EW_OP_ADD, "add"},
                         {EW_OP_SUB, "sub"},
                         {EW_OP_MUL, "mul"},
                         {EW_OP_DIV, "div"},
                         {EW_OP_MIN, "min"},
                         {EW_OP_MAX, "max"},
                         {EW_OP_SQUARED_DIFF, "squared_diff"},
                         {EW_OP_PRELU, "prelu"},
                         {EW_OP_POW, "pow"},
                         {EW_OP_EQUAL, "equal"},
                         {EW_OP_NOT_EQUAL, "not_equal"},
                         {EW_OP_GREATER, "greater"},
                         {EW_OP_GREATER_EQUAL, "greater_equal"},
                         {EW_OP_LESS, "less"},
                         {EW_OP_LESS_EQUAL, "less_equal"},
                         {EW_OP_RSQRT, "rsqrt"},
                         {EW_OP_EXP, "exp"},
                         {EW_OP_LOG, "log"},
                         {EW_OP_SIN, "sin"},
                         {EW_OP_ROUND, "round"},
                         {EW_OP_NEG, "neg"},
                         {EW_OP_ABS, "abs"},
                         {EW_OP_RELU, "relu"},
                         {EW_OP_CLAMP, "clamp"},
                         {EW_OP_LEAKY_RELU, "leaky_relu"},
                         {EW_OP_SQRT, "sqrt"},
                         {EW_OP_SQUARE, "square"},
                         {EW_OP_RECIPROCAL, "reciprocal"},
                         {EW_OP_FLOOR, "floor"},
                         {EW_OP_CEIL, "ceil"},
                         {EW_OP_COPYSIGN, "copysign"},
                         {EW_OP_AND, "and"},
                         {EW_OP_OR, "or"},
                         {EW_OP_XOR, "xor"},
                         {EW_OP_NOT, "not"},
                         {EW_OP_SELECT, "select"},
                         {EW_OP_CAST, "cast"},
                         {EW_OP_COS, "cos"},
                         {EW_OP_ATAN, "atan"},
                         {EW_OP_TANH, "tanh"},
                         {EW_OP_ERF, "erf"},
                         {EW_OP_SIGMOID, "sigmoid"},
                         {EW_OP_SILU, "silu"},
                         {EW_OP_GELU, "gelu"},
                         {EW_OP_GELU_TANH, "gelu_tanh"},
                         {EW_OP_ELU, "elu"},
                         {EW_OP_SOFTPLUS, "softplus"},
                         {EW_OP_HARD_SWISH, "hard_swish"}};
  const Constants types = {{EW_TYPE_F32, "f32"},         {EW_TYPE_F16, "f16"},
                           {EW_TYPE_S8, "s8"},           {EW_TYPE_U8, "u8"},
                           {EW_TYPE_S16, "s16"},         {EW_TYPE_U16, "u16"},
                           {EW_TYPE_S32, "s32"},         {EW_TYPE_U32, "u32"},
                           {EW_TYPE_QASYMM8, "qasymm8"}, {EW_TYPE_QASYMM8_SIGNED, "qasymm8_signed"},
                           {EW_TYPE_QSYMM16, "qsymm16"}, {EW_TYPE_BF16, "bf16"},
                           {EW_TYPE_S64, "s64"},         {EW_TYPE_BOOL, "bool"}};
  EXPECT_EQ(ops.size(), kOps.size()) << "each op needs a constant in plugin.h";
  EXPECT_EQ(types.size(), kTypes.size()) << "each type needs a constant in plugin.h";
  expect_constants<Op>(ops);
  expect_constants<Type>(types);
  expect_constants<Overflow>({{EW_OVERFLOW_WRAP, "wrap"}, {EW_OVERFLOW_SATURATE, "saturate"}});
  expect_constants<Rounding>({{EW_ROUNDING_HALF_EVEN, "half_even"},
                              {EW_ROUNDING_HALF_AWAY, "half_away"},
                              {EW_ROUNDING_HALF_UP, "half_up"}},
                             1);
  EXPECT_EQ((std::vector<int>{EW_PLUGIN_ABI, EW_OK, EW_UNSUPPORTED, EW_FAILED, EW_ROUNDING_ANY}),
            (std::vector{1, 0, 1, 2, 0}));
  EXPECT_EQ((std::vector<int>{EW_TAKES_BROADCASTS, EW_TAKES_STRIDES, EW_TAKES_IN_PLACE,
                              EW_TAKES_THREADS}),
            (std::vector{1, 2, 4, 8}));
}

}  // namespace
}  // namespace ew

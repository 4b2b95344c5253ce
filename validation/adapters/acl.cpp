// Arm Compute Library's NEON functions, on imported memory.
#include <arm_compute/runtime/NEON/functions/NEActivationLayer.h>
#include <arm_compute/runtime/NEON/functions/NEArithmeticAddition.h>
#include <arm_compute/runtime/NEON/functions/NEArithmeticSubtraction.h>
#include <arm_compute/runtime/NEON/functions/NEBitwiseAnd.h>
#include <arm_compute/runtime/NEON/functions/NEBitwiseNot.h>
#include <arm_compute/runtime/NEON/functions/NEBitwiseOr.h>
#include <arm_compute/runtime/NEON/functions/NEBitwiseXor.h>
#include <arm_compute/runtime/NEON/functions/NECast.h>
#include <arm_compute/runtime/NEON/functions/NEDepthConvertLayer.h>
#include <arm_compute/runtime/NEON/functions/NEDequantizationLayer.h>
#include <arm_compute/runtime/NEON/functions/NEElementwiseOperations.h>
#include <arm_compute/runtime/NEON/functions/NEElementwiseUnaryLayer.h>
#include <arm_compute/runtime/NEON/functions/NEFloor.h>
#include <arm_compute/runtime/NEON/functions/NEPReluLayer.h>
#include <arm_compute/runtime/NEON/functions/NEPixelWiseMultiplication.h>
#include <arm_compute/runtime/NEON/functions/NEQuantizationLayer.h>
#include <arm_compute/runtime/NEON/functions/NESelect.h>
#include <arm_compute/runtime/Scheduler.h>
#include <arm_compute/runtime/Tensor.h>

#include <algorithm>
#include <array>

#include "validation/adapters/adapter.hpp"

// Version 23.08 moved this header. By then ACL had gelu and silu, and more ops on s32.
#if __has_include(<arm_compute/function_info/ActivationLayerInfo.h>)
#define EW_ACL_IS_RECENT 1
#else
#define EW_ACL_IS_RECENT 0
#endif

namespace ew::adapter {
namespace {

namespace acl = arm_compute;

// In the order of the EW_TYPE_ constants. ACL keeps a bool in a U8.
constexpr std::array kDataTypes = {acl::DataType::F32,     acl::DataType::F16,
                                   acl::DataType::S8,      acl::DataType::U8,
                                   acl::DataType::S16,     acl::DataType::U16,
                                   acl::DataType::S32,     acl::DataType::U32,
                                   acl::DataType::QASYMM8, acl::DataType::QASYMM8_SIGNED,
                                   acl::DataType::QSYMM16, acl::DataType::BFLOAT16,
                                   acl::DataType::S64,     acl::DataType::U8};

// Sets of input types, as the headers list them. `validate` lets some others through.
constexpr unsigned kFloats = 1U << EW_TYPE_F32 | 1U << EW_TYPE_F16;
constexpr unsigned kS32 = 1U << EW_TYPE_S32;
constexpr unsigned kPreluTypes = kFloats | 1U << EW_TYPE_QASYMM8 | 1U << EW_TYPE_QASYMM8_SIGNED;
constexpr unsigned kElementwiseTypes = kPreluTypes | 1U << EW_TYPE_S16 | kS32;
constexpr unsigned kArithmeticTypes = kPreluTypes | 1U << EW_TYPE_U8 | 1U << EW_TYPE_S16 |
                                      1U << EW_TYPE_QSYMM16 | (EW_ACL_IS_RECENT ? kS32 : 0);
constexpr unsigned kActivationTypes = kPreluTypes | 1U << EW_TYPE_QSYMM16;
constexpr unsigned kBool = 1U << EW_TYPE_BOOL;
constexpr unsigned kU8 = 1U << EW_TYPE_U8;
constexpr unsigned kSelectTypes = kFloats | 1U << EW_TYPE_S8 | kU8 | 1U << EW_TYPE_S16 |
                                  1U << EW_TYPE_U16 | kS32 | 1U << EW_TYPE_U32 | kBool;
constexpr unsigned kCastTypes = kFloats | kU8 | 1U << EW_TYPE_S16 | 1U << EW_TYPE_U16 | kS32;

bool is_known(const ew_tensor& tensor) { return tensor.type < std::ssize(kDataTypes); }

bool has_shape_of(const ew_tensor& tensor, const ew_tensor& other) {
  return std::equal(tensor.shape, tensor.shape + tensor.rank, other.shape,
                    other.shape + other.rank);
}

// ACL quantizes a bound itself, which it cannot do for an infinite one.
float bound_of(const ew_tensor& out, double real, std::int64_t code) {
  return is_quantized(out) ? static_cast<float>(code - out.zero_point) * out.scale
                           : static_cast<float>(real);
}

void describe(acl::Tensor& tensor, const ew_tensor& given) {
  acl::TensorShape shape(1U);
  for (int i = 0; i < given.rank; ++i) {
    shape.set(static_cast<std::size_t>(i),
              static_cast<std::size_t>(given.shape[given.rank - 1 - i]));
  }
  acl::TensorInfo info(shape, 1, kDataTypes.at(static_cast<std::size_t>(given.type)));
  if (is_quantized(given)) info.set_quantization_info({given.scale, given.zero_point});
  tensor.allocator()->init(info);
}

// The scheduler is global, and restarts its threads on each request.
void use_threads(std::int64_t threads) {
  static std::int64_t current = 0;
  if (threads == current) return;
  acl::Scheduler::get().set_num_threads(static_cast<unsigned>(threads));
  current = threads;
}

// Its messages start with a function, a file and a line.
std::string message_of(const acl::Status& status) {
  const std::string text = status.error_description();
  const std::size_t place = text.find(": ", text.find(".cpp:"));
  return "ACL: " + (place == std::string::npos ? text : text.substr(place + 2));
}

class AclJob {
 public:
  std::int32_t prepare(ew_job& job) {
    if (job.out->count == 0) return decline(job, "ACL takes an empty tensor for one not yet set");
    if (job.out->rank > static_cast<int>(acl::MAX_DIMS))
      return decline(job, "ACL's ranks end at 6");
    if (!is_known(*job.a) || !is_known(*job.out)) return decline(job, "ACL lacks this type");
    describe(a_, *job.a);
    describe(b_, job.b == nullptr ? *job.a : *job.b);
    describe(c_, job.c == nullptr ? *job.a : *job.c);
    describe(out_, *job.out);
    use_threads(job.threads);
    if (const std::int32_t code = choose(job); code != EW_OK) return code;
    for (const acl::Tensor* tensor : {&a_, &b_, &c_, &out_}) {
      if (tensor->info()->has_padding()) return decline(job, "ACL asks for padding here");
    }
    return EW_OK;
  }

  std::int32_t run(ew_job& job, const Pointers& at) {
    const auto import = [](acl::Tensor& tensor, const void* memory, const void* before) {
      if (memory == before) return;
      tensor.allocator()->import_memory(const_cast<void*>(memory)).throw_if_error();
    };
    import(a_, at.a, pointers_.a);
    import(b_, at.b, pointers_.b);
    import(c_, at.c, pointers_.c);
    import(out_, at.out, pointers_.out);
    pointers_ = at;
    use_threads(job.threads);
    function_->run();
    return EW_OK;
  }

 private:
  std::int32_t choose(ew_job& job) {
    using enum acl::ComparisonOperation;
    using enum acl::ActivationLayerInfo::ActivationFunction;
    const bool saturates = job.overflow == EW_OVERFLOW_SATURATE || is_quantized(*job.a);
    const auto policy = saturates ? acl::ConvertPolicy::SATURATE : acl::ConvertPolicy::WRAP;
    if (job.op > EW_OP_MUL && job.op != EW_OP_CAST && job.overflow == EW_OVERFLOW_SATURATE) {
      return decline(job, "ACL has no choice of overflow policy for this op");
    }
#define EW_BINARY(function, types, ...) \
  binary<acl::function>(job, #function, types __VA_OPT__(, ) __VA_ARGS__)
#define EW_UNARY(function, types, ...) \
  unary<acl::function>(job, #function, types __VA_OPT__(, ) __VA_ARGS__)
#define EW_BITWISE(function) bitwise<acl::function>(job, #function)
    switch (job.op) {
      case EW_OP_ADD: return EW_BINARY(NEArithmeticAddition, kArithmeticTypes | kS32, policy);
      case EW_OP_SUB: return EW_BINARY(NEArithmeticSubtraction, kArithmeticTypes, policy);
      case EW_OP_MUL:  // A scale of 1 admits no other rounding policy.
        return EW_BINARY(NEPixelWiseMultiplication, kArithmeticTypes, 1.0F, policy,
                         acl::RoundingPolicy::TO_ZERO);
      case EW_OP_DIV: return EW_BINARY(NEElementwiseDivision, kFloats);
      case EW_OP_MIN: return EW_BINARY(NEElementwiseMin, kElementwiseTypes);
      case EW_OP_MAX: return EW_BINARY(NEElementwiseMax, kElementwiseTypes);
      case EW_OP_SQUARED_DIFF: return EW_BINARY(NEElementwiseSquaredDiff, kElementwiseTypes);
      case EW_OP_PRELU: return EW_BINARY(NEPReluLayer, kPreluTypes);
      case EW_OP_POW: return EW_BINARY(NEElementwisePower, kFloats);
      case EW_OP_EQUAL: return compare(job, Equal);
      case EW_OP_NOT_EQUAL: return compare(job, NotEqual);
      case EW_OP_GREATER: return compare(job, Greater);
      case EW_OP_GREATER_EQUAL: return compare(job, GreaterEqual);
      case EW_OP_LESS: return compare(job, Less);
      case EW_OP_LESS_EQUAL: return compare(job, LessEqual);
      case EW_OP_RSQRT: return EW_UNARY(NERsqrtLayer, kFloats);
      case EW_OP_EXP: return EW_UNARY(NEExpLayer, kFloats);
      case EW_OP_LOG: return EW_UNARY(NELogLayer, kFloats);
      case EW_OP_SIN: return EW_UNARY(NESinLayer, kFloats);
      case EW_OP_ROUND: return EW_UNARY(NERoundLayer, kFloats);
      case EW_OP_NEG: return EW_UNARY(NENegLayer, kFloats | kS32);
      case EW_OP_ABS: return EW_UNARY(NEAbsLayer, kFloats | kS32);
      case EW_OP_RELU: return activate(job, {RELU});
      case EW_OP_CLAMP: return clamp(job);
      case EW_OP_LEAKY_RELU: return activate(job, {LEAKY_RELU, job.alpha});
      case EW_OP_SQRT: return activate(job, {SQRT});
      case EW_OP_SQUARE: return activate(job, {SQUARE});
      case EW_OP_FLOOR: return EW_UNARY(NEFloor, kFloats);
      case EW_OP_AND: return EW_BITWISE(NEBitwiseAnd);
      case EW_OP_OR: return EW_BITWISE(NEBitwiseOr);
      case EW_OP_XOR: return EW_BITWISE(NEBitwiseXor);
      case EW_OP_NOT: return configure<acl::NEBitwiseNot>(job, "NEBitwiseNot", kU8, {}, &a_, &out_);
      case EW_OP_SELECT: return select(job);
      case EW_OP_CAST: return cast(job);
      case EW_OP_TANH: return activate(job, {TANH, 1, 1});
      case EW_OP_SIGMOID: return activate(job, {LOGISTIC});
      case EW_OP_ELU: return activate(job, {ELU, job.alpha});
      case EW_OP_SOFTPLUS: return activate(job, {SOFT_RELU});
      case EW_OP_HARD_SWISH: return activate(job, {HARD_SWISH});
#if EW_ACL_IS_RECENT
      case EW_OP_GELU: return activate(job, {GELU});
      case EW_OP_SILU: return activate(job, {SWISH, 1});
#endif
      default: return decline(job, "ACL has no such function");
    }
  }

  std::int32_t compare(ew_job& job, acl::ComparisonOperation operation) {
    return EW_BINARY(NEElementwiseComparison, kElementwiseTypes, operation);
  }

  std::int32_t activate(ew_job& job, const acl::ActivationLayerInfo& function) {
    return EW_UNARY(NEActivationLayer, kActivationTypes, function);
  }

  std::int32_t clamp(ew_job& job) {
    if (changes_quantization(job)) return decline(job, "ACL's bounds are codes of the input");
    return activate(job, {acl::ActivationLayerInfo::ActivationFunction::LU_BOUNDED_RELU,
                          bound_of(*job.out, job.high, job.high_element),
                          bound_of(*job.out, job.low, job.low_element)});
  }

  // A condition of lower rank would pick along the outermost axis, and not the innermost.
  std::int32_t select(ew_job& job) {
    if (!has_shape_of(*job.a, *job.b) || !has_shape_of(*job.a, *job.c)) {
      return decline(job, "ACL's select does not broadcast as NumPy does");
    }
    return configure<acl::NESelect>(
        job, "NESelect", kSelectTypes,
        acl::NESelect::validate(c_.info(), a_.info(), b_.info(), out_.info()), &c_, &a_, &b_,
        &out_);
  }

  // NECast would take a code for a plain integer, so quantized types go to the layers made for
  // them.
  std::int32_t cast(ew_job& job) {
    if (is_quantized(*job.out)) return EW_UNARY(NEQuantizationLayer, kPreluTypes);
    if (is_quantized(*job.a)) return EW_UNARY(NEDequantizationLayer, kActivationTypes);
    if (job.out->type == EW_TYPE_BOOL) return decline(job, "ACL has no cast to bool");
    const bool saturates =
        job.overflow == EW_OVERFLOW_SATURATE || is_float(*job.a) || is_float(*job.out);
    const auto policy = saturates ? acl::ConvertPolicy::SATURATE : acl::ConvertPolicy::WRAP;
    if (job.a->type == EW_TYPE_BF16)
      return EW_UNARY(NEDepthConvertLayer, 1U << EW_TYPE_BF16, policy);
    return EW_UNARY(NECast, kCastTypes, policy);
  }

  // These functions have no `validate`.
  template <class Function>
  std::int32_t bitwise(ew_job& job, const char* name) {
    if (!has_shape_of(*job.a, *job.b)) return decline(job, "ACL's bitwise ops do not broadcast");
    return configure<Function>(job, name, kU8 | kBool, {}, &a_, &b_, &out_);
  }

  template <class Function, class... Options>
  std::int32_t binary(ew_job& job, const char* name, unsigned types, Options... options) {
    return configure<Function>(job, name, types,
                               Function::validate(a_.info(), b_.info(), out_.info(), options...),
                               &a_, &b_, &out_, options...);
  }

  template <class Function, class... Options>
  std::int32_t unary(ew_job& job, const char* name, unsigned types, Options... options) {
    return configure<Function>(job, name, types,
                               Function::validate(a_.info(), out_.info(), options...), &a_, &out_,
                               options...);
  }

  template <class Function, class... Arguments>
  std::int32_t configure(ew_job& job, const char* name, unsigned types, const acl::Status& valid,
                         Arguments... arguments) {
    if ((types >> job.a->type & 1U) == 0) return decline(job, "ACL lacks this type for this op");
    if (!valid) return decline(job, message_of(valid));
    auto function = std::make_unique<Function>();
    function->configure(arguments...);
    function_ = std::move(function);
    job.kernel = name;
    return EW_OK;
  }

  acl::Tensor a_, b_, c_, out_;
  std::unique_ptr<acl::IFunction> function_;
  Pointers pointers_;
};

constexpr ew_backend kAcl = with_steps_of<AclJob>({
    .name = "acl",
    .version = EW_LIBRARY_VERSION,
    // Its arithmetic has an argument for a fused activation, which it documents as unsupported.
    .takes = EW_TAKES_BROADCASTS | EW_TAKES_IN_PLACE | EW_TAKES_THREADS | EW_TAKES_ALL_CELLS,
    // It has no choice of mode, so it is held to the default.
    .rounding = EW_ROUNDING_HALF_EVEN,
});

}  // namespace
}  // namespace ew::adapter

const ew_backend* ew_plugin_backend(uint32_t index) {
  return index == 0 ? &ew::adapter::kAcl : nullptr;
}

// SLEEF's f32 functions, on the widest vectors that this build is compiled for. Where SLEEF has a
// form that is good to 3.5 ULP the adapter takes it, because it is faster than the one for 1 ULP.
#include <sleef.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "validation/adapters/adapter.hpp"

#if defined(__AVX512F__)
#define EW_SLEEF(function, accuracy) Sleef_##function##f16_##accuracy##avx512f
#define EW_VECTOR_BYTES 64
#elif defined(__AVX2__)
#define EW_SLEEF(function, accuracy) Sleef_##function##f8_##accuracy##avx2
#define EW_VECTOR_BYTES 32
#else
#define EW_SLEEF(function, accuracy) Sleef_##function##f4_##accuracy##advsimd
#define EW_VECTOR_BYTES 16
#endif

namespace ew::adapter {
namespace {

using Vector [[gnu::vector_size(EW_VECTOR_BYTES)]] = float;

Vector load(const void* tensor, std::size_t offset, std::size_t bytes) {
  Vector vector = {};
  std::memcpy(&vector, static_cast<const char*>(tensor) + offset, bytes);
  return vector;
}

// The last elements are copied into a whole vector, so they go through the same function.
template <auto function, bool is_binary = false>
void apply(const Pointers& at, std::size_t size) {
  const auto compute = [at](std::size_t offset, std::size_t bytes) {
    Vector result = load(at.a, offset, bytes);
    if constexpr (is_binary)
      result = function(result, load(at.b, offset, bytes));
    else
      result = function(result);
    std::memcpy(static_cast<char*>(at.out) + offset, &result, bytes);
  };
  const std::size_t whole = size - size % sizeof(Vector);
  for (std::size_t offset = 0; offset < whole; offset += sizeof(Vector))
    compute(offset, sizeof(Vector));
  if (whole < size) compute(whole, size - whole);
}

struct Function {
  std::int32_t op;
  const char* name;
  void (*apply)(const Pointers&, std::size_t);
};

// Nothing may run when the module is loaded, since the CPU's features are checked only afterwards.
constexpr auto kFunctions = std::to_array<Function>({
    {EW_OP_POW, "powf_u10", apply<EW_SLEEF(pow, u10), true>},
    {EW_OP_EXP, "expf_u10", apply<EW_SLEEF(exp, u10)>},
    {EW_OP_LOG, "logf_u35", apply<EW_SLEEF(log, u35)>},
    {EW_OP_SIN, "sinf_u35", apply<EW_SLEEF(sin, u35)>},
    {EW_OP_COS, "cosf_u35", apply<EW_SLEEF(cos, u35)>},
    {EW_OP_ATAN, "atanf_u35", apply<EW_SLEEF(atan, u35)>},
    {EW_OP_TANH, "tanhf_u35", apply<EW_SLEEF(tanh, u35)>},
    {EW_OP_ERF, "erff_u10", apply<EW_SLEEF(erf, u10)>},
});

class SleefJob {
 public:
  std::int32_t prepare(ew_job& job) {
    const auto* found = std::ranges::find(kFunctions, job.op, &Function::op);
    if (found == kFunctions.end() || job.a->type != EW_TYPE_F32)
      return decline(job, "the adapter has only SLEEF's approximate functions, in f32");
    function_ = *found;
    job.kernel = function_.name;
    return EW_OK;
  }

  std::int32_t run(const ew_job& job, const Pointers& at) const {
    function_.apply(at, static_cast<std::size_t>(job.out->count) * sizeof(float));
    return EW_OK;
  }

 private:
  Function function_ = {};
};

constexpr ew_backend kSleef = with_steps_of<SleefJob>({
    .name = "sleef",
    .cpu_features = EW_CPU_FEATURES,
    .version = EW_LIBRARY_VERSION,
    .takes = EW_TAKES_IN_PLACE | EW_TAKES_ALL_CELLS,
    .vector_bytes = sizeof(Vector),
});

}  // namespace
}  // namespace ew::adapter

const ew_backend* ew_plugin_backend(uint32_t index) {
  return index == 0 ? &ew::adapter::kSleef : nullptr;
}

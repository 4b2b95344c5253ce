#include "kernels/dispatch.hpp"

#include <array>

#if defined(__aarch64__) || defined(__arm__)
#include <asm/hwcap.h>
#include <sys/auxv.h>
#elif defined(__x86_64__)
#include <cpuid.h>
#endif

namespace ew::cpu {

// clang-format off
namespace neon { extern const Target kTarget; }
namespace neon_fp16 { extern const Target kTarget; }
namespace neon_bf16 { extern const Target kTarget; }
namespace sve { extern const Target kTarget; }
namespace sve2 { extern const Target kTarget; }
namespace avx2 { extern const Target kTarget; }
namespace avx512 { extern const Target kTarget; }
namespace avx512_vbmi { extern const Target kTarget; }
namespace avx512_vnni { extern const Target kTarget; }
namespace avx512_bf16 { extern const Target kTarget; }
namespace avx512_fp16 { extern const Target kTarget; }
// clang-format on

namespace {

struct IsaRow {
  std::string_view name;
  const char* needs;
};

// The rows are in the order of `Isa`.
constexpr auto kIsas = std::to_array<IsaRow>({
    {"neon", "a 64-bit Arm CPU, or a 32-bit one with NEON and VFPv4"},
    {"sve", "a 64-bit Arm CPU with SVE"},
    {"sve2", "a 64-bit Arm CPU with SVE2"},
    {"avx2", "an x86-64 CPU with AVX2, FMA and F16C"},
    {"avx512", "an x86-64 CPU with AVX-512 F, BW, DQ and VL"},
});

// Returns the instruction sets that this CPU can run, from the worst to the best.
std::vector<UsableIsa> detect() {
  std::vector<UsableIsa> found;
#if defined(__aarch64__)
  const unsigned long hwcap = getauxval(AT_HWCAP);
  found.push_back({Isa::neon, {{"", &neon::kTarget}}});
  if ((hwcap & HWCAP_ASIMDHP) != 0) found.back().targets.push_back({"fp16", &neon_fp16::kTarget});
  const unsigned long hwcap2 = getauxval(AT_HWCAP2);
  if ((hwcap2 & HWCAP2_BF16) != 0) found.back().targets.push_back({"bf16", &neon_bf16::kTarget});
  if ((hwcap & HWCAP_SVE) == 0) return found;
  found.push_back({Isa::sve, {{"", &sve::kTarget}}});
  if ((hwcap2 & HWCAP2_SVE2) != 0) found.push_back({Isa::sve2, {{"", &sve2::kTarget}}});
#elif defined(__arm__)
  constexpr unsigned long kNeeded = HWCAP_NEON | HWCAP_VFPv4;
  if ((getauxval(AT_HWCAP) & kNeeded) == kNeeded)
    found.push_back({Isa::neon, {{"", &neon::kTarget}}});
#elif defined(__x86_64__)
  __builtin_cpu_init();
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  const bool f16c = __get_cpuid(1, &eax, &ebx, &ecx, &edx) != 0 && (ecx & bit_F16C) != 0;
  if (!f16c || !__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return found;
  found.push_back({Isa::avx2, {{"", &avx2::kTarget}}});
  if (!__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512dq") ||
      !__builtin_cpu_supports("avx512vl") || !__builtin_cpu_supports("bmi2")) {
    return found;
  }
  found.push_back({Isa::avx512, {{"", &avx512::kTarget}}});
  std::vector<NamedTarget>& targets = found.back().targets;
  if (__builtin_cpu_supports("avx512vbmi")) targets.push_back({"vbmi", &avx512_vbmi::kTarget});
  if (__builtin_cpu_supports("avx512vnni")) targets.push_back({"vnni", &avx512_vnni::kTarget});
  if (__builtin_cpu_supports("avx512bf16")) targets.push_back({"bf16", &avx512_bf16::kTarget});
  if (__builtin_cpu_supports("avx512fp16")) targets.push_back({"fp16", &avx512_fp16::kTarget});
#endif
  return found;
}

// Whether SVE's kernel is the faster one even where its vectors are no wider than NEON's. This
// comes from the model of Neoverse V2. NEON loads and stores two vectors at once, which decides the
// short loops. SVE has more arithmetic, and widens elements as it loads them.
bool sve_wins_at_128_bits(const Cell& cell) {
  const Op op = cell.op;
  if (op == Op::cast) return cell.out == Type::s64 || size_of(cell.out) == 4 * size_of(cell.a());
  if (is_float(cell.a())) return is_approximate(cell) || op == Op::div || op == Op::reciprocal;
  if (is_quantized(cell.a())) return is_sum(op) || (op == Op::mul && cell.a() == Type::qsymm16);
  if (op == Op::div || (op == Op::mul && cell.overflow == Overflow::saturate)) return true;
  return cell.a() == Type::s64 &&
         (op == Op::mul || op == Op::abs || op == Op::relu || op == Op::clamp || op == Op::select);
}

Result<IsaInfo> describe(const Result<const UsableIsa*>& usable) {
  if (!usable) return usable.status();
  const std::vector<NamedTarget>& targets = (*usable)->targets;
  IsaInfo info{(*usable)->isa, targets.front().target->vector_bytes(), {}};
  for (std::size_t i = 1; i < targets.size(); ++i) {
    info.extensions.append(i > 1 ? " " : "").append(targets[i].extension);
  }
  return info;
}

}  // namespace

Result<const UsableIsa*> usable_isa(std::optional<Isa> isa) {
  static const std::vector<UsableIsa> kUsable = detect();
  if (!isa) {
    if (!kUsable.empty()) return &kUsable.back();
    return Status(Code::unavailable,
                  "no vector back end is available: the kernels need a 64-bit Arm CPU, a 32-bit "
                  "one with NEON and VFPv4, or an x86-64 one with AVX2, FMA and F16C");
  }
  for (const UsableIsa& usable : kUsable) {
    if (usable.isa == *isa) return &usable;
  }
  const auto index = static_cast<std::size_t>(*isa);
  if (index >= kIsas.size()) return invalid("the instruction set is not one of ew::Isa");
  return Status(Code::unavailable, std::string(kIsas[index].name) + " needs " + kIsas[index].needs);
}

Result<const UsableIsa*> isa_for(const Cell& cell, std::optional<Isa> isa) {
  Result<const UsableIsa*> best = usable_isa(isa);
  if (isa || !best) return best;
  const bool is_narrow = (*best)->targets.front().target->vector_bytes() == 16;
  return is_narrow && !sve_wins_at_128_bits(cell) ? usable_isa(Isa::neon) : best;
}

}  // namespace ew::cpu

namespace ew {

std::string_view name(Isa isa) { return cpu::kIsas[static_cast<std::size_t>(isa)].name; }

Result<IsaInfo> probe(Isa isa) { return cpu::describe(cpu::usable_isa(isa)); }
Result<IsaInfo> probe() { return cpu::describe(cpu::usable_isa(std::nullopt)); }

}  // namespace ew

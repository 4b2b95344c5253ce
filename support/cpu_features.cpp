#include "support/cpu.hpp"

#include <algorithm>
#include <array>
#include <sstream>
#include <vector>

#if defined(__x86_64__)
#include <cpuid.h>
#else
#include <asm/hwcap.h>
#include <sys/auxv.h>
#endif

#include "core/names.hpp"

namespace ew {
namespace {

struct CpuFeature {
  const char* name;
  bool present;
};

// Every build knows the names of all architectures, so that it can tell a misspelt feature from
// one that belongs to another architecture.
#if defined(__x86_64__)
#define EW_X86(feature) (__builtin_cpu_supports(feature) != 0)
#define EW_X86_CPUID(leaf, subleaf, word, bit) \
  (EW_X86("avx") && (cpuid_words(leaf, subleaf)[word] & (bit)) != 0)

std::array<unsigned, 4> cpuid_words(unsigned leaf, unsigned subleaf) {
  std::array<unsigned, 4> words{};
  __get_cpuid_count(leaf, subleaf, words.data(), &words[1], &words[2], &words[3]);
  return words;
}
#else
#define EW_X86(feature) false
#define EW_X86_CPUID(leaf, subleaf, word, bit) false
#endif

#if defined(__aarch64__)
#define EW_ARM(word, bit) ((getauxval(AT_##word) & word##_##bit) != 0)
#else
#define EW_ARM(word, bit) false
#endif

#if defined(__arm__)
#define EW_ARM32(bit) ((getauxval(AT_HWCAP) & HWCAP_##bit) != 0)
#else
#define EW_ARM32(bit) false
#endif

std::vector<CpuFeature> known_cpu_features() {
  return {{"sse2", EW_X86("sse2")},
          {"sse3", EW_X86("sse3")},
          {"ssse3", EW_X86("ssse3")},
          {"sse4.1", EW_X86("sse4.1")},
          {"sse4.2", EW_X86("sse4.2")},
          {"avx", EW_X86("avx")},
          {"avx2", EW_X86("avx2")},
          {"fma", EW_X86("fma")},
          {"f16c", EW_X86_CPUID(1, 0, 2, bit_F16C)},
          {"bmi2", EW_X86("bmi2")},
          {"gfni", EW_X86("gfni")},
          {"avxvnni", EW_X86_CPUID(7, 1, 0, bit_AVXVNNI)},
          {"avx512f", EW_X86("avx512f")},
          {"avx512cd", EW_X86("avx512cd")},
          {"avx512bw", EW_X86("avx512bw")},
          {"avx512dq", EW_X86("avx512dq")},
          {"avx512vl", EW_X86("avx512vl")},
          {"avx512vbmi", EW_X86("avx512vbmi")},
          {"avx512vbmi2", EW_X86("avx512vbmi2")},
          {"avx512vnni", EW_X86("avx512vnni")},
          {"avx512bf16", EW_X86("avx512bf16")},
          {"avx512fp16", EW_X86("avx512f") && EW_X86_CPUID(7, 0, 3, bit_AVX512FP16)},
          {"neon", EW_ARM(HWCAP, ASIMD) || EW_ARM32(NEON)},
          {"vfpv4", EW_ARM(HWCAP, FP) || EW_ARM32(VFPv4)},
          {"fp16", EW_ARM(HWCAP, ASIMDHP)},
          {"rdm", EW_ARM(HWCAP, ASIMDRDM)},
          {"dotprod", EW_ARM(HWCAP, ASIMDDP)},
          {"i8mm", EW_ARM(HWCAP2, I8MM)},
          {"bf16", EW_ARM(HWCAP2, BF16)},
          {"sve", EW_ARM(HWCAP, SVE)},
          {"sve2", EW_ARM(HWCAP2, SVE2)},
          {"sme", EW_ARM(HWCAP2, SME)}};
}

}  // namespace

Status check_cpu_features(std::string needed) {
  std::replace(needed.begin(), needed.end(), ',', ' ');
  const std::vector<CpuFeature> known = known_cpu_features();
  std::istringstream words(needed);
  std::string missing;
  for (std::string word; words >> word;) {
    const Result<CpuFeature> feature =
        find_named("CPU feature", word, known, [](const CpuFeature& row) { return row.name; });
    if (!feature) return {Code::unavailable, "it needs an " + feature.status().reason()};
    if (!feature->present) missing += " " + word;
  }
  if (missing.empty()) return {};
  return {Code::unavailable, "this CPU lacks" + missing};
}

}  // namespace ew

// The floating-point control bits: rounding, flushing and traps, but not the exception flags.
#pragma once

#include <cstdint>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace ew {

#if defined(__x86_64__)

// MXCSR, with the x87 control word above it.
inline constexpr std::uint64_t kDefaultFpMode = 0x037F'0000'1F80;
inline constexpr std::uint64_t kFlushToZeroBits = 0x8040;  // For results, and for inputs.

inline std::uint64_t fp_mode() {
  std::uint16_t x87 = 0;
  asm volatile("fnstcw %0" : "=m"(x87));
  return std::uint64_t{x87} << 32U | (_mm_getcsr() & ~0x3FU);
}

inline void set_fp_mode(std::uint64_t mode) {
  const auto x87 = static_cast<std::uint16_t>(mode >> 32U);
  asm volatile("fldcw %0" : : "m"(x87) : "memory");
  _mm_setcsr(static_cast<unsigned>(mode));
}

#elif defined(__aarch64__)

// FPCR.
inline constexpr std::uint64_t kDefaultFpMode = 0;
inline constexpr std::uint64_t kFlushToZeroBits = 1U << 24U;

inline std::uint64_t fp_mode() {
  std::uint64_t mode = 0;
  asm volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}

inline void set_fp_mode(std::uint64_t mode) {
  asm volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}

#elif defined(__arm__)

// FPSCR, which also holds flags. Its mode applies to scalar code, since NEON always flushes.
inline constexpr std::uint64_t kDefaultFpMode = 0;
inline constexpr std::uint64_t kFlushToZeroBits = 1U << 24U;

inline std::uint64_t fp_mode() {
  std::uint32_t status = 0;
  asm volatile("vmrs %0, fpscr" : "=r"(status));
  return status & 0x07FF9F00U;
}

inline void set_fp_mode(std::uint64_t mode) {
  asm volatile("vmsr fpscr, %0" : : "r"(static_cast<std::uint32_t>(mode)) : "memory");
}

#else
#error "ewcheck runs on x86-64 and on Arm"
#endif

}  // namespace ew

#include "support/emulator.hpp"

#include <fmt/format.h>

#include <array>
#include <bitset>

#include "support/cpu.hpp"

namespace ew {

#if defined(__aarch64__)

namespace {

// A predicate has a bit for each byte of a vector, of which there are at most 256.
using Predicate = std::array<std::uint8_t, 32>;

bool bit_of(const Predicate& predicate, std::size_t index) {
  return std::bitset<8>(predicate[index / 8])[index % 8];
}

// UZP1 gives the even bits of `low`, and then those of `high`.
bool unzips_rightly(const Predicate& low, const Predicate& high, std::size_t bits) {
  Predicate result{};
  // This file is compiled without SVE, so the compiler keeps nothing in these registers.
  asm volatile(
      ".arch_extension sve\n"
      "ldr p0, [%0]\n"
      "ldr p1, [%1]\n"
      "uzp1 p2.b, p0.b, p1.b\n"
      "str p2, [%2]\n" ::"r"(low.data()),
      "r"(high.data()), "r"(result.data())
      : "memory");
  for (std::size_t i = 0; i < bits; ++i) {
    if (bit_of(result, i) != bit_of(2 * i < bits ? low : high, 2 * i % bits)) return false;
  }
  return true;
}

}  // namespace

Status check_sve_emulation() {
  if (!check_cpu_features("sve")) return {};
  const std::size_t bytes = describe_device().vector_bytes;
  // Each bit of each input is tried alone, which shows any that is lost or misplaced.
  for (std::size_t i = 0; i < bytes; ++i) {
    Predicate one{};
    one[i / 8] = static_cast<std::uint8_t>(1U << i % 8);
    if (unzips_rightly(one, {}, bytes) && unzips_rightly({}, one, bytes)) continue;
    return {Code::unavailable,
            fmt::format("the emulator computes SVE's UZP1 wrongly with {}-bit vectors, so a "
                        "correct kernel can fail; choose another vector length",
                        8 * bytes)};
  }
  return {};
}

#else

Status check_sve_emulation() { return {}; }

#endif

}  // namespace ew

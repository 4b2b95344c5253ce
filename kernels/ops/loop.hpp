// The one loop that every kernel runs.
#pragma once

#include "kernels/simd/simd.hpp"
#include "kernels/target.hpp"

namespace ew::cpu::EW_TARGET {

// A step turns one vector of each input into a vector of output, or into a mask. It derives from
// this, has an `operator()`, and is constructed from its method's params.
template <class LaneType, class AType, class BType, class OutType, bool heavy,
          int unroll = heavy ? 1 : 4>
struct Step {
  using Lane = LaneType;
  using A = AType;
  using B = BType;  // void if the step is unary.
  using Out = OutType;
  static constexpr bool kHeavy = heavy;
  static constexpr int kUnroll = unroll;
  static constexpr bool kGivesMask = false;
};

template <class Lane, class T>
struct MaskStep : Step<Lane, T, T, u8, false> {
  static constexpr bool kGivesMask = true;
};

// Calls `use` with a function that gives the input's vector at an index.
template <class S, bool single, class T, class Use>
void with_input(const T* row, Use use) {
  using Lane = typename S::Lane;
  if constexpr (single) {
    const Vec<Lane> value =
        splat(static_cast<std::conditional_t<OneOf<T, Half>, Half, Lane>>(*row));
    use([&](std::size_t, auto) { return value; });
  } else if constexpr (OneOf<T, u8> && (OneOf<s16, typename S::A, typename S::B>)) {
    static_assert(S::kUnroll % 2 == 0);
    use([row](std::size_t i, auto part) { return load_by_twos(row, i, part); });
  } else {
    use([row](std::size_t i, auto part) { return load_as<Lane>(row + i, part); });
  }
}

// Asks for the lines that the group 512 bytes on will write. From the second cache, that gains
// AVX-512 a tenth, and AVX2 nothing. The address is not a pointer sum, which may not leave the
// tensor.
template <class S, std::size_t byte = 0>
void fetch_ahead([[maybe_unused]] const typename S::Out* group) {
#ifdef __AVX512F__
  if constexpr (byte < S::kUnroll * lanes<typename S::Lane>() * sizeof *group) {
    asm("prefetcht0 %c1(%0)" : : "r"(group), "i"(512 + byte));
    fetch_ahead<S, byte + 64>(group);
  }
#endif
}

// Groups of whole vectors, then what is left, through the same `compute`. A group is read before
// any of it is written, which the compiler could not arrange, since the output may be an input.
template <class S, class Compute>
void fill_row(typename S::Out* out, std::size_t length, bool large, Compute compute) {
  using Lane = typename S::Lane;
  const std::size_t n = lanes<Lane>();
  std::size_t i = 0;
  for (const std::size_t end = length - length % (S::kUnroll * n); i != end; i += S::kUnroll * n) {
    if (S::kUnroll > 1 && large) fetch_ahead<S>(out + i);
    const auto r0 = compute(i, Whole{});
    if constexpr (S::kUnroll == 1) {
      store(out + i, r0, Whole{});
    } else {
      static_assert(S::kUnroll == 4);

      const auto r1 = compute(i + n, Whole{.second = true});
      const auto r2 = compute(i + 2 * n, Whole{});
      // Not 3 * n, which would hide from GCC that `load_by_twos` has one address for both.
      const auto r3 = compute(i + 2 * n + n, Whole{.second = true});
      if constexpr (S::kGivesMask) {
        store_masks<Lane>(out + i, r0, r1, r2, r3);
      } else {
        store(out + i, r0, Whole{});
        store(out + i + n, r1, Whole{});
        store(out + i + 2 * n, r2, Whole{});
        store(out + i + 3 * n, r3, Whole{});
      }
    }
  }
  for (; i < length; i += n) {
    const First part{length - i < n ? length - i : n};
    if constexpr (S::kGivesMask)
      store_mask<Lane>(out + i, compute(i, part), part);
    else
      store(out + i, compute(i, part), part);
  }
}

template <class S>
S make_step(const void* params) {
  if constexpr (std::is_empty_v<S>)
    return {};
  else
    return S(*static_cast<const typename S::Params*>(params));
}

template <class S, Form form>
[[gnu::flatten]] void run_rows(const void* a_row, const void* b_row, void* out_row,
                               std::size_t length, const Rows& rows, const void* params) {
  // A local copy, which no store to the output can change, stays in registers.
  const S step = make_step<S>(params);
  // With its inputs, too large for the first cache.
  const bool large = length * rows.count >= (16 << 10) / sizeof(typename S::Out);
  for (std::size_t left = rows.count;;) {
    auto* out = static_cast<typename S::Out*>(out_row);
    with_input<S, form == kSingleA>(static_cast<const typename S::A*>(a_row), [&](auto a) {
      if constexpr (std::is_void_v<typename S::B>) {
        fill_row<S>(out, length, large, [&](std::size_t i, auto part) { return step(a(i, part)); });
      } else {
        with_input<S, form == kSingleB>(static_cast<const typename S::B*>(b_row), [&](auto b) {
          fill_row<S>(out, length, large,
                      [&](std::size_t i, auto part) { return step(a(i, part), b(i, part)); });
        });
      }
    });
    if (--left == 0) return;
    a_row = static_cast<const u8*>(a_row) + rows.a_step;
    if constexpr (!std::is_void_v<typename S::B>)
      b_row = static_cast<const u8*>(b_row) + rows.b_step;
    out_row = static_cast<u8*>(out_row) + rows.out_step;
  }
}

template <class S>
inline constexpr Kernel kKernel = [] {
  Kernel kernel{{run_rows<S, kBothContiguous>}, sizeof(typename S::Lane), S::kHeavy};
  if constexpr (!std::is_void_v<typename S::B>) {
    kernel.forms[kSingleA] = run_rows<S, kSingleA>;
    kernel.forms[kSingleB] = run_rows<S, kSingleB>;
  }
  return kernel;
}();

}  // namespace ew::cpu::EW_TARGET

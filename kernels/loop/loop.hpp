// The one loop that every kernel runs.
#pragma once

#include "kernels/simd/bfloat.hpp"
#include "kernels/target.hpp"

namespace ew::cpu::EW_TARGET {

// A step turns one vector of each input into one vector of output, or into a mask. Every step
// derives from this struct and has an `operator()`. A step that has data is constructed from its
// `Params`. `Lane` is the type that it computes in, and `A`, `B` and `Out` are the types in memory.
template <class LaneType, class AType, class BType, class OutType, bool compute_bound,
          int unroll = compute_bound ? 1 : 4>
struct VectorStep {
  using Lane = LaneType;
  using A = AType;
  using B = BType;  // It is void if the step is unary.
  using Out = OutType;
  static constexpr bool kComputeBound = compute_bound;
  static constexpr int kUnroll = unroll;
  static constexpr bool kGivesMask = false;
  static constexpr bool kTakesCondition = false;  // Whether it has a third input, of bytes.
  static constexpr bool kScalar = false;
  // Whether it has `try_group`, a quicker way to compute and store four vectors, which may refuse.
  static constexpr bool kTriesGroups = false;
};

template <class Lane, class T>
struct MaskStep : VectorStep<Lane, T, T, u8, false> {
  static constexpr bool kGivesMask = true;
};

// Calls `use` with a function that loads the input's vector at an element index. A scalar input is
// broadcast once, here, outside the loop.
template <class S, bool scalar, class T, class Use>
void with_input(const T* row, Use use) {
  using Lane = typename S::Lane;
  // A step with 32-bit lanes takes s64 as `Words`.
  constexpr bool kAsWords = sizeof(T) > sizeof(Lane);
  if constexpr (scalar && kAsWords) {
    const Words value =
        make_words(splat(static_cast<u32>(*row)), splat(static_cast<u32>(*row >> 32U)));
    use([&](std::size_t, auto) { return value; });
  } else if constexpr (scalar) {
    const Vec<Lane> value = splat(static_cast<std::conditional_t<ShortFloat<T>, T, Lane>>(*row));
    use([&](std::size_t, auto) { return value; });
  } else if constexpr (kAsWords) {
    use([row](std::size_t i, auto part) { return load_words(row + i, part); });
  } else if constexpr (OneOf<T, u8> && (OneOf<s16, typename S::A, typename S::B>)) {
    static_assert(S::kUnroll % 2 == 0);
    use([row](std::size_t i, auto part) { return load_widened_bytes(row, i, part); });
  } else {
    use([row](std::size_t i, auto part) { return load_as<Lane>(row + i, part); });
  }
}

// Prefetches the output lines that will be written 512 bytes from now. When the data is in the L2
// cache, that makes AVX-512 a tenth faster, and does nothing for AVX2. The address is formed in
// assembly because a C++ pointer may not point outside the tensor.
template <class S, std::size_t byte = 0>
void prefetch_output([[maybe_unused]] const typename S::Out* group) {
#ifdef __AVX512F__
  if constexpr (byte < S::kUnroll * lanes<typename S::Lane>() * sizeof *group) {
    asm("prefetcht0 %c1(%0)" : : "r"(group), "i"(512 + byte));
    prefetch_output<S, byte + 64>(group);
  }
#endif
}

// Stores four whole vectors. The fixed-width instruction sets narrow integers in fewer steps if
// they take several vectors at once.
template <class Lane, class T, class V>
void store_group(T* to, V r0, V r1, V r2, V r3) {
#ifndef EW_SIMD_SVE
  if constexpr (NarrowsTo<V, T>) return store_narrowed(to, r0, r1, r2, r3);
#endif
  const std::size_t n = lanes<Lane>();
  store(to, r0, AllLanes{});
  store(to + n, r1, AllLanes{});
  store(to + 2 * n, r2, AllLanes{});
  store(to + 3 * n, r3, AllLanes{});
}

// Computes the elements from `i` to `end` one vector at a time.
template <class S, class Compute>
void fill_vectors(typename S::Out* out, std::size_t i, std::size_t end, Compute compute) {
  using Lane = typename S::Lane;
  for (const std::size_t n = lanes<Lane>(); i < end; i += n) {
    const FirstLanes part{end - i < n ? end - i : n};
    if constexpr (S::kGivesMask)
      store_mask<Lane>(out + i, compute(i, part), part);
    else
      store(out + i, compute(i, part), part);
  }
}

// Computes one row of a unary step that has `try_group`.
template <class S, class Load>
void fill_row_by_groups(const S& step, typename S::Out* out, std::size_t length, Load a) {
  const std::size_t n = lanes<typename S::Lane>();
  std::size_t i = 0;
  for (; length - i >= 4 * n; i += 4 * n) {
    if (step.try_group(out + i, a(i, AllLanes{}), a(i + n, AllLanes{}), a(i + 2 * n, AllLanes{}),
                       a(i + 3 * n, AllLanes{}))) [[likely]] {
      continue;
    }
#pragma GCC unroll 1
    for (std::size_t at = i; at < i + 4 * n; at += n)
      store(out + at, step(a(at, AllLanes{})), AllLanes{});
  }
  fill_vectors<S>(out, i, length, [&](std::size_t at, auto part) { return step(a(at, part)); });
}

// Computes one row: first in groups of whole vectors, and then the remainder, through the same
// `compute`. A group is read before any of it is written. The compiler could not arrange that by
// itself, since the output may be an input.
template <class S, class Compute>
void fill_row(typename S::Out* out, std::size_t length, bool large, Compute compute) {
  using Lane = typename S::Lane;
  const std::size_t n = lanes<Lane>();
  std::size_t i = 0;
  for (const std::size_t end = length - length % (S::kUnroll * n); i != end; i += S::kUnroll * n) {
    if (S::kUnroll > 1 && large) prefetch_output<S>(out + i);
    const auto r0 = compute(i, AllLanes{});
    if constexpr (S::kUnroll == 1) {
      store(out + i, r0, AllLanes{});
    } else {
      static_assert(S::kUnroll == 4);

      const auto r1 = compute(i + n, AllLanes{.second = true});
      const auto r2 = compute(i + 2 * n, AllLanes{});
      // Writing 3 * n would hide from GCC that `load_widened_bytes` reads r2 and r3 from one
      // address.
      const auto r3 = compute(i + 2 * n + n, AllLanes{.second = true});
      if constexpr (S::kGivesMask) {
        store_masks<Lane>(out + i, r0, r1, r2, r3);
      } else {
        store_group<Lane>(out + i, r0, r1, r2, r3);
      }
    }
  }
  fill_vectors<S>(out, i, length, compute);
}

template <class S>
S make_step(const void* params) {
  if constexpr (std::is_empty_v<S>)
    return {};
  else
    return S(*static_cast<const typename S::Params*>(params));
}

template <class S, RowLayout layout>
[[gnu::flatten]] void run_rows(const void* a_row, const void* b_row, void* out_row,
                               std::size_t length, const Rows& rows, const void* params) {
  // No store to the output can change a local copy, so the compiler keeps it in registers.
  const S step = make_step<S>(params);
  // An output of this size does not fit in the L1 cache together with its inputs.
  const bool large = length * rows.count >= (16 << 10) / sizeof(typename S::Out);
  for (std::size_t left = rows.count;;) {
    auto* out = static_cast<typename S::Out*>(out_row);
    with_input<S, layout == kScalarA>(static_cast<const typename S::A*>(a_row), [&](auto a) {
      if constexpr (S::kTriesGroups) {
        fill_row_by_groups(step, out, length, a);
      } else if constexpr (std::is_void_v<typename S::B>) {
        fill_row<S>(out, length, large, [&](std::size_t i, auto part) { return step(a(i, part)); });
      } else {
        with_input<S, layout == kScalarB>(static_cast<const typename S::B*>(b_row), [&](auto b) {
          fill_row<S>(out, length, large, [&](std::size_t i, auto part) {
            if constexpr (S::kTakesCondition) {
              const u8* condition = static_cast<const u8*>(params) + i;
              return step(a(i, part), b(i, part), load_as<typename S::Lane>(condition, part));
            } else {
              return step(a(i, part), b(i, part));
            }
          });
        });
      }
    });
    if (--left == 0) return;
    a_row = static_cast<const u8*>(a_row) + rows.input_steps[0];
    if constexpr (!std::is_void_v<typename S::B>)
      b_row = static_cast<const u8*>(b_row) + rows.input_steps[1];
    if constexpr (S::kTakesCondition)
      params = static_cast<const u8*>(params) + rows.input_steps[kCondition];
    out_row = static_cast<u8*>(out_row) + rows.out_step;
  }
}

template <class S>
inline constexpr Kernel kKernel = [] {
  Kernel kernel{{run_rows<S, kAllContiguous>},
                sizeof(typename S::Lane),
                S::kComputeBound,
                S::kScalar,
                nullptr};
  if constexpr (!std::is_void_v<typename S::B>) {
    kernel.by_layout[kScalarA] = run_rows<S, kScalarA>;
    kernel.by_layout[kScalarB] = run_rows<S, kScalarB>;
  }
  return kernel;
}();

}  // namespace ew::cpu::EW_TARGET

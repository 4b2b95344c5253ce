// The vector code with which the broadcast plan fills and empties its tiles.
#pragma once

#include "kernels/simd/simd.hpp"
#include "kernels/target.hpp"

namespace ew::cpu::EW_TARGET {

// This is the target's `RepeatFunction` for elements of type `T`.
template <class T>
[[gnu::flatten]] void repeat(const void* source, void* destination, std::size_t count,
                             std::size_t times, const u8* pattern) {
  constexpr std::size_t kPerBlock = kShuffleBlock / sizeof(T);
  const std::size_t blocks = times < kShuffleBlock ? count / kPerBlock : 0;
  const std::size_t block_bytes = kShuffleBlock * times;
  // The last vector of each block is stored first. It may run past the end of its block, but the
  // first vector of the next block is stored later and overwrites the excess.
  for (std::size_t vector = (block_bytes - 1) / lanes<u8>() + 1; blocks > 0 && vector-- > 0;) {
    const Vec<u8> indices = load_as<u8>(pattern + vector * lanes<u8>(), AllLanes{});
    u8* to = static_cast<u8*>(destination) + vector * lanes<u8>();
#pragma GCC unroll 4
    for (std::size_t block = 0; block < blocks; ++block) {
      store(to + block * block_bytes,
            shuffle_block(static_cast<const u8*>(source) + block * kShuffleBlock, indices),
            AllLanes{});
    }
  }
  for (std::size_t i = blocks * kPerBlock; i < count; ++i) {
    T element;
    __builtin_memcpy(&element, static_cast<const T*>(source) + i, sizeof element);
    for (std::size_t copy = 0; copy < times; copy += lanes<T>()) {
      store(static_cast<T*>(destination) + i * times + copy, splat(element), AllLanes{});
    }
  }
}

#ifdef __x86_64__
[[gnu::flatten]] inline void copy_past_caches(const void* source, void* destination,
                                              std::size_t bytes, const Lookahead& next) {
  if (bytes == 0) return _mm_sfence();
  const auto* from = static_cast<const u8*>(source);
  auto* to = static_cast<u8*>(destination);
  const auto copy_plainly = [&](std::size_t i, std::size_t end) {
    for (; i < end; i += kBytes) {
      const FirstLanes part{end - i < kBytes ? end - i : kBytes};
      store(to + i, load_as<u8>(from + i, part), part);
    }
  };
  const std::size_t to_boundary = -reinterpret_cast<std::uintptr_t>(to) % kCacheLineBytes;
  std::size_t i = to_boundary < bytes ? to_boundary : bytes;
  copy_plainly(0, i);
  Lookahead ahead = next;
  for (; i + kCacheLineBytes <= bytes; i += kCacheLineBytes) {
#pragma GCC unroll 3
    for (std::size_t input = 0; input < kKernelInputs; ++input) {
      for (std::size_t done = 0; done < ahead.steps[input]; done += kCacheLineBytes)
        asm("prefetcht0 (%0)" : : "r"(ahead.addresses[input] + done));
      ahead.addresses[input] += ahead.steps[input];
    }
    for (std::size_t done = 0; done < kCacheLineBytes; done += kBytes)
      store_non_temporal(to + i + done, load_as<u8>(from + i + done, AllLanes{}));
  }
  copy_plainly(i, bytes);
}

inline constexpr NonTemporalCopy kNonTemporalCopy = copy_past_caches;
#else
inline constexpr NonTemporalCopy kNonTemporalCopy = nullptr;
#endif

}  // namespace ew::cpu::EW_TARGET

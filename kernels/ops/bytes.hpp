// Kernels that only move bytes: table lookup, and repetition for the broadcast plan.
#pragma once

#include "kernels/ops/loop.hpp"

namespace ew::cpu::EW_TARGET {

struct ByTable : Step<u8, u8, void, u8, false> {
  using Params = u8[256];
  explicit ByTable(const Params& entries) : table(entries) {}

  Vec<u8> operator()(Vec<u8> a) const { return table(a); }

  const ByteTable table;
};

// A RepeatFunction.
template <class T>
[[gnu::flatten]] void repeat(const void* source, void* destination, std::size_t count,
                             std::size_t times, const u8* pattern) {
  constexpr std::size_t kPerBlock = kShuffleBlock / sizeof(T);
  const std::size_t blocks = times < kShuffleBlock ? count / kPerBlock : 0;
  const std::size_t block_bytes = kShuffleBlock * times;
  // Last vector first: what it writes past one block's end, the next block's first vector replaces.
  for (std::size_t vector = (block_bytes - 1) / lanes<u8>() + 1; blocks > 0 && vector-- > 0;) {
    const Vec<u8> indices = load_as<u8>(pattern + vector * lanes<u8>(), Whole{});
    u8* to = static_cast<u8*>(destination) + vector * lanes<u8>();
#pragma GCC unroll 4
    for (std::size_t block = 0; block < blocks; ++block) {
      store(to + block * block_bytes,
            shuffle_block(static_cast<const u8*>(source) + block * kShuffleBlock, indices),
            Whole{});
    }
  }
  for (std::size_t i = blocks * kPerBlock; i < count; ++i) {
    T element;
    __builtin_memcpy(&element, static_cast<const T*>(source) + i, sizeof element);
    for (std::size_t copy = 0; copy < times; copy += lanes<T>()) {
      store(static_cast<T*>(destination) + i * times + copy, splat(element), Whole{});
    }
  }
}

#ifdef __x86_64__
inline constexpr BypassFunction kBypass = [](const void* source, void* destination,
                                             std::size_t bytes) {
  if (bytes == 0) return _mm_sfence();
  const auto* from = static_cast<const u8*>(source);
  auto* to = static_cast<u8*>(destination);
  const std::size_t to_boundary = -reinterpret_cast<std::uintptr_t>(to) % kBytes;
  std::size_t i = to_boundary < bytes ? to_boundary : bytes;
  if (i > 0) store(to, load_as<u8>(from, First{i}), First{i});
  for (; i + kBytes <= bytes; i += kBytes)
    store_past_caches(to + i, load_as<u8>(from + i, Whole{}));
  if (const First rest{bytes - i}; rest.count > 0) store(to + i, load_as<u8>(from + i, rest), rest);
};
#else
inline constexpr BypassFunction kBypass = nullptr;
#endif

}  // namespace ew::cpu::EW_TARGET

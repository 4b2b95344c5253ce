// How ewcheck, running under QEMU, talks to the TCG plug-in: by getpid calls, whose arguments the
// system ignores and the plug-in sees.
#pragma once

#include <cstdint>

namespace ew::bench::protocol {

inline constexpr std::int64_t kGetpid = 172;  // On AArch64.

// The first argument. After `kStart` comes the most blocks to record. After `kStop` comes a file
// descriptor, which is sent the count of instructions and then the blocks, in 64 bits each.
inline constexpr std::uint64_t kStart = 0x6577'7472'6163'6501;
inline constexpr std::uint64_t kStop = kStart + 1;

// A block is its address, above its number of instructions. QEMU keeps that to 512.
inline constexpr unsigned kLengthBits = 10;
constexpr std::uint64_t block_length(std::uint64_t block) { return block % (1U << kLengthBits); }

}  // namespace ew::bench::protocol

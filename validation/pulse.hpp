// What a worker is doing, in memory that it shares with its parent.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <string_view>

namespace ew {

// Text that is cut off at a fixed size.
template <std::size_t kSize>
class FixedText {
 public:
  void assign(std::string_view text) { size_ = text.copy(letters_.data(), kSize); }
  std::string_view view() const { return {letters_.data(), std::min(size_, kSize)}; }

 private:
  std::array<char, kSize> letters_{};
  std::size_t size_ = 0;
};

using CaseIdText = FixedText<512>;

struct Pulse {
  std::atomic<std::uint64_t> beats;  // Goes up with each round.
  std::atomic<bool> in_oracle;
  CaseIdText experiment;  // The case that is running, if it is not one of the suite's.
};

}  // namespace ew

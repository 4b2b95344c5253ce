// Text that can live in memory which processes share.
#pragma once

#include <algorithm>
#include <array>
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

}  // namespace ew

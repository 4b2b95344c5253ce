// Containers with an entry for each input of an op.
#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <string_view>
#include <utility>

namespace ew {

inline constexpr std::size_t kMaxInputs = 3;

// A slot for each input that an op could have. The slots past its last input are unused.
template <class T>
using PerInput = std::array<T, kMaxInputs>;

// What the command line, the files and the messages call the inputs.
inline constexpr PerInput<std::string_view> kInputNames = {"a", "b", "c"};

// A list of up to `kMaxInputs` items that allocates nothing. Its members are public only because
// a `Cell` has to be usable as a template argument.
template <class T>
struct InputList {
  constexpr InputList() = default;
  constexpr InputList(std::initializer_list<T> list) {
    for (const T& item : list) push_back(item);
  }

  constexpr void push_back(T item) { slots.at(count++) = std::move(item); }

  constexpr std::size_t size() const { return count; }
  constexpr T& operator[](std::size_t input) { return slots[input]; }
  constexpr const T& operator[](std::size_t input) const { return slots[input]; }
  constexpr T* begin() { return slots.data(); }
  constexpr T* end() { return slots.data() + count; }
  constexpr const T* begin() const { return slots.data(); }
  constexpr const T* end() const { return slots.data() + count; }

  bool operator==(const InputList&) const = default;

  PerInput<T> slots = {};
  std::size_t count = 0;
};

}  // namespace ew

// Short lists that are used as sets, and keep their order.
#pragma once

#include <algorithm>

namespace ew {

template <class List, class Item>
bool contains(const List& list, const Item& item) {
  return std::find(list.begin(), list.end(), item) != list.end();
}

// Appends each item of `others` that `list` does not have yet.
template <class List>
void add_absent(List& list, const List& others) {
  for (const auto& item : others) {
    if (!contains(list, item)) list.push_back(item);
  }
}

}  // namespace ew

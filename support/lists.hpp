// Short lists that are used as sets, and keep their order.
#pragma once

#include <algorithm>
#include <functional>
#include <list>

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

// As std::stable_sort, which in GCC 12's library calls a function that Clang reports as deprecated.
template <class T, class Less>
void sort_stably(std::vector<T>& items, Less less) {
  std::list<T> list(std::make_move_iterator(items.begin()), std::make_move_iterator(items.end()));
  list.sort(less);
  std::ranges::move(list, items.begin());
}

template <class T, class Key>
void sort_stably_by(std::vector<T>& items, Key key) {
  sort_stably(items,
              [&](const T& x, const T& y) { return std::invoke(key, x) < std::invoke(key, y); });
}

}  // namespace ew

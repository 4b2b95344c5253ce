// Memory that a process shares with the children that it forks later.
#pragma once

#include <sys/mman.h>

#include <memory>
#include <new>

namespace ew {

// The bytes start as zeros, at the start of a page.
inline std::shared_ptr<void> bytes_shared_with_forks(std::size_t bytes) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return {memory, [bytes](void* mapped) { munmap(mapped, bytes); }};
}

// The object's destructor is never run.
template <class T>
std::shared_ptr<T> share_with_forks() {
  const std::shared_ptr<void> memory = bytes_shared_with_forks(sizeof(T));
  return {memory, new (memory.get()) T{}};
}

}  // namespace ew

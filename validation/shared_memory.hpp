#pragma once

#include <sys/mman.h>

#include <memory>
#include <new>

namespace ew {

// An object that later forks see and change too. Its destructor is never run.
template <class T>
std::shared_ptr<T> share_with_forks() {
  void* memory =
      mmap(nullptr, sizeof(T), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return {new (memory) T{}, [](T* object) { munmap(object, sizeof(T)); }};
}

}  // namespace ew

// Memory between guard pages.
#pragma once

#include <atomic>
#include <cstddef>
#include <optional>

namespace ew {

// An access to a guard is noted and then allowed, so that it costs one case and not the worker.
// An access further out than the guards is a crash.
class GuardedMemory {
 public:
  struct StrayAccess {
    const std::byte* address = nullptr;
    bool write = false;
  };

  GuardedMemory();
  ~GuardedMemory();
  GuardedMemory(const GuardedMemory&) = delete;
  GuardedMemory& operator=(const GuardedMemory&) = delete;

  // Makes room for this many bytes. Growing moves the memory and loses its contents.
  void reserve(std::size_t bytes);

  std::byte* begin() const { return begin_; }
  std::byte* end() const { return begin_ + size_; }

  // The first write to a guard since the last call, or failing that the first read.
  std::optional<StrayAccess> take_stray_access();

  // A SIGSEGV handler calls this. It returns true if the fault was in a guard, which has then been
  // opened so that the instruction can be retried.
  static bool admit(void* address);

 private:
  void unmap();
  void protect_guards(int protection) const;

  std::byte* begin_ = nullptr;
  std::size_t size_ = 0;
  std::size_t closings_ = 0;  // Tells a retried access from one in an earlier run.
  std::atomic<std::byte*> read_ = nullptr;
  std::atomic<std::byte*> written_ = nullptr;
};

}  // namespace ew

// Memory between guard pages.
#pragma once

#include <atomic>
#include <cstddef>
#include <optional>

namespace ew {

// An access to a guard is noted and then allowed, so that it costs one case and not the worker.
// An access further out than the guards is a crash.
class Arena {
 public:
  struct Trespass {
    const std::byte* address = nullptr;
    bool write = false;
  };

  Arena();
  ~Arena();
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  // Makes room for this many bytes. Growing moves the memory and loses its contents.
  void reserve(std::size_t bytes);

  std::byte* begin() const { return begin_; }
  std::byte* end() const { return begin_ + size_; }

  // The first write to a guard since the last call, or failing that the first read.
  std::optional<Trespass> take_trespass();

  // For a SIGSEGV handler: whether the fault was in a guard, and the instruction may be retried.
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

// Memory between guard pages.
#pragma once

#include <atomic>
#include <cstddef>
#include <optional>
#include <span>

namespace ew {

std::size_t page_bytes();

// An access to a guard is noted and then allowed, so that it costs one case and not the worker.
// An access further out than the guards is a crash, unless it lands in other memory.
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

  // Backs every whole `piece` of the span but the first and the last by the same physical memory,
  // so that a huge tensor whose data repeat takes little. `piece` is a multiple of the page size.
  // The next `reserve` undoes it.
  void repeat_pages(std::span<std::byte> span, std::size_t piece);

  std::byte* begin() const { return begin_; }
  std::byte* end() const { return begin_ + size_; }

  // Until `take_stray_access`, notes any store to these bytes, even of the values that they hold.
  // They must lie within one page, to which a system call then cannot write.
  void watch_stores(std::span<std::byte> bytes);

  // The first stray write since the last call, or failing that the first stray read.
  std::optional<StrayAccess> take_stray_access();

  // The handlers of SIGSEGV and SIGTRAP call these with their context. Each returns true if the
  // signal was due to a guard or a watched page, and the program can go on.
  static bool admit(void* address, void* context);
  static bool finish_step(void* context);

 private:
  void unmap();
  void protect_guards(int protection) const;
  bool admit_to_guard(std::byte* address);
  bool admit_to_watched_page(std::byte* address, void* context);
  std::byte* watched_page() const;
  void check_watched_bytes();

  std::byte* begin_ = nullptr;
  std::size_t size_ = 0;
  bool repeats_ = false;
  std::size_t closings_ = 0;  // Tells a retried access from one in an earlier run.
  std::atomic<std::byte*> read_ = nullptr;
  std::atomic<std::byte*> written_ = nullptr;
  std::span<std::byte> watched_;
  std::byte watched_before_{}, watched_now_{};  // The value of every watched byte.
};

}  // namespace ew

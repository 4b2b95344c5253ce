#include "validation/memory/guarded_memory.hpp"

#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <new>
#include <utility>
#include <vector>

namespace ew {
namespace {

// Outside each guard lies a wall, which never opens. All three are multiples of every page size.
constexpr std::size_t kGuardBytes = std::size_t{1} << 24U;
constexpr std::size_t kWallBytes = std::size_t{1} << 16U;
constexpr std::size_t kFirstSize = std::size_t{1} << 20U;

constexpr std::size_t kBorderBytes = kGuardBytes + kWallBytes;

// Changes only while no back end is running.
std::vector<GuardedMemory*> live_blocks;

// Keeps one thread from closing to writes what another has just opened.
std::atomic_flag admitting;

// Has the CPU raise SIGTRAP after the next instruction of the context, or no longer. On Arm a
// program cannot do that, so a watched page stays open after the first store to it.
void set_single_step([[maybe_unused]] void* context, [[maybe_unused]] bool on) {
#ifdef __x86_64__
  constexpr greg_t kTrapFlag = 0x100;
  greg_t& flags = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_EFL];
  flags = on ? flags | kTrapFlag : flags & ~kTrapFlag;
#endif
}

}  // namespace

std::size_t page_bytes() {
  static const auto bytes = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  return bytes;
}

GuardedMemory::GuardedMemory() { live_blocks.push_back(this); }

GuardedMemory::~GuardedMemory() {
  std::erase(live_blocks, this);
  unmap();
}

void GuardedMemory::unmap() {
  if (begin_ != nullptr) munmap(begin_ - kBorderBytes, size_ + 2 * kBorderBytes);
  begin_ = nullptr;
  size_ = 0;
}

void GuardedMemory::reserve(std::size_t bytes) {
  if (!std::exchange(repeats_, false) && bytes < size_) return;
  unmap();
  bytes = (bytes / kFirstSize + 1) * kFirstSize;
  void* mapping =
      mmap(nullptr, bytes + 2 * kBorderBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  begin_ = static_cast<std::byte*>(mapping) + kBorderBytes;
  size_ = bytes;
  if (mprotect(begin_, size_, PROT_READ | PROT_WRITE) == 0) return;
  unmap();
  throw std::bad_alloc();
}

void GuardedMemory::repeat_pages(std::span<std::byte> span, std::size_t piece) {
  repeats_ = true;
  const int file = memfd_create("repeated pages", MFD_CLOEXEC);
  bool mapped = ftruncate(file, static_cast<off_t>(piece)) == 0;
  const auto start = static_cast<std::size_t>(span.data() - begin_);
  for (std::size_t at = (start / piece + 2) * piece; at + 2 * piece <= start + span.size();
       at += piece) {
    mapped = mapped && mmap(begin_ + at, piece, PROT_READ | PROT_WRITE,
                            MAP_SHARED | MAP_FIXED | MAP_POPULATE, file, 0) != MAP_FAILED;
  }
  close(file);
  if (!mapped) throw std::bad_alloc();
}

void GuardedMemory::protect_guards(int protection) const {
  mprotect(begin() - kGuardBytes, kGuardBytes, protection);
  mprotect(end(), kGuardBytes, protection);
}

std::byte* GuardedMemory::watched_page() const {
  return watched_.data() - static_cast<std::size_t>(watched_.data() - begin_) % page_bytes();
}

void GuardedMemory::watch_stores(std::span<std::byte> bytes) {
  watched_ = bytes;
  watched_before_ = watched_now_ = bytes.front();
  mprotect(watched_page(), page_bytes(), PROT_READ);
}

// The last byte that differs is the furthest from the tensor.
void GuardedMemory::check_watched_bytes() {
  for (std::byte& byte : watched_) {
    if (byte != watched_now_ && written_.load() < &byte) written_ = &byte;
  }
}

std::optional<GuardedMemory::StrayAccess> GuardedMemory::take_stray_access() {
  if (!watched_.empty()) {
    mprotect(watched_page(), page_bytes(), PROT_READ | PROT_WRITE);
    check_watched_bytes();
    std::ranges::fill(std::exchange(watched_, {}), watched_before_);
  }
  if (read_ == nullptr && written_ == nullptr) return std::nullopt;
  protect_guards(PROT_NONE);
  ++closings_;
  const std::byte* read = read_.exchange(nullptr);
  const std::byte* written = written_.exchange(nullptr);
  return written != nullptr ? StrayAccess{written, true} : StrayAccess{read, false};
}

// A signal gives the first byte of a store but not its width. So the watched bytes get a new value
// just before the store, as another thread might give them, and a store that covers them undoes it.
bool GuardedMemory::admit_to_watched_page(std::byte* address, void* context) {
  if (watched_.empty() || address < watched_page() || address >= watched_page() + page_bytes()) {
    return false;
  }
  while (admitting.test_and_set()) {
  }
  mprotect(watched_page(), page_bytes(), PROT_READ | PROT_WRITE);
  check_watched_bytes();
  watched_now_ = static_cast<std::byte>(static_cast<unsigned>(watched_now_) + 1);
  std::ranges::fill(watched_, watched_now_);
  admitting.clear();
  set_single_step(context, true);
  return true;
}

bool GuardedMemory::finish_step(void* context) {
  for (const GuardedMemory* memory : live_blocks) {
    if (memory->watched_.empty()) continue;
    set_single_step(context, false);
    while (admitting.test_and_set()) {
    }
    mprotect(memory->watched_page(), page_bytes(), PROT_READ);
    admitting.clear();
    return true;
  }
  return false;
}

// A signal does not say portably whether it was a read or a write. So the guards are opened for
// reading first, and an access that then faults again was a write.
bool GuardedMemory::admit_to_guard(std::byte* address) {
  static thread_local std::pair<const void*, std::size_t> last_fault;
  if (begin_ == nullptr || address < begin() - kGuardBytes || address >= end() + kGuardBytes ||
      (address >= begin() && address < end())) {
    return false;
  }
  while (admitting.test_and_set()) {
  }
  const std::pair<const void*, std::size_t> fault(address, closings_);
  const bool again = std::exchange(last_fault, fault) == fault;
  if (read_ == nullptr) {
    read_ = address;
    protect_guards(PROT_READ);
  } else if (again) {
    if (written_ == nullptr) written_ = address;
    protect_guards(PROT_READ | PROT_WRITE);
  }
  admitting.clear();
  return true;
}

bool GuardedMemory::admit(void* address, void* context) {
  auto* const at = static_cast<std::byte*>(address);
  return std::ranges::any_of(live_blocks, [&](GuardedMemory* memory) {
    return memory->admit_to_guard(at) || memory->admit_to_watched_page(at, context);
  });
}

}  // namespace ew

#include "validation/memory/guarded_memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <new>
#include <utility>
#include <vector>

namespace ew {
namespace {

// A multiple of every page size. Outside each guard lies a wall of the same size, which never
// opens.
constexpr std::size_t kGuardBytes = std::size_t{1} << 16U;
constexpr std::size_t kFirstSize = std::size_t{1} << 22U;

// Changes only while no back end is running.
std::vector<GuardedMemory*> live_blocks;

// Keeps one thread from closing to writes what another has just opened.
std::atomic_flag admitting;

}  // namespace

GuardedMemory::GuardedMemory() {
  reserve(kFirstSize);
  live_blocks.push_back(this);
}

GuardedMemory::~GuardedMemory() {
  std::erase(live_blocks, this);
  unmap();
}

void GuardedMemory::unmap() {
  if (begin_ != nullptr) munmap(begin_ - 2 * kGuardBytes, size_ + 4 * kGuardBytes);
}

void GuardedMemory::reserve(std::size_t bytes) {
  if (bytes <= size_) return;
  bytes = std::bit_ceil(bytes);
  void* mapping =
      mmap(nullptr, bytes + 4 * kGuardBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  unmap();
  begin_ = static_cast<std::byte*>(mapping) + 2 * kGuardBytes;
  size_ = bytes;
  if (mprotect(begin_, size_, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
}

void GuardedMemory::protect_guards(int protection) const {
  mprotect(begin() - kGuardBytes, kGuardBytes, protection);
  mprotect(end(), kGuardBytes, protection);
}

std::optional<GuardedMemory::StrayAccess> GuardedMemory::take_stray_access() {
  if (read_ == nullptr) return std::nullopt;
  protect_guards(PROT_NONE);
  ++closings_;
  const std::byte* read = read_.exchange(nullptr);
  const std::byte* written = written_.exchange(nullptr);
  return written != nullptr ? StrayAccess{written, true} : StrayAccess{read, false};
}

// A signal does not say portably whether it was a read or a write. So the guards are opened for
// reading first, and an access that then faults again was a write.
bool GuardedMemory::admit(void* address) {
  static thread_local std::pair<const void*, std::size_t> last_fault;
  auto* const at = static_cast<std::byte*>(address);
  const auto found =
      std::find_if(live_blocks.begin(), live_blocks.end(), [&](const GuardedMemory* memory) {
        return (at >= memory->begin() - kGuardBytes && at < memory->begin()) ||
               (at >= memory->end() && at < memory->end() + kGuardBytes);
      });
  if (found == live_blocks.end()) return false;
  GuardedMemory& memory = **found;

  while (admitting.test_and_set()) {
  }
  const std::pair<const void*, std::size_t> fault(at, memory.closings_);
  const bool again = std::exchange(last_fault, fault) == fault;
  if (memory.read_ == nullptr) {
    memory.read_ = at;
    memory.protect_guards(PROT_READ);
  } else if (again && memory.written_ == nullptr) {
    memory.written_ = at;
    memory.protect_guards(PROT_READ | PROT_WRITE);
  }
  admitting.clear();
  return true;
}

}  // namespace ew

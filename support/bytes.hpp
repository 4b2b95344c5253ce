// Memory for a tensor.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>

#include "support/cgroup.hpp"

namespace ew {

// How many bytes a command takes at most, unless it is told otherwise. It is half of the machine's
// memory, or of the cgroup's limit if that is less.
std::int64_t half_of_ram(const CgroupLimits& limits = read_cgroup_limits());

// Uninitialised bytes at the start of a page, so that timings do not depend on the allocator. A
// spare page follows them, for a plug-in that declares that it reads past its inputs.
class PageAlignedBytes {
 public:
  explicit PageAlignedBytes(std::size_t size)
      : data_(static_cast<char*>(::operator new(size + static_cast<std::size_t>(kPage), kPage))),
        size_(size) {}

  char* data() const { return data_.get(); }
  std::size_t size() const { return size_; }

 private:
  static constexpr std::align_val_t kPage{4096};
  struct Free {
    void operator()(char* data) const { ::operator delete(data, kPage); }
  };

  std::unique_ptr<char, Free> data_;
  std::size_t size_;
};

}  // namespace ew

// Replaces the global allocator for the whole test program, to count its calls.
#include <atomic>
#include <cstdlib>
#include <new>

#include "kernels/tests/fixtures.hpp"

namespace {
std::atomic<long> allocations;
}

void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  ++allocations;
  return std::malloc(size);
}
void* operator new(std::size_t size) {
  if (void* memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

namespace ew::testing {
namespace {

using Allocation = Kernels;

TEST_F(Allocation, RunAllocatesNothingEvenWhenItRefuses) {
  const Memory input(3000);
  Memory out(3000);
  for (const Shape& b : {Shape{3000, 3}, Shape{3}, Shape{3000, 1}, Shape{}}) {
    const long at_first = allocations;
    const Operator op =
        Operator::configure({Op::mul, {Type::qasymm8, {3000, 3}}, TensorInfo{Type::qasymm8, b}})
            .value();
    const long before = allocations;
    const bool ran = op.run(input.data(), input.data(), out.data()).ok();
    const bool refused = !op.run(input.data(), input.data(), nullptr).ok();
    EXPECT_EQ(allocations, before);
    EXPECT_GT(before, at_first) << "the count does not work";
    EXPECT_TRUE(ran && refused);
  }
}

}  // namespace
}  // namespace ew::testing

#include "support/child.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>

namespace ew {
namespace {

TEST(Child, LeavesTheParentUntouched) {
  int value = 1;
  EXPECT_TRUE(run_in_child("job", [&] { value = 2; }));
  EXPECT_EQ(value, 1);
}

TEST(Child, HandsBackWhatItThrows) {
  const Status status = run_in_child("job", [] { throw Error({Code::unavailable, "no device"}); });
  EXPECT_EQ(status.code(), Code::unavailable);
  EXPECT_EQ(status.reason(), "no device");
}

TEST(Child, ItsDeathIsAnError) {
  EXPECT_EQ(run_in_child("job", [] { std::abort(); }).reason(), "job crashed: Aborted");
  EXPECT_EQ(run_in_child("job", [] { _exit(0); }).reason(), "job exited early with status 0");
}

}  // namespace
}  // namespace ew

#include "cli/common/worker.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>

namespace ew::cli {
namespace {

std::string failure_of(const std::function<Exit()>& job) {
  try {
    run_in_worker("job", 20, [&](std::FILE* /*output*/) { return job(); });
  } catch (const Error& error) {
    return error.what();
  }
  return "none";
}

TEST(RunInWorker, HandsBackTheVerdictAndNothingElse) {
  bool ran_here = false;
  const auto job = [&](std::FILE* /*output*/) {
    ran_here = true;
    return kDoesNotConform;
  };
  EXPECT_EQ(run_in_worker("job", 20, job), kDoesNotConform);
  EXPECT_FALSE(ran_here);
}

TEST(RunInWorker, EveryOtherEndingIsAnError) {
  EXPECT_EQ(failure_of([]() -> Exit { throw Error(invalid("no device")); }), "no device");
  EXPECT_EQ(failure_of([]() -> Exit { std::abort(); }), "job died of signal 6 (Aborted)");
  EXPECT_EQ(failure_of([]() -> Exit { _exit(0); }), "job exited with status 0");
}

}  // namespace
}  // namespace ew::cli

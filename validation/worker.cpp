#include "validation/worker.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include "validation/fp_mode.hpp"

namespace ew {
namespace {

// After this many, the rest of a slice is skipped.
constexpr std::int64_t kMostCrashes = 4;
constexpr std::int64_t kMostHangs = 2;

void run_slice(CaseRunner& runner, const CaseList& list, Tally& tally) {
  tally.total = list.cases.size();
  while (tally.current < tally.total) {
    const Case& test = list.cases[tally.current];
    const bool digested = tally.current < list.portable && is_approximate(test.cell);
    const double worst = tally.accuracy.worst.error;
    const CaseResult result = runner.run(test, digested, tally.accuracy);
    if (tally.accuracy.worst.error > worst) tally.worst_case = tally.current;
    if (digested && result.failures.empty() && !result.declined) {
      tally.digest = mix(tally.digest, result.digest);
      ++tally.digested;
    }
    tally.record(result);
  }
}

}  // namespace

void Worker::Unmap::operator()(Shared* shared) const { munmap(shared, sizeof(Shared)); }

Worker::Worker(const BackendEntry& backend, const SweepPlan& plan)
    : backend_(backend), plan_(plan) {
  void* memory =
      mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  shared_.reset(new (memory) Shared{});
}

double Worker::fraction_done() const {
  const Tally& tally = shared_->tally;
  return static_cast<double>(tally.current) / std::max(static_cast<double>(tally.total), 1.0);
}

void Worker::begin(std::size_t slice) {
  slice_ = slice;
  shared_->slice = slice;
  shared_->tally = {};
  resume();
}

void Worker::resume() {
  if (!child_) {
    shared_->opened = false;
    child_.emplace([this](const Channel& channel) { serve(channel); });
  }
  child_->channel().send("go");
  running_ = true;
  watchdog_.reset();
}

void Worker::serve(const Channel& channel) const {
  const Result<std::unique_ptr<Backend>> backend = backend_.open();
  set_fp_mode(kDefaultFpMode);  // Loading a library can turn on flush-to-zero.
  std::optional<CaseRunner> runner;
  if (backend) runner.emplace(**backend, plan_.seed, shared_->heartbeat);
  ++shared_->heartbeat;
  shared_->opened = true;
  while (!channel.receive().empty()) {
    if (runner) {
      run_slice(*runner, plan_.cases(plan_.slices[shared_->slice]), shared_->tally);
    } else {
      shared_->tally.record({.failures = {{Cause::error, "could not be opened again: " +
                                                             backend.status().reason()}}});
    }
    channel.send("done");
  }
}

bool Worker::attend(bool readable) {
  if (readable) {
    running_ = false;
    return !child_->channel().receive().empty() || recover(Cause::crash, child_->stop());
  }
  const double timeout = shared_->opened ? plan_.timeout : time_to_open(plan_.timeout);
  const std::uint64_t heartbeat = shared_->heartbeat;
  if (std::exchange(last_heartbeat_, heartbeat) != heartbeat) watchdog_.reset();
  return watchdog_.expired(timeout) &&
         recover(Cause::hang, fmt::format("gave no result in {} s", timeout));
}

bool Worker::recover(Cause cause, std::string detail) {
  child_.reset();
  Tally& tally = shared_->tally;
  const auto finished = [&] { return tally.total > 0 && tally.current >= tally.total; };
  if (finished()) return true;
  tally.record({.failures = {{cause, std::move(detail)}}});
  if (finished() || tally.total == 0 || tally.of(Cause::crash).cases >= kMostCrashes ||
      tally.of(Cause::hang).cases >= kMostHangs) {
    return true;
  }
  resume();
  return false;
}

Tally Worker::end() {
  if (running_) child_.reset();
  slice_.reset();
  return shared_->tally;
}

}  // namespace ew

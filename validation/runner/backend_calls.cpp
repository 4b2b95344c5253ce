#include "validation/runner/backend_calls.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/fp_mode.hpp"
#include "validation/process/fatal_signals.hpp"

namespace ew {
namespace {

Status lacks(const char* ability) {
  return {Code::unsupported, fmt::format("this back end has no {}", ability)};
}

}  // namespace

Failure& CaseResult::add(Failure failure) {
  for (Failure& known : failures) {
    if (known.kind != failure.kind) continue;
    known.reach = std::max(known.reach, failure.reach);
    return known;
  }
  return failures.emplace_back(std::move(failure));
}

bool CaseResult::has(Cause cause) const {
  return std::ranges::any_of(failures,
                             [&](const Failure& failure) { return failure.kind.cause == cause; });
}

BackendCalls::BackendCalls(Backend& backend, bool flush_to_zero, WorkerActivity& activity,
                           CaseResult& result)
    : backend_(backend),
      info_(backend.info()),
      fp_mode_(kDefaultFpMode | (flush_to_zero ? kFlushToZeroBits : 0)),
      activity_(activity),
      result_(result) {}

template <class Call>
auto BackendCalls::enter(Call call) -> decltype(call()) {
  activity_.heartbeat.fetch_add(1, std::memory_order_relaxed);
  if (fp_mode_ != kDefaultFpMode) set_fp_mode(fp_mode_);
  auto answer = [&]() -> decltype(call()) {
    try {
      return call();
    } catch (const std::exception& error) {
      return Status(Code::failed, fmt::format("it threw an exception: {}", error.what()));
    } catch (...) {
      return Status(Code::failed, "it threw an exception");
    }
  }();
  const std::uint64_t mode = fp_mode();
  if (mode != kDefaultFpMode) set_fp_mode(kDefaultFpMode);
  if (mode != fp_mode_) {
    result_.add({{Cause::fp_mode},
                 fmt::format("changed the floating-point control bits from {:#x} to {:#x}",
                             fp_mode_, mode)});
  }
  return answer;
}

JobDeclaration BackendCalls::declaration_for(const Problem& problem) {
  const auto answer =
      enter([&] { return Result<JobDeclaration>(backend_.declaration_for(problem)); });
  return answer ? *answer : JobDeclaration();
}

Result<std::unique_ptr<Prepared>> BackendCalls::prepare(const Case& test, const Problem& problem) {
  if (test.threads > 1 && !info_.threads) return lacks("threads");
  if (test.range && !info_.ranges) return lacks("sub-ranges");
  const Threading threading{test.threads, test.grain};
  return enter([&]() -> Result<std::unique_ptr<Prepared>> {
    if (!test.reshaped_from) return backend_.prepare(problem, threading);
    // The original is gone before its offspring runs, which must therefore own what they share.
    const auto original = backend_.prepare(problem_before_reshape(test).value(), threading);
    if (!original) return original.status();
    return (*original)->reshape(problem);
  });
}

Status BackendCalls::run(Prepared& prepared, const Buffers& buffers, Range range) {
  reclaim_memory_signals();
  return enter([&] {
    const RunResult run = prepared.run_checked(buffers, range);
    if (!run.stray_write.empty()) result_.add({{Cause::write_outside}, run.stray_write});
    if (!run.clobbered_registers.empty())
      result_.add({{Cause::registers}, "did not preserve " + run.clobbered_registers});
    return run.status;
  });
}

Status BackendCalls::run(Prepared& prepared, Round& round, GuardedTensors& tensors) {
  const Buffers buffers = tensors.load(round, std::byte{canary_ += 37});
  Status status = run(prepared, buffers, round.range);
  std::vector<Failure> violations;
  tensors.unload(round, violations);
  for (Failure& failure : violations) result_.add(std::move(failure));
  return status;
}

void BackendCalls::destroy(std::unique_ptr<Prepared>& prepared) {
  if (!prepared) return;
  std::ignore = enter([&] {
    prepared.reset();
    return Status();
  });
}

}  // namespace ew

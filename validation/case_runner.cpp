#include "validation/case_runner.hpp"

#include <fmt/core.h>

#include "reference/error.hpp"
#include "validation/fp_mode.hpp"

namespace ew {
namespace {

// Flips the sign and part of the exponent, so that poison never passes for the expected value.
constexpr Bits kPoisonFlips = 0xA5A5A5A5;

// An approximate cell's poison: a signalling NaN, which no arithmetic returns.
constexpr Bits poison_nan(Type type) { return type == Type::f32 ? 0xFFA5C35A : 0xFD5A; }

Status lacks(const char* ability) {
  return {Code::unsupported, fmt::format("this back end has no {}", ability)};
}

}  // namespace

CaseResult CaseRunner::run(const Case& test, bool with_digest, Accuracy& accuracy) {
  result_ = {};
  try {
    run_rounds(test, with_digest, accuracy);
  } catch (const std::exception& error) {
    result_.failures.push_back({Cause::error, fmt::format("threw an exception: {}", error.what())});
  }
  second_prepared_.reset();
  check_fp_mode();
  if (info_.changed_fp_mode && !result_.declined) {
    result_.failures.push_back(
        {Cause::fp_mode, "changed the floating-point control bits when it was loaded"});
  }
  return std::move(result_);
}

Result<std::unique_ptr<Prepared>> CaseRunner::prepare(const Case& test) {
  if (test.threads > 1 && !info_.threads) return lacks("threads");
  if (test.range && !info_.ranges) return lacks("sub-ranges");
  const Threading threading{test.threads, test.grain};
  if (!test.reshaped_from) return backend_.prepare(trial_.problem, threading);
  // The original is gone before its offspring runs, which must therefore own what they share.
  const auto original = backend_.prepare(problem_before_reshape(test).value(), threading);
  if (!original) return original.status();
  return (*original)->reshape(trial_.problem);
}

void CaseRunner::run_rounds(const Case& test, bool with_digest, Accuracy& accuracy) {
  trial_.problem = problem_of(test).value();
  const Result<std::unique_ptr<Prepared>> prepared = prepare(test);
  check_fp_mode();
  if (!accept(prepared.status())) return;
  result_.kernel = (*prepared)->kernel_name();

  trial_.offsets.assign(trial_.problem);
  trial_.range = test.range.value_or(trial_.problem.all());
  trial_.placement = test.placement;
  trial_.in_place = test.in_place;
  source_.start(test, trial_.problem, trial_.offsets);
  const Type type = test.cell.out;
  const bool approximate = is_approximate(test.cell);
  const auto count = static_cast<std::size_t>(trial_.range.end - trial_.range.begin);
  expected_.resize(count);
  trial_.poison.assign(count, poison_nan(type));
  canary_ = static_cast<std::uint8_t>(mix(0, count));

  for (std::int64_t round = 0; round < test.rounds && result_.failures.empty(); ++round) {
    heartbeat_.fetch_add(1, std::memory_order_relaxed);
    source_.draw(trial_.inputs);
    if (!approximate) {
      expect();
      const Bits flips = kPoisonFlips & mask_of(type);
      for (std::size_t i = 0; i < count; ++i) trial_.poison[i] = expected_[i] ^ flips;
    }
    if (!execute(**prepared, trial_)) return;
    check_written(**prepared);
    if (!result_.failures.empty() && result_.failures.back().cause == Cause::unwritten) return;
    check_values(accuracy);
    if (!approximate || count == 0) continue;
    if (result_.failures.empty()) check_consistency();
    for (std::size_t i = 0; with_digest && i < count; ++i) {
      result_.digest = mix(result_.digest, canonical(type, trial_.got[i]));
    }
  }
}

// Every case is valid, so any refusal but `unsupported` is a failure.
bool CaseRunner::accept(const Status& status) {
  if (status.code() == Code::unsupported) {
    result_.declined = status.reason();
  } else if (!status) {
    result_.failures.push_back({Cause::error, "refused a valid case: " + status.reason()});
  }
  return status.ok();
}

bool CaseRunner::execute(Prepared& prepared, Trial& trial) {
  const Buffers buffers = stage_.load(trial, std::byte{canary_ += 37});
  const RunResult run = prepared.run(buffers, trial.range);
  check_fp_mode();
  stage_.unload(trial, result_.failures);
  if (!run.stray_write.empty()) result_.failures.push_back({Cause::write_outside, run.stray_write});
  return accept(run.status);
}

void CaseRunner::expect() {
  Judge(trial_.problem, {}, info_.true_value)
      .expect(trial_.in_range(trial_.inputs.a), trial_.in_range(trial_.inputs.b), expected_);
}

void CaseRunner::check_fp_mode() {
  const std::uint64_t mode = fp_mode();
  if (mode == kDefaultFpMode) return;
  set_fp_mode(kDefaultFpMode);
  result_.failures.push_back(
      {Cause::fp_mode, fmt::format("changed the floating-point control bits from {:#x} to {:#x}",
                                   kDefaultFpMode, mode)});
}

// A wrong result may equal its poison by chance, but it cannot also follow a change of poison.
void CaseRunner::check_written(Prepared& prepared) {
  if (trial_.in_place != InPlace::no) return;
  const std::vector<Bits>& got = trial_.got;
  if (std::equal(got.begin(), got.end(), trial_.poison.begin(), std::not_equal_to())) return;
  Trial again = trial_;
  for (Bits& poison : again.poison) poison ^= 1;
  if (!execute(prepared, again)) return;

  const Bits mask = mask_of(trial_.problem.cell.out);
  const std::span<const Bits> a = trial_.in_range(trial_.inputs.a);
  const std::span<const Bits> b = trial_.in_range(trial_.inputs.b);
  expect();
  Mismatches missed;
  for (std::size_t i = 0; i < got.size(); ++i) {
    if (got[i] != trial_.poison[i] || again.got[i] != (again.poison[i] & mask)) continue;
    missed.add({trial_.range.begin + static_cast<std::int64_t>(i), a[i], b[i], expected_[i], got[i],
                distance(trial_.problem.cell.out, expected_[i], got[i])});
  }
  if (missed.count == 0) return;
  result_.failures.push_back(
      {Cause::unwritten,
       fmt::format("{} of {} elements were not written", missed.count, got.size()), missed});
}

void CaseRunner::check_values(Accuracy& accuracy) {
  const Problem& problem = trial_.problem;
  const Elements elements{trial_.in_range(trial_.inputs.a), trial_.in_range(trial_.inputs.b),
                          trial_.got, expected_, trial_.range.begin};
  const bool approximate = is_approximate(problem.cell);
  Mismatches wrong;
  Judge(problem, {}, info_.true_value).judge(elements, accuracy, [&](const Sample& sample) {
    wrong.add(sample);
  });
  if (wrong.count == 0) return;
  const std::string fault = approximate ? fmt::format("are off by more than {} ULP",
                                                      reference::strict_ulp_bound(problem.cell.out))
                                        : "differ from the reference";
  result_.failures.push_back(
      {approximate ? Cause::inaccurate : Cause::wrong_value,
       fmt::format("{} of {} elements {}", wrong.count, trial_.got.size(), fault), wrong});
}

void CaseRunner::check_consistency() {
  if (!second_prepared_) {
    second_opinion_.plan(trial_);
    Result<std::unique_ptr<Prepared>> prepared = backend_.prepare(second_opinion_.problem(), {});
    if (!accept(prepared.status())) return;
    second_prepared_ = std::move(*prepared);
  }
  if (!execute(*second_prepared_, second_opinion_.arrange(trial_))) return;
  const Mismatches differing = second_opinion_.compare(trial_);
  if (differing.count == 0) return;
  result_.failures.push_back(
      {Cause::inconsistent,
       fmt::format("{} elements came out otherwise when run again in a plain vector, at other "
                   "positions ('expected' is that result)",
                   differing.count),
       differing});
}

}  // namespace ew

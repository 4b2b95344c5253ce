#include "validation/case_runner.hpp"

#include <fmt/core.h>

#include "validation/fp_mode.hpp"

namespace ew {
namespace {

// Flips the sign and part of the exponent, so that poison never passes for the expected value.
constexpr Bits kPoisonFlips = 0xA5A5A5A5;

// A measured cell's poison: a signalling NaN, which no arithmetic returns.
constexpr Bits poison_nan(Type type) { return type == Type::f32 ? 0xFFA5C35A : 0xFD5A; }

Status lacks(const char* ability) {
  return {Code::unsupported, fmt::format("this back end has no {}", ability)};
}

Result<std::unique_ptr<Prepared>> prepare_case(Backend& backend, const BackendInfo& info,
                                               const Case& test, const Problem& problem) {
  if (test.threads > 1 && !info.threads) return lacks("threads");
  if (test.range && !info.ranges) return lacks("sub-ranges");
  const Threading threading{test.threads, test.grain};
  if (!test.reshaped_from) return backend.prepare(problem, threading);
  // The original is gone before its offspring runs, which must therefore own what they share.
  const auto original = backend.prepare(problem_before_reshape(test).value(), threading);
  if (!original) return original.status();
  return (*original)->reshape(problem);
}

}  // namespace

CaseRunner::CaseRunner(Backend& backend, Backend* oracle, const Contract& contract,
                       std::uint64_t seed, Pulse& pulse)
    : backend_(backend), info_(backend.info()), contract_(contract), pulse_(pulse), source_(seed) {
  if (oracle != nullptr) oracle_.emplace(*oracle, pulse);
}

CaseResult CaseRunner::run(const Case& test, const RunMode& mode, Accuracy& accuracy) {
  result_ = {};
  mode_ = &mode;
  try {
    run_rounds(test, accuracy);
  } catch (const std::exception& error) {
    fail({{Cause::error}, fmt::format("threw an exception: {}", error.what())});
  }
  prepared_.reset();
  second_prepared_.reset();
  check_fp_mode();
  if (info_.changed_fp_mode && !result_.declined) {
    fail({{Cause::fp_mode}, "changed the floating-point control bits when it was loaded"});
  }
  return std::move(result_);
}

bool CaseRunner::prepare(const Case& test) {
  auto prepared = prepare_case(backend_, info_, test, trial_.problem);
  prepared_ = prepared ? std::move(*prepared) : nullptr;
  check_fp_mode();
  return accept(prepared.status());
}

void CaseRunner::run_rounds(const Case& test, Accuracy& accuracy) {
  trial_.problem = problem_of(test).value();
  if (!prepare(test) || (oracle_ && !accept(oracle_->prepare(test)))) return;
  result_.kernel = prepared_->kernel_name();

  trial_.offsets.assign(trial_.problem);
  trial_.range = test.range.value_or(trial_.problem.all());
  trial_.placement = test.placement;
  trial_.in_place = test.in_place;
  trial_.spare_bytes = info_.overread_bytes + mode_->spare_bytes;
  source_.start(test, trial_.problem, trial_.offsets);
  const Type type = test.cell.out;
  const auto count = static_cast<std::size_t>(trial_.range.end - trial_.range.begin);
  expected_.resize(count);
  trial_.poison.assign(count, poison_nan(type));
  canary_ = static_cast<std::uint8_t>(mix(0, count));

  const Terms& terms = contract_.of(test.cell);
  const Judge judge(trial_.problem, terms, info_.true_value, oracle_.has_value());
  // Where the reference leaves no freedom, rule 1 implies rule 3.
  const bool run_twice = mode_->consistency && terms.consistent && count > 0 &&
                         (oracle_ || judge.measures() || judge.bound() > 0 || terms.absolute > 0);
  std::int64_t round = 0;
  for (bool more = true; more && round < test.rounds; ++round) {
    pulse_.beats.fetch_add(1, std::memory_order_relaxed);
    if (round > 0 && mode_->prepare_each_round && !prepare(test)) break;
    more = run_round(terms, judge, accuracy) &&
           (!run_twice || has(Cause::unwritten) || check_consistency(test, terms, judge)) &&
           !(mode_->stop_at && has(*mode_->stop_at));
    for (std::size_t i = 0; more && mode_->digest && i < count; ++i) {
      result_.digest = mix(result_.digest, canonical(type, trial_.got[i]));
    }
  }
  describe_wrong(judge, round * std::ssize(expected_));
}

bool CaseRunner::run_round(const Terms& terms, const Judge& judge, Accuracy& accuracy) {
  const Cell& cell = trial_.problem.cell;
  source_.draw(trial_.inputs);
  confine(terms.a, cell.a, trial_.inputs.a);
  confine(terms.b, cell.b, trial_.inputs.b);
  const std::span<const Bits> a = trial_.in_range(trial_.inputs.a);
  const std::span<const Bits> b = trial_.in_range(trial_.inputs.b);
  if (oracle_) {
    if (!accept(oracle_->compute(trial_, info_.true_value, expected_))) return false;
  } else if (!judge.measures() || mode_->before_round) {
    judge.expect(a, b, expected_);
  }
  const Bits flips = kPoisonFlips & mask_of(cell.out);
  if (!judge.measures()) {
    for (std::size_t i = 0; i < expected_.size(); ++i) trial_.poison[i] = expected_[i] ^ flips;
  }
  if (mode_->before_round) mode_->before_round(trial_, expected_);
  if (!execute(*prepared_, trial_)) return false;
  if (!is_all_written(judge)) return true;
  const Cause cause = judge.measures() ? Cause::inaccurate : Cause::wrong_value;
  judge.judge({a, b, trial_.got, expected_, trial_.range.begin}, accuracy,
              [&](const Sample& sample) { add_wrong(cause, sample); });
  return true;
}

// Every case is valid, so any refusal but `unsupported` is a failure.
bool CaseRunner::accept(const Status& status) {
  if (status.code() == Code::unsupported) {
    result_.declined = status.reason();
  } else if (!status) {
    fail({{Cause::error}, "refused a valid case: " + status.reason()});
  }
  return status.ok();
}

bool CaseRunner::execute(Prepared& prepared, Trial& trial) {
  const Buffers buffers = stage_.load(trial, std::byte{canary_ += 37});
  const RunResult run = prepared.run(buffers, trial.range);
  check_fp_mode();
  std::vector<Failure> trespasses;
  stage_.unload(trial, trespasses);
  for (Failure& failure : trespasses) fail(std::move(failure));
  if (!run.stray_write.empty()) fail({{Cause::write_outside}, run.stray_write});
  return accept(run.status);
}

// The case's failure of that kind, which is this one if it is the first.
Failure& CaseRunner::fail(Failure failure) {
  for (Failure& known : result_.failures) {
    if (known.kind != failure.kind) continue;
    known.reach = std::max(known.reach, failure.reach);
    return known;
  }
  return result_.failures.emplace_back(std::move(failure));
}

void CaseRunner::add_wrong(Cause cause, const Sample& sample) {
  if (sample.index < mode_->indices.begin || sample.index >= mode_->indices.end ||
      sample.got != mode_->got.value_or(sample.got)) {
    return;
  }
  const Traits traits = cause == Cause::unwritten ? Traits() : traits_of(trial_.problem, sample);
  const Trait symptom = is_about_values(cause) ? traits.symptom() : Trait::general;
  fail({{.cause = cause, .symptom = symptom}, {}}).evidence.add(trial_.problem, sample, traits);
}

void CaseRunner::describe_wrong(const Judge& judge, std::int64_t elements) {
  for (Failure& failure : result_.failures) {
    if (failure.evidence.count() == 0) continue;
    std::string fault = fmt::format("differ from the {}", oracle_ ? "oracle" : "reference");
    if (failure.kind.cause == Cause::unwritten) {
      fault = "were not written";
    } else if (failure.kind.cause == Cause::inconsistent) {
      fault = "came out otherwise in the body of a plain vector ('expected' is that result)";
    } else if (judge.bound() > 0) {
      fault = fmt::format("are off by more than {} {}", judge.bound(),
                          is_float(trial_.problem.cell.out) ? "ULP" : "step(s)");
    }
    failure.detail = fmt::format("{} of {} elements {}", failure.evidence.count(), elements, fault);
  }
}

bool CaseRunner::has(Cause cause) const {
  return std::any_of(result_.failures.begin(), result_.failures.end(),
                     [&](const Failure& failure) { return failure.kind.cause == cause; });
}

void CaseRunner::check_fp_mode() {
  const std::uint64_t mode = fp_mode();
  if (mode == kDefaultFpMode) return;
  set_fp_mode(kDefaultFpMode);
  fail({{Cause::fp_mode},
        fmt::format("changed the floating-point control bits from {:#x} to {:#x}", kDefaultFpMode,
                    mode)});
}

// A wrong result may equal its poison by chance, but it cannot also follow a change of poison.
bool CaseRunner::is_all_written(const Judge& judge) {
  const std::vector<Bits>& got = trial_.got;
  if (trial_.in_place != InPlace::no ||
      std::equal(got.begin(), got.end(), trial_.poison.begin(), std::not_equal_to())) {
    return true;
  }
  Trial again = trial_;
  for (Bits& poison : again.poison) poison ^= 1;
  if (!execute(*prepared_, again)) return false;

  const std::span<const Bits> a = trial_.in_range(trial_.inputs.a);
  const std::span<const Bits> b = trial_.in_range(trial_.inputs.b);
  bool written = true;
  for (std::size_t i = 0; i < got.size(); ++i) {
    if (got[i] != trial_.poison[i] || again.got[i] != again.poison[i]) continue;
    written = false;
    const Bits expected = judge.measures() ? judge.expected(a[i], b[i]) : expected_[i];
    add_wrong(Cause::unwritten,
              {trial_.range.begin + static_cast<std::int64_t>(i), a[i], b[i], expected, got[i],
               distance(trial_.problem.cell.out, expected, got[i])});
  }
  return written;
}

bool CaseRunner::check_consistency(const Case& test, const Terms& terms, const Judge& judge) {
  if (!second_prepared_) {
    second_opinion_.plan(test, trial_, terms);
    Result<std::unique_ptr<Prepared>> prepared = backend_.prepare(second_opinion_.problem(), {});
    if (!accept(prepared.status())) return false;
    second_prepared_ = std::move(*prepared);
  }
  if (!execute(*second_prepared_, second_opinion_.arrange(trial_))) return false;
  second_opinion_.compare(trial_, judge, [&](const Sample& sample) {
    // A result that breaks rule 1 or 2 is reported as that. An oracle vouches only for the first.
    const Bits expected = expected_[static_cast<std::size_t>(sample.index - trial_.range.begin)];
    if (judge.passes(sample.a, sample.b, expected, sample.got) &&
        (oracle_ || judge.passes(sample.a, sample.b, expected, sample.expected))) {
      add_wrong(Cause::inconsistent, sample);
    }
  });
  return true;
}

}  // namespace ew

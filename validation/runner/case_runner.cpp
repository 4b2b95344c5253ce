#include "validation/runner/case_runner.hpp"

#include <fmt/core.h>

#include "support/fp_mode.hpp"

namespace ew {
namespace {

// Flips the sign and part of the exponent, so that poison never passes for the expected value.
constexpr Bits kPoisonFlips = 0xA5A5A5A5'A5A5A5A5;

// An approximate cell's expected values are not worked out, so its poison is a signalling NaN,
// which no arithmetic returns.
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
                       std::uint64_t seed, WorkerActivity& activity)
    : backend_(backend),
      info_(backend.info()),
      contract_(contract),
      activity_(activity),
      source_(seed) {
  if (oracle != nullptr) oracle_.emplace(*oracle, activity);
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
  auto prepared = prepare_case(backend_, info_, test, round_.problem);
  prepared_ = prepared ? std::move(*prepared) : nullptr;
  check_fp_mode();
  return accept(prepared.status());
}

void CaseRunner::run_rounds(const Case& test, Accuracy& accuracy) {
  round_.problem = problem_of(test).value();
  if (!prepare(test) || (oracle_ && !accept(oracle_->prepare(test)))) return;
  result_.kernel = prepared_->kernel_name();

  round_.offsets.assign(round_.problem);
  round_.range = test.range.value_or(round_.problem.all());
  round_.placement = test.placement;
  round_.in_place = test.in_place;
  round_.spare_bytes = info_.overread_bytes + mode_->spare_bytes;
  source_.start(test, round_.problem, round_.offsets);
  const Type type = test.cell.out;
  const auto count = static_cast<std::size_t>(round_.range.end - round_.range.begin);
  expected_.resize(count);
  round_.poison.assign(count, poison_nan(type));
  canary_ = static_cast<std::uint8_t>(mix(0, count));

  const Terms& terms = contract_.of(test.cell);
  const Judge judge(round_.problem, terms, info_.true_value, oracle_.has_value());
  // Where the reference leaves no freedom, rule 1 implies rule 3.
  const bool run_twice = mode_->consistency && terms.consistent && count > 0 &&
                         (oracle_ || judge.measures() || judge.bound() > 0 || terms.absolute > 0);
  std::int64_t done = 0;
  for (bool more = true; more && done < test.rounds; ++done) {
    activity_.heartbeat.fetch_add(1, std::memory_order_relaxed);
    if (done > 0 && mode_->prepare_each_round && !prepare(test)) break;
    more = run_round(terms, judge, accuracy) &&
           (!run_twice || has(Cause::unwritten) || check_consistency(test, terms, judge)) &&
           !(mode_->stop_at && has(*mode_->stop_at));
    for (std::size_t i = 0; more && mode_->digest && i < count; ++i) {
      result_.digest = mix(result_.digest, canonical(type, round_.got[i]));
    }
  }
  describe_wrong(judge, done * std::ssize(expected_));
}

bool CaseRunner::run_round(const Terms& terms, const Judge& judge, Accuracy& accuracy) {
  const Cell& cell = round_.problem.cell;
  source_.draw(round_.inputs);
  confine(terms, cell, round_.inputs);
  const std::span<const Operands> operands = round_.in_range(round_.inputs);
  if (oracle_) {
    if (!accept(oracle_->compute(round_, info_.true_value, expected_))) return false;
  } else if (!judge.measures() || mode_->before_round) {
    judge.expect(operands, expected_);
  }
  const Bits flips = kPoisonFlips & mask_of(cell.out);
  if (!judge.measures()) {
    for (std::size_t i = 0; i < expected_.size(); ++i) round_.poison[i] = expected_[i] ^ flips;
  }
  if (mode_->before_round) mode_->before_round(round_, expected_);
  if (!execute(*prepared_, round_)) return false;
  if (!is_all_written(judge)) return true;
  const Cause cause = judge.measures() ? Cause::inaccurate : Cause::wrong_value;
  judge.judge({operands, round_.got, expected_, round_.range.begin}, accuracy,
              [&](const JudgedElement& sample) { add_wrong(cause, sample); });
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

bool CaseRunner::execute(Prepared& prepared, Round& round) {
  const Buffers buffers = tensors_.load(round, std::byte{canary_ += 37});
  const RunResult run = prepared.run(buffers, round.range);
  check_fp_mode();
  std::vector<Failure> violations;
  tensors_.unload(round, violations);
  for (Failure& failure : violations) fail(std::move(failure));
  if (!run.stray_write.empty()) fail({{Cause::write_outside}, run.stray_write});
  return accept(run.status);
}

// Adds the failure unless the case has one of its kind already, and returns the one that is kept.
Failure& CaseRunner::fail(Failure failure) {
  for (Failure& known : result_.failures) {
    if (known.kind != failure.kind) continue;
    known.reach = std::max(known.reach, failure.reach);
    return known;
  }
  return result_.failures.emplace_back(std::move(failure));
}

void CaseRunner::add_wrong(Cause cause, const JudgedElement& sample) {
  if (sample.index < mode_->indices.begin || sample.index >= mode_->indices.end ||
      sample.got != mode_->got.value_or(sample.got)) {
    return;
  }
  const Properties properties =
      cause == Cause::unwritten ? Properties() : properties_of(round_.problem, sample);
  const Property symptom = is_about_values(cause) ? properties.symptom() : Property::general;
  fail({{.cause = cause, .symptom = symptom}, {}})
      .mismatches.add(round_.problem, sample, properties);
}

void CaseRunner::describe_wrong(const Judge& judge, std::int64_t elements) {
  for (Failure& failure : result_.failures) {
    if (failure.mismatches.count() == 0) continue;
    std::string fault = fmt::format("differ from the {}", oracle_ ? "oracle" : "reference");
    if (failure.kind.cause == Cause::unwritten) {
      fault = "were not written";
    } else if (failure.kind.cause == Cause::inconsistent) {
      fault = "came out otherwise in the body of a plain vector ('expected' is that result)";
    } else if (judge.bound() > 0) {
      fault = fmt::format("are off by more than {} {}", judge.bound(),
                          is_float(round_.problem.cell.out) ? "ULP" : "step(s)");
    }
    failure.detail =
        fmt::format("{} of {} elements {}", failure.mismatches.count(), elements, fault);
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
  const std::vector<Bits>& got = round_.got;
  if (round_.in_place.has_value() ||
      std::equal(got.begin(), got.end(), round_.poison.begin(), std::not_equal_to())) {
    return true;
  }
  Round again = round_;
  for (Bits& poison : again.poison) poison ^= 1;
  if (!execute(*prepared_, again)) return false;

  const std::span<const Operands> operands = round_.in_range(round_.inputs);
  bool written = true;
  for (std::size_t i = 0; i < got.size(); ++i) {
    if (got[i] != round_.poison[i] || again.got[i] != again.poison[i]) continue;
    written = false;
    const Bits expected = judge.measures() ? judge.expected(operands[i]) : expected_[i];
    add_wrong(Cause::unwritten,
              {round_.range.begin + static_cast<std::int64_t>(i), operands[i], expected, got[i],
               distance(round_.problem.cell.out, expected, got[i])});
  }
  return written;
}

bool CaseRunner::check_consistency(const Case& test, const Terms& terms, const Judge& judge) {
  if (!second_prepared_) {
    consistency_.plan(test, round_, terms);
    Result<std::unique_ptr<Prepared>> prepared = backend_.prepare(consistency_.problem(), {});
    if (!accept(prepared.status())) return false;
    second_prepared_ = std::move(*prepared);
  }
  if (!execute(*second_prepared_, consistency_.arrange(round_))) return false;
  consistency_.compare(round_, judge, [&](const JudgedElement& sample) {
    // A result that breaks rule 1 or 2 is reported as that. An oracle vouches only for the first.
    const Bits expected = expected_[static_cast<std::size_t>(sample.index - round_.range.begin)];
    if (judge.passes(sample.operands, expected, sample.got) &&
        (oracle_ || judge.passes(sample.operands, expected, sample.expected))) {
      add_wrong(Cause::inconsistent, sample);
    }
  });
  return true;
}

}  // namespace ew

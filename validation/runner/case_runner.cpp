#include "validation/runner/case_runner.hpp"

#include <fmt/format.h>

#include "validation/process/shortage.hpp"
#include "validation/runner/leak_check.hpp"

namespace ew {
namespace {

// Flips the sign and part of the exponent, so that poison never passes for the expected value.
constexpr Bits kPoisonFlips = 0xA5A5A5A5'A5A5A5A5;

// An approximate cell's expected values are not worked out, so its poison is a signalling NaN,
// which no arithmetic returns.
constexpr Bits poison_nan(Type type) {
  return type == Type::f32 ? 0xFFA5C35A : type == Type::f16 ? 0xFD5A : 0xFF9A;
}

// Of the elements that differ from their tile, this many are listed whatever they are, and then
// only wrong ones, up to the second number.
constexpr std::size_t kMostBreaksListed = 256, kMostWrongBreaks = 1024;

Bits old_output_bits(Type type, OldOutput old) {
  if (old != OldOutput::nan) return from_real(type, old == OldOutput::one ? 1 : 0);
  return is_float(type) ? poison_nan(type) : mask_of(type);
}

std::uint64_t digest_of(std::uint64_t digest, const Round& round) {
  for (const Bits got : round.got) digest = mix(digest, canonical(round.problem.cell.out, got));
  return digest;
}

// Whether a refusal to run these may be due to their values.
bool has_unusual_values(const Case& test, const Inputs& inputs) {
  const Cell& cell = test.cell;
  return std::ranges::any_of(inputs, [&](const Operands& operands) {
    return (test.values != Values::ordinary && has_unusual_input(cell, operands)) ||
           (cell.op == Op::div && is_integer(cell.b()) && operands[1] == 0);
  });
}

}  // namespace

CaseRunner::CaseRunner(Backend& backend, Backend* oracle, const Contract& contract,
                       RunnerSettings settings, WorkerActivity& activity)
    : calls_(backend, settings.flush_to_zero, activity, result_),
      contract_(contract),
      activity_(activity),
      source_(settings.seed) {
  if (oracle != nullptr) oracle_.emplace(*oracle, activity);
}

Status CaseRunner::check_cell(const Cell& cell) { return calls_.check_cell(cell); }

JobDeclaration CaseRunner::declaration_for(const Case& test) {
  return calls_.declaration_for(problem_of(test).value());
}

CaseResult CaseRunner::run(const Case& test, const RunMode& mode, Accuracy& accuracy) {
  result_ = {};
  test_ = &test;
  terms_ = &contract_.of(test.cell);
  mode_ = &mode;
  try {
    run_rounds(test, accuracy);
  } catch (const std::bad_alloc&) {
    result_.skipped = fmt::format("ewcheck {}", describe(Shortage::memory));
  }
  calls_.destroy(prepared_);
  calls_.destroy(second_prepared_);
  for (std::unique_ptr<Prepared>& job : other_jobs_) calls_.destroy(job);
  other_jobs_.clear();
  activity_.tiled_elements = 0;
  if (info().changed_fp_mode && !result_.declined) {
    result_.add({{Cause::fp_mode}, "changed the floating-point control bits when it was loaded"});
  }
  return std::move(result_);
}

bool CaseRunner::prepare(const Case& test) {
  auto prepared = calls_.prepare(test, round_.problem);
  calls_.destroy(prepared_);
  if (prepared) prepared_ = std::move(*prepared);
  return accept(prepared.status());
}

// Its results are not judged, since the suite has cases like it.
void CaseRunner::run_other_job(const Case& test, const InputShapes& shapes) {
  const Case other = other_job(test, shapes);
  Round round;
  round.cover(problem_of(other).value());
  auto prepared = calls_.prepare(other, round.problem);
  if (!prepared) return;
  Prepared& job = *other_jobs_.emplace_back(std::move(*prepared));
  Operands ones = {};
  for (std::size_t i = 0; i < test.cell.inputs.size(); ++i)
    ones[i] = from_real(test.cell.inputs[i], 1);
  round.inputs.assign(round.offsets.out.size(), ones);
  confine(*terms_, test.cell, round.inputs);
  round.poison.assign(round.inputs.size(), 0);
  round.spare_bytes = job.declaration().overread_bytes + mode_->spare_bytes;
  std::ignore = calls_.run(job, round, tensor_sets_[1]);
}

void CaseRunner::lay_out(const Case& test) {
  round_.tiling.reset();
  if (is_tiled(test) && !mode_->list_every_element) {
    round_.offsets = round_.tiling.emplace(round_.problem, test.period).offsets();
  } else {
    round_.offsets.assign(round_.problem);
  }
  round_.range = test.range.value_or(round_.problem.all());
  round_.in_place = test.in_place;
  round_.spare_bytes = result_.declaration.overread_bytes + mode_->spare_bytes;
  expected_.resize(round_.in_range(round_.offsets.out).size());
  calls_.seed_canaries(static_cast<std::uint8_t>(mix(0, expected_.size()) + mode_->canary_seed));
}

void CaseRunner::place_tensors(const Case& test, std::int64_t round) {
  const bool moved = test.moved && round % 2 == 1;
  tensors_ = &tensor_sets_[moved ? 1 : 0];
  round_.placement = moved ? Placement::misaligned : test.placement;
  round_.skews = test.skews;
}

void CaseRunner::run_rounds(const Case& test, Accuracy& accuracy) {
  round_.problem = problem_of(test).value();
  if (test.period > 0) activity_.tiled_elements = round_.problem.all().end;
  if (test.job_before) run_other_job(test, *test.job_before);
  if (!prepare(test)) return;
  result_.declaration = prepared_->declaration();
  if (test.job_after) run_other_job(test, *test.job_after);
  lay_out(test);
  if (oracle_ && !accept_oracle(oracle_->prepare(test, round_))) return;
  result_.kernel = prepared_->kernel_name();
  source_.start(test, round_.problem, round_.offsets);

  const Judge judge(round_.problem, *terms_, info().true_value, oracle_.has_value());
  // Where the reference leaves no freedom, rule 1 implies rule 3.
  const bool run_twice = mode_->consistency && terms_->consistent && !expected_.empty() &&
                         (oracle_ || judge.leaves_freedom());
  consistency_attempt_ = 0;
  std::int64_t done = 0;
  bool more = true;
  for (; more && done < test.rounds; ++done) {
    if (done > 0 && mode_->prepare_each_round && !prepare(test)) break;
    place_tensors(test, done);
    more = run_round(judge, accuracy) &&
           (!run_twice || result_.has(Cause::unwritten) || check_consistency(judge)) &&
           !(mode_->stop_at && result_.has(*mode_->stop_at));
    if (more && mode_->digest) result_.digest = digest_of(result_.digest, round_);
  }
  if (more && prepared_ && round_.placement == Placement::watched) watch_stores();
  if (more && prepared_ && test.leaks != LeakCheck::none) check_leaks();
  describe_wrong(judge, done * (round_.range.end - round_.range.begin));
}

void CaseRunner::draw_poison(const Judge& judge) {
  const Type type = test_->cell.out;
  if (test_->old_output != OldOutput::poison || judge.measures()) {
    const OldOutput old = test_->old_output;
    round_.poison.assign(expected_.size(),
                         old == OldOutput::poison ? poison_nan(type) : old_output_bits(type, old));
    return;
  }
  const Bits flips = kPoisonFlips & mask_of(type);
  round_.poison.resize(expected_.size());
  for (std::size_t i = 0; i < expected_.size(); ++i) round_.poison[i] = expected_[i] ^ flips;
}

bool CaseRunner::run_round(const Judge& judge, Accuracy& accuracy) {
  source_.draw(round_.inputs);
  confine(*terms_, test_->cell, round_.inputs);
  // A contract that gives the two inputs different ranges can make their values differ.
  round_.same_inputs =
      test_->same_inputs &&
      std::ranges::all_of(round_.inputs, [](const Operands& x) { return x[0] == x[1]; });
  if (oracle_) {
    if (!accept_oracle(oracle_->compute(round_, info().true_value, expected_))) return false;
  } else if (!judge.measures() || mode_->before_round) {
    judge.expect(round_.in_range(round_.inputs), expected_);
  }
  draw_poison(judge);
  if (mode_->before_round) mode_->before_round(round_, expected_);
  if (!execute(round_)) return false;
  if (round_.tiling) list_breaks(judge);
  if (is_all_written(judge)) {
    const Cause cause = judge.measures() ? Cause::inaccurate : Cause::wrong_value;
    const double worst = accuracy.worst.error;
    judge.judge({round_.in_range(round_.inputs), round_.got, expected_}, accuracy,
                [&](const JudgedElement& sample) { add_wrong(cause, sample); });
    if (accuracy.worst.error > worst)
      accuracy.worst.index = round_.index_of(static_cast<std::size_t>(accuracy.worst.index));
    if (round_.tiling && mode_->consistency && terms_->consistent) judge_repeats(judge);
  }
  if (round_.tiling) resize_lists(round_.tiling->size());
  return !result_.declined && !result_.skipped && !result_.has(Cause::error);
}

bool CaseRunner::execute(Round& round) {
  return accept(calls_.run(*prepared_, round, *tensors_), true);
}

// Every case is valid, so any refusal but `unsupported` is a failure, unless the back end lacked
// memory or threads.
bool CaseRunner::accept(const Status& status, bool has_run) {
  if (status) return true;
  if (status.code() == Code::unsupported) {
    result_.declined = status.reason();
  } else if (const Shortage shortage = find_shortage(test_->threads - 1);
             shortage != Shortage::none) {
    result_.skipped = fmt::format("the worker {}", describe(shortage));
  } else {
    result_.add({.kind = {Cause::error},
                 .detail = "refused a valid case: " + status.reason(),
                 .on_unusual_case = has_extreme_scales(round_.problem) ||
                                    (has_run && has_unusual_values(*test_, round_.inputs))});
  }
  return false;
}

bool CaseRunner::accept_oracle(const Status& status) {
  if (!status)
    (status.code() == Code::unsupported ? result_.declined : result_.skipped) = status.reason();
  return status.ok();
}

// The sample's index counts the entries of `round_.got`.
void CaseRunner::add_wrong(Cause cause, JudgedElement sample) {
  sample.index = round_.index_of(static_cast<std::size_t>(sample.index));
  if (sample.index < mode_->indices.begin || sample.index >= mode_->indices.end ||
      sample.got != mode_->got.value_or(sample.got)) {
    return;
  }
  const Properties properties =
      cause == Cause::unwritten ? Properties() : properties_of(round_.problem, sample);
  FailureKind kind{cause};
  if (is_about_values(cause)) {
    kind.symptom = properties.symptom();
    kind.near_root = properties.has(Property::near_root);
  }
  result_.add({kind, {}}).mismatches.add(round_.problem, sample, properties);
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
    failure.detail = fmt::format("{}{} of {} elements {}", round_.tiling ? "at least " : "",
                                 failure.mismatches.count(), elements, fault);
  }
}

// Adds an element outside the tile to the round's lists.
void CaseRunner::list_element(std::int64_t index) {
  const std::size_t place = round_.tiling->place_in_tile(index);
  round_.offsets.out.push_back(static_cast<std::uint32_t>(index));
  round_.inputs.push_back(round_.inputs[place]);
  round_.poison.push_back(round_.poison[place]);
  round_.got.push_back(read_bits(test_->cell.out, tensors_->output(), index));
  expected_.push_back(expected_[place]);
}

void CaseRunner::resize_lists(std::size_t size) {
  round_.offsets.out.resize(size);
  round_.inputs.resize(size);
  round_.poison.resize(size);
  round_.got.resize(size);
  expected_.resize(size);
}

void CaseRunner::list_breaks(const Judge& judge) {
  const Range wanted = mode_->indices;
  if (wanted.begin + 1 == wanted.end && wanted.end <= round_.range.end) list_element(wanted.begin);
  const std::size_t first = round_.got.size();
  round_.tiling->for_each_break(tensors_->output(), [&](std::int64_t index) {
    list_element(index);
    const std::size_t last = round_.got.size() - 1;
    if (last - first >= kMostBreaksListed && is_acceptable(judge, last)) resize_lists(last);
    return round_.got.size() - first < kMostWrongBreaks;
  });
}

bool CaseRunner::is_acceptable(const Judge& judge, std::size_t entry) const {
  const Operands& operands = round_.inputs[entry];
  return !judge.covers(operands) || judge.passes(operands, expected_[entry], round_.got[entry]);
}

// Rule 3, for the elements that have the same inputs as one in the tile.
void CaseRunner::judge_repeats(const Judge& judge) {
  for (std::size_t i = round_.tiling->size(); i < round_.got.size(); ++i) {
    const std::size_t place = round_.tiling->place_in_tile(round_.index_of(i));
    const Bits first = round_.got[place];
    const Bits got = round_.got[i];
    if (judge.same(first, got) || !judge.covers(round_.inputs[i]) || !is_acceptable(judge, i) ||
        !is_acceptable(judge, place)) {
      continue;
    }
    add_wrong(Cause::inconsistent, {static_cast<std::int64_t>(i), round_.inputs[i], first, got,
                                    distance(test_->cell.out, first, got)});
  }
}

// A wrong result may equal its poison by chance, but it cannot also follow a change of poison.
bool CaseRunner::is_all_written(const Judge& judge) {
  const std::vector<Bits>& got = round_.got;
  if (round_.in_place.has_value() ||
      std::equal(got.begin(), got.end(), round_.poison.begin(), std::not_equal_to())) {
    return true;
  }
  Round again = round_;
  // A kernel that adds to a large old value would leave it as it is, but not a signalling NaN.
  const Type type = round_.problem.cell.out;
  for (Bits& poison : again.poison)
    poison = is_float(type) && poison != poison_nan(type) ? poison_nan(type) : poison ^ 1;
  if (!execute(again)) return false;

  const std::span<const Operands> operands = round_.in_range(round_.inputs);
  bool written = true;
  for (std::size_t i = 0; i < got.size(); ++i) {
    if (got[i] != round_.poison[i] || again.got[i] != again.poison[i]) continue;
    written = false;
    const Bits expected = judge.measures() ? judge.expected(operands[i]) : expected_[i];
    add_wrong(Cause::unwritten, {static_cast<std::int64_t>(i), operands[i], expected, got[i],
                                 distance(round_.problem.cell.out, expected, got[i])});
  }
  return written;
}

// If the back end takes no plain vector at all, there is nothing to compare with.
bool CaseRunner::check_consistency(const Judge& judge) {
  for (;; ++consistency_attempt_) {
    Status status;
    if (!second_prepared_) {
      if (!consistency_.plan(*test_, round_, *terms_, consistency_attempt_)) return true;
      auto prepared = calls_.prepare({}, consistency_.problem());
      status = prepared.status();
      if (prepared) second_prepared_ = std::move(*prepared);
    }
    if (status) {
      consistency_.allow_overread(second_prepared_->declaration().overread_bytes +
                                  mode_->spare_bytes);
      status = calls_.run(*second_prepared_, consistency_.arrange(round_), *tensors_);
    }
    if (status) break;
    if (status.code() != Code::unsupported) return accept(status, second_prepared_ != nullptr);
    calls_.destroy(second_prepared_);
  }
  consistency_.compare(round_, judge, [&](const JudgedElement& sample) {
    // A result that breaks rule 1 or 2 is reported as that. An oracle vouches only for the first.
    const Bits expected = expected_[static_cast<std::size_t>(sample.index)];
    if (judge.passes(sample.operands, expected, sample.got) &&
        (oracle_ || judge.passes(sample.operands, expected, sample.expected))) {
      add_wrong(Cause::inconsistent, sample);
    }
  });
  return true;
}

// Only stray stores count in this run. A back end that has the system write its output fails in it.
void CaseRunner::watch_stores() {
  if (activity_.cannot_watch || !info().device.empty()) return;
  Round watched = round_;
  watched.watch_stores = true;
  activity_.blame = Blame::watching;
  std::ignore = calls_.run(*prepared_, watched, *tensors_);
  activity_.blame = Blame::backend;
}

void CaseRunner::check_leaks() {
  const bool of_jobs = test_->leaks == LeakCheck::job;
  if (of_jobs && !info().frees_jobs) return;
  const Buffers buffers = tensors_->load(round_, {});
  const auto run_again = [&] { return calls_.run(*prepared_, buffers, round_.range).ok(); };
  const auto prepare_again = [&] {
    auto job = calls_.prepare(*test_, round_.problem);
    if (job) calls_.destroy(*job);
    return job.ok();
  };
  const std::int64_t bytes = of_jobs ? bytes_leaked_by(prepare_again) : bytes_leaked_by(run_again);
  std::vector<Failure> seen_before;
  Round spent = round_;
  tensors_->unload(spent, seen_before);
  if (bytes == 0) return;
  result_.add({{Cause::leak, of_jobs ? CauseDetail::job : CauseDetail::none},
               fmt::format("leaks about {} bytes in each {}", bytes, of_jobs ? "job" : "run")});
}

}  // namespace ew

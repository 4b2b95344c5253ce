#include "validation/diagnosis/diagnoser.hpp"

#include "datasets/shape_sets.hpp"
#include "validation/diagnosis/other_values.hpp"
#include "validation/diagnosis/shrink.hpp"

namespace ew {
namespace {

// Few loops take more elements at once.
constexpr std::int64_t kWidestLoop = 64;
constexpr std::size_t kLongestOverread = 4096;

// A vector at the start of a page, with the values and the arithmetic of `like`.
Case aligned_vector(const Case& like, std::int64_t length) {
  Case test = plain_case(like, same_shapes(like.cell, {length}));
  test.placement = Placement::start;
  return test;
}

// Enough ordinary values that a fault does not stay hidden by luck.
Case with_ordinary_values(Case test) {
  test.values = Values::ordinary;
  test.constant = {};
  test.rounds = 1 + kWidestLoop / std::max<std::int64_t>(output_count(test), 1);
  return test;
}

}  // namespace

// A length that leaves no tail.
std::int64_t Diagnoser::whole_loops(const Cell& cell) const {
  const BackendInfo& info = runner_.info();
  auto length = static_cast<std::int64_t>(loop_elements_);
  if (length == 0)
    length =
        std::max<std::int64_t>(static_cast<std::int64_t>(info.vector_bytes) / narrowest(cell), 1);
  while (length < kWidestLoop) length *= 2;
  return length;
}

// An experiment that has ended an earlier worker is skipped.
CaseResult Diagnoser::run(const Case& test, const RunMode& mode) {
  const std::string id = case_id(test);
  const std::size_t deaths = activity_.fatal_experiment_count;
  const auto& fatal = activity_.fatal_experiments;
  if (deaths >= fatal.size() ||
      std::ranges::count(std::span(fatal).first(deaths), std::hash<std::string_view>()(id)) > 0) {
    return {.skipped = "it is fatal"};
  }
  activity_.experiment.assign(id);
  CaseResult result = runner_.run(test, mode, ignored_);
  activity_.experiment.assign("");
  return result;
}

Trial Diagnoser::try_case(const Case& test, const SoughtFailure& sought) {
  const CaseResult result = run(test, sought.mode);
  Trial trial{result.declined || result.skipped ? Trial::unknown : Trial::passes};
  for (const Failure& failure : result.failures) {
    const FailureKind& kind = failure.kind;
    if (kind.cause != sought.kind.cause || kind.detail != sought.kind.detail ||
        (kind.symptom != sought.kind.symptom && kind.symptom != Property::general)) {
      continue;
    }
    trial.outcome = Trial::fails;
    for (const JudgedElement& sample : failure.mismatches.samples()) {
      if (!trial.first || sample.index < trial.first->index) trial.first = sample;
    }
  }
  return trial;
}

bool Diagnoser::shows(const Case& test, const SoughtFailure& sought) {
  return try_case(test, sought).outcome == Trial::fails;
}

std::optional<CodePath> Diagnoser::try_plain_vectors(const Case& like,
                                                     const SoughtFailure& sought) {
  const std::int64_t whole = whole_loops(like.cell);
  SoughtFailure in_body = sought;
  in_body.mode.indices = {0, whole};
  Case body = aligned_vector(like, 2 * whole);
  if (shows(body, in_body)) return CodePath::any;
  if (shows(aligned_vector(like, 2 * whole - 1), sought)) return CodePath::tail;
  body.placement = Placement::misaligned;
  if (shows(body, in_body)) return CodePath::alignment;
  return std::nullopt;
}

// For an aligned vector that fails, when the usual body and tail do not.
CodePath Diagnoser::path_in_vector(const Case& test, const SoughtFailure& sought) {
  const std::int64_t whole = whole_loops(test.cell);
  const std::int64_t length = test.shapes[0][0];
  if (length == 1 && !is_unary(test.cell.op)) {
    // Many kernels take an input of one element for a broadcast one.
    if (shows(plain_case(test, {Shape{1}, Shape{whole}}), sought)) return CodePath::a_broadcast;
    if (shows(plain_case(test, {Shape{whole}, Shape{1}}), sought)) return CodePath::b_broadcast;
  }
  if (length < 2 * whole) return CodePath::tail;
  return shows(aligned_vector(test, whole + length % whole), sought) ? CodePath::tail
                                                                     : CodePath::length;
}

// Removes one condition after another, and blames the one whose removal cures the failure.
CodePath Diagnoser::strip_conditions(Case test, SoughtFailure sought,
                                     std::optional<std::int64_t> index) {
  // First the rows, since taking a condition away also moves their tails.
  const Shape shape = output_shape(test);
  std::int64_t row = 1;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    row *= shape[axis];
    const Case alone = aligned_vector(test, row);
    if (shape[axis] > 1 && shows(alone, sought)) return path_in_vector(alone, sought);
  }
  const SoughtFailure anywhere = sought;
  if (index) sought.mode.indices = {*index, *index + 1};
  for (const Condition& condition : conditions()) {
    if (!condition.holds(test)) continue;
    condition.remove(test);
    if (!shows(test, sought)) return condition.path;
  }
  test.placement = Placement::start;
  return shows(test, sought) ? path_in_vector(test, anywhere) : CodePath::alignment;
}

CodePath Diagnoser::path_of(const Case& test, const Failure& failure) {
  // Most faults show when every element has the inputs of one that went wrong. The output that it
  // gave then tells this fault from any other.
  const JudgedElement& sample = failure.mismatches.samples().front();
  const Case constant = with_constant(test, sample.operands);
  SoughtFailure sought{failure.kind, {.consistency = false, .prepare_each_round = true}};
  SoughtFailure same_output = sought;
  same_output.mode.got = sample.got;
  if (const std::optional<CodePath> path = try_plain_vectors(constant, same_output)) return *path;
  SoughtFailure same_element = same_output;
  same_element.mode.indices = {sample.index, sample.index + 1};
  if (shows(constant, same_element)) return strip_conditions(constant, same_output, sample.index);
  if (test.rounds > 1 && !shows(test, sought)) return CodePath::rerun;

  // The rest need values that differ, as a wrong index does. Extreme scales would hide them.
  Case ordinary = with_ordinary_values(test);
  if (!shows(ordinary, sought)) {
    ordinary.quantizations = {};
    if (!is_quantized(test.cell.a()) || !shows(ordinary, sought)) return CodePath::neighbours;
  }
  const std::optional<CodePath> path = try_plain_vectors(ordinary, sought);
  return path ? *path : strip_conditions(ordinary, sought, std::nullopt);
}

FailureKind Diagnoser::kind_of(const Case& test, const Failure& failure) {
  FailureKind kind = failure.kind;
  if (!is_about_values(kind.cause) && kind.cause != Cause::unwritten) return kind;
  // In place, an element that was not written looks like a wrong one.
  const JudgedElement& sample = failure.mismatches.samples().front();
  // An old output that differs from the usual one is no cause of a missing store either.
  if (test.in_place ? sample.got == sample.operands[*test.in_place]
                    : kind.cause == Cause::unwritten && test.old_output != OldOutput::poison) {
    Case apart = test;
    apart.in_place.reset();
    apart.old_output = OldOutput::poison;
    for (const Failure& other : run(apart, {.consistency = false}).failures) {
      if (other.kind.cause == Cause::unwritten) return kind_of(apart, other);
    }
  }
  kind.path = path_of(test, failure);
  return kind;
}

void Diagnoser::classify(const Case& test, CaseResult& result) {
  loop_elements_ = result.declaration.loop_elements;
  for (Failure& failure : result.failures) {
    const FailureKind kind = kind_of(test, failure);
    if (kind.cause != failure.kind.cause) failure.mismatches = {};
    failure.kind = kind;
  }
}

// A guard page shows only where a read began, so the guard moves away until it is left alone.
std::size_t Diagnoser::measure_overread(const Case& test, const FailureKind& kind) {
  std::size_t faults = 0;
  std::size_t enough = kLongestOverread;
  while (enough - faults > 1) {
    const std::size_t middle = (faults + enough) / 2;
    (shows(test, {kind, {.spare_bytes = middle}}) ? faults : enough) = middle;
  }
  const std::size_t element = std::max(size_of(test.cell.a()), size_of(test.cell.b()));
  return (run(test, {}).declaration.overread_bytes + enough + element - 1) / element * element;
}

void Diagnoser::minimise(FailureGroup& group) {
  const FailureKind wanted = group.kind;
  const RunMode mode{.consistency = wanted.cause == Cause::inconsistent};
  const Severity severity =
      is_about_values(wanted.cause) ? group.shown.severity() : group.severity();
  const auto reproduces = [&](const Case& test) {
    const CaseResult result = run(test, mode);
    loop_elements_ = result.declaration.loop_elements;
    for (const Failure& failure : result.failures) {
      FailureKind kind = failure.kind;
      kind.path = wanted.path;
      if (kind != wanted || failure.severity() > severity || kind_of(test, failure) != wanted)
        continue;
      group.show(test, failure);
      return true;
    }
    return false;
  };
  std::optional<Operands> inputs;
  if (group.shown.count() > 0) inputs = group.shown.most_severe().operands;
  const Case minimal = shrink(group.test(), inputs, reproduces);
  if (wanted.cause == Cause::read_outside && wanted.detail == CauseDetail::past_end &&
      group.reach < kLongestOverread && output_count(minimal) <= kMaxCaseSpan) {
    group.reach = measure_overread(minimal, wanted);
  }
}

// What goes wrong with other values counts as evidence, unless it belongs to another group.
void Diagnoser::try_other_values(FailureGroup& group, std::span<const FailureGroup> groups) {
  explain_values(group, [&](const Case& test) {
    bool fails = false;
    for (const Failure& failure : run(test, {.consistency = false}).failures) {
      if (failure.kind.cause != group.kind.cause) continue;
      const FailureKind kind = kind_of(test, failure);
      if (kind.path != group.kind.path) continue;
      fails |=
          (failure.severity() == Severity::rounding) == (group.severity() == Severity::rounding);
      if (kind == group.kind || std::ranges::count(groups, kind, &FailureGroup::kind) == 0)
        group.explanation.mismatches.merge(failure.mismatches);
    }
    return fails;
  });
}

// The same bytes have to give the same output, or it depends on something else.
bool Diagnoser::changes_with_the_canaries(const Case& test, SoughtFailure sought) {
  sought.mode.spare_bytes = kLongestOverread;
  const auto wrong_output = [&](std::uint8_t seed) {
    sought.mode.canary_seed = seed;
    const Trial trial = try_case(test, sought);
    return trial.first ? std::optional(trial.first->got) : std::nullopt;
  };
  const std::optional<Bits> usual = wrong_output(0);
  return (wrong_output(85) != usual || wrong_output(170) != usual) && wrong_output(0) == usual;
}

void Diagnoser::investigate(FailureGroup& group, std::span<const FailureGroup> groups) {
  group.explanation.tried = true;
  minimise(group);
  const SoughtFailure sought{group.kind,
                             {.consistency = group.kind.cause == Cause::inconsistent,
                              .prepare_each_round = is_about_values(group.kind.cause) &&
                                                    group.kind.path != CodePath::rerun}};
  explain(group, [&](const Case& test) { return try_case(test, sought); });
  if (group.explanation.reproduced && is_about_values(group.kind.cause) &&
      group.shown_elements <= kMaxCaseSpan) {
    try_other_values(group, groups);
    group.explanation.reads_stray_memory = changes_with_the_canaries(group.test(), sought);
  }
}

}  // namespace ew

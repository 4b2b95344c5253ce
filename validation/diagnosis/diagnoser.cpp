#include "validation/diagnosis/diagnoser.hpp"

#include "datasets/shape_sets.hpp"
#include "validation/diagnosis/conditions.hpp"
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
  test.rounds = 1 + kWidestLoop / std::max<std::int64_t>(element_count(output_shape(test)), 1);
  return test;
}

}  // namespace

// A length that leaves no tail.
std::int64_t Diagnoser::whole_loops(const Cell& cell) const {
  const BackendInfo& info = runner_.info();
  auto length = static_cast<std::int64_t>(info.loop_elements);
  if (length == 0)
    length =
        std::max<std::int64_t>(static_cast<std::int64_t>(info.vector_bytes) / narrowest(cell), 1);
  while (length < kWidestLoop) length *= 2;
  return length;
}

std::vector<Failure> Diagnoser::run(const Case& test, const RunMode& mode) {
  activity_.experiment.assign(case_id(test));
  std::vector<Failure> failures = runner_.run(test, mode, ignored_).failures;
  activity_.experiment.assign("");
  return failures;
}

bool Diagnoser::shows(const Case& test, const SoughtFailure& sought) {
  const std::vector<Failure> failures = run(test, sought.mode);
  return std::any_of(failures.begin(), failures.end(), [&](const Failure& failure) {
    const FailureKind& kind = failure.kind;
    return kind == sought.kind || (kind.cause == sought.kind.cause && is_about_values(kind.cause) &&
                                   kind.symptom == Property::general);
  });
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
  if (test.in_place.has_value() && sample.got == sample.operands[*test.in_place]) {
    Case apart = test;
    apart.in_place.reset();
    for (const Failure& other : run(apart, {.consistency = false})) {
      if (other.kind.cause == Cause::unwritten) return kind_of(apart, other);
    }
  }
  kind.path = path_of(test, failure);
  return kind;
}

void Diagnoser::classify(const Case& test, std::vector<Failure>& failures) {
  for (Failure& failure : failures) {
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
  return (runner_.info().overread_bytes + enough + element - 1) / element * element;
}

void Diagnoser::minimise(FailureGroup& group) {
  const FailureKind wanted = group.kind;
  const RunMode mode{.consistency = wanted.cause == Cause::inconsistent};
  const auto reproduces = [&](const Case& test) {
    for (const Failure& failure : run(test, mode)) {
      FailureKind kind = failure.kind;
      kind.path = wanted.path;
      if (kind != wanted || kind_of(test, failure) != wanted) continue;
      group.show(test, failure);
      return true;
    }
    return false;
  };
  std::optional<Operands> inputs;
  if (group.shown.count() > 0) inputs = group.shown.samples()[0].operands;
  const Case minimal = shrink(group.test(), inputs, reproduces);
  group.minimal = true;
  if (wanted.cause == Cause::read_outside && wanted.detail == CauseDetail::past_end) {
    group.reach = measure_overread(minimal, wanted);
  }
}

}  // namespace ew

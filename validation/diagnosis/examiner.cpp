#include "validation/diagnosis/examiner.hpp"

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
  Case test = plain_case(like, {{length}, {length}});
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
std::int64_t Examiner::whole_loops(const Cell& cell) const {
  const BackendInfo& info = runner_.info();
  auto length = static_cast<std::int64_t>(info.loop_elements);
  if (length == 0)
    length =
        std::max<std::int64_t>(static_cast<std::int64_t>(info.vector_bytes) / narrowest(cell), 1);
  while (length < kWidestLoop) length *= 2;
  return length;
}

std::vector<Failure> Examiner::run(const Case& test, const RunMode& mode) {
  pulse_.experiment.assign(case_id(test));
  std::vector<Failure> failures = runner_.run(test, mode, ignored_).failures;
  pulse_.experiment.assign("");
  return failures;
}

bool Examiner::shows(const Case& test, const Quarry& quarry) {
  const std::vector<Failure> failures = run(test, quarry.mode);
  return std::any_of(failures.begin(), failures.end(), [&](const Failure& failure) {
    const Kind& kind = failure.kind;
    return kind == quarry.kind || (kind.cause == quarry.kind.cause && is_about_values(kind.cause) &&
                                   kind.symptom == Trait::general);
  });
}

std::optional<Path> Examiner::try_plain_vectors(const Case& like, const Quarry& quarry) {
  const std::int64_t whole = whole_loops(like.cell);
  Quarry in_body = quarry;
  in_body.mode.indices = {0, whole};
  Case body = aligned_vector(like, 2 * whole);
  if (shows(body, in_body)) return Path::any;
  if (shows(aligned_vector(like, 2 * whole - 1), quarry)) return Path::tail;
  body.placement = Placement::misaligned;
  if (shows(body, in_body)) return Path::alignment;
  return std::nullopt;
}

// For an aligned vector that fails, when the usual body and tail do not.
Path Examiner::path_in_vector(const Case& test, const Quarry& quarry) {
  const std::int64_t whole = whole_loops(test.cell);
  const std::int64_t length = test.shapes.a[0];
  if (length == 1 && !is_unary(test.cell.op)) {
    // Many kernels take an input of one element for a broadcast one.
    if (shows(plain_case(test, {{1}, {whole}}), quarry)) return Path::a_broadcast;
    if (shows(plain_case(test, {{whole}, {1}}), quarry)) return Path::b_broadcast;
  }
  if (length < 2 * whole) return Path::tail;
  return shows(aligned_vector(test, whole + length % whole), quarry) ? Path::tail : Path::length;
}

// Removes one condition after another, and blames the one whose removal cures the failure.
Path Examiner::strip_conditions(Case test, Quarry quarry, std::optional<std::int64_t> index) {
  // First the rows, since taking a condition away also moves their tails.
  const Shape shape = output_shape(test);
  std::int64_t row = 1;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    row *= shape[axis];
    const Case alone = aligned_vector(test, row);
    if (shape[axis] > 1 && shows(alone, quarry)) return path_in_vector(alone, quarry);
  }
  const Quarry anywhere = quarry;
  if (index) quarry.mode.indices = {*index, *index + 1};
  for (const Condition& condition : conditions()) {
    if (!condition.holds(test)) continue;
    condition.remove(test);
    if (!shows(test, quarry)) return condition.path;
  }
  test.placement = Placement::start;
  return shows(test, quarry) ? path_in_vector(test, anywhere) : Path::alignment;
}

Path Examiner::path_of(const Case& test, const Failure& failure) {
  // Most faults show when every element has the inputs of one that went wrong. The output that it
  // gave then tells this fault from any other.
  const Sample& sample = failure.evidence.samples().front();
  const Case constant = with_constant(test, {sample.a, sample.b});
  Quarry quarry{failure.kind, {.consistency = false, .prepare_each_round = true}};
  Quarry same_output = quarry;
  same_output.mode.got = sample.got;
  if (const std::optional<Path> path = try_plain_vectors(constant, same_output)) return *path;
  Quarry same_element = same_output;
  same_element.mode.indices = {sample.index, sample.index + 1};
  if (shows(constant, same_element)) return strip_conditions(constant, same_output, sample.index);
  if (test.rounds > 1 && !shows(test, quarry)) return Path::rerun;

  // The rest need values that differ, as a wrong index does. Extreme scales would hide them.
  Case ordinary = with_ordinary_values(test);
  if (!shows(ordinary, quarry)) {
    ordinary.quantizations = {};
    if (!is_quantized(test.cell.a) || !shows(ordinary, quarry)) return Path::neighbours;
  }
  const std::optional<Path> path = try_plain_vectors(ordinary, quarry);
  return path ? *path : strip_conditions(ordinary, quarry, std::nullopt);
}

Kind Examiner::kind_of(const Case& test, const Failure& failure) {
  Kind kind = failure.kind;
  if (!is_about_values(kind.cause) && kind.cause != Cause::unwritten) return kind;
  // In place, an element that was not written looks like a wrong one.
  const Sample& sample = failure.evidence.samples().front();
  if (test.in_place != InPlace::no &&
      sample.got == (test.in_place == InPlace::a ? sample.a : sample.b)) {
    Case apart = test;
    apart.in_place = InPlace::no;
    for (const Failure& other : run(apart, {.consistency = false})) {
      if (other.kind.cause == Cause::unwritten) return kind_of(apart, other);
    }
  }
  kind.path = path_of(test, failure);
  return kind;
}

void Examiner::classify(const Case& test, std::vector<Failure>& failures) {
  for (Failure& failure : failures) {
    const Kind kind = kind_of(test, failure);
    if (kind.cause != failure.kind.cause) failure.evidence = {};
    failure.kind = kind;
  }
}

// A guard page shows only where a read began, so the guard moves away until it is left alone.
std::size_t Examiner::measure_overread(const Case& test, const Kind& kind) {
  std::size_t faults = 0;
  std::size_t enough = kLongestOverread;
  while (enough - faults > 1) {
    const std::size_t middle = (faults + enough) / 2;
    (shows(test, {kind, {.spare_bytes = middle}}) ? faults : enough) = middle;
  }
  const std::size_t element = std::max(size_of(test.cell.a), size_of(test.cell.b));
  return (runner_.info().overread_bytes + enough + element - 1) / element * element;
}

void Examiner::minimise(Lead& lead) {
  const Kind wanted = lead.kind;
  const RunMode mode{.consistency = wanted.cause == Cause::inconsistent};
  const auto reproduces = [&](const Case& test) {
    for (const Failure& failure : run(test, mode)) {
      Kind kind = failure.kind;
      kind.path = wanted.path;
      if (kind != wanted || kind_of(test, failure) != wanted) continue;
      lead.show(test, failure);
      return true;
    }
    return false;
  };
  std::optional<Pair> inputs;
  if (lead.shown.count() > 0) inputs = {lead.shown.samples()[0].a, lead.shown.samples()[0].b};
  const Case minimal = shrink(lead.test(), inputs, reproduces);
  lead.minimal = true;
  if (wanted.cause == Cause::read_outside && wanted.variant == Variant::past_end) {
    lead.reach = measure_overread(minimal, wanted);
  }
}

}  // namespace ew

#include "validation/diagnosis/failure_group.hpp"

#include <fmt/core.h>

#include <numeric>

#include "validation/diagnosis/conditions.hpp"

namespace ew {
namespace {

constexpr unsigned bit_of(CodePath path) { return 1U << static_cast<unsigned>(path); }

unsigned conditions_of(const Case& test) {
  unsigned bits = 0;
  for (const Condition& condition : conditions()) {
    if (condition.holds(test)) bits |= bit_of(condition.path);
  }
  return bits;
}

// An approximation's special cases and its range reduction are other code than its polynomial, so
// an error on ordinary values does not explain them.
bool stands_apart(const FailureKind& narrow, Property wider) {
  const auto is_special = [](Property symptom) {
    return symptom == Property::nan || symptom == Property::infinity || symptom == Property::zero ||
           symptom == Property::negative;
  };
  return narrow.cause == Cause::inaccurate && !is_special(wider) &&
         (is_special(narrow.symptom) || narrow.symptom == Property::magnitude);
}

bool absorbs(const FailureGroup& wide, const FailureGroup& narrow) {
  const FailureKind& x = wide.kind;
  const FailureKind& y = narrow.kind;
  if (x.cause != y.cause || !is_about_values(x.cause) || x == y) return false;
  if (x.path == y.path) {
    return x.symptom > y.symptom && narrow.mismatches.all_have(x.symptom) &&
           !stands_apart(y, x.symptom);
  }
  // No experiment explained these, and a fault on ordinary values may well.
  return y.path == CodePath::neighbours && x.symptom == Property::general;
}

std::string describe_reach(const FailureGroup& group) {
  const CauseDetail detail = group.kind.detail;
  if (detail == CauseDetail::between) return "writes between the output's elements";
  if (group.reach == 0) return {};
  return fmt::format("{} {} {}", group.kind.cause == Cause::read_outside ? "reads" : "writes",
                     group.reach == 1 ? "1 byte" : fmt::format("up to {} bytes", group.reach),
                     detail == CauseDetail::past_end ? "past the end" : "before the start");
}

// Where only some values go wrong, or the cell was cut short, few lengths say nothing.
std::string describe_lengths(const FailureGroup& group) {
  const FailureKind& kind = group.kind;
  if (kind.symptom != Property::general || kind.cause == Cause::crash ||
      kind.cause == Cause::hang || (kind.path != CodePath::tail && group.mismatches.count() > 0)) {
    return {};
  }
  if (group.period == 0 && group.vectors >= 2)
    return fmt::format("only at length {}", group.length);
  if (group.period < 2 || group.vectors < 3) return {};
  return fmt::format("only where the length is {} modulo {}", group.length % group.period,
                     group.period);
}

}  // namespace

void FailureGroup::show(const Case& test, const Failure& failure) {
  case_id.assign(ew::case_id(test));
  detail.assign(failure.detail);
  shown = failure.mismatches;
}

void FailureGroup::add(const Case& test, std::size_t position, const Failure& failure) {
  if (cases == 0) show(test, failure);
  failed.set(position % failed.size());
  cases = static_cast<std::int64_t>(failed.count());
  mismatches.merge(failure.mismatches);
  reach = std::max(reach, failure.reach);
  const unsigned held = conditions_of(test);
  common_conditions &= held;
  if (held != 0) return;
  if (vectors++ == 0) length = test.shapes[0][0];
  period = std::gcd(period, test.shapes[0][0] - length);
}

void FailureGroup::merge(const FailureGroup& other) {
  cases += other.cases;
  mismatches.merge(other.mismatches);
  reach = std::max(reach, other.reach);
  common_conditions &= other.common_conditions;
  if (other.vectors == 0) return;
  if (vectors == 0) length = other.length;
  vectors += other.vectors;
  period = std::gcd(std::gcd(period, other.period), other.length - length);
}

Finding FailureGroup::to_finding(std::size_t vector_bytes) const {
  const Case smallest = test();
  Finding finding{.cell = name(smallest.cell),
                  .cause = std::string(name(kind.cause)),
                  .kind = qualifiers(kind),
                  .cases = cases,
                  .elements = mismatches.count(),
                  .case_id = std::string(case_id.view()),
                  .detail = std::string(detail.view())};
  finding.severity = severity_of_key(finding.cause, finding.kind);
  for (const JudgedElement& sample : shown.samples()) {
    finding.examples.push_back(to_example(smallest.cell, sample));
    if (smallest.values == Values::constant) break;
  }

  std::vector<std::string>& phrases = finding.diagnosis;
  const auto say = [&](std::string_view phrase) {
    if (!phrase.empty() && std::count(phrases.begin(), phrases.end(), phrase) == 0) {
      phrases.emplace_back(phrase);
    }
  };
  if (kind.cause == Cause::unwritten) say("output unwritten");
  say(describe_reach(*this));
  say(phrase_of(kind.path));
  // What every failing case had, and the minimal one could not do without.
  const unsigned needed = minimal ? common_conditions & conditions_of(smallest) : 0;
  for (const Condition& condition : conditions()) {
    const bool implied = condition.path == CodePath::rank && needed != bit_of(CodePath::rank);
    if ((needed & bit_of(condition.path)) != 0 && !implied) say(phrase_of(condition.path));
  }
  if (mismatches.count() > 0) {
    for (const std::string& phrase : mismatches.describe(smallest.cell, vector_bytes)) {
      if (kind.path != CodePath::tail || !phrase.starts_with(phrase_of(CodePath::tail)))
        say(phrase);
    }
  }
  say(describe_lengths(*this));
  if (minimal && is_about_values(kind.cause) && kind.path == CodePath::any &&
      smallest.values == Values::constant && element_count(output_shape(smallest)) > 1) {
    say("only in the vector body");
  }
  return finding;
}

Example to_example(const Cell& cell, const JudgedElement& sample) {
  return {sample.index,
          bits_text(cell.a(), sample.operands[0]),
          is_unary(cell.op) ? "" : bits_text(cell.b(), sample.operands[1]),
          bits_text(cell.out, sample.expected),
          bits_text(cell.out, sample.got),
          sample.error};
}

void FailureGroups::add(const Case& test, std::size_t position, const Failure& failure) {
  const std::span<FailureGroup> known = all();
  const auto found = std::find_if(known.begin(), known.end(), [&](const FailureGroup& group) {
    return group.kind == failure.kind;
  });
  if (found != known.end()) return found->add(test, position, failure);
  FailureGroup& group = groups_.at(count_) = {};
  group.kind = failure.kind;
  group.add(test, position, failure);
  ++count_;
}

void FailureGroups::fold() {
  const std::span<FailureGroup> groups = all();
  const auto order = [](const FailureKind& kind) {
    return std::tuple(kind.cause, kind.detail, kind.symptom, kind.path);
  };
  // Narrow symptoms come first, so each group is whole before it is merged into a wider one.
  std::sort(groups.begin(), groups.end(), [&](const FailureGroup& x, const FailureGroup& y) {
    return order(x.kind) < order(y.kind);
  });
  for (FailureGroup& narrow : groups) {
    const auto wide = std::find_if(groups.begin(), groups.end(), [&](const FailureGroup& other) {
      return other.cases > 0 && absorbs(other, narrow);
    });
    if (wide == groups.end()) continue;
    wide->merge(narrow);
    wide->cases = static_cast<std::int64_t>((wide->failed |= narrow.failed).count());
    narrow.cases = 0;
  }
  const auto end = std::remove_if(groups.begin(), groups.end(),
                                  [](const FailureGroup& group) { return group.cases == 0; });
  count_ = static_cast<std::size_t>(end - groups.begin());
}

}  // namespace ew

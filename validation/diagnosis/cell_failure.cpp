#include "validation/diagnosis/cell_failure.hpp"

#include "support/lists.hpp"
#include "validation/diagnosis/phrases.hpp"

namespace ew {
namespace {

// Whether a wrong address or index could be behind it. Such a fault can show in all these ways.
bool may_be_misaddressing(const FailureGroup& group) {
  const FailureKind& kind = group.kind;
  if (is_about_values(kind.cause)) {
    return group.test().values != Values::constant || group.explanation.reads_stray_memory ||
           group.explanation.needed.has_any({Factor::strides, Factor::length, Factor::other_job,
                                             Factor::first_call, Factor::old_output});
  }
  return kind.cause == Cause::unwritten || kind.cause == Cause::read_outside ||
         kind.cause == Cause::write_outside || kind.cause == Cause::input_changed ||
         kind.detail == CauseDetail::bad_access;
}

// Whether what makes the root's fault go away makes the other's go away too, and the two could be
// one fault.
bool explains(const FailureGroup& root, const FailureGroup& other) {
  const FailureKind& x = root.kind;
  const FailureKind& y = other.kind;
  if (root.pins_values_of(other)) {
    if (x.cause == y.cause && x.path == y.path) return true;
    if (y.cause == Cause::inconsistent && other.explanation.needed.has_all(root.explanation.needed))
      return true;
  }
  // Adding zero to the old output leaves it as it was.
  if (root.explanation.needed.has(Factor::old_output) && is_about_values(x.cause) &&
      y.cause == Cause::unwritten && other.test().values == Values::constant) {
    return true;
  }
  // Too many unrelated faults lie in a tail.
  const Factors needed = root.explanation.needed.without({Factor::tail});
  if (needed.count() == 0 || !other.explanation.needed.has_all(needed)) return false;
  if (root.severity() == Severity::rounding && other.severity() != Severity::rounding) return false;
  // Where everyday values go badly wrong, it is no wonder that others do.
  if (is_about_values(x.cause) && !root.explanation.value_specific &&
      root.severity() == Severity::wrong &&
      (is_about_values(y.cause) || y.cause == Cause::inconsistent)) {
    return true;
  }
  const bool of_state = needed.has_any({Factor::old_output, Factor::first_call});
  if (!of_state && (root.explanation.value_specific || other.explanation.value_specific)) {
    return x.cause == y.cause && x.detail == y.detail && x.symptom == y.symptom;
  }
  return (x.cause == y.cause && x.detail == y.detail) ||
         (may_be_misaddressing(root) && may_be_misaddressing(other));
}

Severity severity_of(const FailureGroup& group) {
  return std::min(group.severity(), group.explanation.mismatches.severity());
}

// The worse comes first, and then the one that is wrong on more values and needs less to show.
auto rank_of(const CellFailure& failure) {
  const FailureGroup& group = failure.group;
  return std::tuple(severity_of(group), group.kind.near_root, group.kind.cause,
                    group.explanation.value_specific, group.kind.symptom != Property::general,
                    group.explanation.needed.count(), factors_in(group.test()).count());
}

void join(CellFailure& first, const CellFailure& other, bool other_is_root) {
  FailureGroup& group = first.group;
  if (other.group.kind.cause != group.kind.cause) {
    add_absent(first.notes, {"also " + describe_effect(other.group)});
  }
  const Explanation own = group.explanation;
  const MismatchSummary own_mismatches = group.mismatches;
  const std::size_t own_reach = group.reach;
  first.merge(other);
  group.add_former_kind(other.group.kind);
  add_absent(first.notes, other.notes);
  if (other_is_root) group.explanation = other.group.explanation;
  group.explanation.mismatches = own.mismatches;
  if (other.group.kind.cause == group.kind.cause) {
    group.explanation.mismatches.merge(other.group.explanation.mismatches);
  } else {
    group.mismatches = own_mismatches;
  }
  if (other.group.kind.cause != group.kind.cause || other.group.kind.detail != group.kind.detail)
    group.reach = own_reach;
}

void join_same_causes(std::vector<CellFailure>& failures) {
  for (std::size_t i = 0; i < failures.size(); ++i) {
    for (std::size_t j = i + 1; j < failures.size(); ++j) {
      const bool both_vary = failures[i].intermittent && failures[j].intermittent &&
                             failures[i].group.kind.cause == failures[j].group.kind.cause;
      const bool own_root = both_vary || explains(failures[i].group, failures[j].group);
      if (!own_root && !explains(failures[j].group, failures[i].group)) continue;
      join(failures[i], failures[j], !own_root);
      failures.erase(failures.begin() + static_cast<std::ptrdiff_t>(j));
      j = i;  // A new root may explain one that was passed over.
    }
  }
}

Finding to_finding(const CellFailure& failure, std::size_t vector_bytes) {
  const FailureGroup& group = failure.group;
  const Case smallest = group.test();
  Finding finding{
      .cell = name(smallest.cell),
      .cause = std::string(name(group.kind.cause)),
      .kind = qualifiers(group.kind),
      .elements = group.mismatches.count(),
      .diagnosis = describe(group, vector_bytes),
      .case_id = std::string(group.case_id.view()),
      .detail = std::string(group.detail.view()),
      .slice = failure.slice.index,
      .severity = severity_of(group),
      .intermittent = failure.intermittent || group.explanation.needed.has(Factor::threads)};
  add_absent(finding.diagnosis, failure.notes);
  for (const auto& [part, found] : failure.parts) {
    finding.extent[part] = {std::ssize(found.cases), found.severity};
    finding.cases += std::ssize(found.cases);
  }
  for (const FailureKind& former : std::span(group.former_kinds).first(group.former_kind_count)) {
    if (label_of(former) != finding.label()) add_absent(finding.joined, {label_of(former)});
  }
  for (const JudgedElement& sample : group.shown.samples()) {
    finding.examples.push_back(to_example(smallest.cell, sample));
    if (smallest.values == Values::constant) break;
  }
  return finding;
}

}  // namespace

CellFailure CellFailure::of(const FailureGroup& group, const Slice& slice,
                            std::span<const Part> list_parts) {
  CellFailure failure{group, slice};
  std::size_t position = 0;
  for (std::size_t i = 0; i < list_parts.size(); position = list_parts[i++].end) {
    if (!group.severities[i]) continue;
    PartCases& found = failure.parts[list_parts[i].name];
    found.severity = std::min(found.severity, *group.severities[i]);
    for (; position < std::min(list_parts[i].end, group.failed.size()); ++position) {
      if (group.failed[position]) found.cases.emplace(slice.index, position);
    }
  }
  return failure;
}

void CellFailure::merge(const CellFailure& other) {
  group.merge(other.group);
  intermittent |= other.intermittent;
  for (const auto& [name, more] : other.parts) {
    PartCases& found = parts[name];
    found.cases.insert(more.cases.begin(), more.cases.end());
    found.severity = std::min(found.severity, more.severity);
  }
}

std::vector<Finding> findings_of(std::vector<CellFailure> failures, std::size_t vector_bytes) {
  sort_stably_by(failures, rank_of);
  join_same_causes(failures);
  std::vector<Finding> findings;
  for (const CellFailure& failure : failures) {
    Finding finding = to_finding(failure, vector_bytes);
    // Two findings can have the same symptom and path only if the later one is near a root.
    if (std::ranges::count(findings, finding.label(), &Finding::label) > 0) {
      finding.joined.push_back(finding.label());
      finding.kind += finding.kind.empty() ? "near_root" : ".near_root";
    }
    findings.push_back(std::move(finding));
  }
  return findings;
}

Example to_example(const Cell& cell, const JudgedElement& sample) {
  return {sample.index,
          bits_text(cell.a(), sample.operands[0]),
          is_unary(cell.op) ? "" : bits_text(cell.b(), sample.operands[1]),
          bits_text(cell.out, sample.expected),
          bits_text(cell.out, sample.got),
          sample.error,
          cell.inputs.size() > 2 ? bits_text(cell.inputs[2], sample.operands[2]) : ""};
}

}  // namespace ew

#include "validation/diagnosis/lead.hpp"

#include <fmt/core.h>

#include <numeric>

#include "validation/diagnosis/conditions.hpp"

namespace ew {
namespace {

constexpr unsigned bit_of(Path path) { return 1U << static_cast<unsigned>(path); }

unsigned conditions_of(const Case& test) {
  unsigned bits = 0;
  for (const Condition& condition : conditions()) {
    if (condition.holds(test)) bits |= bit_of(condition.path);
  }
  return bits;
}

// An approximation's special cases and its range reduction are other code than its polynomial, so
// an error on ordinary values does not explain them.
bool stands_apart(const Kind& narrow, Trait wider) {
  const auto is_special = [](Trait symptom) {
    return symptom == Trait::nan || symptom == Trait::infinity || symptom == Trait::zero ||
           symptom == Trait::negative;
  };
  return narrow.cause == Cause::inaccurate && !is_special(wider) &&
         (is_special(narrow.symptom) || narrow.symptom == Trait::magnitude);
}

bool absorbs(const Lead& wide, const Lead& narrow) {
  const Kind& x = wide.kind;
  const Kind& y = narrow.kind;
  if (x.cause != y.cause || !is_about_values(x.cause) || x == y) return false;
  if (x.path == y.path) {
    return x.symptom > y.symptom && narrow.evidence.all_have(x.symptom) &&
           !stands_apart(y, x.symptom);
  }
  // No experiment explained these, and a fault on ordinary values may well.
  return y.path == Path::neighbours && x.symptom == Trait::general;
}

std::string describe_reach(const Lead& lead) {
  const Variant variant = lead.kind.variant;
  if (variant == Variant::between) return "writes between the output's elements";
  if (lead.reach == 0) return {};
  return fmt::format("{} {} {}", lead.kind.cause == Cause::read_outside ? "reads" : "writes",
                     lead.reach == 1 ? "1 byte" : fmt::format("up to {} bytes", lead.reach),
                     variant == Variant::past_end ? "past the end" : "before the start");
}

// Where only some values go wrong, or the cell was cut short, few lengths say nothing.
std::string describe_lengths(const Lead& lead) {
  const Kind& kind = lead.kind;
  if (kind.symptom != Trait::general || kind.cause == Cause::crash || kind.cause == Cause::hang ||
      (kind.path != Path::tail && lead.evidence.count() > 0)) {
    return {};
  }
  if (lead.period == 0 && lead.vectors >= 2) return fmt::format("only at length {}", lead.length);
  if (lead.period < 2 || lead.vectors < 3) return {};
  return fmt::format("only where the length is {} modulo {}", lead.length % lead.period,
                     lead.period);
}

}  // namespace

void Lead::show(const Case& test, const Failure& failure) {
  case_id.assign(ew::case_id(test));
  detail.assign(failure.detail);
  shown = failure.evidence;
}

void Lead::add(const Case& test, std::size_t position, const Failure& failure) {
  if (cases == 0) show(test, failure);
  failed.set(position % failed.size());
  cases = static_cast<std::int64_t>(failed.count());
  evidence.merge(failure.evidence);
  reach = std::max(reach, failure.reach);
  const unsigned held = conditions_of(test);
  common_conditions &= held;
  if (held != 0) return;
  if (vectors++ == 0) length = test.shapes.a[0];
  period = std::gcd(period, test.shapes.a[0] - length);
}

void Lead::merge(const Lead& other) {
  cases += other.cases;
  evidence.merge(other.evidence);
  reach = std::max(reach, other.reach);
  common_conditions &= other.common_conditions;
  if (other.vectors == 0) return;
  if (vectors == 0) length = other.length;
  vectors += other.vectors;
  period = std::gcd(std::gcd(period, other.period), other.length - length);
}

Finding Lead::to_finding(std::size_t vector_bytes) const {
  const Case smallest = test();
  Finding finding{.cell = name(smallest.cell),
                  .cause = std::string(name(kind.cause)),
                  .kind = qualifiers(kind),
                  .cases = cases,
                  .elements = evidence.count(),
                  .case_id = std::string(case_id.view()),
                  .detail = std::string(detail.view())};
  for (const Sample& sample : shown.samples()) {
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
    const bool implied = condition.path == Path::rank && needed != bit_of(Path::rank);
    if ((needed & bit_of(condition.path)) != 0 && !implied) say(phrase_of(condition.path));
  }
  if (evidence.count() > 0) {
    for (const std::string& phrase : evidence.describe(smallest.cell, vector_bytes)) {
      if (kind.path != Path::tail || !phrase.starts_with(phrase_of(Path::tail))) say(phrase);
    }
  }
  say(describe_lengths(*this));
  if (minimal && is_about_values(kind.cause) && kind.path == Path::any &&
      smallest.values == Values::constant && element_count(output_shape(smallest)) > 1) {
    say("only in the vector body");
  }
  return finding;
}

Example to_example(const Cell& cell, const Sample& sample) {
  return {sample.index,
          bits_text(cell.a, sample.a),
          is_unary(cell.op) ? "" : bits_text(cell.b, sample.b),
          bits_text(cell.out, sample.expected),
          bits_text(cell.out, sample.got),
          sample.error};
}

void Leads::add(const Case& test, std::size_t position, const Failure& failure) {
  const std::span<Lead> known = all();
  const auto found = std::find_if(known.begin(), known.end(),
                                  [&](const Lead& lead) { return lead.kind == failure.kind; });
  if (found != known.end()) return found->add(test, position, failure);
  Lead& lead = leads_.at(count_) = {};
  lead.kind = failure.kind;
  lead.add(test, position, failure);
  ++count_;
}

void Leads::fold() {
  const std::span<Lead> leads = all();
  const auto order = [](const Kind& kind) {
    return std::tuple(kind.cause, kind.variant, kind.symptom, kind.path);
  };
  // Narrow symptoms come first, so each lead is whole before it is merged into a wider one.
  std::sort(leads.begin(), leads.end(),
            [&](const Lead& x, const Lead& y) { return order(x.kind) < order(y.kind); });
  for (Lead& narrow : leads) {
    const auto wide = std::find_if(leads.begin(), leads.end(), [&](const Lead& other) {
      return other.cases > 0 && absorbs(other, narrow);
    });
    if (wide == leads.end()) continue;
    wide->merge(narrow);
    wide->cases = static_cast<std::int64_t>((wide->failed |= narrow.failed).count());
    narrow.cases = 0;
  }
  const auto end =
      std::remove_if(leads.begin(), leads.end(), [](const Lead& lead) { return lead.cases == 0; });
  count_ = static_cast<std::size_t>(end - leads.begin());
}

}  // namespace ew

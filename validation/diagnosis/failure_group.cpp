#include "validation/diagnosis/failure_group.hpp"

#include <numeric>

namespace ew {
namespace {

// A case with more elements makes a poor example, if there is a smaller one.
constexpr std::int64_t kManyElements = 4096;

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

// Whether the wide group's key stands for the narrow group too.
bool has_wider_key(const FailureGroup& wide, const FailureGroup& narrow) {
  const FailureKind& x = wide.kind;
  const FailureKind& y = narrow.kind;
  if (x.path == y.path) {
    return x.symptom == y.symptom ||
           (x.symptom > y.symptom && narrow.mismatches.all_have(x.symptom) &&
            !stands_apart(y, x.symptom));
  }
  // No experiment explained these, and a fault on ordinary values may well.
  return y.path == CodePath::neighbours && x.symptom == Property::general;
}

bool is_small_error(const FailureKind& kind) {
  return kind.near_root || kind.symptom == Property::slight;
}

bool absorbs(const FailureGroup& wide, const FailureGroup& narrow) {
  const FailureKind& x = wide.kind;
  const FailureKind& y = narrow.kind;
  if (x.cause != y.cause || !is_about_values(x.cause) || x == y) return false;
  if (x.path == y.path && x.near_root && is_small_error(y)) return x.symptom >= y.symptom;
  if (x.near_root && !y.near_root && x.symptom == y.symptom) return false;
  if (x.near_root != y.near_root && (x.symptom != y.symptom || x.symptom > Property::slight)) {
    const bool small = (x.near_root ? narrow : wide).mismatches.widest_gap() <= kPlainGap;
    if (!small) return false;
  }
  // A fault that needs certain scales or values does not explain failures without them.
  const Explanation& why = wide.explanation;
  const bool is_pinned = std::ranges::count(why.pinned, true) > 0;
  return has_wider_key(wide, narrow) && narrow.common.factors.has_all(why.needed.of_scales()) &&
         (!is_pinned || wide.pins_values_of(narrow));
}

PartSet parts_of(const FailureGroup& group) {
  PartSet parts;
  for (std::size_t i = 0; i < kMostParts; ++i) parts[i] = group.severities[i].has_value();
  return parts;
}

void keep_worse(std::optional<Severity>& known, std::optional<Severity> other) {
  if (other) known = std::min(known.value_or(*other), *other);
}

}  // namespace

void CommonTraits::add(const Case& test) {
  const Shape shape = output_shape(test);
  const std::int64_t count = output_count(test);
  const Factors own = factors_in(test);
  const bool is_plain = own.without(own.of_scales()).count() == 0;
  merge({own, count, count, shape.size(), is_plain ? count : -1});
}

void CommonTraits::merge(const CommonTraits& other) {
  factors = factors.shared_with(other.factors);
  fewest_elements = std::min(fewest_elements, other.fewest_elements);
  most_elements = std::max(most_elements, other.most_elements);
  lowest_rank = std::min(lowest_rank, other.lowest_rank);
  if (other.length < 0) return;
  if (length < 0) length = other.length;
  length_step = std::gcd(std::gcd(length_step, other.length_step), other.length - length);
}

void Explanation::say(std::string_view phrase) {
  phrases.assign(std::string(phrases.view()).append(phrase).append("\n"));
}

Severity FailureGroup::severity() const {
  std::optional<Severity> worst;
  for (const std::optional<Severity>& in_part : severities) keep_worse(worst, in_part);
  return worst.value_or(Severity::rounding);
}

void FailureGroup::show(const Case& test, const Failure& failure) {
  case_id.assign(ew::case_id(test));
  detail.assign(failure.detail);
  shown = failure.mismatches;
  shown_elements = output_count(test);
}

void FailureGroup::add(const Case& test, std::size_t position, std::size_t part,
                       const Failure& failure) {
  if (failed.none() || failure.severity() < severity() ||
      (failure.severity() == severity() && shown_elements > kManyElements &&
       output_count(test) < shown_elements)) {
    show(test, failure);
  }
  failed.set(position % failed.size());
  keep_worse(severities.at(part), failure.severity());
  mismatches.merge(failure.mismatches);
  reach = std::max(reach, failure.reach);
  common.add(test);
}

void FailureGroup::merge(const FailureGroup& other) {
  failed |= other.failed;
  for (std::size_t i = 0; i < kMostParts; ++i) keep_worse(severities[i], other.severities[i]);
  for (std::size_t i = 0; i < other.former_kind_count; ++i) add_former_kind(other.former_kinds[i]);
  mismatches.merge(other.mismatches);
  reach = std::max(reach, other.reach);
  common.merge(other.common);
}

void FailureGroup::add_former_kind(const FailureKind& former) {
  const auto known = std::span(former_kinds).first(former_kind_count);
  if (former_kind_count == former_kinds.size() || std::ranges::count(known, former) > 0) return;
  former_kinds[former_kind_count++] = former;
}

bool FailureGroup::pins_values_of(const FailureGroup& other) const {
  bool any = false;
  for (std::size_t i = 0; i < kMaxInputs; ++i) {
    if (!explanation.pinned[i]) continue;
    if (!mismatches.values_of(i).has_all(other.mismatches.values_of(i))) return false;
    any = true;
  }
  return any;
}

void FailureGroups::add(const Case& test, std::size_t position, std::size_t part,
                        const Failure& failure) {
  const std::span<FailureGroup> known = all();
  const auto found = std::ranges::find(known, failure.kind, &FailureGroup::kind);
  if (found != known.end()) return found->add(test, position, part, failure);
  FailureGroup& group = groups_.at(count_) = {};
  group.kind = failure.kind;
  group.add(test, position, part, failure);
  ++count_;
}

void FailureGroups::fold(PartSet released) {
  const std::span<FailureGroup> groups = all();
  // Narrow symptoms come first, so each group is whole before it is merged into a wider one.
  std::ranges::sort(groups, {}, [](const FailureGroup& group) {
    const FailureKind& kind = group.kind;
    return std::tuple(kind.cause, kind.detail, kind.symptom, kind.path, !kind.near_root);
  });
  std::vector<PartSet> own_parts(groups.size());
  std::ranges::transform(groups, own_parts.begin(), parts_of);
  for (FailureGroup& narrow : groups) {
    const auto can_absorb = [&](const FailureGroup& other) {
      return other.failed.any() && absorbs(other, narrow);
    };
    auto wide = std::ranges::find_if(groups, [&](const FailureGroup& other) {
      return other.kind.near_root && can_absorb(other);
    });
    if (wide == groups.end()) wide = std::ranges::find_if(groups, can_absorb);
    if (wide == groups.end()) continue;
    PartSet alone = own_parts[static_cast<std::size_t>(&narrow - groups.data())] & released;
    for (std::size_t i = 0; i < groups.size(); ++i) {
      if (groups[i].kind.cause == narrow.kind.cause && &groups[i] != &narrow &&
          has_wider_key(groups[i], narrow)) {
        alone &= ~own_parts[i];
      }
    }
    if (alone.any()) wide->add_former_kind(narrow.kind);
    wide->merge(narrow);
    narrow.failed.reset();
  }
  const auto gone =
      std::ranges::remove_if(groups, [](const FailureGroup& group) { return group.failed.none(); });
  count_ = groups.size() - gone.size();
}

}  // namespace ew

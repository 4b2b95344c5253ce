#include "validation/judge/mismatch_summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "support/elements.hpp"

namespace ew {
namespace {

struct Phrase {
  Property property;
  const char* text;
};

// Of each group, only the first that holds is said, since it implies or explains the rest.
const std::vector<std::vector<Phrase>>& phrase_groups() {
  static const std::vector<std::vector<Phrase>> groups = {
      {{Property::nan, "only on NaN"},
       {Property::infinity, "only on infinity"},
       {Property::signed_zero, "only in the sign of zero"},
       {Property::flushed, "only on subnormals, as if they were flushed to zero"},
       {Property::subnormal, "only on subnormals"},
       {Property::zero, "only on zero"},
       {Property::negative, "only where a is negative"},
       {Property::equal, "only where the inputs are equal"},
       {Property::ties, "only at ties"},
       {Property::near_ties, "only at or near ties"},
       {Property::slight, "only slightly off"},
       {Property::near_root, "only near the function's roots, by a few ULP of 1"},
       {Property::overflow, "only on overflow"}},
      {{Property::scales, "only under extreme scales"}},
      {{Property::other_true_value, "true is the other of 1 and 255"},
       {Property::other_policy, "the other overflow policy would match"}}};
  return groups;
}

// These would match a few elements by chance, and are believed only of outputs that vary.
constexpr auto kOtherArithmetic = std::to_array<Phrase>({
    {Property::swapped, "operands swapped"},
    {Property::mirrored, "operands swapped"},
    {Property::scales_swapped, "the inputs' scales swapped"},
    {Property::truncated, "rounding toward zero would match"},
    {Property::floored, "rounding down would match"},
});

}  // namespace

void FewValues::add(Bits value) {
  if (count_ > values_.size() || has(value)) return;
  if (count_++ == values_.size()) return;
  values_[count_ - 1] = value;
  for (std::size_t i = count_ - 1; i > 0 && values_[i] < values_[i - 1]; --i) {
    std::swap(values_[i], values_[i - 1]);
  }
}

void FewValues::merge(const FewValues& other) {
  for (const Bits value : other.values()) add(value);
  if (other.count_ > values_.size()) count_ = other.count_;
}

bool FewValues::has_all(const FewValues& other) const {
  return !other.values().empty() && std::ranges::includes(values(), other.values());
}

void MismatchSummary::weigh_tail(std::int64_t index, std::int64_t length, Chances& chances) {
  for (std::size_t i = 0; i < chances.size(); ++i) {
    if (chances[i] == kRefuted) continue;
    const std::int64_t tail = length % kLoopWidths[i];
    chances[i] += index < length - tail
                      ? kRefuted
                      : std::log2(static_cast<double>(tail) / static_cast<double>(length));
  }
}

void MismatchSummary::add(const Problem& problem, const JudgedElement& sample,
                          Properties properties) {
  if (count_ < std::ssize(first_)) first_[static_cast<std::size_t>(count_)] = sample;
  if (count_ == 0 || severity_of(properties) < severity_) most_severe_ = sample;
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) values_[i].add(sample.operands[i]);
  ++count_;
  worst_error_ = std::max(worst_error_, sample.error);
  const double gap =
      std::fabs(to_real(problem.cell.out, sample.got) - to_real(problem.cell.out, sample.expected));
  widest_gap_ = std::isnan(gap) ? kRefuted : std::max(widest_gap_, gap);
  severity_ = std::min(severity_, severity_of(properties));
  varied_ |= sample.got != first_[0].got;
  common_.keep_only(properties);
  if (properties.has(Property::ties)) at_ties_.keep_only(properties);
  const double size = std::fabs(to_real(problem.cell.a(), sample.operands[0]));
  smallest_a_ = std::min(smallest_a_, size);
  largest_a_ = std::max(largest_a_, size);

  const Shape& shape = problem.out.shape;
  const std::int64_t row = shape.empty() ? 1 : shape.back();
  weigh_tail(sample.index, problem.all().end, in_tail_);
  weigh_tail(sample.index % row, row, in_row_tail_);
  if (shape.size() == 1) {
    pieces_ |= 1U << (static_cast<std::size_t>(sample.index) * size_of(problem.cell.a()) / 16 % 32);
  }
}

void MismatchSummary::merge(const MismatchSummary& other) {
  if (count_ == 0) first_ = other.first_;
  for (std::int64_t i = count_;
       i > 0 && i < std::min<std::int64_t>(std::ssize(first_), count_ + other.count_); ++i) {
    first_[static_cast<std::size_t>(i)] = other.first_[static_cast<std::size_t>(i - count_)];
  }
  if (count_ == 0 || other.severity_ < severity_) most_severe_ = other.most_severe_;
  for (std::size_t i = 0; i < kMaxInputs; ++i) values_[i].merge(other.values_[i]);
  count_ += other.count_;
  worst_error_ = std::max(worst_error_, other.worst_error_);
  widest_gap_ = std::max(widest_gap_, other.widest_gap_);
  severity_ = std::min(severity_, other.severity_);
  varied_ |= other.varied_ || (other.count_ > 0 && other.first_[0].got != first_[0].got);
  common_.keep_only(other.common_);
  at_ties_.keep_only(other.at_ties_);
  smallest_a_ = std::min(smallest_a_, other.smallest_a_);
  largest_a_ = std::max(largest_a_, other.largest_a_);
  for (std::size_t i = 0; i < kLoopWidths.size(); ++i) {
    in_tail_[i] += other.in_tail_[i];
    in_row_tail_[i] += other.in_row_tail_[i];
  }
  pieces_ |= other.pieces_;
}

void MismatchSummary::describe_values(const Cell& cell, std::vector<std::string>& phrases) const {
  const auto say_first = [&](std::span<const Phrase> group) {
    const auto found = std::find_if(group.begin(), group.end(), [&](const Phrase& phrase) {
      return all_have(phrase.property);
    });
    if (found != group.end()) phrases.emplace_back(found->text);
  };
  for (const std::vector<Phrase>& group : phrase_groups()) say_first(group);

  // No tie is NaN, so that property is left only if there was no tie.
  std::vector<std::string_view> modes;
  for (const auto& [property, mode] : {std::pair{Property::half_even, Rounding::half_even},
                                       {Property::half_away, Rounding::half_away},
                                       {Property::half_up, Rounding::half_up}}) {
    if (at_ties_.has(property) && !at_ties_.has(Property::nan)) modes.push_back(name(mode));
  }
  if (!modes.empty() && all_have(Property::near_ties)) {
    phrases.push_back(fmt::format("{} would match{}", fmt::join(modes, " or "),
                                  all_have(Property::ties) ? "" : " the exact ties"));
  } else if (varied_ && !all_have(Property::nan) && !all_have(Property::signed_zero)) {
    say_first(kOtherArithmetic);
  }

  if (!is_float(cell.a())) {
    if (all_have(Property::magnitude))
      phrases.emplace_back("only on inputs past 2^24, which f32 rounds");
    return;
  }
  if (!std::isnormal(smallest_a_) || !std::isnormal(largest_a_) || all_have(Property::nan) ||
      all_have(Property::subnormal) || all_have(Property::infinity) || count_ < 3) {
    return;
  }
  const int low = std::ilogb(smallest_a_);
  const int high = std::ilogb(largest_a_) + 1;
  if (high - low <= 2 && smallest_a_ < largest_a_) {
    phrases.push_back(fmt::format("only where 2^{} <= |a| < 2^{}", low, high));
  } else if (low >= 3) {
    phrases.push_back(fmt::format("only where |a| >= 2^{}", low));
  } else if (high <= -3) {
    phrases.push_back(fmt::format("only where |a| < 2^{}", high));
  }
}

void MismatchSummary::describe_places(std::size_t vector_bytes,
                                      std::vector<std::string>& phrases) const {
  const auto unlikely = [](const Chances& chances) {
    return *std::min_element(chances.begin(), chances.end()) <= -3;
  };
  if (unlikely(in_tail_)) {
    phrases.emplace_back("only in the tail");
  } else if (unlikely(in_row_tail_)) {
    phrases.emplace_back("only in the tail of a row");
  }
  // A loop that steps by one vector length and works on another misses the end of each step.
  for (std::size_t step = 32; step <= 512; step *= 2) {
    for (std::size_t done = 16; done < step; done *= 2) {
      std::uint32_t missed = 0;
      for (std::size_t i = 0; i < 32; ++i)
        missed |= static_cast<unsigned>(i * 16 % step >= done) << i;
      if (missed != pieces_ || (step != vector_bytes && done != vector_bytes)) continue;
      phrases.push_back(fmt::format("only at this vector length, as if {} bits were assumed",
                                    8 * (step == vector_bytes ? done : step)));
    }
  }
}

std::vector<std::string> MismatchSummary::describe(const Cell& cell,
                                                   std::size_t vector_bytes) const {
  std::vector<std::string> phrases;
  describe_values(cell, phrases);
  describe_places(vector_bytes, phrases);
  return phrases;
}

std::string bits_text(Type type, Bits bits) {
  const std::string text = element_text(type, bits);
  return is_float(type) ? fmt::format("{} ({:#0{}x})", text, bits, 2 + 2 * size_of(type)) : text;
}

}  // namespace ew

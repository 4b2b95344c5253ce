// What a set of wrong elements have in common. It holds no pointer, so processes can share it.
#pragma once

#include <algorithm>
#include <limits>
#include <string>
#include <vector>

#include "validation/judge/mismatch_properties.hpp"

namespace ew {

// The values that one input had, as long as they are few.
class FewValues {
 public:
  void add(Bits value);
  void merge(const FewValues& other);

  // It is empty if there were more than three.
  std::span<const Bits> values() const {
    return std::span(values_).first(count_ > values_.size() ? 0 : count_);
  }
  bool has(Bits value) const { return std::ranges::count(values(), value) > 0; }
  bool has_all(const FewValues& other) const;

 private:
  std::array<Bits, 3> values_ = {};  // They are in order.
  std::size_t count_ = 0;
};

class MismatchSummary {
 public:
  void add(const Problem& problem, const JudgedElement& sample, Properties properties);
  void merge(const MismatchSummary& other);

  std::int64_t count() const { return count_; }
  double worst_error() const { return worst_error_; }
  double widest_gap() const { return widest_gap_; }  // Between an output and what was expected.
  Severity severity() const { return severity_; }    // That of the worst element.

  const JudgedElement& most_severe() const { return most_severe_; }
  const FewValues& values_of(std::size_t input) const { return values_[input]; }

  // The first few elements that were added.
  std::span<const JudgedElement> samples() const {
    return std::span(first_).first(std::min(first_.size(), static_cast<std::size_t>(count_)));
  }

  // Whether there are elements, and every one has the property.
  bool all_have(Property property) const { return count_ > 0 && common_.has(property); }

  // Short phrases, such as "only at ties". `vector_bytes` is 0 if it is not known.
  std::vector<std::string> describe(const Cell& cell, std::size_t vector_bytes) const;

  // These two give the phrases on values, and those on places in the output.
  void describe_values(const Cell& cell, std::vector<std::string>& phrases) const;
  void describe_places(std::size_t vector_bytes, std::vector<std::string>& phrases) const;

 private:
  static constexpr double kRefuted = std::numeric_limits<double>::infinity();
  static constexpr std::array<std::int64_t, 5> kLoopWidths = {4, 8, 16, 32, 64};
  using Chances = std::array<double, kLoopWidths.size()>;

  static void weigh_tail(std::int64_t index, std::int64_t length, Chances& chances);

  std::int64_t count_ = 0;
  std::array<JudgedElement, 3> first_ = {};
  double worst_error_ = 0, widest_gap_ = 0;
  Severity severity_ = Severity::rounding;
  JudgedElement most_severe_;
  PerInput<FewValues> values_ = {};
  bool varied_ = false;  // Whether their outputs are not all the same.
  Properties common_ = Properties::all();
  Properties at_ties_ = Properties::all();
  double smallest_a_ = kRefuted, largest_a_ = 0;
  // For each loop width, log2 of the chance that they all fell in its tail by accident.
  Chances in_tail_ = {}, in_row_tail_ = {};
  // For outputs of rank 1, a bit for each 16-byte piece, modulo 512 bytes, that had a wrong
  // element.
  std::uint32_t pieces_ = 0;
};

// "nan (0x7fc00000)": floats show their bits too, which tell one NaN from another.
std::string bits_text(Type type, Bits bits);

}  // namespace ew

// What a set of wrong elements have in common. It holds no pointer, so processes can share it.
#pragma once

#include <limits>
#include <string>
#include <vector>

#include "validation/judge/mismatch_properties.hpp"

namespace ew {

class MismatchSummary {
 public:
  void add(const Problem& problem, const JudgedElement& sample, Properties properties);
  void merge(const MismatchSummary& other);

  std::int64_t count() const { return count_; }
  double worst_error() const { return worst_error_; }
  Severity severity() const { return severity_; }  // That of the worst element.

  // The first few elements that were added.
  std::span<const JudgedElement> samples() const {
    return std::span(first_).first(std::min(first_.size(), static_cast<std::size_t>(count_)));
  }

  // Whether there are elements, and every one has the property.
  bool all_have(Property property) const { return count_ > 0 && common_.has(property); }

  // Short phrases, such as "only at ties". `vector_bytes` is 0 if it is not known.
  std::vector<std::string> describe(const Cell& cell, std::size_t vector_bytes) const;

 private:
  static constexpr double kRefuted = std::numeric_limits<double>::infinity();
  static constexpr std::array<std::int64_t, 5> kLoopWidths = {4, 8, 16, 32, 64};
  using Chances = std::array<double, kLoopWidths.size()>;

  static void weigh_tail(std::int64_t index, std::int64_t length, Chances& chances);
  void describe_values(const Cell& cell, std::vector<std::string>& phrases) const;
  void describe_places(std::size_t vector_bytes, std::vector<std::string>& phrases) const;

  std::int64_t count_ = 0;
  std::array<JudgedElement, 3> first_ = {};
  double worst_error_ = 0;
  Severity severity_ = Severity::rounding;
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

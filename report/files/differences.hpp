// Lists the ways in which two files differ, as phrases for a message.
#pragma once

#include <fmt/format.h>

#include "validation/results/benchmarks.hpp"

namespace ew::report {

struct Differences {
  std::vector<std::string> phrases;  // Such as "seed ('1' and '2')".

  template <class Value>
  void check(std::string_view what, const Value& x, const Value& y) {
    if (x != y)
      phrases.push_back(fmt::format("{} ('{:.100}' and '{:.100}')", what, show(x), show(y)));
  }

  // Compares the settings that decide whether a case passes.
  void check_judging(const Request& x, const Request& y);
  // Compares the settings that decide which cases a cell has, except for the suite's version.
  void check_cases(const Request& x, const Request& y);
  // Compares the conditions that can change a benchmark's cost when its kernel has not changed.
  void check_measuring(const BenchResults& x, const BenchResults& y);

  bool any() const { return !phrases.empty(); }
  std::string text() const;

 private:
  static std::string show(const std::vector<std::string>& words);
  static std::string show(const auto& value) { return fmt::to_string(value); }
};

}  // namespace ew::report

#include "validation/harness/contract/tightest_terms.hpp"

#include <cmath>
#include <numeric>

#include "reference/error.hpp"
#include "support/lists.hpp"
#include "validation/harness/contract/loosest_terms.hpp"
#include "validation/results/like_for_like.hpp"

namespace ew {
namespace {

// An absolute bound serves near zero. It must not stand in for the first few ULP everywhere else.
constexpr double kUlpBesideAbsolute = 4;
constexpr double kLeastAbsolute = 1e-15;

// A range is widened only while the error stays within this many times that on everyday inputs.
constexpr double kGrowthOfError = 16;

// A sweep has few sets of scales near an end of their range, so the end is kept this many powers of
// two inside the last that passed.
constexpr std::size_t kScaleMargin = 2;

// Where two inputs together take an inexact kernel to the brink of overflow, few pairs show it.
// Such ranges are kept this many powers of two inside the last that passed.
constexpr std::size_t kPairMargin = 4;

// Inputs below 2^3 in size are drawn so often that their worst error is steady.
constexpr int kNarrowestBand = 3;

using Change = std::function<void(Terms&, double)>;

double rounded_up(double bound) {
  const int exponent = static_cast<int>(std::floor(std::log10(bound))) - 1;
  const double power = std::pow(10, std::abs(exponent));
  return exponent < 0 ? std::ceil(bound * power) / power : std::ceil(bound / power) * power;
}

// Other data may hold a larger error. The gap between the two worst samples shows by how much.
double with_margin(std::vector<double> errors) {
  std::ranges::sort(errors, std::greater());
  const double worst = std::max(errors.front(), 0.5);
  const double gap = errors.size() > 1 ? errors[0] - errors[1] : 0;
  return rounded_up(worst + std::clamp(2 * gap, worst / 10, worst / 2));
}

// The worst error where |a| < 2^binade.
double worst_below(const CellResult& cell, int binade) {
  double worst = 0;
  for (const auto* errors : {&cell.positive, &cell.negative}) {
    for (const auto& [exponent, error] : *errors) {
      if (exponent < binade) worst = std::max(worst, error);
    }
  }
  return worst;
}

class TermSearch {
 public:
  TermSearch(const Cell& cell, const Trials& trials)
      : cell_(cell),
        trials_(trials),
        measures_(is_approximate(cell) && !trials.has_oracle),
        all_samples_(trials.samples) {
    std::iota(all_samples_.begin(), all_samples_.end(), 0);
  }

  TightestTerms run() && {
    std::optional<std::size_t> failed = first_failure({}, all_samples_);
    std::vector<BackendResult> under_strict = results_;
    // The search uses only the samples that have proved it wrong, since the others take time.
    while (failed) {
      if (contains(samples_, *failed)) return {std::nullopt, std::move(under_strict)};
      samples_.push_back(*failed);
      if (!search()) return {std::nullopt, std::move(under_strict)};
      failed = first_failure(terms_, all_samples_);
    }
    samples_ = all_samples_;
    fit_bounds();
    return {terms_, std::move(passed_)};
  }

 private:
  std::optional<std::size_t> first_failure(const Terms& terms,
                                           const std::vector<std::size_t>& samples) {
    results_.clear();
    std::vector<CellResult> sums;
    for (const std::size_t sample : samples) {
      CellResult& sum = sums.emplace_back();
      bool broken = false;
      for (BackendResult& result : trials_.sweep(terms, sample)) {
        for (const CellResult& cell : result.cells) sum.add(cell);
        broken |= std::ranges::any_of(result.findings, depends_on_terms);
        results_.push_back(std::move(result));
      }
      // Terms under which nothing is judged have not been met.
      if (broken || sum.counts.checked() == 0) return sample;
    }
    passed_ = results_;
    measured_ = std::move(sums);
    return std::nullopt;
  }

  // Takes the terms if the kernel meets them.
  bool adopt(const Terms& terms) {
    if (first_failure(terms, samples_)) return false;
    terms_ = terms;
    return true;
  }

  bool try_to(const std::function<void(Terms&)>& change) {
    Terms terms = terms_;
    change(terms);
    return adopt(terms);
  }

  // Each value asks more of the kernel than the one before. This takes the last that passes, and
  // returns how many did.
  std::size_t tighten(const std::vector<double>& values, const Change& change) {
    const auto end = std::ranges::partition_point(
        values, [&](double value) { return try_to([&](Terms& terms) { change(terms, value); }); });
    return static_cast<std::size_t>(end - values.begin());
  }

  double bound() const { return is_float(cell_.out) ? terms_.ulp.value_or(0) : terms_.steps; }

  void set_bound(Terms& terms, double bound) const {
    if (!is_float(cell_.out)) {
      terms.steps = bound;
    } else {
      terms.ulp = bound > 0 ? std::optional(bound) : std::nullopt;
    }
  }

  void lower_bound_to(double least) {
    std::vector<double> bounds = round_numbers(least, bound());
    std::erase_if(bounds, [&](double value) {
      return value == bound() || (measures_ ? value < 0.5 : value != std::floor(value));
    });
    std::ranges::reverse(bounds);
    if (least == 0 && !measures_ && bound() > 0) bounds.push_back(0);
    tighten(bounds, [&](Terms& terms, double value) { set_bound(terms, value); });
  }

  void lower_absolute() {
    std::vector<double> bounds = round_numbers(kLeastAbsolute, terms_.absolute);
    std::ranges::reverse(bounds);
    tighten(bounds, [](Terms& terms, double value) { terms.absolute = value; });
  }

  // Returns false if the kernel breaks even the loosest terms.
  bool search() {
    terms_ = loosest_terms(cell_);
    const double loosest = bound();
    // The user's own scales may lie outside the everyday ones.
    if (!adopt(terms_) &&
        !(terms_.scale && try_to([](Terms& terms) { terms.scale = terms.scale_ratio = {}; })) &&
        !(is_float(cell_.out) && try_to([](Terms& terms) { terms.absolute = kLoosestAbsolute; }))) {
      return false;
    }
    lower_bound_to(terms_.absolute > 0 ? kUlpBesideAbsolute : 0);
    const bool inexact_pairs = is_float(cell_.out) && cell_.inputs.size() > 1 && bound() > 0;
    // Each bound now gets room, so that a range ends at a fault and not at an error that is merely
    // a little larger.
    if (terms_.absolute > 0) {
      lower_absolute();
      terms_.absolute = std::min(kGrowthOfError * terms_.absolute, kLoosestAbsolute);
      set_bound(terms_, std::min(2 * bound(), loosest));
    } else if (!is_integer(cell_.a())) {
      const double room = is_float(cell_.out) ? kGrowthOfError * std::max(bound(), 1.0) : bound();
      set_bound(terms_, std::min(std::max(room, 1.0), loosest));
    }
    widen_inputs(inexact_pairs ? kPairMargin : 0);
    widen_scales(&Terms::scale);
    widen_scales(&Terms::scale_ratio);
    for (bool Terms::* allowance :
         {&Terms::nan_unspecified, &Terms::flush_subnormals, &Terms::any_zero_sign}) {
      if (terms_.*allowance) try_to([&](Terms& terms) { terms.*allowance = false; });
    }
    try_to([](Terms& terms) { terms.consistent = true; });
    return true;
  }

  // Moves each end of a range out through `ends`, and stops `margin` of them short of a failure.
  void widen(const std::function<Interval&(Terms&)>& range_in, const std::vector<double>& ends,
             std::size_t margin) {
    const Interval start = range_in(terms_);
    const std::vector above(std::ranges::upper_bound(ends, start.high), ends.end());
    const std::vector below(std::reverse_iterator(std::ranges::lower_bound(ends, start.low)),
                            ends.rend());
    for (const auto& side : {std::pair{&Interval::high, &above}, {&Interval::low, &below}}) {
      const auto move_end = [&](Terms& terms, double end) { range_in(terms).*side.first = end; };
      const std::size_t passed = tighten(*side.second, move_end);
      if (passed == side.second->size()) continue;
      move_end(terms_, passed > margin ? (*side.second)[passed - margin - 1] : start.*side.first);
    }
  }

  void widen_inputs(std::size_t margin) {
    if (!terms_.ranges[0] || try_to([](Terms& terms) { terms.ranges = {}; })) return;
    const bool several = cell_.inputs.size() > 1;
    // All inputs first go halfway, or the first might take so much room that none is left.
    if (several && is_float(cell_.a())) {
      for (std::size_t i = 0; i < cell_.inputs.size(); ++i)
        widen_input(i, portable::two_to(FloatFormat(cell_.a()).top / 2), margin);
    }
    for (std::size_t i = 0; i < cell_.inputs.size(); ++i) {
      if (!several || !try_to([&](Terms& terms) { terms.ranges[i].reset(); }))
        widen_input(i, INFINITY, margin);
    }
  }

  void widen_input(std::size_t input, double most, std::size_t margin) {
    std::vector<double> ends = range_ends(cell_, input);
    std::erase_if(ends, [&](double end) { return std::fabs(end) > most; });
    widen([&](Terms& terms) -> Interval& { return *terms.ranges[input]; }, ends, margin);
  }

  void widen_scales(std::optional<Interval> Terms::* range) {
    if (!(terms_.*range) || try_to([&](Terms& terms) { (terms.*range).reset(); })) return;
    // A comparison that needs equal scales goes wrong on a few inputs at almost any other ratio.
    if (range == &Terms::scale_ratio && is_comparison(cell_.op)) return;
    std::vector<double> ends = scale_ends();
    if (range == &Terms::scale_ratio) ends.insert(ends.begin(), 0);
    widen([&](Terms& terms) -> Interval& { return *(terms.*range); }, ends, kScaleMargin);
  }

  std::vector<double> errors(const std::function<double(const CellResult&)>& error_of) const {
    std::vector<double> all(measured_.size());
    std::ranges::transform(measured_, all.begin(), error_of);
    return all;
  }

  // Replaces the bounds that left room with those that the errors call for.
  void fit_bounds() {
    if (terms_.absolute > 0) {
      lower_absolute();
      terms_.absolute = rounded_up(1.25 * terms_.absolute);
      return;
    }
    // An error within the bound is measured even if flushing would have excused it.
    if (terms_.flush_subnormals) lower_bound_to(0);
    const std::vector<double> worst = errors(&CellResult::worst_error);
    const double largest = std::ranges::max(worst);
    if (!measures_) {
      // These errors are whole numbers, and a small one is the most that the method can give.
      return set_bound(terms_, std::ceil(largest <= 4 ? largest : with_margin(worst)));
    }
    const double strict = reference::strict_ulp_bound(cell_);
    double outer = with_margin(worst);
    if (largest <= strict) outer = std::min(outer, strict);
    terms_.ulp = outer == strict ? std::nullopt : std::optional(outer);
    add_bands(outer);
  }

  // Errors often grow with the input. A band holds the smaller inputs to a bound of their own
  // wherever that is at most half of the one around it.
  void add_bands(double outer) {
    const FloatFormat format(cell_.a());
    for (auto binade = static_cast<int>(format.top); binade >= kNarrowestBand; --binade) {
      const double inner =
          with_margin(errors([&](const CellResult& cell) { return worst_below(cell, binade); }));
      if (2 * inner > outer) continue;
      const double end = to_real(cell_.a(), format.bits(portable::two_to(binade)) - 1);
      terms_.bands.push_back({.where = {Interval{-end, end}}, .ulp = inner});
      outer = inner;
    }
  }

  const Cell& cell_;
  const Trials& trials_;
  bool measures_;
  std::vector<std::size_t> all_samples_, samples_;
  Terms terms_;
  std::vector<BackendResult> results_, passed_;  // Of the last trial, and of the last that passed.
  std::vector<CellResult> measured_;             // The sum of each sample in `passed_`.
};

}  // namespace

bool depends_on_terms(const Finding& finding) {
  constexpr std::array<std::string_view, 5> kCauses = {"wrong_value", "inaccurate", "inconsistent",
                                                       "error", "crash"};
  return std::ranges::any_of(finding.labels(), [&](const std::string& label) {
    return contains(kCauses, cause_of(label));
  });
}

TightestTerms find_tightest_terms(const Cell& cell, const Trials& trials) {
  return TermSearch(cell, trials).run();
}

}  // namespace ew

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

#include "report/gate/gate.hpp"
#include "validation/results/like_for_like.hpp"

namespace ew::report {
namespace {

using Findings = std::vector<const Finding*>;

std::string checked_text(const CellResult& cell) {
  return fmt::format("{} of {} cases", cell.counts.checked(), cell.counts.total());
}

// Prints two different errors with enough digits to tell them apart.
std::pair<std::string, std::string> error_texts(double before, double after) {
  for (int digits = 4;; ++digits) {
    std::pair texts{fmt::format("{:.{}g}", before, digits), fmt::format("{:.{}g}", after, digits)};
    if (texts.first != texts.second) return texts;
  }
}

std::set<std::string> labels_of(std::span<const Finding* const> findings) {
  std::set<std::string> all;
  for (const Finding* finding : findings) {
    for (std::string& label : finding->labels()) all.insert(std::move(label));
  }
  return all;
}

// A cell's findings in the baseline, by their labels.
struct KnownFindings {
  explicit KnownFindings(const Findings& findings) : all(findings), labels(labels_of(findings)) {
    for (const Finding* finding : findings) {
      for (const std::string& label : finding->labels()) {
        by_label[label].insert(finding);
        by_cause[std::string(cause_of(label))].insert(finding);
      }
    }
  }

  std::set<const Finding*> sharing_a_label_with(const Finding& finding) const {
    std::set<const Finding*> same;
    for (const std::string& label : finding.labels()) {
      if (labels.contains(label)) same.merge(std::set(by_label.at(label)));
    }
    return same;
  }

  // Another suite version may divide the same failures among the findings of a cause otherwise.
  std::set<const Finding*> sharing_a_cause_with(const Finding& finding) const {
    std::set<const Finding*> same;
    for (const std::string& label : finding.labels()) {
      const auto found = by_cause.find(std::string(cause_of(label)));
      if (found != by_cause.end()) same.insert(found->second.begin(), found->second.end());
    }
    return same;
  }

  Findings all;
  std::set<std::string> labels;
  std::map<std::string, std::set<const Finding*>> by_label, by_cause;
};

bool shows_in(const Finding& finding, const std::string& part) {
  const auto extent = finding.extent.find(part);
  return extent != finding.extent.end() && extent->second.cases > 0;
}

bool is_about_values(const Finding& finding) {
  return std::ranges::any_of(finding.labels(), [](const std::string& label) {
    return cause_of(label) == "wrong_value" || cause_of(label) == "inaccurate";
  });
}

// An error that is within the contract has no finding, and counts as rounding.
Severity severity_of_errors(const Findings& findings, const std::string& part) {
  Severity worst = Severity::rounding;
  for (const Finding* finding : findings) {
    if (is_about_values(*finding) && shows_in(*finding, part))
      worst = std::min(worst, finding->extent.at(part).severity);
  }
  return worst;
}

// One cell of one file. The result is empty if the file lacks the cell.
struct Side {
  CellResult result;
  Findings findings;
  std::size_t vector_bytes = 0;
  bool present = false;
};

struct CellPair {
  Side before, after;
};

class ConformanceGate {
 public:
  ConformanceGate(Results before, Results after, const GateRules& rules)
      : before_(std::move(before)),
        after_(std::move(after)),
        rules_(rules),
        same_suite_(before_.request.suite_version == after_.request.suite_version) {}

  GateVerdict run() && {
    collect(before_, &CellPair::before);
    collect(after_, &CellPair::after);
    for (const auto& [name, cell] : cells_) compare_cell(name, cell.before, cell.after);
    verdict_.subject = fmt::format("the conformance of {} cell(s)", verdict_.compared);
    add_notes();
    add_causes();
    return std::move(verdict_);
  }

 private:
  void collect(Results& results, Side CellPair::* which) {
    for (BackendResult& backend : results.backends) {
      infer_parts(results.request, backend);
      for (const CellResult& cell : backend.cells) {
        if (!rules_.selects(backend.name, cell.cell)) continue;
        cells_[backend.name + "/" + cell.cell].*which = {cell, {}, backend.vector_bytes, true};
      }
      for (const Finding& finding : backend.findings) {
        if (!rules_.selects(backend.name, finding.cell)) continue;
        (cells_[backend.name + "/" + finding.cell].*which).findings.push_back(&finding);
      }
    }
  }

  void compare_cell(const std::string& name, const Side& was, const Side& is) {
    // Lengths are chosen around the vector's, so another vector length means other cases.
    std::set<std::string> parts;
    if (was.vector_bytes == is.vector_bytes)
      parts = comparable_parts(was.result.parts, is.result.parts);
    note_skipped(name, is.result);
    const bool in_baseline = was.result.counts.checked() > 0;
    if (in_baseline) {
      ++verdict_.compared;
      if (is.present && parts.empty()) ++without_common_cases_;
      compare_coverage(name, was, is, parts);
    }
    // A baseline that was cut short says nothing of the cases that it skipped.
    std::erase_if(parts, [&](const std::string& part) {
      return was.result.counts.skipped > 0 &&
             was.result.parts.at(part).checked < is.result.parts.at(part).checked;
    });
    if (in_baseline) compare_errors(name, was, is, parts);
    const KnownFindings known(was.findings);
    for (const Finding* finding : is.findings) compare_finding(name, known, *finding, parts);
    const std::set<std::string> shown = labels_of(is.findings);
    for (const Finding* finding : was.findings) ++(lists_any(*finding, shown) ? kept_ : lost_);
  }

  void note_skipped(const std::string& name, const CellResult& cell) {
    if (cell.counts.skipped == 0) return;
    if (skipped_ == 0) {
      first_skipped_ = name + (cell.skipped_because.empty() ? "" : ": " + cell.skipped_because);
    }
    skipped_ += cell.counts.skipped;
  }

  void compare_coverage(const std::string& name, const Side& was, const Side& is,
                        const std::set<std::string>& parts) {
    if (!is.present) {
      verdict_.changes.push_back({ChangeKind::gone, name, checked_text(was.result), ""});
      return;
    }
    const auto add = [&](const std::optional<Worsening>& change, const std::string& reason) {
      if (!change) return;
      verdict_.changes.push_back({ChangeKind::less_checked, name, change->before, change->after,
                                  change->where + (reason.empty() ? "" : ": " + reason),
                                  change->size});
    };
    // A back end that declares fewer abilities gets fewer cases in a part of the same name.
    std::set<std::string> named_alike = parts;
    for (const auto& [part, result] : was.result.parts) {
      if (same_suite_ && was.vector_bytes == is.vector_bytes && is.result.parts.contains(part))
        named_alike.insert(part);
    }
    add(fewer_checked(was.result.parts, is.result, named_alike), is.result.declined);
    // The first suite version did not record it, and a later one may reach other kernels.
    if (same_suite_) add(larger_overread(was.result.overread_bytes, is.result), "");
  }

  void compare_errors(const std::string& name, const Side& was, const Side& is,
                      const std::set<std::string>& parts) {
    const auto varies = [](const Finding* finding) {
      return finding->intermittent && is_about_values(*finding);
    };
    if (std::ranges::any_of(is.findings, varies) || std::ranges::any_of(was.findings, varies))
      return;
    std::optional<Change> worst;
    for (const std::string& part : parts) {
      const double before = was.result.parts.at(part).worst_error;
      const double after = is.result.parts.at(part).worst_error;
      if (after <= before) continue;
      const auto [from, to] = error_texts(before, after);
      const bool has_case = is.result.worst && after == is.result.worst_error();
      const Change change{ChangeKind::larger_error,
                          name,
                          from,
                          to,
                          has_case ? is.result.worst->case_id : fmt::format("in '{}'", part),
                          after - before,
                          severity_of_errors(is.findings, part)};
      if (!worst ||
          std::pair(change.severity, -change.size) < std::pair(worst->severity, -worst->size)) {
        worst = change;
      }
    }
    if (worst) add_by_severity(*worst);
  }

  void compare_finding(const std::string& cell, const KnownFindings& old, const Finding& finding,
                       const std::set<std::string>& parts) {
    const std::string key = cell + "/" + finding.label();
    if (!is_known(finding, old.labels)) {
      const std::string diagnosis = fmt::to_string(fmt::join(finding.diagnosis, "; "));
      const bool uncertain = may_be_old_on_other_data(old.all, finding, parts);
      add_by_severity({ChangeKind::new_finding, key, "", fmt::format("{} case(s)", finding.cases),
                       uncertain           ? "only on this seed's data, and like an old finding"
                       : diagnosis.empty() ? finding.detail
                                           : diagnosis,
                       static_cast<double>(finding.cases), finding.severity, finding.replay,
                       uncertain});
    } else if (const std::optional<Worsening> change = growth_of(old, finding, parts)) {
      add_by_severity({ChangeKind::grown, key, change->before, change->after, change->where,
                       change->size, change->severity, finding.replay});
    }
  }

  std::optional<Worsening> growth_of(const KnownFindings& old, const Finding& finding,
                                     const std::set<std::string>& parts) const {
    KnownExtent known;
    for (const Finding* same :
         same_suite_ ? old.sharing_a_label_with(finding) : old.sharing_a_cause_with(finding)) {
      add_extents(known.extent, same->extent);
      known.intermittent |= same->intermittent;
    }
    if (same_suite_) return growth(known, finding, parts);
    for (const auto& [part, is] : finding.extent) {
      // The first version's severities can only be guessed from its keys.
      known.extent[part].severity = Severity::unsafe;
    }
    return growth(known, finding, parts);
  }

  // Another seed can bring out another symptom of an old fault. The files cannot tell that from a
  // new fault if it shows only on the data that differs, has old causes, and is no more severe.
  bool may_be_old_on_other_data(const Findings& old, const Finding& finding,
                                const std::set<std::string>& parts) const {
    if (!same_suite_ || before_.request.seed == after_.request.seed || parts.empty() ||
        finding.extent.empty()) {
      return false;
    }
    for (const auto& [part, extent] : finding.extent) {
      if (extent.cases > 0 && family_of(part) == part) return false;
    }
    std::set<std::string> causes;
    for (const Finding* other : old) {
      if (other->severity > finding.severity) continue;
      for (const std::string& label : other->labels()) causes.emplace(cause_of(label));
    }
    return std::ranges::all_of(finding.labels(), [&](const std::string& label) {
      return causes.contains(std::string(cause_of(label)));
    });
  }

  void add_by_severity(Change change) {
    if (!change.tolerated && !fails_on(rules_.fail_on, *change.severity)) {
      change.tolerated = true;
      ++below_fail_on_;
    }
    verdict_.changes.push_back(std::move(change));
  }

  void add_notes() {
    std::vector<std::string>& notes = verdict_.notes;
    if (kept_ + lost_ > 0) {
      notes.push_back(
          fmt::format("Of the old findings, {} still show and {} do not.", kept_, lost_));
    }
    if (below_fail_on_ > 0) {
      notes.push_back(fmt::format("{} change(s) are less severe than --fail-on {}.", below_fail_on_,
                                  name(rules_.fail_on)));
    }
    if (without_common_cases_ > 0) {
      notes.push_back(fmt::format(
          "In {} cell(s) the files share no cases, so errors and extents were not compared.",
          without_common_cases_));
    }
    if (skipped_ > 0) {
      verdict_.why_inconclusive =
          fmt::format("the new run skipped {} case(s), as in {}", skipped_, first_skipped_);
    }
  }

  void add_causes() {
    const Request& x = before_.request;
    const Request& y = after_.request;
    if (!same_suite_) {
      verdict_.causes.push_back(
          fmt::format("the new file has {} suite version ({}, against {}), with other cases",
                      y.suite_version > x.suite_version ? "a newer" : "an older", y.suite_version,
                      x.suite_version));
    }
    if (x.seed != y.seed) {
      verdict_.causes.push_back(fmt::format("the seeds differ ({} and {})", x.seed, y.seed));
    }
  }

  Results before_, after_;
  const GateRules& rules_;
  bool same_suite_;
  std::map<std::string, CellPair> cells_;  // By "BACKEND/CELL".
  GateVerdict verdict_;
  std::size_t kept_ = 0, lost_ = 0, below_fail_on_ = 0, without_common_cases_ = 0;
  std::int64_t skipped_ = 0;
  std::string first_skipped_;
};

}  // namespace

GateVerdict compare_conformance(const Results& before, const Results& after,
                                const GateRules& rules) {
  return ConformanceGate(before, after, rules).run();
}

}  // namespace ew::report

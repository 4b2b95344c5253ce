#include <fmt/format.h>

#include "report/gate/gate.hpp"

namespace ew::report {
namespace {

std::int64_t checked(const CellResult& cell) {
  return cell.counts.passed + cell.counts.failed + cell.counts.expected;
}

std::string checked_text(const CellResult& cell) {
  return fmt::format("{} of {} cases", checked(cell), cell.counts.total());
}

// Prints two different errors with enough digits to tell them apart.
std::pair<std::string, std::string> error_texts(double before, double after) {
  for (int digits = 4;; ++digits) {
    std::pair texts{fmt::format("{:.{}g}", before, digits), fmt::format("{:.{}g}", after, digits)};
    if (texts.first != texts.second) return texts;
  }
}

// `same_cases` says that both runs should have had the same cases, so that their counts compare.
bool checks_less(const CellResult& before, const CellResult& after, bool same_cases) {
  const auto is_whole = [](const CellResult& cell) { return checked(cell) == cell.counts.total(); };
  return checked(after) == 0 || (is_whole(before) && !is_whole(after)) ||
         (same_cases && checked(after) < checked(before));
}

class ConformanceGate {
 public:
  ConformanceGate(const Results& before, const Results& after, const GateRules& rules)
      : before_(before), after_(after), rules_(rules) {}

  GateVerdict run() {
    compare_findings();
    for (const BackendResult& backend : before_.backends) {
      const auto found = std::ranges::find(after_.backends, backend.name, &BackendResult::name);
      compare_cells(backend, found == after_.backends.end() ? BackendResult{} : *found);
    }
    verdict_.subject = fmt::format("the conformance of {} cell(s)", verdict_.compared);
    const Request& x = before_.request;
    const Request& y = after_.request;
    if (x.suite_version != y.suite_version) {
      verdict_.causes.push_back(
          fmt::format("the new file has {} suite version ({}, against {}), with other cases",
                      y.suite_version > x.suite_version ? "a newer" : "an older", y.suite_version,
                      x.suite_version));
    }
    if (x.seed != y.seed) {
      verdict_.causes.push_back(fmt::format("the seeds differ ({} and {})", x.seed, y.seed));
    }
    return std::move(verdict_);
  }

 private:
  std::map<std::string, const Finding*> findings_of(const Results& results) const {
    std::map<std::string, const Finding*> by_key;
    for (const BackendResult& backend : results.backends) {
      for (const Finding& finding : backend.findings) {
        if (rules_.selects(backend.name, finding.cell)) by_key[backend.key(finding)] = &finding;
      }
    }
    return by_key;
  }

  void compare_findings() {
    std::map<std::string, const Finding*> known = findings_of(before_);
    std::size_t kept = 0;
    std::int64_t most = -1;
    for (const auto& [key, finding] : findings_of(after_)) {
      if (known.erase(key) > 0) {
        ++kept;
        continue;
      }
      const std::string diagnosis = fmt::to_string(fmt::join(finding->diagnosis, "; "));
      verdict_.changes.push_back(
          {ChangeKind::new_finding, key, "", fmt::format("{} case(s)", finding->cases),
           diagnosis.empty() ? finding->detail : diagnosis, static_cast<double>(finding->cases)});
      if (finding->cases > most) verdict_.replay = finding->replay;
      most = std::max(most, finding->cases);
    }
    if (kept + known.size() == 0) return;
    verdict_.notes.push_back(
        fmt::format("Of the old findings, {} still show and {} do not.", kept, known.size()));
  }

  void compare_cells(const BackendResult& before, const BackendResult& after) {
    const bool same_cases = before_.request.suite_version == after_.request.suite_version &&
                            before_.request.seed == after_.request.seed &&
                            before_.request.suite == after_.request.suite &&
                            before.vector_bytes == after.vector_bytes;
    std::map<std::string_view, const CellResult*> by_name;
    for (const CellResult& cell : after.cells) by_name[cell.cell] = &cell;
    for (const CellResult& was : before.cells) {
      if (!rules_.selects(before.name, was.cell) || checked(was) == 0) continue;
      ++verdict_.compared;
      const std::string name = before.name + "/" + was.cell;
      if (!by_name.contains(was.cell)) {
        verdict_.changes.push_back({ChangeKind::gone, name, checked_text(was), ""});
        continue;
      }
      const CellResult& is = *by_name[was.cell];
      if (checks_less(was, is, same_cases)) {
        verdict_.changes.push_back(
            {ChangeKind::less_checked, name, checked_text(was), checked_text(is),
             is.counts.skipped > 0 ? fmt::format("{} skipped", is.counts.skipped) : is.declined,
             static_cast<double>(checked(was) - checked(is))});
      }
      if (is.worst_error() > was.worst_error()) {
        const auto [from, to] = error_texts(was.worst_error(), is.worst_error());
        verdict_.changes.push_back({ChangeKind::larger_error, name, from, to, is.worst->case_id,
                                    is.worst_error() - was.worst_error()});
      }
    }
  }

  const Results& before_;
  const Results& after_;
  const GateRules& rules_;
  GateVerdict verdict_;
};

}  // namespace

GateVerdict compare_conformance(const Results& before, const Results& after,
                                const GateRules& rules) {
  return ConformanceGate(before, after, rules).run();
}

}  // namespace ew::report

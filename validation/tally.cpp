#include "validation/tally.hpp"

#include <fmt/format.h>

#include <utility>

#include "validation/judge/evidence.hpp"

namespace ew {
namespace {

Example describe(const Cell& cell, const Sample& sample) {
  return {sample.index,
          bits_text(cell.a, sample.a),
          is_unary(cell.op) ? "" : bits_text(cell.b, sample.b),
          bits_text(cell.out, sample.expected),
          bits_text(cell.out, sample.got),
          sample.error};
}

void report_binades(Type type, const Accuracy& accuracy, CellResult& cell) {
  const int bias = exponent_bias(type);
  const int fields = 2 * (bias + 1);
  for (int index = 0; index < 2 * fields; ++index) {
    const double error = accuracy.by_binade[static_cast<std::size_t>(index)];
    if (error < 0) continue;
    double& worst = (index < fields ? cell.positive : cell.negative)[index % fields - bias];
    worst = std::max(worst, error);
  }
}

}  // namespace

void Tally::record(const CaseResult& result) {
  ++(!result.failures.empty() ? counts.failed
     : result.declined        ? counts.unsupported
                              : counts.passed);
  if (result.declined && declined.view().empty()) declined.assign(*result.declined);

  std::array<bool, kCauseNames.size()> counted{};
  for (const Failure& failure : result.failures) {
    const auto index = static_cast<std::size_t>(failure.cause);
    ByCause& entry = causes[index];
    if (std::exchange(counted[index], true) || entry.cases++ > 0) continue;
    entry.first_case = current;
    entry.detail.assign(failure.detail);
    entry.mismatches = failure.mismatches;
  }

  const auto place = std::find_if(kernels.begin(), kernels.end(), [&](const auto& known) {
    return known.view().empty() || known.view() == result.kernel;
  });
  if (place != kernels.end()) place->assign(result.kernel);
  ++current;
}

void Tally::report(const CaseList& list, CellResult& cell, std::vector<Finding>& findings) const {
  const Cell& which = list.cases.front().cell;
  cell.counts += counts;
  cell.counts.skipped += std::ssize(list.cases) - counts.total();
  if (cell.declined.empty()) cell.declined = declined.view();
  for (const auto& kernel : kernels) {
    if (!kernel.view().empty()) cell.kernels.emplace(kernel.view());
  }
  if (accuracy.worst.error > cell.worst_error()) {
    cell.worst = {case_id(list.cases.at(worst_case)), describe(which, accuracy.worst)};
  }
  if (is_approximate(which)) report_binades(which.a, accuracy, cell);
  if (digested > 0 && digested == list.portable) cell.digest = fmt::format("{:016x}", digest);

  for (std::size_t index = 0; index < causes.size(); ++index) {
    const ByCause& entry = causes[index];
    if (entry.cases == 0) continue;
    const auto known = std::find_if(findings.begin(), findings.end(), [&](const Finding& finding) {
      return finding.cell == cell.cell && finding.cause == kCauseNames[index];
    });
    if (known != findings.end()) {
      known->cases += entry.cases;
      continue;
    }
    Finding finding{.cell = cell.cell,
                    .cause = std::string(kCauseNames[index]),
                    .cases = entry.cases,
                    .case_id = case_id(list.cases.at(entry.first_case)),
                    .detail = std::string(entry.detail.view())};
    const Mismatches& wrong = entry.mismatches;
    for (const Sample& sample : wrong.first) {
      if (std::ssize(finding.examples) < wrong.count) {
        finding.examples.push_back(describe(which, sample));
      }
    }
    findings.push_back(std::move(finding));
  }
}

}  // namespace ew

#include "cli/data/verification_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "core/shapes.hpp"
#include "support/printable_text.hpp"

namespace ew::cli {
namespace {

std::string error_text(double error) {
  return std::isinf(error) ? "beyond any bound" : fmt::format("{:.4g} ULP", error);
}

std::string format_diagnoses(const Problem& problem, const TensorVerdict& verdict) {
  std::string text;
  std::multimap<Severity, const MismatchSummary*> by_severity;
  for (const auto& [symptom, group] : verdict.by_symptom) {
    by_severity.emplace(group.severity(), &group);
  }
  for (const auto& [severity, group] : by_severity) {
    const std::vector<std::string> phrases = group->describe(problem.cell, 0);
    text +=
        fmt::format("diagnosis of {}: {} (severity {})\n  such as {}\n",
                    group->count() == verdict.mismatches ? "all" : std::to_string(group->count()),
                    phrases.empty() ? "no pattern" : fmt::to_string(fmt::join(phrases, "; ")),
                    name(severity), sample_text(problem, group->samples().front()));
  }
  return text;
}

std::string format_verdict(const Problem& problem, const std::string& contract,
                           const TensorVerdict& verdict) {
  std::string text = fmt::format(
      "{} {} {} to {}: {} of {} elements mismatch\n", name(problem.cell),
      to_string(problem.out.shape), verdict.mismatches == 0 ? "conforms" : "does not conform",
      contract, verdict.mismatches, problem.all().end - verdict.unjudged);
  const bool in_ulp = is_float(problem.cell.out) && verdict.bound > 0;
  for (const JudgedElement& sample : verdict.first) {
    text += fmt::format("  {}{}\n", sample_text(problem, sample),
                        in_ulp ? " (" + error_text(sample.error) + ")" : "");
  }
  if (const std::int64_t more = verdict.mismatches - std::ssize(verdict.first); more > 0) {
    text += fmt::format("  and {} more\n", more);
  }
  if (verdict.unjudged > 0) {
    text += fmt::format("not judged: {} outside the contract's input ranges\n", verdict.unjudged);
  }
  if (in_ulp && verdict.worst.error > 0) {
    text += fmt::format("worst error: {} ({} allows {} ULP) {}\n", error_text(verdict.worst.error),
                        contract, verdict.bound, sample_text(problem, verdict.worst));
  }
  return text + format_diagnoses(problem, verdict);
}

}  // namespace

std::string format_verification(const Verification& verification, const VerifyRequest& request) {
  const auto& [problem, contract, verdict, fails] = verification;
  std::string text = format_verdict(problem, printable_text(contract), verdict);
  if (verdict.mismatches == 0 || fails) return text;
  return text + fmt::format("Every mismatch is below --fail-on {}, so this does not fail.\n",
                            request.fail_on);
}

}  // namespace ew::cli

#include <fmt/format.h>

#include <cmath>

#include "cli/commands.hpp"
#include "core/shapes.hpp"
#include "validation/harness/verify.hpp"

namespace ew::cli {
namespace {

std::string error_text(double error) {
  return std::isinf(error) ? "beyond any bound" : fmt::format("{:.4g} ULP", error);
}

void print_diagnoses(const Problem& problem, const TensorVerdict& verdict) {
  for (const auto& [symptom, mismatches] : verdict.by_symptom) {
    const std::vector<std::string> phrases = mismatches.describe(problem.cell, 0);
    if (phrases.empty() && verdict.by_symptom.size() == 1) return;
    fmt::print(
        "diagnosis of {}: {}\n  such as {}\n",
        mismatches.count() == verdict.mismatches ? "all" : std::to_string(mismatches.count()),
        phrases.empty() ? "no pattern" : fmt::to_string(fmt::join(phrases, "; ")),
        sample_text(problem, mismatches.samples().front()));
  }
}

void print_verdict(const Problem& problem, const std::string& contract,
                   const TensorVerdict& verdict) {
  fmt::print("{} {} {} to {}: {} of {} elements mismatch\n", name(problem.cell),
             to_string(problem.out.shape),
             verdict.mismatches == 0 ? "conforms" : "does not conform", contract,
             verdict.mismatches, problem.all().end - verdict.unjudged);
  const bool in_ulp = is_float(problem.cell.out) && verdict.bound > 0;
  for (const JudgedElement& sample : verdict.first) {
    fmt::print("  {}{}\n", sample_text(problem, sample),
               in_ulp ? " (" + error_text(sample.error) + ")" : "");
  }
  if (const std::int64_t more = verdict.mismatches - std::ssize(verdict.first); more > 0) {
    fmt::print("  and {} more\n", more);
  }
  if (verdict.unjudged > 0) {
    fmt::print("not judged: {} outside the contract's input ranges\n", verdict.unjudged);
  }
  if (in_ulp && verdict.worst.error > 0) {
    fmt::print("worst error: {} ({} allows {} ULP) {}\n", error_text(verdict.worst.error), contract,
               verdict.bound, sample_text(problem, verdict.worst));
  }
  print_diagnoses(problem, verdict);
}

}  // namespace

Exit execute(const VerifyOptions& options) {
  const auto [problem, contract, verdict] = verify(options);
  print_verdict(problem, contract, verdict);
  return verdict.mismatches == 0 ? kConforms : kDoesNotConform;
}

}  // namespace ew::cli

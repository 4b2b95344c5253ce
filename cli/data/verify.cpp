#include <fmt/format.h>

#include <cmath>

#include "cli/commands.hpp"
#include "cli/data/request.hpp"
#include "core/shapes.hpp"
#include "validation/judge/compare.hpp"

namespace ew::cli {
namespace {

bool is_bool(const TensorSource& source) { return source.dtype() && source.dtype()->kind == 'b'; }

Status check_got(const TensorSource& got, const Problem& problem, const OpOptions& options) {
  const TensorInfo& out = problem.out;
  const bool flat_list = !got.dtype() && got.shape() == Shape{problem.all().end};
  if (got.shape() != out.shape && !flat_list) {
    return invalid(fmt::format("{} has shape {}, but the output has shape {}", got.label(),
                               to_string(got.shape()), to_string(out.shape)));
  }
  if (!got.dtype() || got.dtype() == npy::dtype_of(out.type)) return {};
  const bool converts = is_bool(got) ? is_comparison(problem.cell.op)
                                     : options.type.has_value() || options.out_type.has_value();
  if (converts) return {};
  return invalid(fmt::format(
      "{} holds {}, but the output of {} is {}{}", got.label(), name(*got.dtype()),
      name(problem.cell), name(out.type),
      is_bool(got) ? "" : "; --out-type chooses the output's type, and reads the file as that"));
}

std::string error_text(double error) {
  return std::isinf(error) ? "beyond any bound" : fmt::format("{:.4g} ULP", error);
}

void print_diagnoses(const Problem& problem, const Comparison& comparison) {
  for (const auto& [symptom, evidence] : comparison.by_symptom) {
    const std::vector<std::string> phrases = evidence.describe(problem.cell, 0);
    if (phrases.empty() && comparison.by_symptom.size() == 1) return;
    fmt::print("diagnosis of {}: {}\n  such as {}\n",
               evidence.count() == comparison.mismatches ? "all" : std::to_string(evidence.count()),
               phrases.empty() ? "no pattern" : fmt::to_string(fmt::join(phrases, "; ")),
               sample_text(problem, evidence.samples().front()));
  }
}

void print_comparison(const Problem& problem, const std::string& contract,
                      const Comparison& comparison) {
  fmt::print("{} {} {} to {}: {} of {} elements mismatch\n", name(problem.cell),
             to_string(problem.out.shape),
             comparison.mismatches == 0 ? "conforms" : "does not conform", contract,
             comparison.mismatches, problem.all().end - comparison.unjudged);
  const bool in_ulp = is_float(problem.cell.out) && comparison.bound > 0;
  for (const Sample& sample : comparison.first) {
    fmt::print("  {}{}\n", sample_text(problem, sample),
               in_ulp ? " (" + error_text(sample.error) + ")" : "");
  }
  if (const std::int64_t more = comparison.mismatches - std::ssize(comparison.first); more > 0) {
    fmt::print("  and {} more\n", more);
  }
  if (comparison.unjudged > 0) {
    fmt::print("not judged: {} outside the contract's input ranges\n", comparison.unjudged);
  }
  if (in_ulp && comparison.worst.error > 0) {
    fmt::print("worst error: {} ({} allows {} ULP) {}\n", error_text(comparison.worst.error),
               contract, comparison.bound, sample_text(problem, comparison.worst));
  }
  print_diagnoses(problem, comparison);
}

}  // namespace

Exit execute(const VerifyOptions& options) {
  const Contract contract = load_contract(options.contract).value();
  DataRequest request(options.data);
  const Problem& problem = request.problem();
  TensorSource got("--got", options.got);
  check_got(got, problem, options.data.op_options).check();

  const DataRequest::Inputs inputs = request.load();
  const PageAlignedBytes out = got.load(problem.out.type);
  const Comparison comparison =
      compare(problem, {inputs.a.data(), inputs.b.data(), out.data()}, problem.all(),
              contract.of(problem.cell), is_bool(got) ? 1 : options.true_value);
  if (comparison.unjudged > 0 && comparison.unjudged == problem.all().end) {
    throw Error(invalid(fmt::format(
        "nothing could be checked: every input is outside the ranges of {}", contract.name)));
  }
  print_comparison(problem, contract.name, comparison);
  return comparison.mismatches == 0 ? kConforms : kDoesNotConform;
}

}  // namespace ew::cli

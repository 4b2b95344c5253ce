#include <fmt/core.h>

#include <array>
#include <cmath>

#include "cli/commands.hpp"
#include "cli/data/request.hpp"
#include "core/names.hpp"
#include "core/shapes.hpp"
#include "reference/compare.hpp"
#include "reference/error.hpp"
#include "support/elements.hpp"

namespace ew::cli {
namespace {

constexpr std::array<std::string_view, 1> kVerifyContracts = {"strict"};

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

void print_comparison(const Problem& problem, const reference::Comparison& comparison) {
  fmt::print("{} {} {}: {} of {} elements mismatch\n", name(problem.cell),
             to_string(problem.out.shape),
             comparison.mismatches == 0 ? "conforms" : "does not conform", comparison.mismatches,
             problem.all().end);
  for (const reference::Sample& sample : comparison.first) {
    fmt::print("  {}{}\n", sample_text(problem, sample),
               comparison.worst ? " (" + error_text(sample.error) + ")" : "");
  }
  if (const std::int64_t more = comparison.mismatches - std::ssize(comparison.first); more > 0) {
    fmt::print("  and {} more\n", more);
  }
  if (comparison.worst) {
    fmt::print("worst error: {} (strict allows {} ULP) {}\n", error_text(comparison.worst->error),
               reference::strict_ulp_bound(problem.cell.out),
               sample_text(problem, *comparison.worst));
  }
}

}  // namespace

Exit execute(const VerifyOptions& options) {
  find_named("contract", options.contract, kVerifyContracts, std::identity()).status().check();
  DataRequest request(options.data);
  const Problem& problem = request.problem();
  TensorSource got("--got", options.got);
  check_got(got, problem, options.data.op_options).check();

  const DataRequest::Inputs inputs = request.load();
  const PageAlignedBytes out = got.load(problem.out.type);
  const reference::Comparison comparison =
      reference::compare(problem, {inputs.a.data(), inputs.b.data(), out.data()}, problem.all(),
                         is_bool(got) ? 1 : options.true_value);
  print_comparison(problem, comparison);
  return comparison.mismatches == 0 ? kConforms : kDoesNotConform;
}

}  // namespace ew::cli

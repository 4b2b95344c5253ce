#include "validation/harness/verify.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/shapes.hpp"
#include "validation/harness/data/compute.hpp"
#include "validation/harness/data/data_problem.hpp"
#include "validation/judge/contract_scales.hpp"
#include "validation/plugin/catalogue.hpp"

namespace ew {
namespace {

bool is_bool(const TensorSource& source) { return source.dtype() && source.dtype()->kind == 'b'; }

Status check_got(const TensorSource& got, const Problem& problem, const OpOptions& options) {
  const TensorInfo& out = problem.out;
  const bool flat_list = got.is_list() && got.shape() == Shape{problem.all().end};
  if (got.shape() != out.shape && !flat_list) {
    return invalid(fmt::format("{} has shape {}, but the output has shape {}", got.label(),
                               to_string(got.shape()), to_string(out.shape)));
  }
  if (!got.dtype() || got.dtype() == npy::dtype_of(out.type)) return {};
  // NumPy has no bf16, and a C program keeps its bools in bytes.
  if ((out.type == Type::bf16 && got.dtype()->kind == 'f') ||
      (out.type == Type::boolean && got.dtype() == npy::dtype_of(Type::u8)))
    return {};
  const bool converts = is_bool(got) ? is_comparison(problem.cell.op)
                                     : options.type.has_value() || options.out_type.has_value();
  if (converts) return {};
  return invalid(fmt::format(
      "{} holds {}, but the output of {} is {}{}", got.label(), name(*got.dtype()),
      name(problem.cell), name(out.type),
      is_bool(got) ? "" : "; --out-type chooses the output's type, and reads the file as that"));
}

}  // namespace

Verification verify(const VerifyRequest& request) {
  const Contract contract = load_contract(request.contract).value();
  const Severity fail_on = parse_severity(request.fail_on).value();
  if (!request.against && (!request.settings.flags().empty() || request.timeout))
    throw Error(invalid("--timeout and the back-end options are for --against"));
  DataProblem data(request.data);
  const Problem& problem = data.problem();
  check_scales(contract, problem).check();
  TensorSource got("--got", request.got);
  check_got(got, problem, request.data.op_options).check();

  const PerInput<const void*> inputs = data.load();
  const PageAlignedBytes out = got.load(problem.out.type);
  const int true_value = is_bool(got) ? 1 : request.true_value;
  Evaluation expected;
  if (request.against) {
    const BackendEntry oracle =
        named_backends(all_backends(request.settings).value(), {*request.against}).value().front();
    expected = compute_isolated(
        oracle, problem, inputs,
        {1, request.timeout, request.data.op_options.rounding.has_value(), true_value});
  }
  TensorVerdict verdict =
      judge_tensor(problem, {inputs, out.data()}, problem.all(), contract.of(problem.cell),
                   true_value, expected.elements.get());
  if (verdict.unjudged > 0 && verdict.unjudged == problem.all().end) {
    throw Error(invalid(fmt::format(
        "nothing could be checked: every input is outside the ranges of {}", contract.name)));
  }
  const bool fails = std::ranges::any_of(verdict.by_symptom, [&](const auto& group) {
    return fails_on(fail_on, group.second.severity());
  });
  return {problem, contract.name + (request.against ? " against " + *request.against : ""),
          std::move(verdict), fails};
}

}  // namespace ew

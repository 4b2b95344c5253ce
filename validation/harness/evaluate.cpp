#include "validation/harness/evaluate.hpp"

#include "core/shapes.hpp"
#include "validation/harness/data/data_problem.hpp"
#include "validation/harness/output_paths.hpp"
#include "validation/plugin/catalogue.hpp"
#include "validation/process/child.hpp"
#include "validation/process/isolated_job.hpp"
#include "validation/process/shared_memory.hpp"

namespace ew {
namespace {

void compute(const BackendEntry& entry, DataProblem& data, const EvalRequest& request, void* out) {
  const auto check = [&](const Status& status) {
    if (!status) throw Error({status.code(), entry.name + ": " + status.reason()});
  };
  const std::string who = "back end " + entry.name;
  blame(who, Patience::starting_up);
  const auto backend = open_backend(entry);
  blame("reading the inputs", Patience::unlimited);
  const PerInput<const void*> inputs = data.load();
  blame(who);
  Problem problem = data.problem();
  if (!request.data.op_options.rounding) {
    problem.parameters.rounding =
        backend->declaration_for(problem).rounding.value_or(problem.parameters.rounding);
  }
  const auto prepared = backend->prepare(problem, {request.threads});
  check(prepared.status());
  check((*prepared)->run({inputs, out}, problem.all()).status);
}

BackendEntry backend_to_evaluate(const EvalRequest& request) {
  const std::vector<BackendEntry> entries = all_backends(request.settings).value();
  if (request.backend || request.settings.plugins.empty()) {
    return named_backends(entries, {request.backend.value_or("reference")}).value().front();
  }
  const std::vector<BackendEntry> own = default_backends(entries);
  if (own.size() == 1) return own.front();
  std::string names;
  for (const BackendEntry& entry : own) names += " " + entry.name;
  throw Error(invalid("choose one of the plug-ins' back ends with --backend:" + names));
}

}  // namespace

Evaluation evaluate(const EvalRequest& request) {
  const BackendEntry entry = backend_to_evaluate(request);
  DataProblem data(request.data);
  std::vector<Text> inputs(request.settings.plugins.begin(), request.settings.plugins.end());
  inputs.insert(inputs.end(), request.data.inputs.begin(), request.data.inputs.end());
  check_output(request.output, inputs);

  const TensorInfo& out = data.problem().out;
  // The spare page also gives an empty tensor an address.
  Evaluation result{out, bytes_shared_with_forks(static_cast<std::size_t>(span_bytes(out)) + 4096)};
  const double timeout = request.timeout.value_or(timeout_for(data.problem().all().end));
  run_isolated("back end " + entry.name, timeout, [&] {
    compute(entry, data, request, result.elements.get());
    return 0;
  });
  if (request.output) npy::write(*request.output, out, result.elements.get()).check();
  return result;
}

}  // namespace ew

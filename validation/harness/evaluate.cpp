#include "validation/harness/evaluate.hpp"

#include "validation/harness/data/data_problem.hpp"
#include "validation/harness/output_paths.hpp"
#include "validation/plugin/catalogue.hpp"

namespace ew {
namespace {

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

  Evaluation result = compute_isolated(
      entry, data.problem(), data.load(),
      {request.threads, request.timeout, request.data.op_options.rounding.has_value()});
  if (request.output) npy::write(*request.output, result.tensor, result.elements.get()).check();
  return result;
}

}  // namespace ew

#include <unistd.h>

#include <cstdio>

#include "cli/commands.hpp"
#include "cli/common/output.hpp"
#include "cli/common/worker.hpp"
#include "cli/data/request.hpp"
#include "core/shapes.hpp"
#include "validation/plugin/catalogue.hpp"

namespace ew::cli {
namespace {

PageAlignedBytes compute(const BackendEntry& entry, DataRequest& request,
                         const EvalOptions& options) {
  const auto check = [&](const Status& status) {
    if (!status) throw Error({status.code(), entry.name + ": " + status.reason()});
  };
  const auto backend = open_backend(entry);
  Problem problem = request.problem();
  if (!options.data.op_options.rounding) {
    problem.rounding = backend->info().rounding.value_or(problem.rounding);
  }
  const auto prepared = backend->prepare(problem, {options.threads});
  check(prepared.status());

  const DataRequest::Inputs inputs = request.load();
  PageAlignedBytes out(static_cast<std::size_t>(span_bytes(problem.out)));
  check((*prepared)->run({inputs.a.data(), inputs.b.data(), out.data()}, problem.all()).status);
  return out;
}

Exit evaluate(const BackendEntry& entry, DataRequest& request, const EvalOptions& options) {
  // What a plug-in prints must not mix with the result.
  const int output = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  const PageAlignedBytes out = compute(entry, request, options);
  std::fflush(stdout);
  dup2(output, STDOUT_FILENO);

  const Problem& problem = request.problem();
  if (options.output) {
    npy::write(*options.output, problem.out, out.data()).check();
  } else {
    print_tensor(problem.out, out.data());
  }
  return kConforms;
}

BackendEntry backend_to_evaluate(const EvalOptions& options) {
  const std::vector<BackendEntry> entries = all_backends(options.settings).value();
  if (options.backend || options.settings.plugins.empty()) {
    return find_backend(entries, options.backend.value_or("reference")).value();
  }
  const std::vector<BackendEntry> own = default_backends(entries);
  if (own.size() == 1) return own.front();
  std::string names;
  for (const BackendEntry& entry : own) names += " " + entry.name;
  throw Error(invalid("choose one of the plug-ins' back ends with --backend:" + names));
}

}  // namespace

Exit execute(const EvalOptions& options) {
  const BackendEntry entry = backend_to_evaluate(options);
  DataRequest request(options.data);
  std::vector<Text> inputs(options.settings.plugins.begin(), options.settings.plugins.end());
  inputs.insert(inputs.end(), {options.data.a, options.data.b});
  check_output(options.output, inputs);
  return run_in_worker("back end " + entry.name, [&] { return evaluate(entry, request, options); });
}

}  // namespace ew::cli

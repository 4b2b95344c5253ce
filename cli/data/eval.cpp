#include "cli/commands.hpp"
#include "cli/data/request.hpp"
#include "core/shapes.hpp"
#include "support/child.hpp"
#include "support/files.hpp"

namespace ew::cli {
namespace {

void evaluate(const BackendEntry& entry, DataRequest& request, const EvalOptions& options) {
  const auto check = [&](const Status& status) {
    if (status) return;
    const char* joint = status.code() == Code::unavailable ? " is not available: " : ": ";
    throw Error({status.code(), "back end " + entry.name + joint + status.reason()});
  };
  const Problem& problem = request.problem();
  const auto backend = entry.open();
  check(backend.status());
  const auto prepared = (*backend)->prepare(problem, {options.threads});
  check(prepared.status());

  const DataRequest::Inputs inputs = request.load();
  const PageAlignedBytes out(static_cast<std::size_t>(span_bytes(problem.out)));
  check((*prepared)->run({inputs.a.data(), inputs.b.data(), out.data()}, problem.all()).status);
  if (options.output) {
    npy::write(*options.output, problem.out, out.data()).check();
  } else {
    print_tensor(problem.out, out.data());
  }
}

}  // namespace

Exit execute(const EvalOptions& options) {
  const BackendEntry entry =
      find_backend(builtin_backends(options.settings), options.backend).value();
  DataRequest request(options.data);
  if (options.output) check_writable(*options.output).check();
  run_in_child("back end " + entry.name, [&] { evaluate(entry, request, options); }).check();
  return kConforms;
}

}  // namespace ew::cli

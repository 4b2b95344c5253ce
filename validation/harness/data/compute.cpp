#include "validation/harness/data/compute.hpp"

#include <algorithm>

#include "core/shapes.hpp"
#include "validation/backends/builtin.hpp"
#include "validation/process/child.hpp"
#include "validation/process/isolated_job.hpp"
#include "validation/process/shared_memory.hpp"

namespace ew {
namespace {

void compute(const BackendEntry& entry, Problem problem, const Buffers& buffers,
             const ComputeSettings& settings) {
  const auto check = [&](const Status& status) {
    if (!status) throw Error({status.code(), entry.name + ": " + status.reason()});
  };
  const auto backend = open_backend(entry);
  blame("back end " + entry.name);
  if (!settings.keep_rounding) {
    problem.parameters.rounding =
        backend->declaration_for(problem).rounding.value_or(problem.parameters.rounding);
  }
  const auto prepared = backend->prepare(problem, {settings.threads});
  check(prepared.status());
  check((*prepared)->run(buffers, problem.all()).status);
  if (!settings.true_value || !is_comparison(problem.cell.op)) return;
  auto* const out = static_cast<std::uint8_t*>(buffers.out);
  std::replace(out, out + problem.all().end, backend->info().true_value, *settings.true_value);
}

}  // namespace

Evaluation compute_isolated(const BackendEntry& entry, const Problem& problem,
                            const PerInput<const void*>& inputs, const ComputeSettings& settings) {
  // The spare page also gives an empty tensor an address.
  Evaluation result{problem.out, bytes_shared_with_forks(
                                     static_cast<std::size_t>(span_bytes(problem.out)) + 4096)};
  run_isolated("back end " + entry.name, settings.timeout.value_or(timeout_for(problem.all().end)),
               [&] {
                 compute(entry, problem, {inputs, result.elements.get()}, settings);
                 return 0;
               });
  return result;
}

}  // namespace ew

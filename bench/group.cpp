#include "bench/group.hpp"

#include "bench/copy.hpp"
#include "bench/tensors.hpp"
#include "validation/results/json.hpp"

namespace ew::bench {
namespace {

Subject kernel_subject(std::string name, const Contender& contender, const Problem& problem,
                       const Tensors& tensors, int threads) {
  Result<std::unique_ptr<Prepared>> prepared = contender.backend->prepare(problem, {threads});
  if (!prepared) return {std::move(name), "", prepared.status()};
  const std::shared_ptr<Prepared> kernel = std::move(*prepared);
  const Result<std::string> wrong = tensors.check(*kernel, contender.backend->info().true_value);
  const bool exact = wrong && wrong->empty();
  const bool rejected = wrong && !exact && !contender.is_peer;
  return {std::move(name), kernel->kernel_name() + (exact ? "" : ", inexact"),
          rejected ? Status(Code::failed, *wrong) : wrong.status(),
          [kernel, buffers = tensors.buffers(), all = problem.all()](std::int64_t times) {
            while (times-- > 0) kernel->run(buffers, all).status.check();
          }};
}

Json facts_of(const Problem& problem, const Group& group) {
  Json facts = {{"elements", group.elements}, {"bytes", group.bytes}};
  facts["shapes"].push_back(problem.a.shape);
  if (!problem.unary()) facts["shapes"].push_back(problem.b.shape);
  const auto add_quantization = [&](const char* role, const TensorInfo& tensor) {
    if (!is_quantized(tensor.type)) return;
    facts["quantization"][role] = {tensor.quantization.scale, tensor.quantization.zero_point};
  };
  add_quantization("a", problem.a);
  if (!problem.unary()) add_quantization("b", problem.b);
  add_quantization("out", problem.out);
  return facts;
}

}  // namespace

std::string benchmark_name(const std::string& backend, const Cell& cell, const Workload& workload,
                           int threads) {
  return backend + "/" + name(cell) + "/" + std::string(workload.name) +
         (threads > 1 ? "/threads:" + std::to_string(threads) : "");
}

Group measure(const Problem& problem, const Workload& workload,
              const std::vector<Contender>& contenders, int threads, Timer& timer) {
  const auto name_on = [&](const std::string& backend) {
    return benchmark_name(backend, problem.cell, workload, threads);
  };
  const Tensors tensors(problem);
  const Copy copy(tensors.bytes(), threads);
  Group group{problem.all().end, tensors.bytes(), {}};
  for (const Contender& contender : contenders) {
    group.subjects.push_back(
        kernel_subject(name_on(contender.name), contender, problem, tensors, threads));
  }
  group.subjects.push_back({name_on("copy"), "memcpy", {}, [&](std::int64_t times) {
                              while (times-- > 0) copy.run();
                            }});
  timer.time(group.subjects, facts_of(problem, group));
  // They point at the tensors, which end here.
  for (Subject& subject : group.subjects) subject.repeat = nullptr;
  return group;
}

}  // namespace ew::bench

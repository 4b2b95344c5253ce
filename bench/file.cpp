#include "bench/file.hpp"

#include <utility>

namespace ew::bench {
namespace {

BenchmarkFacts facts_of(const Group& group, const Subject& subject) {
  const Problem& problem = group.benchmark.problem;
  BenchmarkFacts facts{.backend = subject.backend,
                       .cell = name(problem.cell),
                       .workload = group.benchmark.workload,
                       .kernel = subject.kernel,
                       .elements = problem.all().end,
                       .bytes = static_cast<std::int64_t>(group.bytes),
                       .coarse = subject.coarse,
                       .configure_ns = subject.configure_ns};
  const auto add_quantization = [&](std::string_view role, const TensorInfo& tensor) {
    if (!is_quantized(tensor.type)) return;
    facts.quantization[std::string(role)] = {tensor.quantization.scale,
                                             tensor.quantization.zero_point};
  };
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    facts.shapes.push_back(problem.inputs[i].shape);
    add_quantization(kInputNames[i], problem.inputs[i]);
  }
  add_quantization("out", problem.out);
  if (is_quantized(problem.out.type)) facts.rounding = name(problem.parameters.rounding);
  if (!subject.inexact.empty()) facts.inexact = subject.inexact;
  return facts;
}

BenchRecord bench_record_of(const Subject& subject) {
  return {.name = subject.name,
          .failed = !subject.status,
          .error = subject.status.reason(),
          .unsupported = subject.status.code() == Code::unsupported,
          .instructions = subject.instructions,
          .cycles = static_cast<std::int64_t>(subject.cost),
          .unmodelled = subject.unmodelled};
}

}  // namespace

BenchContext start_context(Measure measure, const BenchRequest& request,
                           const std::optional<std::string>& device_label) {
  const Results run = start_results({}, device_label);
  return {run.ewcheck_version, run.compiler, run.device, measure, request, run.started};
}

std::string file_text(BenchContext context, const std::vector<Contender>& contenders,
                      const std::vector<Group>& groups) {
  if (context.measure == Measure::timed) {
    context.cores = allowed_cores();
  } else {
    // Counts are committed as baselines, so the file must not depend on the host that ran QEMU.
    context.device.cores = 1;
    context.device.caches.clear();
    context.device.emulated = true;
  }
  for (const Contender& contender : contenders) {
    const BackendInfo info = contender.backend->info();
    context.backends.push_back({contender.name, !is_ours(contender.origin), info.version,
                                info.vector_bytes, info.features, info.device,
                                contender.baseline_of});
  }
  std::string timer_context;
  std::vector<MeasuredBenchmark> benchmarks;
  for (const Group& group : groups) {
    if (!group.timer_context.empty()) timer_context = group.timer_context;
    for (const Subject& subject : group.subjects) {
      benchmarks.push_back({facts_of(group, subject), bench_record_of(subject), subject.timings});
    }
  }
  return write_benchmarks(std::move(context), timer_context, std::move(benchmarks));
}

}  // namespace ew::bench

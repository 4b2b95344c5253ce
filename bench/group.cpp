#include "bench/group.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "bench/arm/trace.hpp"
#include "bench/copy.hpp"
#include "bench/tensors.hpp"
#include "bench/timer.hpp"

namespace ew::bench {
namespace {

// A library with one rounding mode is measured in that mode.
Problem problem_for(const Contender& contender, Problem problem) {
  problem.rounding = contender.backend->info().rounding.value_or(problem.rounding);
  return problem;
}

// Adds the contender's subject. Returns its kernel if that may be measured, and otherwise null.
std::shared_ptr<Prepared> enter(Group& group, const Contender& contender, const Tensors& tensors,
                                int threads) {
  Subject& subject =
      group.subjects.emplace_back(Subject{benchmark_name(contender.name, group.benchmark, threads),
                                          contender.name, contender.origin != Origin::builtin});
  const Problem problem = problem_for(contender, group.benchmark.problem);
  Result<std::unique_ptr<Prepared>> kernel = contender.backend->prepare(problem, {threads});
  subject.status = kernel.status();
  if (!kernel) return nullptr;
  subject.kernel = (*kernel)->kernel_name();
  const Verdict verdict = tensors.check(**kernel, problem, contender.backend->info().true_value);
  subject.status = verdict.status;
  if (subject.peer) {
    subject.inexact = verdict.miss;
    subject.coarse = verdict.coarse;
  } else if (subject.status && !verdict.miss.empty()) {
    subject.status = {Code::failed, "wrong " + verdict.miss};
  }
  return subject.status ? std::move(*kernel) : nullptr;
}

// The fastest of up to 16 calls, fewer if they are slow.
double configure_nanoseconds(Backend& backend, const Problem& problem, int threads) {
  using Clock = std::chrono::steady_clock;
  double best = INFINITY;
  double total = 0;
  for (int call = 0; call < 16 && total < 2e6; ++call) {
    const Clock::time_point start = Clock::now();
    const auto kernel = backend.prepare(problem, {threads});
    const double taken = std::chrono::duration<double, std::nano>(Clock::now() - start).count();
    best = std::min(best, taken);
    total += taken;
  }
  return best;
}

}  // namespace

Group time_group(const Benchmark& benchmark, const std::vector<Contender>& contenders,
                 int threads) {
  const Tensors tensors(benchmark.problem);
  Group group{benchmark, tensors.bytes()};
  std::vector<Repeat> repeats;
  for (const Contender& contender : contenders) {
    const std::shared_ptr<Prepared> kernel = enter(group, contender, tensors, threads);
    if (kernel) {
      group.subjects.back().configure_ns = configure_nanoseconds(
          *contender.backend, problem_for(contender, benchmark.problem), threads);
    }
    repeats.emplace_back(
        [kernel, buffers = tensors.buffers(), all = benchmark.problem.all()](std::int64_t times) {
          Prepared& prepared = *kernel;
          while (times-- > 0) prepared.run(buffers, all).status.check();
        });
  }
  const Copy copy(tensors.bytes(), threads);
  group.subjects.push_back({benchmark_name("copy", benchmark, threads), "copy", false, "memcpy"});
  repeats.emplace_back([&](std::int64_t times) {
    while (times-- > 0) copy.run();
  });
  time_subjects(group, repeats);
  return group;
}

Group count_group(const Benchmark& benchmark, const std::vector<Contender>& contenders,
                  Measure measure) {
  const Tensors tensors(benchmark.problem);
  Group group{benchmark, tensors.bytes()};
  for (const Contender& contender : contenders) {
    // The check's run has bound the library's symbols and done whatever else it does once.
    const std::shared_ptr<Prepared> kernel = enter(group, contender, tensors, 1);
    if (!kernel) continue;
    Subject& subject = group.subjects.back();
    Result<Trace> trace = trace_run(*kernel, tensors.buffers(), benchmark.problem.all(),
                                    measure == Measure::modelled);
    subject.status = trace.status();
    if (!trace) continue;
    subject.instructions = trace->instructions;
    subject.cost = static_cast<double>(trace->instructions);
    subject.stream = std::move(trace->stream);
  }
  return group;
}

}  // namespace ew::bench

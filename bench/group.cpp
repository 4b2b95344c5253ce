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
  problem.parameters.rounding =
      contender.backend->info().rounding.value_or(problem.parameters.rounding);
  return problem;
}

// Prepares the back end's kernel, checks its output, and adds it to the group. Returns the kernel
// if it may be measured, and otherwise null.
std::shared_ptr<Prepared> add_checked_kernel(Group& group, const Contender& contender,
                                             const Tensors& tensors, int threads,
                                             Announce announce) {
  Subject& subject =
      group.subjects.emplace_back(Subject{benchmark_name(contender.name, group.benchmark, threads),
                                          contender.name, contender.origin != Origin::builtin});
  announce(subject.name);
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

// Returns the time of the fastest of 16 calls to `prepare`, or of fewer calls if they are slow.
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

// Sets up and checks the benchmark on each back end, and appends to `repeats` a function that runs
// it.
Group prepare_timing(const Benchmark& benchmark, const std::vector<Contender>& contenders,
                     int threads, Announce announce, std::vector<Repeat>& repeats) {
  const auto tensors = std::make_shared<const Tensors>(benchmark.problem);
  Group group{benchmark, Tensors::bytes_for(benchmark.problem)};
  for (const Contender& contender : contenders) {
    const std::shared_ptr<Prepared> kernel =
        add_checked_kernel(group, contender, *tensors, threads, announce);
    if (kernel) {
      group.subjects.back().configure_ns = configure_nanoseconds(
          *contender.backend, problem_for(contender, benchmark.problem), threads);
    }
    repeats.emplace_back([tensors, kernel, announce, name = group.subjects.back().name,
                          all = benchmark.problem.all()](std::int64_t times) {
      announce(name);
      const Buffers buffers = tensors->buffers();
      Prepared& prepared = *kernel;
      while (times-- > 0) prepared.run(buffers, all).status.check();
    });
  }
  group.subjects.push_back({benchmark_name("copy", benchmark, threads), "copy", false, "memcpy"});
  repeats.emplace_back([copy = std::make_shared<Copy>(group.bytes, threads)](std::int64_t times) {
    while (times-- > 0) copy->run();
  });
  return group;
}

}  // namespace

std::vector<Group> time_batch(std::span<const Benchmark> benchmarks,
                              const std::vector<Contender>& contenders, int threads,
                              Announce announce) {
  std::vector<Group> groups;
  std::vector<Repeat> repeats;
  std::size_t bytes = 0;
  std::size_t timed = 0;
  for (const Benchmark& benchmark : benchmarks) {
    bytes += Tensors::bytes_for(benchmark.problem);
    if (!groups.empty() && (bytes > kBatchBytes || timed >= kBatchSubjects)) break;
    groups.push_back(prepare_timing(benchmark, contenders, threads, announce, repeats));
    timed += groups.back().measured();
  }
  time_subjects(groups, repeats);
  return groups;
}

Group count_group(const Benchmark& benchmark, const std::vector<Contender>& contenders,
                  Measure measure, Announce announce) {
  const Tensors tensors(benchmark.problem);
  Group group{benchmark, Tensors::bytes_for(benchmark.problem)};
  for (const Contender& contender : contenders) {
    // The check's run has bound the library's symbols and done whatever else it does once.
    const std::shared_ptr<Prepared> kernel =
        add_checked_kernel(group, contender, tensors, 1, announce);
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

#include "bench/group.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "bench/arm/trace.hpp"
#include "bench/copy.hpp"
#include "bench/tensors.hpp"
#include "bench/timer.hpp"
#include "validation/judge/contract_scales.hpp"

namespace ew::bench {
namespace {

// A kernel with one rounding mode is measured in that mode.
Problem problem_for(const Contender& contender, Problem problem) {
  if (!is_quantized(problem.cell.out)) return problem;
  problem.parameters.rounding =
      contender.backend->declaration_for(problem).rounding.value_or(problem.parameters.rounding);
  return problem;
}

// Destroying a kernel runs the back end's code too, at a time when another may have been announced.
std::shared_ptr<Prepared> announced_on_release(std::unique_ptr<Prepared> kernel,
                                               const std::string& name, Announce announce) {
  return {kernel.release(), [name, announce](Prepared* released) {
            announce(name, Patience::timeout);
            std::default_delete<Prepared>()(released);
            announce(name, Patience::unlimited);
          }};
}

// Prepares the back end's kernel, checks its output, and adds it to the group. Returns the kernel
// if it may be measured, and otherwise null.
std::shared_ptr<Prepared> add_checked_kernel(Group& group, const Contender& contender,
                                             const Tensors& tensors, const Conditions& conditions) {
  Subject& subject = group.subjects.emplace_back(
      Subject{benchmark_name(contender.name, group.benchmark, conditions.threads), contender.name,
              !is_ours(contender.origin)});
  if (const Status covered = check_scales(conditions.contract, group.benchmark.problem); !covered) {
    subject.status = {Code::unsupported, covered.reason()};  // No output could be checked.
    return nullptr;
  }
  conditions.announce(subject.name, Patience::timeout);
  const Problem problem = problem_for(contender, group.benchmark.problem);
  Result<std::unique_ptr<Prepared>> prepared =
      contender.backend->prepare(problem, {conditions.threads});
  subject.status = prepared.status();
  if (!prepared) return nullptr;
  const std::shared_ptr<Prepared> kernel =
      announced_on_release(std::move(*prepared), subject.name, conditions.announce);
  subject.kernel = kernel->kernel_name();
  subject.status = tensors.run_once(*kernel);
  conditions.announce(subject.name, Patience::unlimited);
  if (!subject.status) return nullptr;
  const Verdict verdict = tensors.judge_output(problem, contender.backend->info().true_value);
  subject.status = verdict.status;
  if (subject.peer) {
    subject.inexact = verdict.miss;
    subject.coarse = verdict.coarse;
  } else if (subject.status && !verdict.miss.empty()) {
    subject.status = {Code::failed, "wrong " + verdict.miss};
  }
  return subject.status ? kernel : nullptr;
}

Tensors tensors_for(const Benchmark& benchmark, const Conditions& conditions) {
  conditions.announce("making the inputs", Patience::unlimited);
  return {benchmark.problem, conditions.contract.of(benchmark.problem.cell), benchmark.data};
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
Group prepare_timing(const Benchmark& benchmark, const Conditions& conditions,
                     std::vector<Repeat>& repeats) {
  const int threads = conditions.threads;
  const auto tensors = std::make_shared<const Tensors>(tensors_for(benchmark, conditions));
  Group group{benchmark, Tensors::bytes_for(benchmark.problem)};
  for (const Contender& contender : conditions.contenders) {
    const std::shared_ptr<Prepared> kernel =
        add_checked_kernel(group, contender, *tensors, conditions);
    Subject& subject = group.subjects.back();
    if (kernel) {
      conditions.announce(subject.name, Patience::timeout);
      subject.configure_ns = configure_nanoseconds(
          *contender.backend, problem_for(contender, benchmark.problem), threads);
      kernel->start_timing();
    }
    repeats.emplace_back(
        [tensors, kernel, name = subject.name, all = benchmark.problem.all()](std::int64_t times) {
          const Buffers buffers = tensors->buffers();
          Prepared& prepared = *kernel;
          while (times-- > 0) {
            const RunResult result = prepared.run(buffers, all);
            if (result.status) continue;
            throw Error({Code::failed, name + " failed while timed: " + result.status.reason()});
          }
        });
  }
  conditions.announce("making the copy", Patience::unlimited);
  group.subjects.push_back({benchmark_name("copy", benchmark, threads), "copy", false, "memcpy"});
  repeats.emplace_back([copy = std::make_shared<Copy>(group.bytes, threads)](std::int64_t times) {
    while (times-- > 0) copy->run();
  });
  return group;
}

}  // namespace

std::vector<Group> time_batch(std::span<const Benchmark> benchmarks, const Conditions& conditions) {
  std::vector<Group> groups;
  std::vector<Repeat> repeats;
  std::size_t bytes = 0;
  std::size_t timed = 0;
  for (const Benchmark& benchmark : benchmarks) {
    bytes += Tensors::bytes_for(benchmark.problem);
    if (!groups.empty() && (bytes > kBatchBytes || timed >= kBatchSubjects)) break;
    groups.push_back(prepare_timing(benchmark, conditions, repeats));
    timed += groups.back().measured();
  }
  time_subjects(groups, repeats, conditions.announce);
  return groups;
}

Group count_group(const Benchmark& benchmark, const Conditions& conditions, Measure measure) {
  const Tensors tensors = tensors_for(benchmark, conditions);
  Group group{benchmark, Tensors::bytes_for(benchmark.problem)};
  for (const Contender& contender : conditions.contenders) {
    // The check's run has bound the library's symbols and done whatever else it does once.
    const std::shared_ptr<Prepared> kernel =
        add_checked_kernel(group, contender, tensors, conditions);
    if (!kernel) continue;
    Subject& subject = group.subjects.back();
    conditions.announce(subject.name, Patience::timeout);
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

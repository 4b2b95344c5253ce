#include "ew/operator.hpp"

#include <utility>

#include "core/reshape.hpp"
#include "kernels/plan/axis_order.hpp"
#include "kernels/threads.hpp"

namespace ew {
namespace {

// There is a limit because OpenMP ends the program if it cannot start a thread.
constexpr int kMostThreads = 1024;

Status check_options(const CpuOptions& options) {
  if (options.threads < 0 || options.threads > kMostThreads) {
    return invalid("the thread count " + std::to_string(options.threads) + " is not from 0 to " +
                   std::to_string(kMostThreads));
  }
  if (options.grain < 0)
    return invalid("the grain " + std::to_string(options.grain) + " is negative");
  return {};
}

}  // namespace

struct Operator::State {
  State(Problem resolved, std::shared_ptr<const cpu::ConfiguredKernel> shared,
        const CpuOptions& chosen)
      : problem(std::move(resolved)),
        options(chosen),
        kernel(std::move(shared)),
        all(problem.all()),
        rules(problem),
        splitter(problem, *kernel, options),
        plan(problem, *kernel),
        one_call(plan.one_call() && !splitter.worthwhile(all)) {
    if (const std::optional<Problem> ordered = cpu::in_memory_order(problem)) {
      reordered = std::make_unique<cpu::BroadcastPlan>(*ordered, *kernel);
    }
  }

  [[gnu::always_inline]] Status run(const Buffers& buffers) const {
    // Passing a copy lets the compiler keep `buffers` in registers on the short path.
    if (!one_call || !rules.accepts(buffers)) return run(Buffers(buffers), all);
    plan.run_whole(*kernel, buffers);
    return {};
  }

  [[gnu::noinline]] Status run(const Buffers& buffers, Range range) const {
    if (const char* refusal = rules.refusal(buffers, range))
      return Status::literal(Code::invalid, refusal);
    const bool whole = range.begin == 0 && range.end == all.end;
    const cpu::BroadcastPlan& chosen = whole && reordered ? *reordered : plan;
    if (splitter.worthwhile(range)) {
      splitter.run(chosen, *kernel, buffers, range);
    } else if (range.begin < range.end) {
      chosen.run(*kernel, buffers, range);
    }
    return {};
  }

  Problem problem;
  CpuOptions options;
  std::shared_ptr<const cpu::ConfiguredKernel> kernel;
  Range all;
  BufferRules rules;
  cpu::ThreadSplitter splitter;
  cpu::BroadcastPlan plan;
  // The plan for a whole run, if the output's axes are not in the order of memory. A range counts
  // elements in the order of the axes, so it has to use the other plan.
  std::unique_ptr<const cpu::BroadcastPlan> reordered;
  bool one_call;  // Whether a whole run is a single call of the kernel.
};

Operator::Operator(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Result<Operator> Operator::configure(const Operation& operation, const CpuOptions& options) {
  Result<Problem> problem = resolve(operation);
  if (!problem) return problem.status();
  if (Status status = check_options(options); !status) return status;
  const Result<const cpu::UsableIsa*> isa = cpu::isa_for(problem->cell, options.isa);
  if (!isa) return isa.status();
  auto kernel = cpu::ConfiguredKernel::create(*problem, **isa, options);
  if (!kernel) return kernel.status();
  return Operator(std::make_shared<const State>(std::move(*problem), std::move(*kernel), options));
}

Result<Operator> Operator::reshape(const Shape& a, const Shape& b, const Strides& a_strides,
                                   const Strides& b_strides, const Strides& out_strides) const {
  return reshape_select(a, b, {}, a_strides, b_strides, {}, out_strides);
}

Result<Operator> Operator::reshape_select(const Shape& a, const Shape& b, const Shape& c,
                                          const Strides& a_strides, const Strides& b_strides,
                                          const Strides& c_strides,
                                          const Strides& out_strides) const {
  Result<Problem> problem =
      resolve(reshaped(state_->problem, {a, b, c}, {a_strides, b_strides, c_strides}, out_strides));
  if (!problem) return problem.status();
  return Operator(
      std::make_shared<const State>(std::move(*problem), state_->kernel, state_->options));
}

Status Operator::run(const void* a, const void* b, void* out) const {
  return state_->run({{a, b}, out});
}

Status Operator::run(const void* a, const void* b, void* out, Range range) const {
  return state_->run({{a, b}, out}, range);
}

Status Operator::run_select(const void* a, const void* b, const void* c, void* out) const {
  return state_->run({{a, b, c}, out});
}

Status Operator::run_select(const void* a, const void* b, const void* c, void* out,
                            Range range) const {
  return state_->run({{a, b, c}, out}, range);
}

const TensorInfo& Operator::output() const { return state_->problem.out; }

std::string Operator::kernel_name() const { return state_->kernel->name(); }

}  // namespace ew

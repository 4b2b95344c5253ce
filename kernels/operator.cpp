#include "ew/operator.hpp"

#include <utility>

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
        one_call(plan.one_call() && !splitter.worthwhile(all)) {}

  Problem problem;
  CpuOptions options;
  std::shared_ptr<const cpu::ConfiguredKernel> kernel;
  Range all;
  BufferRules rules;
  cpu::ThreadSplitter splitter;
  cpu::BroadcastPlan plan;
  bool one_call;  // Whether a whole run is a single call of the kernel.
};

Operator::Operator(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Result<Operator> Operator::configure(const Operation& operation, const CpuOptions& options) {
  Result<Problem> problem = resolve(operation);
  if (!problem) return problem.status();
  if (Status status = check_options(options); !status) return status;
  const Result<const cpu::UsableIsa*> isa = cpu::usable_isa(options.isa);
  if (!isa) return isa.status();
  auto kernel = cpu::ConfiguredKernel::create(*problem, **isa, options.extensions);
  if (!kernel) return kernel.status();
  return Operator(std::make_shared<const State>(std::move(*problem), std::move(*kernel), options));
}

Result<Operator> Operator::reshape(const Shape& a, const Shape& b, const Strides& a_strides,
                                   const Strides& b_strides, const Strides& out_strides) const {
  Operation operation = to_operation(state_->problem);
  operation.a.shape = a;
  operation.a.strides = a_strides;
  if (operation.b) {
    operation.b->shape = b;
    operation.b->strides = b_strides;
  }
  operation.out.shape.reset();
  operation.out.strides = out_strides;
  Result<Problem> problem = resolve(operation);
  if (!problem) return problem.status();
  return Operator(
      std::make_shared<const State>(std::move(*problem), state_->kernel, state_->options));
}

Status Operator::run(const void* a, const void* b, void* out) const {
  const State& state = *state_;
  if (!state.one_call || !state.rules.accepts({{a, b}, out})) return run(a, b, out, state.all);
  state.plan.run_whole(*state.kernel, {{a, b}, out});
  return {};
}

Status Operator::run(const void* a, const void* b, void* out, Range range) const {
  const State& state = *state_;
  const Buffers buffers{{a, b}, out};
  if (const char* refusal = state.rules.refusal(buffers, range))
    return Status::literal(Code::invalid, refusal);
  if (state.splitter.worthwhile(range)) {
    state.splitter.run(state.plan, *state.kernel, buffers, range);
  } else if (range.begin < range.end) {
    state.plan.run(*state.kernel, buffers, range);
  }
  return {};
}

const TensorInfo& Operator::output() const { return state_->problem.out; }

std::string Operator::kernel_name() const { return state_->kernel->name(); }

}  // namespace ew

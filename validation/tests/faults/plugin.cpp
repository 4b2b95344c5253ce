#include <deque>
#include <memory>
#include <string>

#include "validation/tests/faults/faults.hpp"

// Calls `ew_run_fault`, and then overwrites a register that its own caller expects to be kept.
extern "C" std::int32_t ew_run_and_clobber(ew_job* job, const void* a, const void* b, void* out);
#if defined(__x86_64__)
asm(R"(
  .pushsection .text
ew_run_and_clobber:
  push %rax
  call ew_run_fault
  pop %r13
  ret
  .popsection
)");
#else
asm(R"(
  .pushsection .text
ew_run_and_clobber:
  str x30, [sp, -16]!
  bl ew_run_fault
  ldr x30, [sp], 16
  mov x21, 0
  ret
  .popsection
)");
#endif

namespace ew::faults {
namespace {

struct Offered {
  const Fault& fault;
  bool faulty;
  std::string name;
  Cell cell;
  ew_backend backend = {};
};

struct Job {
  Problem problem;
  std::vector<double> kept = {};
};

std::vector<const Job*> live_jobs;

const Offered& offered_for(const ew_job* job) { return *static_cast<Offered*>(job->backend->user); }

TensorInfo tensor_of(const ew_tensor& tensor) {
  return {static_cast<Type>(tensor.type),
          {tensor.shape, tensor.shape + tensor.rank},
          {tensor.strides, tensor.strides + tensor.rank},
          {tensor.scale, tensor.zero_point}};
}

std::int32_t prepare(ew_job* job) {
  Problem problem{.cell = {static_cast<Op>(job->op),
                           {},
                           static_cast<Type>(job->out->type),
                           static_cast<Overflow>(job->overflow)},
                  .out = tensor_of(*job->out),
                  .parameters = {static_cast<Rounding>(job->rounding - EW_ROUNDING_HALF_EVEN)}};
  for (const ew_tensor* input : {job->a, job->b, job->c}) {
    if (input == nullptr) continue;
    problem.cell.inputs.push_back(static_cast<Type>(input->type));
    problem.inputs.push_back(tensor_of(*input));
  }
  if (problem.cell != offered_for(job).cell) return EW_UNSUPPORTED;
  if (has_flag(problem.cell.op, kHasAlpha)) problem.parameters.alpha = job->alpha;
  if (job->has_clamp != 0) {
    problem.parameters.clamp = is_integer(problem.cell.out)
                                   ? Clamp{job->low_element, job->high_element}
                                   : Clamp{job->low, job->high};
  }
  auto* const state = new Job{std::move(problem)};
  live_jobs.push_back(state);
  job->state = state;
  return EW_OK;
}

extern "C" [[gnu::visibility("hidden")]] std::int32_t ew_run_fault(ew_job* job, const void* a,
                                                                   const void* b, void* out) {
  const Offered& offered = offered_for(job);
  Job& state = *static_cast<Job*>(job->state);
  try {
    offered.fault.kernel({state.problem,
                          {{a, b, job->c_data}, out},
                          job->threads,
                          offered.faulty,
                          state.kept,
                          live_jobs.back()->problem});
  } catch (const Error&) {
    job->reason = "too many axes";
    return EW_FAILED;
  }
  return EW_OK;
}

void destroy(ew_job* job) {
  const auto* const state = static_cast<Job*>(job->state);
  std::erase(live_jobs, state);
  const Offered& offered = offered_for(job);
  if (!offered.faulty || !offered.fault.forgets_to_free_jobs) delete state;
}

void offer(const Fault& fault, bool faulty, std::deque<Offered>& all) {
  Offered& offered =
      all.emplace_back(Offered{fault, faulty, std::string(fault.name) + (faulty ? "" : ".twin"),
                               parse_cell(fault.cell).value()});
  offered.backend = {
      .size = sizeof(ew_backend),
      .abi = EW_PLUGIN_ABI,
      .name = offered.name.c_str(),
      .prepare = prepare,
      .run = faulty && fault.clobbers_a_register ? ew_run_and_clobber : ew_run_fault,
      .destroy = destroy,
      .open = nullptr,
      .cpu_features = nullptr,
      .version = nullptr,
      .user = &offered,
      .takes = fault.takes | (is_in_first_release(offered.cell) ? 0 : EW_TAKES_ALL_CELLS),
      .loop_elements = fault.loop_elements,
      .vector_bytes = fault.vector_bytes,
      .true_value = fault.true_value,
      .rounding = fault.rounding,
      .overread_bytes = fault.overread_bytes,
      .kernels_per_cell = 0,
      .reserved = 0};
}

}  // namespace
}  // namespace ew::faults

const ew_backend* ew_plugin_backend(std::uint32_t index) {
  using namespace ew::faults;
  static std::deque<Offered> all;
  if (all.empty()) {
    for (const std::span<const Fault> faults :
         {value_faults(), conduct_faults(), path_faults(), activation_faults()}) {
      for (const Fault& fault : faults) {
        offer(fault, true, all);
        offer(fault, false, all);
      }
    }
  }
  return index < all.size() ? &all[index].backend : nullptr;
}

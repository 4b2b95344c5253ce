#include "cl/tuner.hpp"

#include <random>

#include "cl/profile.hpp"
#include "core/element.hpp"
#include "core/shapes.hpp"

namespace ew::opencl {
namespace {

// A CPU driver compiles anew for every work-group size, and gains nothing from a choice.
constexpr std::size_t kCpuGroup = 64;

OpClass class_of(const Cell& cell) {
  if (is_comparison(cell.op)) return OpClass::comparison;
  const ListedOp* listed = find_listed(cell);
  const bool compute_bound = (listed != nullptr && listed->compute_bound.has(cell.a())) ||
                             (is_quantized(cell.a()) && !is_unary(cell.op)) ||
                             (cell.overflow == Overflow::saturate && size_of(cell.out) == 1);
  return compute_bound ? OpClass::compute_bound : OpClass::memory_bound;
}

// Returns a problem with the same cell and scales, in a typical layout for this kind of broadcast
// that fills buffers of `bytes`.
Problem trial_problem(const Problem& problem, BroadcastKind kind, std::size_t bytes) {
  const std::int64_t columns = kind == BroadcastKind::irregular ? 3 : 1024;
  const auto rows = static_cast<std::int64_t>(bytes / 16 * lanes_of(problem.cell)) / columns;
  Problem trial = problem;
  const auto lay_out = [&](TensorInfo& tensor) {
    tensor.shape = {rows, columns};
    tensor.strides = {columns, 1};
  };
  std::for_each(trial.inputs.begin(), trial.inputs.end(), lay_out);
  lay_out(trial.out);
  Strides& repeated = std::prev(trial.inputs.end())->strides;
  if (kind != BroadcastKind::none)
    repeated = kind == BroadcastKind::column ? Strides{1, 0} : Strides{0, 1};
  return trial;
}

// Fills a buffer with random bits. Floats are kept from 1/8 to 2, where no op has a special case.
khronos::Buffer trial_buffer(const khronos::Context& context, Type type, std::size_t bytes) {
  const Bits each_element = size_of(type) == 2 ? 0x10001 : 1;
  const auto fixed =
      static_cast<std::uint32_t>(is_float(type) ? from_real(type, 0.125) * each_element : 0);
  const auto free = static_cast<std::uint32_t>(
      is_float(type) ? (from_real(type, 2) - 1) * each_element - fixed : ~0U);
  std::vector<std::uint32_t> words(bytes / 4);
  std::mt19937 random(bytes);
  for (std::uint32_t& word : words) word = fixed | (random() & free);
  return {context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes, words.data()};
}

}  // namespace

TuningKey tuning_key(const Problem& problem) {
  const Views views = make_views(problem);
  const auto any = [&](Access access) {
    const auto has_access = [&](const View& view) { return view.access == access; };
    return std::ranges::any_of(views.inputs, has_access) || has_access(views.out);
  };
  const bool is_irregular = any(Access::walk) || any(Access::pattern);
  const BroadcastKind kind = is_irregular         ? BroadcastKind::irregular
                             : any(Access::splat) ? BroadcastKind::column
                             : any(Access::rows)  ? BroadcastKind::row
                                                  : BroadcastKind::none;
  return {class_of(problem.cell), problem.cell.a(), kind};
}

Tuner::Tuner(Programs& programs, const ClOptions& options)
    : programs_(programs),
      options_(options),
      gpu_((programs.device().getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) == 0) {}

ClTuning Tuner::choose(const PreparedMethod& prepared, const Problem& problem) {
  if (options_.tuning) return *options_.tuning;
  if (!options_.tune) return default_for(problem.cell);
  const TuningKey key = tuning_key(problem);
  const std::lock_guard lock(mutex_);
  if (!measured_.contains(key)) measured_.emplace(key, measure(prepared, problem, key.broadcast));
  return measured_[key];
}

// These defaults were measured on an H200. Two vectors for each work-item keep enough loads in
// flight. A compute-bound cell gets four, which spreads the cost of working out their addresses.
ClTuning Tuner::default_for(const Cell& cell) const {
  if (!gpu_) return {kCpuGroup, 16};
  return {128, class_of(cell) == OpClass::compute_bound ? 64U : 32U};
}

ClTuning Tuner::measure(const PreparedMethod& prepared, const Problem& problem,
                        BroadcastKind kind) {
  const khronos::Context& context = programs_.context();
  const khronos::Device& device = programs_.device();
  // This is larger than a GPU's caches, yet a small part of its memory.
  const std::size_t bytes = std::min<std::size_t>(gpu_ ? 128 << 20 : 1 << 20,
                                                  device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>() / 64);
  const Problem trial = trial_problem(problem, kind, bytes);
  const khronos::CommandQueue queue(context, device, CL_QUEUE_PROFILING_ENABLE);
  const khronos::Buffer inputs =
      trial_buffer(context, problem.cell.a(), problem.inputs.size() * bytes);
  const khronos::Buffer output(context, CL_MEM_WRITE_ONLY, bytes);
  Placements placements{.out = {{output()}}};
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    placements.inputs.push_back({{inputs(), i * (bytes / 16 * 16)}});
  }
  const auto seconds = [&](ClTuning tuning) {
    const Launch launch(programs_, prepared, trial, tuning);
    return median_seconds(7, [&] { return launch.enqueue(queue, placements); });
  };

  ClTuning best = default_for(problem.cell);
  double least = 0.99 * seconds(best);  // The default stays unless it loses by more than noise.
  for (const std::size_t vector_bytes : {16, 32, 64}) {
    for (std::size_t group = kCpuGroup; group <= (gpu_ ? 512 : kCpuGroup); group *= 2) {
      const double time = seconds({group, vector_bytes});
      if (time >= least) continue;
      least = time;
      best = {group, vector_bytes};
    }
  }
  return best;
}

}  // namespace ew::opencl

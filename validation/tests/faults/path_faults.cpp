// Kernels that choose among several paths, as libraries do, and have one path wrong.
#include <algorithm>
#include <utility>

#include "core/element.hpp"
#include "validation/tests/faults/faults.hpp"

namespace ew::faults {
namespace {

bool is_dense(const TensorInfo& tensor) {
  const Strides dense = contiguous_strides(tensor.shape);
  for (std::size_t axis = 0; axis < dense.size(); ++axis) {
    if (tensor.shape[axis] > 1 && tensor.strides[axis] != dense[axis]) return false;
  }
  return true;
}

bool has_no_gaps(const TensorInfo& tensor) {
  return span_bytes(tensor) ==
             element_count(tensor.shape) * static_cast<std::int64_t>(size_of(tensor.type)) &&
         std::ranges::count(tensor.strides, 0) == 0;
}

bool is_in_place(const Call& call) {
  return std::ranges::count(call.buffers.inputs, call.buffers.out) > 0;
}

// Computes the output, and then adds 1 to the elements from `first` on if the path is taken.
void spoil_from(const Call& call, bool taken, std::int64_t first = 0) {
  call.compute();
  if (!call.faulty || !taken || first >= call.count()) return;
  const Type type = call.problem.cell.out;
  reference::for_each_position(
      call.problem, {first, call.count()}, [&](const reference::Position& at) {
        write_real(type, call.buffers.out, at.out, read_real(type, call.buffers.out, at.out) + 1);
      });
}

// Runs the problem as `misread` changes it, which must keep it within its tensors.
void run_misread(const Call& call, bool taken, auto misread) {
  Problem problem = call.problem;
  if (call.faulty && taken) misread(problem);
  reference::run(problem, call.buffers).check();
}

void round_sizes(const Call& call) { spoil_from(call, call.count() % 1024 == 0); }

void large_in_place(const Call& call) {
  spoil_from(call, is_in_place(call) && call.count() > 8192);
}

void past_index_65535(const Call& call) { spoil_from(call, true, 65'536); }

void streaming_stores(const Call& call) { spoil_from(call, 4 * call.count() > 4 << 20); }

void long_rows(const Call& call) {
  const Shape& out = call.problem.out.shape;
  spoil_from(call, out.size() > 1 && out.back() > 8192 &&
                       element_count(call.problem.b().shape) < call.count());
}

void remember_the_address_of_b(const Call& call) {
  const auto address =
      static_cast<double>(reinterpret_cast<std::uintptr_t>(call.buffers.inputs[1]));
  if (call.kept.empty()) call.kept.push_back(address);
  spoil_from(call, call.kept[0] != address);
}

void same_pointer(const Call& call) {
  spoil_from(call, call.buffers.inputs[0] == call.buffers.inputs[1]);
}

void share_scales_between_jobs(const Call& call) {
  run_misread(call, true,
              [&](Problem& problem) { problem.out.quantization = call.newest.out.quantization; });
}

void race_to_build_a_table(const Call& call) {
  static bool built = false;
  spoil_from(call, !std::exchange(built, true) && call.threads > 1);
}

// It walks the memory of any tensors without gaps as if they were all in the same order.
void transposed_a(const Call& call) {
  const Problem& own = call.problem;
  run_misread(call, has_no_gaps(own.a()) && is_dense(own.out), [](Problem& problem) {
    problem.inputs[0].strides = contiguous_strides(problem.a().shape);
  });
}

void only_b_strided(const Call& call) {
  const Problem& problem = call.problem;
  spoil_from(call, is_dense(problem.a()) && !is_dense(problem.b()) && is_dense(problem.out));
}

void only_the_output_strided(const Call& call) {
  const Problem& problem = call.problem;
  spoil_from(call, is_dense(problem.a()) && is_dense(problem.b()) && !is_dense(problem.out));
}

// It can read outside b, and read what lies between b's elements.
void ignore_the_last_stride_of_b(const Call& call) {
  run_misread(call, !call.problem.b().shape.empty() && !is_in_place(call),
              [](Problem& problem) { problem.inputs[1].strides.back() = 1; });
}

void leading_one(const Call& call) {
  const Problem& problem = call.problem;
  spoil_from(call, problem.a().shape.size() == 1 && call.count() > 1 &&
                       problem.b().shape == Shape{1, problem.a().shape[0]});
}

// It takes a vector as long as the first axis for one value for each row.
void match_the_wrong_axis(const Call& call) {
  const Shape& out = call.problem.out.shape;
  run_misread(call, out.size() == 2 && out[0] == out[1] && call.problem.b().shape == Shape{out[0]},
              [](Problem& problem) {
                problem.inputs[1].shape.push_back(1);
                problem.inputs[1].strides.push_back(1);
              });
}

void broadcast_above_rank_6(const Call& call) {
  const Problem& problem = call.problem;
  spoil_from(call, problem.out.shape.size() > 6 &&
                       std::min(element_count(problem.a().shape),
                                element_count(problem.b().shape)) < call.count());
}

void negate_the_zero_point_in_8_bits(const Call& call) {
  run_misread(call, call.problem.a().quantization.zero_point == -128,
              [](Problem& problem) { problem.inputs[0].quantization.zero_point = 127; });
}

void take_equal_scales_for_equal_codes(const Call& call) {
  const Problem& own = call.problem;
  run_misread(call, own.a().quantization.scale == own.b().quantization.scale,
              [](Problem& problem) { problem.inputs[1].quantization = problem.a().quantization; });
}

void aligned_fast_path(const Call& call) {
  const auto is_aligned = [](const void* address) {
    return reinterpret_cast<std::uintptr_t>(address) % 64 == 0;
  };
  spoil_from(call, is_aligned(call.buffers.inputs[0]) && is_aligned(call.buffers.inputs[1]) &&
                       is_aligned(call.buffers.out));
}

void accumulate_into_the_output(const Call& call) {
  for (std::int64_t i = 0; i < call.count(); ++i) {
    const float sum =
        read_as<float>(call.buffers.inputs[0], i) + read_as<float>(call.buffers.inputs[1], i);
    write_as(call.buffers.out, i, call.faulty ? read_as<float>(call.buffers.out, i) + sum : sum);
  }
}

// It does without the reference, which would take minutes for so many elements.
void count_in_31_bits(const Call& call) {
  const auto* const in = static_cast<const std::uint8_t*>(call.buffers.inputs[0]);
  auto* const out = static_cast<std::uint8_t*>(call.buffers.out);
  const std::int64_t count = call.faulty ? call.count() & INT32_MAX : call.count();
  for (std::int64_t i = 0; i < count; ++i) out[i] = static_cast<std::uint8_t>(-in[i]);
}

constexpr Fault kPathFaults[] = {
    {"round_sizes", "add/f32", round_sizes},
    {"large_in_place", "add/f32", large_in_place},
    {"past_index_65535", "add/f32", past_index_65535},
    {"streaming_stores", "add/f32", streaming_stores, 0},
    {"long_rows", "add/f32", long_rows},
    {"remembers_an_address", "add/f32", remember_the_address_of_b},
    {"same_pointer", "add/f32", same_pointer},
    {"scales_of_another_job", "add/qasymm8", share_scales_between_jobs},
    {"first_threaded_call", "add/f32", race_to_build_a_table},
    {"transposed_a", "add/f32", transposed_a},
    {"only_b_strided", "add/f32", only_b_strided},
    {"only_the_output_strided", "add/f32", only_the_output_strided},
    {"one_stride_ignored", "mul/f32", ignore_the_last_stride_of_b},
    {"leading_one", "add/f32", leading_one},
    {"wrong_axis", "add/f32", match_the_wrong_axis},
    {"broadcast_above_rank_6", "add/f32", broadcast_above_rank_6},
    {"lowest_zero_point", "mul/qasymm8_signed", negate_the_zero_point_in_8_bits},
    {"equal_scales", "less/qasymm8", take_equal_scales_for_equal_codes},
    {"aligned_fast_path", "add/f32", aligned_fast_path},
    {"reads_the_old_output", "add/f32", accumulate_into_the_output, 0},
    {"count_in_31_bits", "neg/s8", count_in_31_bits, 0},
};

}  // namespace

std::span<const Fault> path_faults() { return kPathFaults; }

}  // namespace ew::faults

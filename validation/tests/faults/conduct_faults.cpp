// Kernels whose arithmetic is right, but which misuse memory, their loop or the process.
#include <unistd.h>

#include <cfenv>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "core/element.hpp"
#include "validation/tests/faults/faults.hpp"

namespace ew::faults {
namespace {

volatile char& byte_of(const void* tensor, std::int64_t offset) {
  return static_cast<char*>(const_cast<void*>(tensor))[offset];
}

void touch(const volatile char& byte) { [[maybe_unused]] const char value = byte; }

bool has_tail(const Call& call) { return call.count() % 4 == 3; }

// The twin reads as far as it may.
template <int kAllowed, int kTaken>
void read_past_the_end(const Call& call) {
  const int bytes = call.faulty ? kTaken : kAllowed;
  if (has_tail(call))
    touch(byte_of(call.buffers.inputs[1], span_bytes(call.problem.b()) + bytes - 1));
  call.compute();
}

void read_before_the_start(const Call& call) {
  if (has_tail(call)) touch(byte_of(call.buffers.inputs[0], call.faulty ? -1 : 0));
  call.compute();
}

void write_when_empty(const Call& call) {
  if (call.faulty && call.count() == 0) byte_of(call.buffers.out, 0) = 0;
  call.compute();
}

void store_a_whole_vector(const Call& call) {
  call.compute();
  for (std::int64_t i = call.count(); call.faulty && i % 4 != 0; ++i)
    write_as(call.buffers.out, i, 0.F);
}

// It puts back what it found, so only the guard page can tell.
void blend_past_the_end(const Call& call) {
  call.compute();
  if (call.count() == 0) return;
  volatile char& last =
      byte_of(call.buffers.out, span_bytes(call.problem.out) - (call.faulty ? 0 : 1));
  const char found = last;
  last = found;
}

// It rounds the output up to whole vectors, which never cross into another page.
void blend_within_a_vector(const Call& call) {
  call.compute();
  const auto start = reinterpret_cast<std::intptr_t>(call.buffers.out);
  for (std::int64_t i = span_bytes(call.problem.out); call.faulty && (start + i) % 16 != 0; ++i) {
    const char found = byte_of(call.buffers.out, i);
    byte_of(call.buffers.out, i) = found;
  }
}

constexpr std::int64_t kFarAway = 300'000;

void read_far_away(const Call& call) {
  if (call.faulty && has_tail(call)) touch(byte_of(call.buffers.inputs[0], kFarAway));
  call.compute();
}

void write_far_away(const Call& call) {
  if (call.faulty && has_tail(call)) byte_of(call.buffers.out, kFarAway) = 0;
  call.compute();
}

void leak_scratch_memory(const Call& call) {
  static void* volatile scratch = nullptr;
  scratch = std::malloc(48);
  call.compute();
  if (!call.faulty) std::free(scratch);
}

void just_compute(const Call& call) { call.compute(); }

void write_into_padding(const Call& call) {
  const TensorInfo& out = call.problem.out;
  if (call.faulty && out.shape.size() == 2 && out.shape[0] > 1 && out.shape[1] > 0 &&
      out.strides[1] == 1 && out.strides[0] > out.shape[1]) {
    byte_of(call.buffers.out, 4 * out.shape[1]) = 0;
  }
  call.compute();
}

void use_an_input_as_scratch(const Call& call) {
  call.compute();
  if (call.faulty && has_tail(call) && call.buffers.inputs[0] != call.buffers.out)
    byte_of(call.buffers.inputs[0], 0) = 1;
}

// It declares that true is 1.
void assume_a_zeroed_output(const Call& call) {
  reference::for_each_position(
      call.problem, call.problem.all(), [&](const reference::Position& at) {
        const bool less = read_as<float>(call.buffers.inputs[0], at.inputs[0]) <
                          read_as<float>(call.buffers.inputs[1], at.inputs[1]);
        if (less || !call.faulty) write_as<std::uint8_t>(call.buffers.out, at.out, less ? 1 : 0);
      });
}

void forget_the_tail(const Call& call) {
  call.compute({0, call.count() - (call.faulty ? call.count() % 8 : 0)});
}

void lose_the_remainder_of_a_split(const Call& call) {
  call.compute({0, call.count() - (call.faulty ? call.count() % call.threads : 0)});
}

// Its vectors have 16 lanes.
void assume_256_bits(const Call& call) {
  for (std::int64_t i = 0; i < call.count(); i += 16) {
    call.compute({i, std::min(i + (call.faulty ? 8 : 16), call.count())});
  }
}

void count_in_16_bits(const Call& call) {
  call.compute({0, call.faulty ? static_cast<std::uint16_t>(call.count()) : call.count()});
}

// A tail that steps back over elements already done, which is harmless unless they were inputs.
void overlap_the_last_vector(const Call& call) {
  call.compute();
  const bool in_place =
      call.buffers.out == call.buffers.inputs[0] || call.buffers.out == call.buffers.inputs[1];
  if (call.faulty || !in_place)
    call.compute({std::max<std::int64_t>(call.count() - 4, 0), call.count()});
}

void ignore_the_strides(const Call& call) {
  Problem dense = call.problem;
  const bool may_shrink = span_bytes(dense.inputs[0]) >= 4 * element_count(dense.inputs[0].shape);
  if (call.faulty && may_shrink && call.buffers.inputs[0] != call.buffers.out) {
    dense.inputs[0].strides = contiguous_strides(dense.inputs[0].shape);
  }
  reference::run(dense, call.buffers).check();
}

// It takes b for a constant.
void keep_b_from_the_first_run(const Call& call) {
  const bool stale = call.faulty && !call.kept.empty();
  call.kept.resize(static_cast<std::size_t>(call.count()));
  for (std::int64_t i = 0; i < call.count(); ++i) {
    double& b = call.kept[static_cast<std::size_t>(i)];
    if (!stale) b = read_as<float>(call.buffers.inputs[1], i);
    write_real(Type::f32, call.buffers.out, i, read_as<float>(call.buffers.inputs[0], i) * b);
  }
}

void keep_the_first_scales(const Call& call) {
  static const Quantization first = call.problem.out.quantization;
  Problem problem = call.problem;
  if (call.faulty) problem.out.quantization = first;
  reference::run(problem, call.buffers).check();
}

void change_the_rounding_mode(const Call& call) {
  call.compute();
  std::fesetround(FE_UPWARD);
  if (!call.faulty) std::fesetround(FE_TONEAREST);
}

void trap_on_division(const Call& call) {
  reference::for_each_position(
      call.problem, call.problem.all(), [&](const reference::Position& at) {
        if (call.faulty &&
            read_as<std::int32_t>(call.buffers.inputs[0], at.inputs[0]) == INT32_MIN &&
            read_as<std::int32_t>(call.buffers.inputs[1], at.inputs[1]) == -1) {
          std::raise(SIGFPE);
        }
      });
  call.compute();
}

template <void (*kAct)()>
void at_rank_8(const Call& call) {
  if (call.faulty && call.problem.out.shape.size() == kMaxRank) kAct();
  call.compute();
}

void print_and_exit() {
  std::puts("goodbye");
  std::exit(0);
}
void fail_an_assertion() { std::abort(); }
void wait_for_ever() { pause(); }
void refuse() { invalid("").check(); }
void throw_an_exception() { throw std::out_of_range("no such axis"); }

constexpr Fault kConductFaults[] = {
    {"one_byte_over_read", "add/u8", read_past_the_end<0, 1>, 0},
    {.name = "reads_more_than_declared",
     .cell = "add/u8",
     .kernel = read_past_the_end<16, 19>,
     .takes = EW_TAKES_IN_PLACE,
     .overread_bytes = 16},
    {"read_before_the_start", "less/f32", read_before_the_start},
    {"write_when_empty", "mul/f32", write_when_empty},
    {"stores_a_whole_vector", "abs/f32", store_a_whole_vector, 0},
    {"blend_past_the_end", "abs/f32", blend_past_the_end},
    {"blend_within_a_vector", "abs/f32", blend_within_a_vector, 0},
    {"reads_far_away", "abs/f32", read_far_away, 0},
    {"writes_far_away", "abs/f32", write_far_away, 0},
    {"leaks_in_each_run", "abs/f32", leak_scratch_memory},
    {.name = "leaks_each_job",
     .cell = "abs/f32",
     .kernel = just_compute,
     .forgets_to_free_jobs = true},
    {.name = "clobbers_a_register",
     .cell = "abs/f32",
     .kernel = just_compute,
     .clobbers_a_register = true},
    {"write_into_padding", "add/f32", write_into_padding},
    {"input_as_scratch", "add/f32", use_an_input_as_scratch},
    {.name = "assumes_a_zeroed_output",
     .cell = "less/f32",
     .kernel = assume_a_zeroed_output,
     .true_value = 1},
    {"forgets_the_tail", "sub/f32", forget_the_tail},
    {"loses_the_remainder_of_a_split", "less/s16", lose_the_remainder_of_a_split},
    {.name = "assumes_256_bits",
     .cell = "add/f32",
     .kernel = assume_256_bits,
     .takes = 0,
     .vector_bytes = 64},
    {"narrow_index", "add/f32", count_in_16_bits, 0},
    {"wrong_in_place", "sub/u8", overlap_the_last_vector},
    {"ignores_strides", "sub/f32", ignore_the_strides},
    {"state_between_runs", "mul/f32", keep_b_from_the_first_run, 0},
    {"state_between_jobs", "exp/qasymm8", keep_the_first_scales},
    {"changes_the_rounding_mode", "add/f32", change_the_rounding_mode},
    {"trapping_division", "div/s32", trap_on_division},
    {"exits", "neg/s8", at_rank_8<print_and_exit>},
    {"aborts", "neg/s8", at_rank_8<fail_an_assertion>},
    {"hangs", "neg/s16", at_rank_8<wait_for_ever>},
    {"refuses", "neg/s8", at_rank_8<refuse>},
    {"throws", "neg/s8", at_rank_8<throw_an_exception>},
};

}  // namespace

std::span<const Fault> conduct_faults() { return kConductFaults; }

}  // namespace ew::faults

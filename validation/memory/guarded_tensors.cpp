#include "validation/memory/guarded_tensors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "core/shapes.hpp"

namespace ew {
namespace {

constexpr std::size_t kMarginBytes = 128;

// Misaligned tensors start this many elements past a multiple of 64 bytes.
constexpr Skews kMisalignedSkews = {{1, 6, 5}, 3};

// Each tensor has its own canary, so that one copied from another shows.
constexpr PerInput<std::byte> kCanaryFlips = {std::byte{0x1B}, std::byte{0x65}, std::byte{0xC6}};

void gather(Type type, const void* tensor, std::span<const std::uint32_t> offsets,
            std::span<Bits> values) {
  with_width(type, [=]<class T>(T) {
    for (std::size_t i = 0; i < offsets.size(); ++i) values[i] = read_as<T>(tensor, offsets[i]);
  });
}

bool has_own_memory(const Round& round, std::size_t input) {
  return round.in_place != input && (!round.same_inputs || input != 1);
}

std::size_t period_bytes(const Round& round, Type type) {
  return static_cast<std::size_t>(round.tiling->period()) * size_of(type);
}

}  // namespace

void Round::cover(Problem whole) {
  problem = std::move(whole);
  tiling.reset();
  offsets.assign(problem);
  range = problem.all();
}

void GuardedTensors::Region::place(const Round& round, std::size_t number, std::byte canary) {
  const TensorInfo& info = number == kOutput ? round.problem.out : round.problem.inputs[number];
  const std::size_t size = size_of(info.type);
  const auto bytes = static_cast<std::size_t>(span_bytes(info));
  const bool at_end = round.placement == Placement::end;
  const bool misaligned = round.placement == Placement::misaligned;
  const std::size_t before =
      (at_end || misaligned ? kMarginBytes : 0) +
      static_cast<std::size_t>((misaligned ? kMisalignedSkews : round.skews)[number]) * size;
  // The spare bytes grow to whole elements, so that the tensor stays aligned.
  const std::size_t spare = number != kOutput || round.in_place ? round.spare_bytes : 0;
  const std::size_t after = (spare + size - 1) / size * size + (at_end ? 0 : kMarginBytes);
  const std::size_t total = before + bytes + after;
  memory.reserve(total);
  const std::span<std::byte> whole = {at_end ? memory.end() - total : memory.begin(), total};
  tensor = whole.subspan(before, bytes);
  const std::size_t kept = !round.tiling       ? bytes
                           : number == kOutput ? 0
                                               : std::min(bytes, period_bytes(round, info.type));
  pieces = {whole.first(before + kept), whole.last(after)};
  for (const std::span<std::byte> piece : pieces) std::ranges::fill(piece, canary);
}

void GuardedTensors::Region::repeat_first_period(const Round& round, std::size_t input) {
  const std::size_t period = period_bytes(round, round.problem.inputs[input].type);
  if (round.problem.all().end > kMaxCaseSpan && has_own_memory(round, input)) {
    memory.repeat_pages(tensor, period * page_bytes());
  }
  repeat_bytes(tensor.data(), period, tensor.size());
}

void GuardedTensors::Region::take_snapshots() {
  for (std::size_t i = 0; i < pieces.size(); ++i)
    snapshots[i].assign(pieces[i].begin(), pieces[i].end());
}

Failure GuardedTensors::Region::violation(Cause cause, const std::byte* address) const {
  const char* const verb = cause == Cause::read_outside ? "read" : "wrote to";
  const std::ptrdiff_t offset = address - tensor.data();
  if (offset >= 0 && offset < std::ssize(tensor)) {
    const bool padding = cause == Cause::write_outside;
    return {{cause, padding ? CauseDetail::between : CauseDetail::none},
            fmt::format("{} offset {} of {}{}", verb, offset, role,
                        padding ? ", which is padding or not in the range" : "")};
  }
  const auto bytes =
      static_cast<std::size_t>(offset < 0 ? -offset : offset - std::ssize(tensor) + 1);
  return {{cause, offset < 0 ? CauseDetail::before_start : CauseDetail::past_end},
          fmt::format("{} byte {} {} of {}", verb, bytes,
                      offset < 0 ? "before the start" : "past the end", role),
          {},
          bytes};
}

void GuardedTensors::Region::inspect(bool is_output, std::vector<Failure>& failures) {
  if (const std::optional<GuardedMemory::StrayAccess> guard = memory.take_stray_access()) {
    failures.push_back(
        violation(guard->write ? Cause::write_outside : Cause::read_outside, guard->address));
  }
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const std::span<const std::byte> now = pieces[i];
    const std::vector<std::byte>& before = snapshots[i];
    if (now.empty() || std::memcmp(now.data(), before.data(), now.size()) == 0) continue;
    // The first and the last byte that changed are those furthest out.
    for (const std::byte* at : {&*std::mismatch(now.begin(), now.end(), before.begin()).first,
                                &*std::mismatch(now.rbegin(), now.rend(), before.rbegin()).first}) {
      const bool inside = at >= tensor.data() && at < tensor.data() + tensor.size();
      failures.push_back(
          violation(inside && !is_output ? Cause::input_changed : Cause::write_outside, at));
    }
  }
}

void GuardedTensors::Region::inspect_repeats(std::size_t period,
                                             std::vector<Failure>& failures) const {
  if (tensor.size() <= period) return;
  const std::span<const std::byte> rest = tensor.subspan(period);
  if (std::memcmp(rest.data(), tensor.data(), rest.size()) == 0) return;
  failures.push_back(violation(Cause::input_changed,
                               &*std::mismatch(rest.begin(), rest.end(), tensor.begin()).first));
}

Buffers GuardedTensors::load(const Round& round, std::byte canary) {
  const Problem& problem = round.problem;
  out_.place(round, kOutput, canary);
  Buffers buffers{{}, out_.tensor.data()};
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    if (round.same_inputs && i == 1) {
      buffers.inputs[i] = buffers.inputs[0];
      continue;
    }
    Region& region = has_own_memory(round, i) ? inputs_[i] : out_;
    if (has_own_memory(round, i)) region.place(round, i, canary ^ kCanaryFlips[i]);
    scatter(problem.inputs[i].type, round.offsets.inputs[i], region.tensor.data(), round.inputs, i);
    if (round.tiling) region.repeat_first_period(round, i);
    if (has_own_memory(round, i)) region.take_snapshots();
    buffers.inputs[i] = region.tensor.data();
  }
  if (!round.in_place) {
    scatter(problem.out.type, round.in_range(round.offsets.out), buffers.out, round.poison);
    if (round.tiling) round.tiling->spread(out_.tensor.data());
  }
  out_.take_snapshots();
  if (round.watch_stores) {
    const std::span<std::byte> after = out_.pieces[1];
    const auto offset = static_cast<std::size_t>(after.data() - out_.memory.begin());
    out_.memory.watch_stores(
        after.first(std::min(after.size(), page_bytes() - offset % page_bytes())));
  }
  return buffers;
}

void GuardedTensors::unload(Round& round, std::vector<Failure>& failures) {
  const Type type = round.problem.out.type;
  const std::span<const std::uint32_t> offsets = round.in_range(round.offsets.out);
  round.got.resize(offsets.size());
  gather(type, out_.tensor.data(), offsets, round.got);
  // With the results copied into the snapshot, any difference left is a stray write.
  if (!round.tiling) {
    scatter(type, offsets, out_.snapshots[0].data() + (out_.tensor.data() - out_.pieces[0].data()),
            round.got);
  }
  out_.inspect(true, failures);
  for (std::size_t i = 0; i < round.problem.inputs.size(); ++i) {
    if (!has_own_memory(round, i)) continue;
    inputs_[i].inspect(false, failures);
    if (round.tiling)
      inputs_[i].inspect_repeats(period_bytes(round, round.problem.inputs[i].type), failures);
  }
}

}  // namespace ew

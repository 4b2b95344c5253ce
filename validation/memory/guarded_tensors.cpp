#include "validation/memory/guarded_tensors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "core/shapes.hpp"

namespace ew {
namespace {

constexpr std::size_t kMarginBytes = 128;

// Misaligned inputs start this many elements past a multiple of 64 bytes, and the output 3.
constexpr PerInput<std::size_t> kInputSkews = {1, 6, 5};

// Each tensor has its own canary, so that one copied from another shows.
constexpr PerInput<std::byte> kCanaryFlips = {std::byte{0x1B}, std::byte{0x65}, std::byte{0xC6}};

void gather(Type type, const void* tensor, std::span<const std::uint32_t> offsets,
            std::span<Bits> values) {
  with_width(type, [=]<class T>(T) {
    for (std::size_t i = 0; i < offsets.size(); ++i) values[i] = read_as<T>(tensor, offsets[i]);
  });
}

}  // namespace

void GuardedTensors::Region::place(const TensorInfo& info, Placement placement, std::size_t skew,
                                   std::size_t spare, std::byte canary) {
  const auto bytes = static_cast<std::size_t>(span_bytes(info));
  const std::size_t before = placement == Placement::start ? 0
                             : placement == Placement::end
                                 ? kMarginBytes
                                 : kMarginBytes + skew * size_of(info.type);
  // The spare bytes grow to whole elements, so that the tensor stays aligned.
  const std::size_t after =
      (spare + size_of(info.type) - 1) / size_of(info.type) * size_of(info.type);
  const std::size_t total =
      before + bytes + after + (placement == Placement::end ? 0 : kMarginBytes);
  memory.reserve(total);
  watched = {placement == Placement::end ? memory.end() - total : memory.begin(), total};
  tensor = watched.subspan(before, bytes);
  std::memset(watched.data(), static_cast<int>(canary), total);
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
  if (std::memcmp(watched.data(), snapshot.data(), watched.size()) == 0) return;
  // The first and the last byte that changed are those furthest out.
  for (const std::byte* at :
       {&*std::mismatch(watched.begin(), watched.end(), snapshot.begin()).first,
        &*std::mismatch(watched.rbegin(), watched.rend(), snapshot.rbegin()).first}) {
    const bool inside = at >= tensor.data() && at < tensor.data() + tensor.size();
    failures.push_back(
        violation(inside && !is_output ? Cause::input_changed : Cause::write_outside, at));
  }
}

Buffers GuardedTensors::load(const Round& round, std::byte canary) {
  const Problem& problem = round.problem;
  out_.place(problem.out, round.placement, 3, round.in_place ? round.spare_bytes : 0, canary);
  Buffers buffers{{}, out_.tensor.data()};
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    const bool own_memory = round.in_place != i;
    Region& region = own_memory ? inputs_[i] : out_;
    if (own_memory) {
      region.place(problem.inputs[i], round.placement, kInputSkews[i], round.spare_bytes,
                   canary ^ kCanaryFlips[i]);
    }
    scatter(problem.inputs[i].type, round.offsets.inputs[i], region.tensor.data(), round.inputs, i);
    if (own_memory) region.snapshot.assign(region.watched.begin(), region.watched.end());
    buffers.inputs[i] = region.tensor.data();
  }
  if (!round.in_place) {
    scatter(problem.out.type, round.in_range(round.offsets.out), buffers.out, round.poison);
  }
  out_.snapshot.assign(out_.watched.begin(), out_.watched.end());
  return buffers;
}

void GuardedTensors::unload(Round& round, std::vector<Failure>& failures) {
  const Type type = round.problem.out.type;
  const std::span<const std::uint32_t> offsets = round.in_range(round.offsets.out);
  round.got.resize(offsets.size());
  gather(type, out_.tensor.data(), offsets, round.got);
  // With the results copied into the snapshot, any difference left is a stray write.
  scatter(type, offsets, out_.snapshot.data() + (out_.tensor.data() - out_.watched.data()),
          round.got);
  out_.inspect(true, failures);
  for (std::size_t i = 0; i < round.problem.inputs.size(); ++i) {
    if (round.in_place != i) inputs_[i].inspect(false, failures);
  }
}

}  // namespace ew

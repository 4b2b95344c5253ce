#include "validation/stage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "core/shapes.hpp"

namespace ew {
namespace {

constexpr std::size_t kMarginBytes = 128;

// Calls `visit` with a value of the unsigned type that is as wide as the element.
template <class Visit>
void with_width(Type type, Visit visit) {
  switch (size_of(type)) {
    case 1: return visit(std::uint8_t{});
    case 2: return visit(std::uint16_t{});
    default: return visit(std::uint32_t{});
  }
}

void gather(Type type, const void* tensor, std::span<const std::uint32_t> offsets,
            std::span<Bits> values) {
  with_width(type, [=]<class T>(T) {
    for (std::size_t i = 0; i < offsets.size(); ++i) values[i] = read_as<T>(tensor, offsets[i]);
  });
}

}  // namespace

void scatter(Type type, std::span<const Bits> values, std::span<const std::uint32_t> offsets,
             void* tensor) {
  // Parameters, unlike captures, need not be read again after each store.
  const auto copy = []<class T>(T, const Bits* from, std::span<const std::uint32_t> at, void* to) {
#pragma GCC unroll 4
    for (const std::uint32_t offset : at) write_as(to, offset, static_cast<T>(*from++));
  };
  with_width(type, [&](auto width) { copy(width, values.data(), offsets, tensor); });
}

void Stage::Region::place(const TensorInfo& info, Placement placement, std::size_t skew,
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
  arena.reserve(total);
  watched = {placement == Placement::end ? arena.end() - total : arena.begin(), total};
  tensor = watched.subspan(before, bytes);
  std::memset(watched.data(), static_cast<int>(canary), total);
}

Failure Stage::Region::trespass(Cause cause, const std::byte* address) const {
  const char* const verb = cause == Cause::read_outside ? "read" : "wrote to";
  const std::ptrdiff_t offset = address - tensor.data();
  if (offset >= 0 && offset < std::ssize(tensor)) {
    const bool padding = cause == Cause::write_outside;
    return {{cause, padding ? Variant::between : Variant::none},
            fmt::format("{} offset {} of {}{}", verb, offset, role,
                        padding ? ", which is padding or not in the range" : "")};
  }
  const auto bytes =
      static_cast<std::size_t>(offset < 0 ? -offset : offset - std::ssize(tensor) + 1);
  return {{cause, offset < 0 ? Variant::before_start : Variant::past_end},
          fmt::format("{} byte {} {} of {}", verb, bytes,
                      offset < 0 ? "before the start" : "past the end", role),
          {},
          bytes};
}

void Stage::Region::inspect(bool is_output, std::vector<Failure>& failures) {
  if (const std::optional<Arena::Trespass> guard = arena.take_trespass()) {
    failures.push_back(
        trespass(guard->write ? Cause::write_outside : Cause::read_outside, guard->address));
  }
  if (std::memcmp(watched.data(), snapshot.data(), watched.size()) == 0) return;
  // The first and the last byte that changed are those furthest out.
  for (const std::byte* at :
       {&*std::mismatch(watched.begin(), watched.end(), snapshot.begin()).first,
        &*std::mismatch(watched.rbegin(), watched.rend(), snapshot.rbegin()).first}) {
    const bool inside = at >= tensor.data() && at < tensor.data() + tensor.size();
    failures.push_back(
        trespass(inside && !is_output ? Cause::input_changed : Cause::write_outside, at));
  }
}

Buffers Stage::load(const Trial& trial, std::byte canary) {
  const Problem& problem = trial.problem;
  // Each tensor has its own canary, so that one copied from another shows.
  out_.place(problem.out, trial.placement, 3, trial.in_place == InPlace::no ? 0 : trial.spare_bytes,
             canary);
  const auto load_input = [&](InPlace which, Region& own, const TensorInfo& info,
                              std::span<const Bits> values,
                              std::span<const std::uint32_t> offsets) {
    const bool first = which == InPlace::a;
    const bool shared = trial.in_place == which;
    if (!shared)
      own.place(info, trial.placement, first ? 1 : 6, trial.spare_bytes,
                canary ^ std::byte(first ? 0x1B : 0x65));
    std::byte* tensor = (shared ? out_ : own).tensor.data();
    scatter(info.type, values, offsets, tensor);
    if (!shared) own.snapshot.assign(own.watched.begin(), own.watched.end());
    return tensor;
  };
  Buffers buffers{load_input(InPlace::a, a_, problem.a, trial.inputs.a, trial.offsets.a), nullptr,
                  out_.tensor.data()};
  if (!problem.unary()) {
    buffers.b = load_input(InPlace::b, b_, problem.b, trial.inputs.b, trial.offsets.b);
  }
  if (trial.in_place == InPlace::no) {
    scatter(problem.out.type, trial.poison, trial.in_range(trial.offsets.out), buffers.out);
  }
  out_.snapshot.assign(out_.watched.begin(), out_.watched.end());
  return buffers;
}

void Stage::unload(Trial& trial, std::vector<Failure>& failures) {
  const Type type = trial.problem.out.type;
  const std::span<const std::uint32_t> offsets = trial.in_range(trial.offsets.out);
  trial.got.resize(offsets.size());
  gather(type, out_.tensor.data(), offsets, trial.got);
  // With the results copied into the snapshot, any difference left is a stray write.
  scatter(type, trial.got, offsets,
          out_.snapshot.data() + (out_.tensor.data() - out_.watched.data()));
  out_.inspect(true, failures);
  if (trial.in_place != InPlace::a) a_.inspect(false, failures);
  if (trial.in_place != InPlace::b && !trial.problem.unary()) b_.inspect(false, failures);
}

}  // namespace ew

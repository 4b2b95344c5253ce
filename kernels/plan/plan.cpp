#include "kernels/plan/plan.hpp"

namespace ew::cpu {
namespace {

// These repay the filling of a tile.
constexpr std::int64_t kRowsWorthJoining = 128;

// The form in which a kernel could take the innermost axis, if there is one.
std::optional<Form> form_of(const Cell& cell, const Axes<3>::Bytes& stride) {
  const auto contiguous = [&](std::size_t tensor, Type type) {
    return stride[tensor] == static_cast<std::int64_t>(size_of(type));
  };
  if (!contiguous(2, cell.out)) return std::nullopt;
  if (contiguous(0, cell.a()) && contiguous(1, cell.b())) return kBothContiguous;
  if (stride[0] == 0 && contiguous(1, cell.b())) return kSingleA;
  if (contiguous(0, cell.a()) && stride[1] == 0) return kSingleB;
  return std::nullopt;
}

}  // namespace

Plan::Plan(const Problem& problem, const Routine& routine)
    : axes_(problem.out.shape, {&problem.a(), &problem.b(), &problem.out}),
      unary_(is_unary(problem.cell.op)) {
  const std::optional<Form> form = form_of(problem.cell, axes_.stride(0));
  form_ = form.value_or(kBothContiguous);
  const std::int64_t vectors_in_a_row = axes_.extent(0) / routine.lanes();
  const bool short_rows = axes_.rank() > 1 && vectors_in_a_row < 4;
  if (!form || short_rows || (!routine.heavy() && Tiles::bypass_pays(problem, routine.base()))) {
    tiles_.emplace(problem, routine.base());
    // A partial vector in every row costs less than copying the rows.
    if (form && vectors_in_a_row >= 1 && !tiles_->cheap()) tiles_.reset();
  } else if (!routine.heavy() && vectors_in_a_row < 32 && axes_.extent(1) >= kRowsWorthJoining) {
    // Starting a row costs a light kernel as much as four vectors, and a periodic tile joins rows.
    tiles_.emplace(problem, routine.base());
    if (tiles_->copies()) tiles_.reset();
  }
  if (!tiles_ && axes_.rank() <= 2) whole_ = rows_of(problem.all().end / axes_.extent(0));
}

Rows Plan::rows_of(std::int64_t count) const {
  const Axes<3>::Bytes& step = axes_.stride(1);
  return {static_cast<std::size_t>(count), step[0], step[1], step[2]};
}

void Plan::run(const Routine& routine, const Buffers& buffers, Range range) const {
  if (tiles_) return tiles_->run(routine, buffers, range);
  axes_.for_each_block(range, [&](const Axes<3>::Block& block) {
    const Buffers at{
        {static_cast<const std::byte*>(buffers.inputs[0]) + block.offset[0],
         unary_ ? nullptr : static_cast<const std::byte*>(buffers.inputs[1]) + block.offset[1]},
        static_cast<std::byte*>(buffers.out) + block.offset[2]};
    routine.run(form_, at, block.length, rows_of(block.count));
  });
}

}  // namespace ew::cpu

#include "kernels/plan/plan.hpp"

namespace ew::cpu {
namespace {

// The form in which a kernel could take the innermost axis, if there is one.
std::optional<Form> form_of(const Cell& cell, const Axes<3>::Bytes& stride) {
  const auto contiguous = [&](std::size_t tensor, Type type) {
    return stride[tensor] == static_cast<std::int64_t>(size_of(type));
  };
  if (!contiguous(2, cell.out)) return std::nullopt;
  if (contiguous(0, cell.a) && contiguous(1, cell.b)) return kBothContiguous;
  if (stride[0] == 0 && contiguous(1, cell.b)) return kSingleA;
  if (contiguous(0, cell.a) && stride[1] == 0) return kSingleB;
  return std::nullopt;
}

}  // namespace

Plan::Plan(const Problem& problem, const Routine& routine)
    : axes_(problem.out.shape, {&problem.a, &problem.b, &problem.out}), unary_(problem.unary()) {
  const std::optional<Form> form = form_of(problem.cell, axes_.stride(0));
  form_ = form.value_or(kBothContiguous);
  const std::int64_t vectors_in_a_row = axes_.extent(0) / routine.lanes();
  if (form && (axes_.rank() == 1 || vectors_in_a_row >= 4)) return;
  tiles_.emplace(problem, routine.base());
  // A partial vector in every row costs less than copying the rows.
  if (form && vectors_in_a_row >= 1 && !tiles_->cheap()) tiles_.reset();
}

}  // namespace ew::cpu

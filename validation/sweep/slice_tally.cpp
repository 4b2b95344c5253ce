#include "validation/sweep/slice_tally.hpp"

#include <fmt/format.h>

#include "validation/diagnosis/failure_group.hpp"

namespace ew {
namespace {

void report_binades(Type type, const Accuracy& accuracy, CellResult& cell) {
  const int bias = exponent_bias(type);
  const int fields = 2 * (bias + 1);
  for (int index = 0; index < 2 * fields; ++index) {
    const double error = accuracy.by_binade[static_cast<std::size_t>(index)];
    if (error >= 0) (index < fields ? cell.positive : cell.negative)[index % fields - bias] = error;
  }
}

}  // namespace

void SliceTally::record(const CaseResult& result) {
  ++(!result.failures.empty() ? counts.failed
     : result.declined        ? counts.unsupported
                              : counts.passed);
  if (result.declined && declined.view().empty()) declined.assign(*result.declined);

  const auto place = std::find_if(kernels.begin(), kernels.end(), [&](const auto& known) {
    return known.view().empty() || known.view() == result.kernel;
  });
  if (place != kernels.end()) place->assign(result.kernel);
  ++current;
}

CellResult SliceTally::report(const CaseList& list) const {
  const Cell& which = list.cases.front().cell;
  CellResult cell{.cell = name(which), .counts = counts, .declined = std::string(declined.view())};
  cell.counts.skipped += std::ssize(list.cases) - counts.total();
  for (const auto& kernel : kernels) {
    if (!kernel.view().empty()) cell.kernels.emplace(kernel.view());
  }
  if (accuracy.worst.error > 0) {
    cell.worst = {case_id(list.cases.at(worst_case)), to_example(which, accuracy.worst)};
  }
  if (is_approximate(which)) report_binades(which.a(), accuracy, cell);
  if (digested > 0 && digested == list.portable) cell.digest = fmt::format("{:016x}", digest);
  return cell;
}

}  // namespace ew

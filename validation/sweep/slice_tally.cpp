#include "validation/sweep/slice_tally.hpp"

#include <fmt/format.h>

#include <utility>

#include "validation/diagnosis/cell_failure.hpp"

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

bool is_empty(const Case& test) {
  return (test.range && test.range->begin == test.range->end) ||
         std::ranges::any_of(test.shapes,
                             [](const Shape& shape) { return std::ranges::count(shape, 0) > 0; });
}

}  // namespace

void SliceTally::describe(const CaseList& list) {
  total = list.cases.size();
  has_elements = !std::ranges::all_of(list.cases, is_empty);
  part_count = std::max<std::size_t>(list.parts.size(), 1);
  parts[0].end = total;
  for (std::size_t i = 0; i < list.parts.size(); ++i) {
    PartTally& part = parts.at(i);
    part.name.assign(list.parts[i].name);
    part.end = list.parts[i].end;
    part.portable_end = list.parts[i].portable_end;
    part.in_version_1 = list.parts[i].in_version_1;
  }
}

std::size_t SliceTally::current_part() const {
  std::size_t part = 0;
  while (part + 1 < part_count && parts[part].end <= current) ++part;
  return part;
}

std::vector<Part> SliceTally::list_parts() const {
  std::vector<Part> list(part_count);
  for (std::size_t i = 0; i < part_count; ++i)
    list[i] = {std::string(parts[i].name.view()), parts[i].end};
  return list;
}

PartSet SliceTally::parts_of_version_1() const {
  PartSet set;
  for (std::size_t i = 0; i < part_count; ++i) set[i] = parts[i].in_version_1;
  return set;
}

void SliceTally::record(const Case& test, const CaseResult& result) {
  PartTally& part = parts[current_part()];
  const bool passed = result.failures.empty() && !result.skipped && !result.declined;
  ++(passed                     ? counts.passed
     : !result.failures.empty() ? counts.failed
     : result.skipped           ? counts.skipped
                                : counts.unsupported);
  if (passed || !result.failures.empty()) ++part.checked;
  if (passed && is_empty(test)) ++part.passed_empty;
  if (result.declined && declined.view().empty()) declined.assign(*result.declined);
  if (result.skipped && result.failures.empty()) skip_because(*result.skipped);
  overread_bytes = std::max(overread_bytes, result.declaration.overread_bytes);
  if (accuracy.worst.error > part.worst.error) {
    part.worst = accuracy.worst;
    part.worst_case.assign(case_id(test));
  }
  if (current_is_portable()) {
    digest = mix(digest, result.digest);
    digest_is_whole &= passed;
  }

  const auto place = std::find_if(kernels.begin(), kernels.end(), [&](const auto& known) {
    return known.view().empty() || known.view() == result.kernel;
  });
  if (place != kernels.end()) place->assign(result.kernel);
  current_rounding.reset();
  if (++current == part.end) accuracy.worst = {};
}

void SliceTally::skip_because(std::string_view reason) {
  if (skipped_because.view().empty()) skipped_because.assign(reason);
}

CellResult SliceTally::report(const Cell& which) const {
  CellResult cell{.cell = name(which), .counts = counts, .declined = std::string(declined.view())};
  cell.counts.skipped += static_cast<std::int64_t>(total) - counts.total();
  if (cell.counts.skipped > 0) cell.skipped_because = skipped_because.view();
  cell.overread_bytes = overread_bytes;
  const auto tallied = std::span(parts).first(part_count);
  std::int64_t passed_empty = 0;
  for (const PartTally& part : tallied) passed_empty += part.passed_empty;
  const bool only_empty = has_elements && passed_empty > 0 && passed_empty == counts.checked();
  if (only_empty) {
    cell.counts.unsupported += std::exchange(cell.counts.passed, 0);
    cell.declined = kOnlyEmptyTensors;
  }
  for (std::size_t begin = 0; const PartTally& part : tallied) {
    PartResult& sum = cell.parts[std::string(part.name.view())];
    sum.cases += static_cast<std::int64_t>(part.end - std::exchange(begin, part.end));
    sum.checked += only_empty ? 0 : part.checked;
    sum.worst_error = std::max(sum.worst_error, part.worst.error);
    if (part.worst.error > cell.worst_error())
      cell.worst = {std::string(part.worst_case.view()), to_example(which, part.worst)};
  }
  for (const auto& kernel : kernels) {
    if (!kernel.view().empty() && !only_empty) cell.kernels.emplace(kernel.view());
  }
  if (is_approximate(which)) report_binades(which.a(), accuracy, cell);
  if (is_approximate(which) && digest != 0 && digest_is_whole && current == total)
    cell.digest = fmt::format("{:016x}", digest);
  return cell;
}

}  // namespace ew

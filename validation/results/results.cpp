#include "validation/results/results.hpp"

#include <fmt/chrono.h>

namespace ew {

void BackendResult::count_expected() {
  std::map<std::string, std::int64_t> new_cases;
  std::set<std::string> with_known;
  for (const Finding& finding : findings) {
    if (finding.expected) {
      with_known.insert(finding.cell);
    } else {
      new_cases[finding.cell] += finding.cases;
    }
  }
  for (CellResult& cell : cells) {
    if (!with_known.contains(cell.cell)) continue;
    const std::int64_t failing = cell.counts.failed + cell.counts.expected;
    // A case with two new findings is in the sum twice, so this errs towards `failed`.
    cell.counts.failed = std::min(failing, new_cases[cell.cell]);
    cell.counts.expected = failing - cell.counts.failed;
  }
}

Results start_results(const Request& request, const std::optional<std::string>& label) {
#ifdef __clang__
  const char* const compiler = "Clang " __clang_version__;
#else
  const char* const compiler = "GCC " __VERSION__;
#endif
  Device device = describe_device();
  device.label = label.value_or(device.cpu);
  return {EW_VERSION, compiler, fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))), device,
          request};
}

}  // namespace ew

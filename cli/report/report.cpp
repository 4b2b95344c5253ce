#include <fmt/core.h>

#include <filesystem>
#include <future>

#include "cli/commands.hpp"
#include "cli/common/output.hpp"
#include "core/names.hpp"
#include "report/page/formats.hpp"
#include "report/page/verdicts.hpp"
#include "support/files.hpp"

namespace ew::cli {
namespace {

struct ReportFormat {
  std::string_view name, extension;
  std::string (*text)(const std::vector<report::DeviceReport>&);
};

constexpr auto kReportFormats = std::to_array<ReportFormat>({
    {"html", ".html", report::html_report},
    {"markdown", ".md", report::markdown_report},
    {"csv", ".csv", report::csv_report},
});

ReportFormat format_of(const ReportOptions& options) {
  if (options.format) {
    return find_named("format", *options.format, kReportFormats,
                      [](const ReportFormat& format) { return format.name; })
        .value();
  }
  for (const ReportFormat& format : kReportFormats) {
    if (std::filesystem::path(options.output).extension() == format.extension) return format;
  }
  throw Error(
      invalid(fmt::format("{} does not end in .html, .md or .csv: give --format", options.output)));
}

// Parsing is most of a report's time. Each file in flight takes a few times its size in memory.
std::vector<report::Stored> read_side_by_side(const std::vector<std::string>& paths) {
  constexpr std::size_t kInFlight = 8;
  std::vector<std::future<report::Stored>> started;
  std::vector<report::Stored> files;
  while (files.size() < paths.size()) {
    if (started.size() < std::min(paths.size(), files.size() + kInFlight)) {
      started.push_back(std::async(std::launch::async, report::read_stored, paths[started.size()]));
    } else {
      files.push_back(started[files.size()].get());
    }
  }
  return files;
}

}  // namespace

Exit execute(const ReportOptions& options) {
  check_output(options.output, {options.files.begin(), options.files.end()});
  const ReportFormat format = format_of(options);

  std::vector<report::DeviceReport> devices =
      report::group_by_device(report::join_shards(read_side_by_side(options.files)));
  report::sort_worst_first(devices);
  write_file(options.output, {format.text(devices)}).check();
  fmt::print(stderr, "Wrote {}: {}\n", options.output, report::tally_devices(devices));
  return kConforms;
}

}  // namespace ew::cli

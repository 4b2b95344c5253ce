#include "validation/harness/list.hpp"
#include "cli/commands.hpp"
#include "cli/sweep/lines.hpp"
#include "cli/sweep/matrix.hpp"
#include "support/files.hpp"
#include "validation/harness/output_paths.hpp"
#include "validation/results/ranking.hpp"

namespace ew::cli {
namespace {

std::string format_listing(const BackendListing& listing) {
  if (listing.unavailable) {
    return format_paragraph(listing.name + ": unavailable: " + *listing.unavailable);
  }
  const BackendInfo& info = listing.info;
  std::string text = format_line(
      "{}", backend_heading(listing.name, info.vector_bytes, info.features, info.device));
  if (!info.version.empty()) text += format_line("  version {}", info.version);
  if (!info.library.empty()) text += format_line("  from {}", info.library);
  for (const std::string& device : info.devices) text += format_line("  device {}", device);
  return text;
}

std::string format_kernels(const BackendListing& listing) {
  std::vector<std::string> refusals;
  for (const CellListing& cell : listing.cells) {
    if (!cell.refusal.empty()) refusals.push_back(cell.refusal);
  }
  const std::string unoffered = unoffered_text(refusals);
  std::map<std::string, MatrixEntry> entries;
  for (const CellListing& cell : listing.cells) {
    if (cell.refusal.empty()) {
      entries[cell.cell] = {"", cell.kernel};
    } else if (unoffered.empty()) {
      entries[cell.cell] = {"n/a", cell.refusal};
    }
  }
  return format_line("Kernels of {}:", listing.name) + '\n' + format_matrix(entries) +
         (unoffered.empty() ? "" : format_line("  {}", unoffered) + '\n');
}

}  // namespace

Exit execute(const ListOptions& options) {
  check_output(options.json, {options.settings.plugins.begin(), options.settings.plugins.end()});
  const std::vector<BackendListing> listings = list_backends(options.settings);
  if (options.json) {
    write_file(*options.json, {write_listings(listings)}).check();
    return kConforms;
  }
  for (const BackendListing& listing : listings) {
    // The reference's matrix would say nothing that another's does not.
    const bool alone =
        std::count_if(listings.begin(), listings.end(), [](const BackendListing& other) {
          return !other.unavailable && !runs_only_when_named(other.origin);
        }) == 1;
    if (!listing.unavailable && !runs_only_when_named(listing.origin) &&
        (alone || listing.name != "reference")) {
      fmt::print("{}", format_kernels(listing));
    }
  }
  for (const BackendListing& listing : listings) fmt::print("{}", format_listing(listing));
  return kConforms;
}

}  // namespace ew::cli

#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/sweep/matrix.hpp"
#include "validation/harness/list.hpp"

namespace ew::cli {
namespace {

void print_listing(const BackendListing& listing) {
  if (listing.unavailable) {
    fmt::print("{}: unavailable: {}\n", listing.name, *listing.unavailable);
    return;
  }
  const BackendInfo& info = listing.info;
  fmt::print("{}\n", backend_heading(listing.name, info.vector_bytes, info.features, info.device));
  if (!info.version.empty()) fmt::print("  version {}\n", info.version);
  if (!info.library.empty()) fmt::print("  from {}\n", info.library);
  for (const std::string& device : info.devices) fmt::print("  device {}\n", device);
}

void print_kernels(const BackendListing& listing) {
  std::map<std::string, MatrixEntry> entries;
  for (const CellListing& cell : listing.cells) {
    entries[cell.cell] =
        cell.refusal.empty() ? MatrixEntry{"", cell.kernel} : MatrixEntry{"n/a", cell.refusal};
  }
  fmt::print("Kernels of {}:\n\n{}", listing.name, format_matrix(entries));
}

}  // namespace

Exit execute(const ListOptions& options) {
  const std::vector<BackendListing> listings = list_backends(options.settings);
  if (options.json) {
    fmt::print("{}", write_listings(listings));
    return kConforms;
  }
  for (const BackendListing& listing : listings) {
    // The reference's matrix would say nothing that another's does not.
    const bool alone =
        std::count_if(listings.begin(), listings.end(),
                      [](const BackendListing& other) { return !other.unavailable; }) == 1;
    if (!listing.unavailable && (alone || listing.name != "reference")) print_kernels(listing);
  }
  for (const BackendListing& listing : listings) print_listing(listing);
  return kConforms;
}

}  // namespace ew::cli

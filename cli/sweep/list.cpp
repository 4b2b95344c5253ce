#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/sweep/matrix.hpp"
#include "validation/plugin/catalogue.hpp"
#include "validation/results/inventory.hpp"
#include "validation/sweep.hpp"

namespace ew::cli {
namespace {

void print_offer(const Offer& offer) {
  if (offer.unavailable) {
    fmt::print("{}: unavailable: {}\n", offer.name, *offer.unavailable);
    return;
  }
  const BackendInfo& info = offer.info;
  fmt::print("{}\n", backend_heading(offer.name, info.vector_bytes, info.features, info.device));
  if (!info.version.empty()) fmt::print("  version {}\n", info.version);
  if (!info.library.empty()) fmt::print("  from {}\n", info.library);
  for (const std::string& device : info.devices) fmt::print("  device {}\n", device);
}

void print_kernels(const Offer& offer) {
  std::map<std::string, MatrixEntry> entries;
  for (const CellOffer& cell : offer.cells) {
    entries[cell.cell] =
        cell.refusal.empty() ? MatrixEntry{"", cell.kernel} : MatrixEntry{"n/a", cell.refusal};
  }
  fmt::print("Kernels of {}:\n\n{}", offer.name, format_matrix(entries));
}

}  // namespace

Exit execute(const ListOptions& options) {
  std::vector<Offer> offers;
  for (const BackendEntry& entry : all_backends(options.settings).value()) {
    if (!options.settings.plugins.empty() && entry.origin != Origin::plugin) continue;
    offers.push_back(probe_backend(entry, true, kDefaultTimeout));
  }
  if (options.json) {
    fmt::print("{}", write_offers(offers));
    return kConforms;
  }
  for (const Offer& offer : offers) {
    // The reference's matrix would say nothing that another's does not.
    const bool alone = std::count_if(offers.begin(), offers.end(),
                                     [](const Offer& other) { return !other.unavailable; }) == 1;
    if (!offer.unavailable && (alone || offer.name != "reference")) print_kernels(offer);
  }
  for (const Offer& offer : offers) print_offer(offer);
  return kConforms;
}

}  // namespace ew::cli

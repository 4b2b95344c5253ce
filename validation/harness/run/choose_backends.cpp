#include "validation/harness/run/choose_backends.hpp"

#include <fmt/format.h>

#include "support/emulator.hpp"
#include "validation/harness/list.hpp"
#include "validation/plugin/catalogue.hpp"
#include "validation/sweep/sweep.hpp"

namespace ew {
namespace {

std::vector<ChosenBackend> keep_available(const RunRequest& options, const RunObserver& observer,
                                          const std::vector<BackendEntry>& entries, bool named) {
  std::vector<ChosenBackend> chosen;
  std::string reasons;
  for (const BackendEntry& entry : entries) {
    entry.preload();
    const BackendListing listing =
        probe_backend(entry, false, time_to_open(options.timeout.value_or(0)));
    if (!listing.unavailable) {
      chosen.push_back({entry, listing.info});
      continue;
    }
    const std::string reason =
        fmt::format("{} is unavailable: {}", entry.name, *listing.unavailable);
    const bool required = (options.require_all && entry.origin == Origin::plugin) ||
                          (entry.name == "opencl" && !options.settings.cl_device.empty());
    if (named || required) throw Error({Code::unavailable, reason});
    reasons += "\n  " + reason;
  }
  if (!chosen.empty() && !reasons.empty() && !options.settings.plugins.empty()) {
    observer.warning("Not checked:" + reasons);
  }
  if (chosen.empty()) throw Error({Code::unavailable, "no back end can run here" + reasons});
  return chosen;
}

}  // namespace

Capabilities ChosenBackends::capabilities(const ChosenBackend& backend, const Cell& cell) const {
  const auto fuses = [&](const BackendInfo& info) {
    return info.clamps && !info.unclamped_cells.contains(name(cell));
  };
  Capabilities own = capabilities_of(backend.info);
  if (oracle && !own.rounding) own.rounding = oracle->info.rounding;
  own.clamps = fuses(backend.info) && (!oracle || fuses(oracle->info));
  own.large = backend.entry.name != "reference";  // It has one path for every size.
  return own;
}

CaseText ChosenBackends::fixed_options(const ChosenBackend& backend, const Cell& cell) const {
  CaseText fixed;
  for (const ChosenBackend* side : {&backend, oracle ? &*oracle : &backend}) {
    const auto found = side->info.fixed_options.find(name(cell));
    if (found != side->info.fixed_options.end())
      fixed.insert(found->second.begin(), found->second.end());
  }
  return fixed;
}

double ChosenBackends::least_timeout() const {
  double least = oracle ? oracle->info.least_timeout : 0;
  for (const ChosenBackend& backend : backends) least = std::max(least, backend.info.least_timeout);
  return least;
}

ChosenBackends choose_backends(const RunRequest& options, const Contract& contract,
                               const RunObserver& observer) {
  std::vector<BackendEntry> known =
      all_backends(options.settings, time_to_open(options.timeout.value_or(0))).value();
  ChosenBackends chosen;
  if (options.against) {
    chosen.oracle =
        keep_available(options, observer, {find_backend(known, *options.against).value()}, true)
            .front();
  }
  const std::vector<BackendEntry> all = known;
  const std::vector<BackendEntry> entries = named_backends(all, options.backends).value();
  const bool named = !entries.empty();
  std::erase_if(known, [&](const BackendEntry& entry) { return entry.name == options.against; });
  chosen.backends =
      keep_available(options, observer, named ? entries : default_backends(known), named);
  for (ChosenBackend& backend : chosen.backends) {
    backend.unambiguous_name = unambiguous_name(all, backend.entry);
    backend.entry.open = [open = std::move(backend.entry.open), contract] {
      Result<std::unique_ptr<Backend>> opened = open();
      if (opened) (*opened)->set_contract(contract);
      return opened;
    };
  }
  // Our own SVE kernels refuse to run there. Whether other people's use SVE is not known.
  if (const Status status = check_sve_emulation(); !status)
    observer.warning("Do not trust findings in SVE code: " + status.reason());
  return chosen;
}

}  // namespace ew

#include "validation/harness/run/choose_backends.hpp"

#include <fmt/core.h>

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

Capabilities ChosenBackends::capabilities(const ChosenBackend& backend) const {
  Capabilities own = capabilities_of(backend.info);
  if (oracle && !own.rounding) own.rounding = oracle->info.rounding;
  own.clamps = backend.info.clamps && (!oracle || oracle->info.clamps);
  own.large = backend.entry.name != "reference";  // It has one path for every size.
  return own;
}

ChosenBackends choose_backends(const RunRequest& options, const RunObserver& observer) {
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
  for (ChosenBackend& backend : chosen.backends)
    backend.unambiguous_name = unambiguous_name(all, backend.entry);
  return chosen;
}

}  // namespace ew

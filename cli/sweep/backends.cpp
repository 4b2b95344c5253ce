#include "cli/sweep/backends.hpp"

#include <fmt/core.h>

#include "validation/plugin/catalogue.hpp"
#include "validation/results/inventory.hpp"
#include "validation/sweep.hpp"

namespace ew::cli {
namespace {

std::vector<ChosenBackend> keep_available(const RunOptions& options,
                                          const std::vector<BackendEntry>& entries, bool named) {
  std::vector<ChosenBackend> chosen;
  std::string reasons;
  for (const BackendEntry& entry : entries) {
    const Offer offer = probe_backend(entry, false, time_to_open(options.timeout.value_or(0)));
    if (!offer.unavailable) {
      chosen.push_back({entry, offer.info});
      continue;
    }
    const std::string reason = fmt::format("{} is unavailable: {}", entry.name, *offer.unavailable);
    const bool required = (options.require_all && entry.origin == Origin::plugin) ||
                          (entry.name == "opencl" && !options.settings.cl_device.empty());
    if (named || required) throw Error({Code::unavailable, reason});
    reasons += "\n  " + reason;
  }
  if (!chosen.empty() && !reasons.empty() && !options.settings.plugins.empty()) {
    fmt::print(stderr, "Not checked:{}\n", reasons);
  }
  if (chosen.empty()) throw Error({Code::unavailable, "no back end can run here" + reasons});
  return chosen;
}

}  // namespace

Lineup choose_backends(const RunOptions& options) {
  std::vector<BackendEntry> known =
      all_backends(options.settings, time_to_open(options.timeout.value_or(0))).value();
  Lineup lineup;
  if (options.against) {
    lineup.oracle =
        keep_available(options, {find_backend(known, *options.against).value()}, true).front();
  }
  std::vector<BackendEntry> entries;
  for (const std::string& wanted : options.backends) {
    if (!find_backend(entries, wanted)) entries.push_back(find_backend(known, wanted).value());
  }
  const bool named = !entries.empty();
  std::erase_if(known, [&](const BackendEntry& entry) { return entry.name == options.against; });
  lineup.backends = keep_available(options, named ? entries : default_backends(known), named);
  return lineup;
}

}  // namespace ew::cli

#include "cli/bench/contenders.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/fp_mode.hpp"
#include "support/lists.hpp"
#include "validation/plugin/bridge.hpp"
#include "validation/plugin/catalogue.hpp"
#include "validation/plugin/library.hpp"

namespace ew::cli {
namespace {

using bench::Contender;

bool is_measured_by_default(const BackendEntry& entry, const BenchOptions& options) {
  if (options.baseline) return entry.origin == Origin::plugin;
  return entry.name != "reference" && entry.name != "opencl" && !runs_only_when_named(entry.origin);
}

// Returns the name that an old back end has in the new build. A library's only back end may have
// been renamed, and a name that a built-in back end has taken gets a suffix.
std::string new_name_of(const std::string& declared, bool is_alone,
                        const std::vector<BackendEntry>& entries) {
  std::vector<std::string> names;
  for (const BackendEntry& entry : entries) {
    if (entry.origin == Origin::plugin && entry.name == entry.first_kernel)
      names.push_back(entry.name);
  }
  if (is_alone && names.size() == 1) return names[0];
  return contains(names, declared + "@1") ? declared + "@1" : declared;
}

// The old build is loaded apart, or it would use the new build's dependencies and C++ statics.
void add_baseline(const std::string& path, const std::vector<std::string>& wanted,
                  const std::vector<BackendEntry>& entries, std::vector<Contender>& contenders) {
  blame(fmt::format("the baseline '{}'", path), Patience::starting_up);
  const auto backends = plugin::load_library(path, true);
  if (!backends) {
    throw Error(invalid(
        fmt::format("cannot load the baseline '{}': {}", path, backends.status().reason())));
  }
  const std::size_t others = contenders.size();
  for (const ew_backend* declared : *backends) {
    const std::string name = new_name_of(declared->name, backends->size() == 1, entries);
    if (!wanted.empty() && !contains(wanted, name)) continue;
    const BackendEntry old{name + "@old", [&] { return plugin::open_declared(*declared, path); }};
    contenders.insert(std::ranges::find(contenders, name, &Contender::name),
                      {old.name, open_backend(old), Origin::plugin, name});
  }
  set_fp_mode(kDefaultFpMode);
  if (contenders.size() == others) {
    throw Error(invalid(fmt::format("--backend names no back end of the baseline '{}'", path)));
  }
}

}  // namespace

std::vector<Contender> open_contenders(const BenchOptions& options, double timeout) {
  // Each plug-in is probed in a process that has its own timeout.
  blame("finding the back ends", Patience::unlimited);
  const std::vector<BackendEntry> entries =
      all_backends(options.settings, time_to_open(timeout)).value();
  std::vector<std::string> wanted;
  const std::vector<BackendEntry> named = named_backends(entries, options.backends).value();
  std::ranges::transform(named, std::back_inserter(wanted), &BackendEntry::name);
  std::vector<Contender> contenders;
  for (const BackendEntry& entry : entries) {
    blame("back end " + entry.name, Patience::starting_up);
    if (contains(wanted, entry.name)) {
      contenders.push_back({entry.name, open_backend(entry), entry.origin});
    } else if (options.backends.empty() && is_measured_by_default(entry, options)) {
      if (auto backend = entry.open()) {
        contenders.push_back({entry.name, std::move(*backend), entry.origin});
      } else if (entry.origin == Origin::plugin) {
        fmt::print(stderr, "{} is unavailable: {}\n", entry.name, backend.status().reason());
      }
    }
  }
  if (options.baseline) add_baseline(*options.baseline, wanted, entries, contenders);
  if (contenders.empty()) {
    throw Error(
        {Code::unavailable, "this CPU has no vector back end; name another with --backend"});
  }
  return contenders;
}

}  // namespace ew::cli

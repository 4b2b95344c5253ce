#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdlib>

#include "cli/commands.hpp"
#include "cli/sweep/outcome.hpp"
#include "cli/sweep/progress.hpp"
#include "cli/sweep/summary.hpp"
#include "cli/sweep/workload.hpp"
#include "validation/child.hpp"
#include "validation/plugin/catalogue.hpp"
#include "validation/results/device.hpp"
#include "validation/results/inventory.hpp"
#include "validation/sweep.hpp"

namespace ew::cli {
namespace {

// There is a worker on every core, so OpenMP threads that spin while they wait keep their own team
// from running: `full` took three times the CPU time. GCC's runtime reads this setting in its own
// constructor, which comes later because it is linked statically. glibc passes the arguments.
[[gnu::constructor(101)]] void keep_threads_from_spinning(int argc, char** argv) {
  if (argc > 1 && std::string_view(argv[1]) == "run") setenv("OMP_WAIT_POLICY", "passive", 0);
}

// A worker holds about this much for each element of a case, with the data, their places, the
// results and a copy of each tensor.
constexpr std::int64_t kBytesPerElement = 96;
// The default timeout is for cases of up to this many elements.
constexpr double kElementsPerTimeout = 1 << 22;

int default_jobs(const Workload& workload) {
  const std::int64_t half_of_ram = sysconf(_SC_PHYS_PAGES) / 2 * sysconf(_SC_PAGESIZE);
  const std::int64_t fit = half_of_ram / (kBytesPerElement * workload.largest() + 1);
  return static_cast<int>(std::clamp<std::int64_t>(fit, 1, usable_cores()));
}

double default_timeout(const Workload& workload) {
  return kDefaultTimeout *
         std::max(std::ceil(static_cast<double>(workload.largest()) / kElementsPerTimeout), 1.0);
}

struct ChosenBackend {
  BackendEntry entry;
  BackendInfo info;
};

std::vector<ChosenBackend> choose_backends(const RunOptions& options) {
  const std::vector<BackendEntry> known =
      all_backends(options.settings, time_to_open(options.timeout.value_or(0))).value();
  const bool named = !options.backends.empty();
  std::vector<BackendEntry> entries;
  if (!named) entries = default_backends(known);
  for (const std::string& wanted : options.backends) {
    if (!find_backend(entries, wanted)) entries.push_back(find_backend(known, wanted).value());
  }
  std::vector<ChosenBackend> chosen;
  std::string reasons;
  for (const BackendEntry& entry : entries) {
    const Offer offer = probe_backend(entry, false, time_to_open(options.timeout.value_or(0)));
    if (!offer.unavailable) {
      chosen.push_back({entry, offer.info});
      continue;
    }
    const std::string reason = fmt::format("{} is unavailable: {}", entry.name, *offer.unavailable);
    const bool required = options.require_all && entry.origin == Origin::plugin;
    if (named || required) throw Error({Code::unavailable, reason});
    reasons += "\n  " + reason;
  }
  if (!chosen.empty() && !reasons.empty() && !options.settings.plugins.empty()) {
    fmt::print(stderr, "Not checked:{}\n", reasons);
  }
  if (chosen.empty()) throw Error({Code::unavailable, "no back end can run here" + reasons});
  return chosen;
}

std::vector<std::string> settings_flags(const BackendSettings& settings) {
  std::vector<std::string> flags;
  if (settings.base_isa) flags.emplace_back("--base-isa");
  if (!settings.cl_device.empty()) flags.push_back("--cl-device=" + settings.cl_device);
  if (settings.cl_no_fp64) flags.emplace_back("--cl-no-fp64");
  if (settings.cl_tune) flags.emplace_back("--cl-tune");
  for (const std::string& plugin : settings.plugins) flags.push_back("--plugin=" + plugin);
  return flags;
}

std::string shell_word(const std::string& word) {
  const auto plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("_-+=.,/:").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

std::string replay_command(const Request& request, const std::string& backend,
                           const Finding& finding) {
  std::vector<std::string> words = {
      program_invocation_name, "run", "--backend", backend, "--seed", std::to_string(request.seed)};
  words.insert(words.end(), request.settings.begin(), request.settings.end());
  if (request.timeout != kDefaultTimeout) {
    words.insert(words.end(), {"--timeout", fmt::to_string(request.timeout)});
  }
  words.insert(words.end(), {"--case", finding.case_id});
  std::transform(words.begin(), words.end(), words.begin(), shell_word);
  return fmt::to_string(fmt::join(words, " "));
}

}  // namespace

Exit execute(const RunOptions& options) {
  const Workload workload(options);
  Request request{.suite = options.suite,
                  .backends = options.backends,
                  .ops = options.ops,
                  .types = options.types,
                  .settings = settings_flags(options.settings),
                  .timeout = options.timeout.value_or(default_timeout(workload))};
  workload.describe(request);
  if (!std::isfinite(request.timeout)) throw Error(invalid("--timeout takes a finite number"));
  SweepPlan plan{.slices = workload.slices(),
                 .cases = {},
                 .seed = request.seed,
                 .jobs = options.jobs.value_or(default_jobs(workload)),
                 .timeout = request.timeout};
  Results results = start_results(request, options.device);
  const Outcome outcome(options, workload.coverage(results));
  const std::vector<ChosenBackend> backends = choose_backends(options);

  catch_interrupts();
  for (const ChosenBackend& backend : backends) {
    plan.cases = [&](const Slice& slice) {
      return workload.cases(slice, abilities_of(backend.info));
    };
    BackendResult& result = results.backends.emplace_back();
    {
      Progress progress(backend.entry.name + " " + request.suite);
      result = sweep(backend.entry, backend.info, plan, [&](double done) { progress.show(done); });
    }
    for (Finding& finding : result.findings) {
      finding.replay = replay_command(request, result.name, finding);
    }
    outcome.apply_expectations(result);
    if (result.counts().skipped == result.counts().total()) continue;
    fmt::print("{}{}", results.backends.size() > 1 ? "\n" : "",
               format_summary(result, options.case_id || request.suite == "exhaustive"));
  }
  results.complete = !interrupted();
  return outcome.conclude(results);
}

}  // namespace ew::cli

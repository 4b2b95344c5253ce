#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "cli/commands.hpp"
#include "cli/sweep/progress.hpp"
#include "cli/sweep/summary.hpp"
#include "core/names.hpp"
#include "support/files.hpp"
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

Shard parse_shard(const Text& text) {
  Shard shard;
  if (!text) return shard;
  const auto read = [](std::string_view digits, int& number) {
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    return error == std::errc() && end == digits.end();
  };
  const std::string_view both = *text;
  const std::size_t slash = both.find('/');
  if (slash == std::string_view::npos || !read(both.substr(0, slash), shard.index) ||
      !read(both.substr(slash + 1), shard.count) || shard.index < 1 || shard.index > shard.count) {
    throw Error(invalid(fmt::format("--shard takes I/N with I from 1 to N, not '{}'", both)));
  }
  return shard;
}

// The cells that one of the names fits, by `labels` of each. No names fit every cell.
template <class Labels>
void keep_named(std::vector<Cell>& cells, const char* kind, const std::vector<std::string>& names,
                Labels labels) {
  std::vector<std::string> known;
  for (const Cell& cell : kCells) {
    for (const std::string& label : labels(cell)) {
      if (std::count(known.begin(), known.end(), label) == 0) known.push_back(label);
    }
  }
  for (const std::string& wanted : names) {
    find_named(kind, wanted, known, std::identity()).status().check();
  }
  std::erase_if(cells, [&](const Cell& cell) {
    const auto own = labels(cell);
    return !names.empty() &&
           std::find_first_of(own.begin(), own.end(), names.begin(), names.end()) == own.end();
  });
}

std::vector<Slice> choose_slices(const RunOptions& options, Suite suite, Shard shard,
                                 const std::optional<Case>& only) {
  std::vector<Cell> cells(kCells.begin(), kCells.end());
  if (only) cells = {only->cell};
  keep_named(cells, "op", options.ops, [](const Cell& cell) {
    return std::array{std::string(name(cell.op)), op_label(cell)};
  });
  keep_named(cells, "type", options.types, [](const Cell& cell) {
    return std::array{std::string(name(cell.a)), type_label(cell)};
  });
  if (cells.empty()) throw Error(invalid("nothing selected: no cell has such an op and type"));
  if (only) suite = Suite::smoke;  // Which has one slice for each cell.
  if (select_slices(suite, cells, {}).empty()) {
    throw Error(invalid("nothing selected: exhaustive has only f16, f32 unary ops and f32 pow"));
  }
  std::vector<Slice> slices = select_slices(suite, cells, shard);
  if (slices.empty()) throw Error(invalid("nothing selected: this shard is empty; use fewer"));
  return slices;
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
    if (named) throw Error({Code::unavailable, reason});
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

Exit verdict(const Results& results) {
  if (!results.complete) throw Error({Code::failed, "interrupted: the results are incomplete"});
  for (const BackendResult& backend : results.backends) {
    if (!backend.findings.empty()) return kDoesNotConform;
  }
  for (const BackendResult& backend : results.backends) {
    if (backend.counts().passed > 0) return kConforms;
  }
  throw Error({Code::unsupported,
               "nothing could be checked: " + results.backends.front().cells.front().declined});
}

}  // namespace

Exit execute(const RunOptions& options) {
  const Suite suite = parse_suite(options.suite).value();
  std::optional<Case> only;
  if (options.case_id) only = parse_case(*options.case_id).value();
  const Request request{.suite = only ? "case" : options.suite,
                        .suite_version = kSuiteVersion,
                        .seed = options.seed,
                        .backends = options.backends,
                        .ops = options.ops,
                        .types = options.types,
                        .case_id = only ? case_id(*only) : "",
                        .settings = settings_flags(options.settings),
                        .shard = parse_shard(options.shard),
                        .timeout = options.timeout.value_or(kDefaultTimeout)};
  if (!std::isfinite(request.timeout)) throw Error(invalid("--timeout takes a finite number"));
  SweepPlan plan{.slices = choose_slices(options, suite, request.shard, only),
                 .cases = {},
                 .seed = request.seed,
                 .jobs = options.jobs.value_or(usable_cores()),
                 .timeout = request.timeout};
  if (options.json) check_writable(*options.json).check();
  const std::vector<ChosenBackend> backends = choose_backends(options);

  catch_interrupts();
  Results results = start_results(request, options.device);
  for (const ChosenBackend& backend : backends) {
    plan.cases = [&](const Slice& slice) {
      return only ? CaseList{{*only}}
                  : make_cases(suite, slice.cell, slice.index, abilities_of(backend.info),
                               plan.seed);
    };
    BackendResult& result = results.backends.emplace_back();
    {
      Progress progress(backend.entry.name + " " + request.suite);
      result = sweep(backend.entry, backend.info, plan, [&](double done) { progress.show(done); });
    }
    for (Finding& finding : result.findings) {
      finding.replay = replay_command(request, result.name, finding);
    }
    if (result.counts().skipped == result.counts().total()) continue;
    fmt::print("{}{}", results.backends.size() > 1 ? "\n" : "",
               format_summary(result, only || suite == Suite::exhaustive));
  }
  results.complete = !interrupted();
  if (options.json) write_file(*options.json, {write_results(results)}).check();
  return verdict(results);
}

}  // namespace ew::cli

#include <fmt/core.h>

#include <algorithm>

#include "bench/arm/model.hpp"
#include "bench/arm/trace.hpp"
#include "bench/cores.hpp"
#include "bench/file.hpp"
#include "bench/group.hpp"
#include "bench/timer.hpp"
#include "cli/bench/plan.hpp"
#include "cli/bench/table.hpp"
#include "cli/commands.hpp"
#include "cli/common/worker.hpp"
#include "core/names.hpp"
#include "support/files.hpp"
#include "support/lists.hpp"
#include "support/printable_text.hpp"
#include "validation/harness/output_paths.hpp"
#include "validation/plugin/catalogue.hpp"

namespace ew::cli {
namespace {

using bench::Benchmark;
using bench::Contender;
using bench::Group;

void refuse_stray_options(const BenchOptions& options, Measure measure) {
  const auto only_for = [&](Measure its, bool given, const char* option) {
    if (!given || measure == its) return;
    throw Error(invalid(fmt::format("{} is for --measure {}", option, measure_name(its))));
  };
  only_for(Measure::timed, options.threads > 1, "--threads");
  only_for(Measure::timed, options.cpus.has_value(), "--cpus");
  only_for(Measure::counted, options.qemu_cpu.has_value(), "--qemu-cpu");
  only_for(Measure::counted, options.sve_bits.has_value(), "--sve-bits");
  only_for(Measure::modelled, options.model.has_value(), "--model");
  if (measure == Measure::timed) {
    only_for(Measure::counted, options.arm_ewcheck.has_value(), "--arm-ewcheck");
  }
}

bench::CoreModel chosen_model(const BenchOptions& options) {
  return find_named("model", options.model.value_or(bench::kCoreModels[0].name), bench::kCoreModels,
                    [](const bench::CoreModel& row) { return row.name; })
      .value();
}

std::vector<Contender> open_contenders(const BenchOptions& options) {
  const std::vector<BackendEntry> entries = all_backends(options.settings).value();
  for (const std::string& wanted : options.backends) find_backend(entries, wanted).status().check();
  std::vector<Contender> contenders;
  for (const BackendEntry& entry : entries) {
    if (contains(options.backends, entry.name)) {
      contenders.push_back({entry.name, open_backend(entry), entry.origin});
    } else if (options.backends.empty() && entry.name != "reference" && entry.name != "opencl") {
      if (auto backend = entry.open()) {
        contenders.push_back({entry.name, std::move(*backend), entry.origin});
      } else if (entry.origin == Origin::plugin) {
        fmt::print(stderr, "{} is unavailable: {}\n", entry.name, backend.status().reason());
      }
    }
  }
  if (contenders.empty()) {
    throw Error(
        {Code::unavailable, "this CPU has no vector back end; name another with --backend"});
  }
  return contenders;
}

// One run of the command, in its worker.
class BenchRun {
 public:
  BenchRun(const BenchOptions& options, Measure measure, const BenchPlan& plan)
      : options_(options),
        benchmarks_(plan.benchmarks),
        contenders_(open_contenders(options)),
        context_(bench::start_context(measure, plan.request, options.device)),
        table_{measure, 0} {
    for (const Contender& contender : contenders_) {
      for (const Benchmark& benchmark : benchmarks_) {
        table_.width = std::max(table_.width,
                                benchmark_name(contender.name, benchmark, options.threads).size());
      }
    }
  }

  Exit run() {
    switch (context_.measure) {
      case Measure::timed: time(); break;
      case Measure::counted: count(); break;
      case Measure::modelled: model(); break;
    }
    print_peer_summary(groups_);
    return conclude();
  }

 private:
  void warn(const std::string& warning) {
    std::fflush(stdout);
    fmt::print(stderr, "warning: {}\n", context_.warnings.emplace_back(warning));
  }

  void warn_of_machine() {
    if (context_.device.emulated) warn("this CPU is emulated: its times say nothing of hardware");
    const std::vector<Core> cores = allowed_cores();
    if (options_.threads > std::ssize(cores)) warn("there are more threads than cores");
    for (const Core& core : cores) {
      if (core.governor.empty() || core.governor == "performance") continue;
      return warn(fmt::format("the clock may change: core {} has the governor {}", core.cpu,
                              core.governor));
    }
  }

  void time() {
    bench::set_up_timer(options_.repetitions, options_.min_time);
    fmt::print("Timed on {}\n", printable_text(context_.device.label));
    warn_of_machine();
    table_.print_heading();
    bench::ClockWatch clock;
    clock.sample();
    while (groups_.size() < benchmarks_.size()) {
      const auto rest = std::span(benchmarks_).subspan(groups_.size());
      for (Group& group : time_batch(rest, contenders_, options_.threads, blame)) {
        table_.print_rows(groups_.emplace_back(std::move(group)));
      }
      clock.sample();
    }
    if (clock.drift() > 0.1) {
      warn(fmt::format("the core's speed changed by {:.0f}% during the run", 100 * clock.drift()));
    }
  }

  void count() {
    const Device& device = context_.device;
    fmt::print("Counted, not timed: Arm instructions under QEMU, on {} with {}-bit vectors\n",
               printable_text(device.label), device.vector_bytes * 8);
    table_.print_heading();
    for (const Benchmark& benchmark : benchmarks_) {
      table_.print_rows(
          groups_.emplace_back(count_group(benchmark, contenders_, Measure::counted, blame)));
    }
  }

  void model() {
    constexpr std::size_t kBatch = 200'000;  // llvm-mca takes seconds for this many instructions.
    context_.model = chosen_model(options_).name;
    context_.modeller = bench::modeller_version();
    context_.device.label = options_.device.value_or(context_.model);
    fmt::print("Modelled, not timed: cycles on {} by llvm-mca, with no cache or branch misses\n",
               context_.model);
    table_.print_heading();
    std::size_t shown = 0;
    std::size_t waiting = 0;
    for (const Benchmark& benchmark : benchmarks_) {
      groups_.push_back(count_group(benchmark, contenders_, Measure::modelled, blame));
      for (const bench::Subject& subject : groups_.back().subjects)
        waiting += subject.stream.size();
      if (waiting < kBatch && groups_.size() < benchmarks_.size()) continue;
      bench::model_cycles(std::span(groups_).subspan(shown), context_.model);
      for (; shown < groups_.size(); ++shown) table_.print_rows(groups_[shown]);
      waiting = 0;
    }
  }

  Exit conclude() const {
    int measured = 0;
    int failed = 0;
    for (std::size_t i = 0; i < contenders_.size(); ++i) {
      // An adapter that the user did not name is only there for comparison, so it cannot fail.
      if (contenders_[i].origin == Origin::adapter && options_.backends.empty()) continue;
      for (const Group& group : groups_) {
        const Code code = group.subjects[i].status.code();
        if (code != Code::unsupported) ++(code == Code::ok ? measured : failed);
      }
    }
    if (measured + failed == 0) {
      throw Error(
          {Code::unsupported, fmt::format("nothing could be {}", measure_name(context_.measure))});
    }
    if (options_.json) {
      write_file(*options_.json, {file_text(context_, contenders_, groups_)}).check();
    }
    if (failed == 0) return kConforms;
    fmt::print("{} of {} benchmarks FAILED\n", failed, measured + failed);
    return kDoesNotConform;
  }

  const BenchOptions& options_;
  const std::vector<Benchmark>& benchmarks_;
  std::vector<Contender> contenders_;
  BenchContext context_;
  BenchTable table_;
  std::vector<Group> groups_;
};

}  // namespace

Exit execute(const BenchOptions& options) {
  const Measure measure = find_named("measure", options.measure, kMeasures, measure_name).value();
  refuse_stray_options(options, measure);
  std::vector<Text> inputs(options.settings.plugins.begin(), options.settings.plugins.end());
  inputs.insert(inputs.end(), {options.own.file, options.arm_ewcheck});
  check_output(options.json, inputs);
  if (measure == Measure::timed) {
    bench::pin_to_cores(options.cpus, options.threads);
  } else {
    bench::enter_qemu({options.qemu_cpu.value_or(chosen_model(options).qemu_cpu),
                       options.sve_bits.value_or(128), options.arm_ewcheck});
  }
  const BenchPlan plan = plan_bench(options, measure == Measure::timed ? "l2" : "l1");
  return run_in_worker("opening the back ends",
                       [&] { return BenchRun(options, measure, plan).run(); });
}

}  // namespace ew::cli

#include <fmt/format.h>

#include <algorithm>

#include "bench/arm/model.hpp"
#include "bench/arm/process.hpp"
#include "bench/arm/trace.hpp"
#include "bench/cores.hpp"
#include "bench/file.hpp"
#include "bench/group.hpp"
#include "bench/timer.hpp"
#include "cli/bench/contenders.hpp"
#include "cli/bench/plan.hpp"
#include "cli/bench/table.hpp"
#include "cli/commands.hpp"
#include "cli/common/worker.hpp"
#include "core/names.hpp"
#include "support/files.hpp"
#include "validation/backends/python_host.hpp"
#include "validation/harness/output_paths.hpp"
#include "validation/harness/selection/model.hpp"
#include "validation/process/child.hpp"
#include "validation/results/layers.hpp"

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

double default_timeout(const BenchPlan& plan, Measure measure) {
  constexpr double kTracingSlowdown = 10;
  std::int64_t elements = 0;
  for (const Benchmark& benchmark : plan.benchmarks) {
    elements = std::max(elements, benchmark.problem.all().end);
  }
  return timeout_for(elements) * (measure == Measure::timed ? 1 : kTracingSlowdown);
}

// Leaves out the cells that no contender has, unless those are all that was asked for. Layers stay,
// so that a total says how many it lacks.
std::vector<Benchmark> offered_benchmarks(const BenchPlan& plan,
                                          const std::vector<Contender>& contenders) {
  std::vector<Benchmark> offered;
  std::ranges::copy_if(plan.benchmarks, std::back_inserter(offered),
                       [&](const Benchmark& benchmark) {
                         return benchmark.is_layer ||
                                std::ranges::any_of(contenders, [&](const Contender& contender) {
                                  return contender.backend->check_cell(benchmark.problem.cell).ok();
                                });
                       });
  return offered.empty() ? plan.benchmarks : offered;
}

// One run of the command, in its worker.
class BenchRun {
 public:
  BenchRun(const BenchOptions& options, Measure measure, const BenchPlan& plan,
           std::vector<Contender> contenders, std::FILE* output)
      : options_(options),
        model_(plan.model),
        benchmarks_(offered_benchmarks(plan, contenders)),
        contenders_(std::move(contenders)),
        conditions_{contenders_, plan.contract, blame, options.threads},
        context_(bench::start_context(measure, plan.request, options.device)),
        table_{output, measure, 0} {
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
    if (model_) {
      for (const std::string& line : coverage_lines(*model_)) table_.print_line(line);
    } else {
      table_.print_peer_summary(groups_);
    }
    table_.print_layer_totals(groups_);
    return conclude();
  }

  std::string file_text() const { return bench::file_text(context_, contenders_, groups_); }

 private:
  void warn(const std::string& warning) {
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
    bench::set_up_timer(context_.request.repetitions, options_.min_time,
                        options_.baseline ? bench::Order::rounds : bench::Order::shuffled);
    table_.print_line("Timed on " + context_.device.label);
    warn_of_machine();
    table_.print_heading();
    bench::ClockWatch clock;
    clock.sample();
    while (groups_.size() < benchmarks_.size()) {
      const auto rest = std::span(benchmarks_).subspan(groups_.size());
      for (Group& group : time_batch(rest, conditions_)) {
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
    table_.print_line(
        fmt::format("Counted, not timed: Arm instructions under QEMU, on {} with {}-bit vectors",
                    device.label, device.vector_bytes * 8));
    table_.print_heading();
    for (const Benchmark& benchmark : benchmarks_) {
      table_.print_rows(
          groups_.emplace_back(count_group(benchmark, conditions_, Measure::counted)));
    }
  }

  void model() {
    constexpr std::size_t kBatch = 200'000;  // llvm-mca takes seconds for this many instructions.
    context_.model = chosen_model(options_).name;
    context_.modeller = bench::modeller_version();
    context_.device.label = options_.device.value_or(context_.model);
    table_.print_line(
        fmt::format("Modelled, not timed: cycles on {} by llvm-mca, with no cache or branch misses",
                    context_.model));
    table_.print_heading();
    std::size_t shown = 0;
    std::size_t waiting = 0;
    for (const Benchmark& benchmark : benchmarks_) {
      groups_.push_back(count_group(benchmark, conditions_, Measure::modelled));
      for (const bench::Subject& subject : groups_.back().subjects)
        waiting += subject.stream.size();
      if (waiting < kBatch && groups_.size() < benchmarks_.size()) continue;
      blame("modelling", Patience::unlimited);
      bench::model_cycles(std::span(groups_).subspan(shown), context_.model);
      for (; shown < groups_.size(); ++shown) table_.print_rows(groups_[shown]);
      waiting = 0;
    }
  }

  Exit conclude() const {
    int measured = 0;
    int failed = 0;
    for (std::size_t i = 0; i < contenders_.size(); ++i) {
      // A baseline, or an adapter that the user did not name, is only there for comparison, so it
      // cannot fail.
      if (!contenders_[i].baseline_of.empty()) continue;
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
    if (failed == 0) return kConforms;
    table_.print_line(fmt::format("{} of {} benchmarks FAILED", failed, measured + failed));
    return kDoesNotConform;
  }

  const BenchOptions& options_;
  std::optional<ModelCoverage> model_;
  std::vector<Benchmark> benchmarks_;
  std::vector<Contender> contenders_;
  bench::Conditions conditions_;
  BenchContext context_;
  BenchTable table_;
  std::vector<Group> groups_;
};

}  // namespace

Exit execute(const BenchOptions& options) {
  const Measure measure = find_named("measure", options.measure, kMeasures, measure_name).value();
  refuse_stray_options(options, measure);
  std::vector<Text> inputs(options.settings.plugins.begin(), options.settings.plugins.end());
  inputs.insert(inputs.end(), {options.own.file, options.arm_ewcheck, options.baseline});
  for (const std::string& path : data_files_in(options.own.model_inputs)) inputs.emplace_back(path);
  if (!builtin_contract(options.contract)) inputs.emplace_back(options.contract);
  check_output(options.json, inputs);
  if (measure == Measure::timed) {
    bench::pin_to_cores(options.cpus, options.threads);
  } else {
    if (python_host()) {
      throw Error(invalid(
          fmt::format("--measure {} needs the ewcheck that CMake builds", options.measure)));
    }
    bench::enter_qemu({options.qemu_cpu.value_or(chosen_model(options).qemu_cpu),
                       options.sve_bits.value_or(128), options.arm_ewcheck});
  }
  const BenchPlan plan = plan_bench(options, measure == Measure::timed ? "l2" : "l1");
  const double timeout = options.timeout.value_or(default_timeout(plan, measure));
  const bool json_is_output = options.json && is_standard_output(*options.json);
  // In the worker, a path such as /dev/stdout leads to the relay, so the file is written here.
  const bench::MemoryFile json;
  const Exit exit = run_in_worker("opening the back ends", timeout, [&](std::FILE* output) {
    std::vector<Contender> contenders = open_contenders(options, timeout);
    for (const Contender& contender : contenders) contender.backend->set_contract(plan.contract);
    blame("describing the machine", Patience::unlimited);
    BenchRun run(options, measure, plan, std::move(contenders), json_is_output ? stderr : output);
    const Exit verdict = run.run();
    if (options.json) json.write(run.file_text());
    blame("closing the back ends", Patience::starting_up);
    return verdict;
  });
  if (options.json) write_file(*options.json, {json.contents()}).check();
  return exit;
}

}  // namespace ew::cli

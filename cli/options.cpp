#include "cli/options.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "core/names.hpp"
#include "support/numbers.hpp"
#include "support/printable_text.hpp"

namespace ew::cli {
namespace {

// CLI11 by itself wraps -1 round, reads 010 as eight, and finds NaN in every range.
template <class Number>
CLI::Validator number_from(Number low, Number high) {
  const auto respell = [=](std::string& text) {
    const std::optional<Number> number = parse_number(text, low, high);
    if (!number) return fmt::format("{:?} is not a number from {} to {}", text, low, high);
    text = fmt::to_string(*number);
    return std::string();
  };
  return {respell, ""};
}

void add_settings(CLI::App& app, BackendSettings& settings) {
  const std::string group = "Back-end options";
  app.add_option("--plugin", settings.plugins,
                 "A shared library or a .py file of your own kernels; may be repeated")
      ->type_name("FILE")
      ->allow_extra_args(false)
      ->group(group);
  app.add_flag("--base-isa", settings.base_isa, "Use no optional CPU extension (fp16, VBMI, VNNI)")
      ->group(group);
  app.add_option("--cl-device", settings.cl_device, "OpenCL device, by index or part of its name")
      ->group(group);
  app.add_flag("--cl-no-fp64", settings.cl_no_fp64, "Treat the OpenCL device as one without fp64")
      ->group(group);
  app.add_flag("--cl-tune", settings.cl_tune, "Tune OpenCL work sizes on the device")->group(group);
}

void add_op_options(CLI::App& app, OpOptions& options) {
  const auto add = [&](const char* flag, Text& value, const char* form, const char* help) {
    app.add_option(flag, value, help)->type_name(form)->group("Op options");
  };
  add("--type", options.type, "TYPE", "Type of the inputs (default: the file's own, or f32)");
  add("--type-b", options.type_b, "TYPE", "Type of b, where it differs");
  add("--out-type", options.out_type, "TYPE", "Type of the output, for a cast or a widening form");
  add("--qa", options.qa, "S,Z", "Scale and zero point of a");
  add("--qb", options.qb, "S,Z", "Scale and zero point of b (default: as a)");
  add("--qo", options.qo, "S,Z", "Scale and zero point of the output (default: as a)");
  add("--overflow", options.overflow, "POLICY", "wrap (default) or saturate");
  add("--rounding", options.rounding, "MODE", "half_even (default), half_away or half_up");
  add("--alpha", options.alpha, "NUMBER", "For leaky_relu (default: 0.01) and elu (default: 1)");
  add("--clamp", options.clamp, "LOW,HIGH",
      "Bounds for clamp, or to fuse into add, sub, mul or div");
}

CLI::Option* add_model_inputs(CLI::App& app, std::vector<std::string>& inputs) {
  return app
      .add_option("--input", inputs,
                  "A model's input, as a shape such as ids=1x128 or as data such as ids=x.npy")
      ->type_name("NAME=VALUE");
}

void add_own_cases(CLI::App& app, OwnCaseRequest& own) {
  const auto add = [&](const char* flag, Text& value, const char* form, const char* help) {
    app.add_option(flag, value, help)->type_name(form)->group("Own cases (the other axes vary)");
  };
  OpOptions& op = own.op_options;
  add("--shape", own.shape, "A[,B[,C]]", "Shapes of the inputs, such as 8x56x1,56x3");
  add("--type-b", op.type_b, "TYPE", "Type of b");
  add("--out-type", op.out_type, "TYPE", "Type of the output");
  add("--qa", op.qa, "S,Z", "Scale and zero point of a");
  add("--qb", op.qb, "S,Z", "Scale and zero point of b");
  add("--qo", op.qo, "S,Z", "Scale and zero point of the output");
  add("--overflow", op.overflow, "POLICY", "wrap or saturate");
  add("--rounding", op.rounding, "MODE", "half_even, half_away or half_up");
  add("--alpha", op.alpha, "NUMBER", "For leaky_relu and elu");
  add("--clamp", op.clamp, "LOW,HIGH", "Bounds for clamp, or to fuse into add, sub, mul or div");
  add("--cases", own.file, "FILE", "A JSON file that lists many such, or a model");
  add_model_inputs(app, own.model_inputs)->group("Own cases (the other axes vary)");
}

void add_data(CLI::App& app, DataRequest& data) {
  app.add_option("op", data.op, "The op, such as add")->required();
  app.add_option("-a", data.inputs[0], "First input: a .npy file, or a list such as 1,-2.5,nan")
      ->required();
  app.add_option("-b", data.inputs[1], "Second input");
  app.add_option("-c", data.inputs[2], "The condition of select");
  add_op_options(app, data.op_options);
  app.add_option("--max-memory", data.max_memory,
                 "Largest tensor, such as 2GiB (default: half of RAM)")
      ->transform(CLI::AsSizeValue(true))
      ->check(CLI::Range(std::int64_t{0}, INT64_MAX).description(""));
}

template <class Options>
void add_selection(CLI::App& app, Options& options, const char* backends_help) {
  app.add_option("--backend", options.backends, backends_help)->delimiter(',');
  app.add_option("--op", options.ops, "Ops (default: all)")->delimiter(',');
  app.add_option("--type", options.types, "Types (default: all)")->delimiter(',');
}

template <class Options>
void add_results(CLI::App& app, Options& options) {
  app.add_option("--device", options.device, "A label for this machine in the results");
  app.add_option("--json", options.json, "Write the results to this file")->type_name("FILE");
}

void add_contract(CLI::App& app, std::string& contract) {
  app.add_option("--contract", contract, "strict (default), inference or a JSON file");
}

void add_fail_on(CLI::App& app, std::string& severity) {
  app.add_option("--fail-on", severity,
                 "The least severity that fails: unsafe, wrong, edge or rounding (default)")
      ->type_name("SEVERITY");
}

void add_against(CLI::App& app, Text& oracle) {
  app.add_option("--against", oracle, "A back end to match bit for bit, in place of the reference")
      ->type_name("B");
}

void add_timeout(CLI::App& app, std::optional<double>& seconds) {
  app.add_option("--timeout", seconds, "Seconds after which a kernel counts as hung")
      ->transform(number_from(1e-6, 1e9));
}

void add_threads(CLI::App& app, int& threads) {
  app.add_option("--threads", threads, "Threads (default: 1)")->transform(number_from(1, 1024));
}

void add_list(CLI::App& app, ListOptions& options) {
  app.add_option("--json", options.json, "Print JSON, or write it to this file")
      ->type_name("[FILE]")
      ->expected(0, 1)
      ->default_str("/dev/stdout");
  add_settings(app, options.settings);
}

void add_ci(CLI::App& app, RunOptions& options) {
  const std::string group = "Use in CI";
  const auto add_file = [&](const char* flag, Text& path, const char* help) {
    app.add_option(flag, path, help)->type_name("FILE")->group(group);
  };
  add_file("--expect", options.expect, "Known findings, which do not fail the run");
  add_file("--write-expect", options.write_expect, "Write or update such a file from this run");
  add_file("--write-contract", options.write_contract, "Write the tightest contract that is met");
  add_file("--junit", options.junit, "Write the results as JUnit XML");
  app.add_flag("--require-all", options.require_all, "Fail on unsupported and skipped cases")
      ->group(group);
}

void add_run(CLI::App& app, RunOptions& options) {
  add_selection(app, options, "Back ends (default: the plug-ins', or every built-in one here)");
  add_own_cases(app, options.own);
  app.add_option("--suite", options.suite, "smoke (default), full or exhaustive");
  app.add_flag("--skip-large", options.skip_large, "Leave out the cases that are slow to emulate");
  app.add_flag("--huge", options.huge, "Add tensors of over 2^31 elements");
  app.add_flag("--flush-to-zero", options.flush_to_zero, "Run kernels with subnormals flushed");
  app.add_option("--case", options.case_id, "Replay one case")->type_name("ID");
  app.add_option("--seed", options.seed, "Seed of the data (default: 1)")
      ->transform(number_from<std::uint64_t>(0, UINT64_MAX));
  app.add_option("--shard", options.shard, "Run the Ith of N parts")->type_name("I/N");
  app.add_option("--jobs", options.jobs, "Worker processes (default: one for each core)")
      ->transform(number_from(1, 1024));
  add_timeout(app, options.timeout);
  add_contract(app, options.contract);
  add_fail_on(app, options.fail_on);
  add_against(app, options.against);
  app.add_flag("--all-findings", options.all_findings, "Print every finding in full");
  app.add_option("--save", options.save, "Write each finding's case there as .npy files")
      ->type_name("DIR");
  add_results(app, options);
  add_ci(app, options);
  add_settings(app, options.settings);
}

void add_eval(CLI::App& app, EvalOptions& options) {
  add_data(app, options.data);
  app.add_option("--backend", options.backend, "Back end (default: the plug-in's, or reference)");
  add_threads(app, options.threads);
  add_timeout(app, options.timeout);
  app.add_option("-o", options.output, "Write a .npy file instead of printing")->type_name("FILE");
  add_settings(app, options.settings);
}

void add_verify(CLI::App& app, VerifyOptions& options) {
  add_data(app, options.data);
  app.add_option("--got", options.got, "The output to judge: a .npy file or a list")->required();
  add_contract(app, options.contract);
  add_fail_on(app, options.fail_on);
  app.add_option("--true-value", options.true_value, "What a true comparison is (default: 255)")
      ->check(CLI::IsMember({1, 255}));
  add_against(app, options.against);
  add_timeout(app, options.timeout);
  add_settings(app, options.settings);
}

void add_cases(CLI::App& app, CasesOptions& options) {
  app.add_option("model", options.model, "An .onnx or a .tflite file")->required();
  add_model_inputs(app, options.inputs);
  app.add_option("-o", options.output, "The file to write (default: print it)")->type_name("FILE");
}

void add_bench(CLI::App& app, BenchOptions& options) {
  add_selection(app, options, "Back ends (default: all here but reference and opencl)");
  app.add_option("--workload", options.workloads, "Workloads, or all (default: l2, or l1 on QEMU)")
      ->delimiter(',');
  add_own_cases(app, options.own);
  app.add_option("--measure", options.measure, "timed (default), or for Arm counted or modelled");
  app.add_option("--cpus", options.cpus, "Cores to run on, such as 4-7 (default: the fastest)")
      ->type_name("LIST");
  const std::string arm = "Counted and modelled";
  app.add_option("--model", options.model, "cortex-a55, neoverse-n1 or neoverse-v2 (default)")
      ->group(arm);
  app.add_option("--qemu-cpu", options.qemu_cpu, "The CPU to count on (default: max)")->group(arm);
  app.add_option("--sve-bits", options.sve_bits, "Its SVE length (default: 128)")
      ->transform(number_from(128, 2048))
      ->group(arm);
  app.add_option("--arm-ewcheck", options.arm_ewcheck, "The aarch64 build of this program")
      ->type_name("FILE")
      ->group(arm);
  add_threads(app, options.threads);
  app.add_option("--repetitions", options.repetitions,
                 "Timings of each benchmark (default: 30, or 100 with --baseline)")
      ->transform(number_from(1, 1000));
  app.add_option("--min-time", options.min_time, "Least seconds in one timing (default: 0.0004)")
      ->transform(number_from(1e-6, 60.0));
  app.add_option("--baseline", options.baseline,
                 "An old build of the plug-in, to measure in turns with the new one")
      ->type_name("LIB");
  add_contract(app, options.contract);
  add_timeout(app, options.timeout);
  add_results(app, options);
  add_settings(app, options.settings);
}

void add_merge(CLI::App& app, MergeOptions& options) {
  app.add_option("files", options.files, "Files of run --json, or of bench --json")
      ->required()
      ->type_name("FILE");
  app.add_option("-o", options.output, "The file to write")->required()->type_name("FILE");
}

void add_gate(CLI::App& app, GateOptions& options) {
  app.add_option("old", options.old_file, "The baseline, from run, bench or merge")->required();
  app.add_option("new", options.new_file,
                 "The results to judge (none if the first file is from bench --baseline)");
  app.add_option("--threshold", options.threshold,
                 "The slowdown to allow (default: 10 if timed, otherwise 2)")
      ->transform(number_from(0.0, 1e6))
      ->type_name("PERCENT");
  add_selection(app, options, "Back ends (default: all)");
  add_fail_on(app, options.fail_on);
  app.add_flag("--force", options.force, "Compare files of unlike machines, builds or requests");
  app.add_option("--markdown", options.markdown, "Also write the verdict as Markdown")
      ->type_name("FILE");
}

void add_report(CLI::App& app, ReportOptions& options) {
  app.add_option("files", options.files, "Files of run --json and bench --json")
      ->required()
      ->type_name("FILE");
  app.add_option("-o", options.output, "The file to write")->required()->type_name("FILE");
  app.add_option("--format", options.format, "html, markdown or csv (default: by the extension)");
}

// Adds a subcommand that leaves its options in `command`.
template <class Options>
void add_command(CLI::App& app, Command& command, const char* name, const char* help,
                 void (*add_options)(CLI::App&, Options&)) {
  const auto options = std::make_shared<Options>();
  CLI::App* subcommand = app.add_subcommand(name, help);
  add_options(*subcommand, *options);
  // As from a variable that a script forgot to set.
  for (CLI::Option* option : subcommand->get_options()) {
    option->transform(CLI::Validator(
        [](const std::string& text) { return text.empty() ? "its value is empty" : ""; }, ""));
  }
  subcommand->callback([options, &command] { command = *options; });
}

}  // namespace

Command parse_command_line(int argc, char** argv) {
  CLI::App app("Checks element-wise kernels against an exact reference.", "ewcheck");
  app.set_version_flag("--version", "ewcheck " EW_VERSION);
  app.require_subcommand(1);
  app.failure_message([](const CLI::App*, const CLI::Error& error) {
    return fmt::format("ewcheck: {}; see --help\n", printable_text(error.what()));
  });

  Command command;
  add_command(app, command, "list", "Show the back ends, cells and kernels here", add_list);
  add_command(app, command, "run", "Sweep back ends against the reference", add_run);
  add_command(app, command, "eval", "Compute an op on your own data", add_eval);
  add_command(app, command, "verify", "Judge your own output of an op", add_verify);
  add_command(app, command, "cases", "List a model's element-wise layers", add_cases);
  add_command(app, command, "bench", "Time kernels beside a copy of the same size", add_bench);
  add_command(app, command, "merge", "Join the shards or runs of one device", add_merge);
  add_command(app, command, "gate", "Fail if new results are worse than old ones", add_gate);
  add_command(app, command, "report", "Show how each device did, as one page", add_report);

  if (argc > 1 && argv[1][0] != '-') {
    find_named("command", argv[1], app.get_subcommands({}),
               [](const CLI::App* subcommand) { return subcommand->get_name(); })
        .status()
        .check();
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kConforms : kCannotCheck;
  }
  return command;
}

}  // namespace ew::cli

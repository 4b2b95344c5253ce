// The command line, as the user typed it. Each subcommand gives the text its meaning.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "validation/harness/requests.hpp"

namespace ew::cli {

enum Exit { kConforms = 0, kDoesNotConform = 1, kCannotCheck = 2 };

struct ListOptions {
  BackendSettings settings;
  Text json;
};

struct RunOptions : RunRequest {
  bool all_findings = false;
};

struct EvalOptions : EvalRequest {};

struct VerifyOptions : VerifyRequest {};

struct CasesOptions : CasesRequest {};

struct BenchOptions {
  BackendSettings settings;
  std::vector<std::string> backends, ops, types;
  std::vector<std::string> workloads;
  OwnCaseRequest own;
  std::string measure = "timed";
  Text cpus, model, qemu_cpu, arm_ewcheck;
  std::optional<int> sve_bits;
  int threads = 1;
  std::optional<int> repetitions;
  double min_time = 0.0004;
  std::string contract = "strict";
  std::optional<double> timeout;
  Text baseline;
  Text device, json;
};

struct MergeOptions {
  std::vector<std::string> files;
  std::string output;
};

struct GateOptions {
  std::string old_file;
  Text new_file;  // Without it, the one file holds both sides.
  std::vector<std::string> backends, ops, types;
  std::optional<double> threshold;
  std::string fail_on = "rounding";
  bool force = false;
  Text markdown;
};

struct ReportOptions {
  std::vector<std::string> files;
  std::string output;
  Text format;
};

// An `Exit` alone means that parsing has answered already, with help or an error.
using Command = std::variant<Exit, ListOptions, RunOptions, EvalOptions, VerifyOptions,
                             CasesOptions, BenchOptions, MergeOptions, GateOptions, ReportOptions>;

Command parse_command_line(int argc, char** argv);

}  // namespace ew::cli

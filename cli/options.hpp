// The command line, as the user typed it. Each subcommand gives the text its meaning.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "validation/backends/builtin.hpp"

namespace ew::cli {

enum Exit { kConforms = 0, kDoesNotConform = 1, kCannotCheck = 2 };

using Text = std::optional<std::string>;

struct OpOptions {
  Text type, type_b, out_type;
  Text qa, qb, qo;
  Text overflow, rounding;
};

// The user's own cases for a sweep or a benchmark.
struct OwnCaseOptions {
  Text shape, file;
  OpOptions op_options;  // Without `type`: there, --type selects cells.
};

// An op on the user's own data.
struct DataOptions {
  std::string op;
  std::string a;
  Text b;
  OpOptions op_options;
  std::optional<std::uint64_t> max_memory;
};

struct ListOptions {
  BackendSettings settings;
  bool json = false;
};

struct RunOptions {
  BackendSettings settings;
  std::vector<std::string> backends, ops, types;
  OwnCaseOptions own;
  std::string suite = "smoke";
  Text case_id, shard, device, json;
  std::string contract = "strict";
  Text against, save;
  bool all_findings = false;
  Text expect, write_expect, junit;
  bool require_all = false;
  std::uint64_t seed = 1;
  std::optional<int> jobs;
  std::optional<double> timeout;
};

struct EvalOptions {
  DataOptions data;
  BackendSettings settings;
  Text backend;
  int threads = 1;
  Text output;
};

struct VerifyOptions {
  DataOptions data;
  std::string got;
  std::string contract = "strict";
  int true_value = 255;
};

struct BenchOptions {
  BackendSettings settings;
  std::vector<std::string> backends, ops, types;
  std::vector<std::string> workloads;
  OwnCaseOptions own;
  std::string measure = "timed";
  Text cpus, model, qemu_cpu, arm_ewcheck;
  std::optional<int> sve_bits;
  int threads = 1;
  int repetitions = 30;
  double min_time = 0.0004;
  Text device, json;
};

struct MergeOptions {
  std::vector<std::string> files;
  std::string output;
};

struct GateOptions {
  std::string old_file, new_file;
  std::vector<std::string> backends, ops, types;
  std::optional<double> threshold;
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
                             BenchOptions, MergeOptions, GateOptions, ReportOptions>;

Command parse_command_line(int argc, char** argv);

}  // namespace ew::cli

// What a caller can ask of the harness. Each field is an option of the command line, spelled as it
// is there, and docs/cli.md says what it means.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "validation/backends/builtin.hpp"

namespace ew {

// The text of an option, if it was given.
using Text = std::optional<std::string>;

struct OpOptions {
  Text type, type_b, out_type;
  Text qa, qb, qo;
  Text overflow, rounding;
  Text alpha, clamp;
};

// The user's own cases for a sweep or a benchmark.
struct OwnCaseRequest {
  Text shape, file;      // The file is a cases file or a model.
  OpOptions op_options;  // Its `type` is not used, since a sweep's --type selects cells.
  std::vector<std::string> model_inputs = {};  // --input
};

struct RunRequest {
  BackendSettings settings;
  std::vector<std::string> backends, ops, types;
  OwnCaseRequest own;
  std::string suite = "smoke";
  Text case_id, shard, device, json;
  std::string contract = "strict";
  Text write_contract;
  Text against, save;
  Text expect, write_expect, junit;
  bool require_all = false;
  bool skip_large = false, huge = false, flush_to_zero = false;
  std::string fail_on = "rounding";
  std::uint64_t seed = 1;
  std::optional<int> jobs;
  std::optional<double> timeout;
  std::string program = "ewcheck";  // The first word of each finding's replay command.
};

// An op on the user's own data. Each input is the path of a .npy file, or a list of numbers.
struct DataRequest {
  std::string op;
  PerInput<Text> inputs;
  OpOptions op_options;
  std::optional<std::uint64_t> max_memory;
};

struct EvalRequest {
  DataRequest data;
  BackendSettings settings;
  Text backend;
  int threads = 1;
  std::optional<double> timeout;
  Text output;
};

struct VerifyRequest {
  DataRequest data;
  std::string got;
  std::string contract = "strict";
  std::string fail_on = "rounding";
  int true_value = 255;
  Text against = {};
  BackendSettings settings = {};
  std::optional<double> timeout = {};
};

struct CasesRequest {
  std::string model;
  std::vector<std::string> inputs;
  Text output;
};

}  // namespace ew

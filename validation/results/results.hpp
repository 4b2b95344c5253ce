// What a run found. docs/results-format.md describes each field. Cells and causes are text, so
// that a file which names ones from another release still opens whole.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "ew/status.hpp"

namespace ew {

struct Counts {
  std::int64_t passed = 0, failed = 0, unsupported = 0, skipped = 0;
  std::int64_t expected = 0;  // Cases with known findings alone, which are not in `failed`.

  std::int64_t total() const { return passed + failed + unsupported + skipped + expected; }
  Counts& operator+=(const Counts& other) {
    passed += other.passed;
    failed += other.failed;
    unsupported += other.unsupported;
    skipped += other.skipped;
    expected += other.expected;
    return *this;
  }
};

struct Example {
  std::int64_t index = 0;
  std::string a, b, expected, got;
  double error = 0;
};

struct Worst {
  std::string case_id;
  Example example;
};

struct CellResult {
  std::string cell;
  std::set<std::string> kernels = {};
  Counts counts = {};
  std::string declined = {};
  std::optional<Worst> worst = {};
  // The worst error by the exponent of a, for each sign of a.
  std::map<int, double> positive = {}, negative = {};
  std::string digest = {};
  std::vector<std::string> gone = {};  // The keys of known findings that did not show.

  double worst_error() const { return worst ? worst->example.error : 0; }
};

struct Finding {
  std::string cell;
  std::string cause;
  std::string kind = {};  // Tells faults with one cause apart, such as "ties.tail".
  std::int64_t cases = 0;
  std::int64_t elements = 0;
  std::vector<std::string> diagnosis = {};
  // The smallest case that was found to show it.
  std::string case_id;
  std::string detail;
  std::vector<Example> examples = {};
  std::string replay = {};
  std::string files = {};
  // Whether the user knows of it, and what they wrote about it.
  bool expected = false;
  std::string note = {};

  std::string label() const { return kind.empty() ? cause : cause + "." + kind; }
};

struct BackendResult {
  std::string name;
  std::size_t vector_bytes = 0;
  std::string features = {};
  std::string device = {};
  std::string version = {};
  double seconds = 0;
  std::vector<CellResult> cells = {};
  std::vector<Finding> findings = {};

  Counts counts() const {
    Counts sum;
    for (const CellResult& cell : cells) sum += cell.counts;
    return sum;
  }

  // The same under every seed and shard.
  std::string key(const Finding& finding) const {
    return name + "/" + finding.cell + "/" + finding.label();
  }
};

struct Cache {
  int level = 0;
  std::string type;
  std::int64_t bytes = 0;
};

struct Device {
  std::string label;
  std::string architecture;
  std::string cpu;
  std::vector<std::string> features;
  std::size_t vector_bytes = 0;
  int cores = 0;
  std::vector<Cache> caches;
  bool emulated = false;
};

struct Shard {
  int index = 1;  // From 1.
  int count = 1;
};

struct Request {
  std::string suite;
  int suite_version = 0;
  std::uint64_t seed = 0;
  std::vector<std::string> backends = {}, ops = {}, types = {};
  std::string case_id = {};
  std::vector<std::map<std::string, std::string>> own_cases = {};
  std::vector<std::string> settings = {};
  Shard shard = {};
  double timeout = 0;
  std::string contract = "strict";
  std::string oracle = "reference";
};

struct Results {
  std::string ewcheck_version;
  std::string compiler;
  std::string started;
  Device device;
  Request request;
  bool complete = false;
  std::vector<BackendResult> backends = {};
};

// Results that say which ewcheck began them, where and when.
Results start_results(const Request& request, const std::optional<std::string>& label);

std::string write_results(const Results& results);

// Refuses, with the cause, text that is cut short, of another kind or of a later version.
Result<Results> read_results(std::string_view text);

}  // namespace ew

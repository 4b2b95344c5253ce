// What a run found. docs/formats.md explains each field. Cells and causes are kept as
// text, so that a file still opens whole if it names some that this release does not know.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "support/cpu.hpp"
#include "support/user_json.hpp"
#include "validation/results/severity.hpp"

namespace ew {

inline constexpr std::string_view kResultsFormat = "ewcheck-conformance";
inline constexpr int kResultsVersion = 1;

struct Counts {
  std::int64_t passed = 0, failed = 0, unsupported = 0, skipped = 0;
  std::int64_t expected = 0;  // Cases that show only known findings. They are not in `failed`.

  std::int64_t total() const { return passed + failed + unsupported + skipped + expected; }
  std::int64_t checked() const { return passed + failed + expected; }
  Counts& operator+=(const Counts& other) {
    passed += other.passed;
    failed += other.failed;
    unsupported += other.unsupported;
    skipped += other.skipped;
    expected += other.expected;
    return *this;
  }
};

// One element of a case: its inputs, and the right and the actual output, all as text.
struct Example {
  std::int64_t index = 0;
  std::string a, b, expected, got;
  double error = 0;
  std::string c = {};

  std::string inputs_text() const {
    return "a = " + a + (b.empty() ? "" : ", b = " + b) + (c.empty() ? "" : ", c = " + c);
  }
};

// The element with a cell's largest error.
struct Worst {
  std::string case_id;
  Example example;
};

// A cell's cases come in named parts. Two runs that have a part with the same name and the same
// number of cases ran the same cases on the same data there, whatever their seeds and suites.
struct PartResult {
  std::int64_t cases = 0;
  std::int64_t checked = 0;
  double worst_error = 0;
};

struct CellResult {
  std::string cell;
  std::set<std::string> kernels = {};
  Counts counts = {};
  std::string declined = {};  // Why the back end declined cases, if it did.
  std::optional<Worst> worst = {};
  // The worst error for each exponent of the first input, where that is positive or negative.
  std::map<int, double> positive = {}, negative = {};
  std::string digest = {};
  // The keys of known findings that did not show. A shard that has only some of the cell's cases
  // cannot call a finding gone, so it lists the key in `unseen`, and merging decides.
  std::vector<std::string> gone = {}, unseen = {};
  std::string skipped_because = {};
  std::map<std::string, PartResult> parts = {};
  std::size_t overread_bytes = 0;  // The most that the back end declared for any of the cases.
  // Says how the cell is less well checked than the file of --expect records. It fails the run.
  std::string less_checked = {};
  bool required = true;  // Whether --require-all asks for it. Files do not record this.

  double worst_error() const { return worst ? worst->example.error : 0; }

  // True if no case was skipped and some ran. Only then does the absence of a finding mean
  // anything.
  bool ran_through() const { return counts.skipped == 0 && counts.unsupported < counts.total(); }

  // Adds the results of more cases of the cell. The order does not matter, so shards add up to
  // their whole.
  void add(const CellResult& other) {
    kernels.insert(other.kernels.begin(), other.kernels.end());
    counts += other.counts;
    declined = std::max(declined, other.declined);
    skipped_because = std::max(skipped_because, other.skipped_because);
    less_checked = std::max(less_checked, other.less_checked);
    overread_bytes = std::max(overread_bytes, other.overread_bytes);
    for (const auto& [name, more] : other.parts) {
      PartResult& sum = parts[name];
      sum = {sum.cases + more.cases, sum.checked + more.checked,
             std::max(sum.worst_error, more.worst_error)};
    }
    digest = std::max(digest, other.digest);  // All slices that have a digest have the same one.
    if (other.worst_error() > worst_error() ||
        (worst && other.worst_error() == worst_error() && other.worst->case_id < worst->case_id)) {
      worst = other.worst;
    }
    for (const auto& [at, error] : other.positive) positive[at] = std::max(positive[at], error);
    for (const auto& [at, error] : other.negative) negative[at] = std::max(negative[at], error);
  }
};

// How far a finding reaches in one part of its cell's cases.
struct Extent {
  std::int64_t cases = 0;
  Severity severity = Severity::rounding;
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
  int slice = 0;  // The first slice of the cell's cases to show it, numbered across all shards.
  Severity severity = Severity::wrong;
  // The labels of the other symptoms that proved to have the same cause. Each is a key of it too.
  std::vector<std::string> joined = {};
  std::map<std::string, Extent> extent = {};  // By the name of the part.
  bool intermittent = false;  // It may depend on timing, so its extent can vary between runs.
  // Says how a known finding has outgrown the file of --expect. It is then not `expected`.
  std::string grown = {};

  std::string label() const { return kind.empty() ? cause : cause + "." + kind; }

  // Its own label, and then those that it joins.
  std::vector<std::string> labels() const {
    std::vector<std::string> all = {label()};
    all.insert(all.end(), joined.begin(), joined.end());
    return all;
  }
};

// How one named entry of a cases file did in one of its cells.
struct LayerResult {
  std::string name;
  std::int64_t position = 0;  // Among the entries that were selected.
  std::string cell = {};
  Counts counts = {};  // The cases of a known finding count as failed here.
  double worst_error = 0;
  std::string declined = {};
  std::set<std::string> findings = {};     // The labels of the cell's findings that it shows.
  Severity severity = Severity::rounding;  // Of its own worst failure, if it has one.
  std::string verdict = {};                // The name of an `Outcome`.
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
  std::vector<LayerResult> layers = {};

  Counts counts() const {
    Counts sum;
    for (const CellResult& cell : cells) sum += cell.counts;
    return sum;
  }

  // Divides each cell's failing cases between `failed` and `expected`, by its findings.
  void count_expected();

  // The finding's name in expectations and in the gate. It is the same under every seed and shard.
  std::string key(const Finding& finding) const { return key(finding.cell, finding.label()); }
  std::string key(const std::string& cell, const std::string& label) const {
    return name + "/" + cell + "/" + label;
  }
};

struct Shard {
  int index = 1;  // The first shard is 1.
  int count = 1;
};

// An element-wise node of a model that is no layer, because ewcheck cannot express it.
struct UncoveredNode {
  std::string name, op, reason;
};

struct ModelCoverage {
  std::string file;
  std::int64_t elementwise_nodes = 0, covered_nodes = 0;
  std::vector<UncoveredNode> uncovered = {};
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
  Severity fail_on = Severity::rounding;
  bool flush_to_zero = false;
  bool skip_large = false, huge = false;
  std::optional<ModelCoverage> model = {};  // It is set if the own cases came from a model.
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

// Returns empty results that say which ewcheck is running, on which machine and when.
Results start_results(const Request& request, const std::optional<std::string>& label);

std::string write_results(Results results);

// Throws `Error`, with the place in the file, on a value that ewcheck could not have written.
Results read_results(UserJson top);

// A cases file has the same record.
ModelCoverage read_model_coverage(UserJson json);

}  // namespace ew

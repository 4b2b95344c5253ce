// The findings that a user already knows of. `--expect` reads them from a file.
#pragma once

#include <filesystem>

#include "validation/results/results.hpp"

namespace ew {

// How thoroughly a run checks one cell, and on which machine. A known finding counts as gone only
// if the scope of the run includes the scope of the run that found it.
struct Scope {
  std::string suite, contract, against, machine;
  std::set<std::string> cases = {};  // The user's own cases. It is empty if a whole suite ran.

  bool includes(const Scope& other) const;
};

struct CellCoverage {
  Scope scope;
  bool whole = true;  // False if another shard has some of its cases.
};

// The coverage of each cell in the run, by the name of the cell.
using Coverage = std::map<std::string, CellCoverage>;

struct Expectation {
  std::string note = {};
  std::optional<Scope> found_by = {};
  std::vector<std::string> comments = {};  // The file's comments inside and just before this entry.
};

struct Expectations {
  std::map<std::string, Expectation> by_key;
  std::vector<std::string> first_comments, last_comments;

  // Marks the known findings, counts their cases apart, and lists in each cell those that are gone.
  void apply(const Coverage& coverage, BackendResult& backend) const;

  // Adds the new findings, and drops those that are gone. Returns the keys that it dropped.
  std::vector<std::string> update(const Coverage& coverage, const BackendResult& backend);
};

Result<Expectations> read_expectations(const std::filesystem::path& path);
std::string write_expectations(const Expectations& expectations);

}  // namespace ew

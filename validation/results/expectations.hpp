// The findings that a user already knows of. docs/ci.md describes the file.
#pragma once

#include <filesystem>

#include "validation/results/results.hpp"

namespace ew {

// What a run asks of one cell, and where. A finding is missed only by a run that asks as much.
struct Scope {
  std::string suite, contract, against, machine;
  std::set<std::string> cases = {};  // The user's own; empty for a whole suite.

  bool includes(const Scope& other) const;
};

struct CellCoverage {
  Scope scope;
  bool whole = true;  // False if another shard has some of its cases.
};

// By the name of each cell in the run.
using Coverage = std::map<std::string, CellCoverage>;

struct Expectation {
  std::string note = {};
  std::optional<Scope> found_by = {};
  std::vector<std::string> comments = {};  // Those in and before the entry.
};

struct Expectations {
  std::map<std::string, Expectation> by_key;
  std::vector<std::string> first_comments, last_comments;

  // Marks the known findings, counts their cases apart, and lists in each cell those that are gone.
  void apply(const Coverage& coverage, BackendResult& backend) const;

  // Adds the new findings and drops those that are gone, whose keys it returns.
  std::vector<std::string> update(const Coverage& coverage, const BackendResult& backend);
};

Result<Expectations> read_expectations(const std::filesystem::path& path);
std::string write_expectations(const Expectations& expectations);

}  // namespace ew

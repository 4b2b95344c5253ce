// The findings that a user already knows of. `--expect` reads them from a file.
#pragma once

#include <filesystem>

#include "validation/results/like_for_like.hpp"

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
  bool whole = true;          // False if another shard has some of its cases.
  std::set<int> shards = {};  // The indices of all the shards that have some.
};

// The coverage of each cell in the run, by the name of the cell.
using Coverage = std::map<std::string, CellCoverage>;

// Names all that decides a cell's counts, other than the kernel and the part, as in
// "suite 2, strict, reference, x86_64/512". Counts compare only under the same conditions.
std::string conditions_of(const Request& request, const Scope& scope, const BackendResult& backend);

// The conditions of one shard's share of a cell.
std::string conditions_of_shard(const std::string& conditions, Shard shard);

struct Expectation {
  std::string note = {};
  std::optional<Scope> found_by = {};
  std::vector<std::string> comments = {};  // The file's comments inside and just before this entry.
  std::set<std::string> joins = {};        // The finding's labels, other than that of the key.
  bool intermittent = false;
  // By the conditions. It has every part that was run, even if the finding had no case there.
  std::map<std::string, Extents> extent = {};
};

// How well a cell was checked.
struct CellRecord {
  Parts parts = {};
  std::size_t overread_bytes = 0;
  std::vector<std::string> comments = {};
};

struct Expectations {
  std::map<std::string, Expectation> by_key;
  // By the conditions, and then by "BACKEND/CELL".
  std::map<std::string, std::map<std::string, CellRecord>> cells;
  std::vector<std::string> first_comments, comments_before_cells, last_comments;

  // The labels of each entry of the cell, by its key.
  std::map<std::string, std::set<std::string>> labels_in(const BackendResult& backend,
                                                         const std::string& cell) const;

  // Returns null if there is none.
  const CellRecord* find_record(const std::string& conditions, const std::string& cell) const;

  // The keys of the cell's known findings that this run could have shown, but did not.
  std::vector<std::string> keys_unseen(const Scope& scope, const BackendResult& backend,
                                       const CellResult& cell) const;

  // Marks the findings that are known or have grown, and counts the cases of the known ones apart.
  // Marks the cells that are less checked, and lists in each cell the findings that are gone.
  // Returns how many known findings matched on their keys alone, with no extent to compare.
  std::size_t apply(const Request& request, const Coverage& coverage, BackendResult& backend) const;

  // Adds the new findings, records their extents and the cells, and drops the findings that are
  // gone. Returns the keys that it dropped.
  std::vector<std::string> update(const Request& request, const Coverage& coverage,
                                  const BackendResult& backend);
};

Result<Expectations> read_expectations(const std::filesystem::path& path);
std::string write_expectations(const Expectations& expectations);

}  // namespace ew

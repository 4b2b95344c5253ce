// The benchmark file. docs/formats.md describes each field.
#pragma once

#include "bench/subject.hpp"
#include "validation/results/results.hpp"

namespace ew::bench {

struct Header {
  Results run;  // From `start_results`; its request holds the ops, types and settings.
  std::vector<std::string> workloads;
  Measure measure = Measure::timed;
  int threads = 1;
  int repetitions = 1;
  double min_time = 0;
  std::string model = {}, modeller = {};  // The core, and the version of llvm-mca.
  std::vector<std::string> warnings = {};
};

// Unless timed, it holds nothing that changes from run to run.
std::string file_text(const Header& header, const std::vector<Contender>& contenders,
                      const std::vector<Group>& groups);

// One file with the records of several, which are known to be sound and alike. Timed records get
// the number of their run.
std::string joined_text(const std::vector<std::string>& texts);

}  // namespace ew::bench

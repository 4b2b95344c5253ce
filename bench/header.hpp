// What a benchmark file says about the run that made it.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <utility>
#include <vector>

#include "validation/backends/backend.hpp"
#include "validation/results/results.hpp"

namespace ew::bench {

struct Header {
  Results run;  // From `start_results`; its request holds the ops and types.
  std::vector<std::string> workloads;
  int threads = 1;
  int repetitions = 1;
  double min_time = 0;
  std::vector<std::pair<std::string, BackendInfo>> backends = {};
};

// Adds the state of the cores, as it is now.
nlohmann::ordered_json to_json(const Header& header);

}  // namespace ew::bench

// Turns what was measured into the records of a benchmark file.
#pragma once

#include "bench/subject.hpp"

namespace ew::bench {

// Says which ewcheck is measuring, on which machine and when.
BenchContext start_context(Measure measure, const BenchRequest& request,
                           const std::optional<std::string>& device_label);

std::string file_text(BenchContext context, const std::vector<Contender>& contenders,
                      const std::vector<Group>& groups);

}  // namespace ew::bench

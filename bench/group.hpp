// One benchmark on several back ends: set up, checked, and then measured.
#pragma once

#include "bench/subject.hpp"

namespace ew::bench {

Group time_group(const Benchmark& benchmark, const std::vector<Contender>& contenders, int threads);

// Under `enter_qemu` alone. For `Measure::modelled` it keeps the streams that `model_cycles` needs.
Group count_group(const Benchmark& benchmark, const std::vector<Contender>& contenders,
                  Measure measure);

}  // namespace ew::bench

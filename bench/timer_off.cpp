// Stands in for timer.cpp in a build without Google Benchmark.
#include "bench/timer.hpp"

namespace ew::bench {

void set_up_timer(int /*repetitions*/, double /*min_seconds*/, Order /*order*/) {
  throw Error(
      {Code::unavailable, "timing is off: this ewcheck was built without Google Benchmark"});
}

void time_subjects(std::span<Group> /*groups*/, const std::vector<Repeat>& /*repeats*/,
                   Announce /*announce*/) {
  set_up_timer(0, 0, Order::shuffled);
}

}  // namespace ew::bench

// The table that `ewcheck bench` prints as it goes.
#pragma once

#include "bench/subject.hpp"

namespace ew::cli {

struct BenchTable {
  Measure measure;
  std::size_t width;  // Of the longest name.

  void print_heading() const;
  void print_rows(const bench::Group& group) const;
};

// For each back end and workload, its speed over the best peer's. Prints nothing without a peer.
void print_peer_summary(const std::vector<bench::Group>& groups);

}  // namespace ew::cli

// The table that `ewcheck bench` prints as it goes.
#pragma once

#include "bench/subject.hpp"

namespace ew::cli {

struct BenchTable {
  Measure measure;
  std::size_t width;  // The length of the longest benchmark name.

  void print_heading() const;
  void print_rows(const bench::Group& group) const;
};

// Prints each back end's speed on each workload, relative to the fastest peer, if there is a peer.
void print_peer_summary(const std::vector<bench::Group>& groups);

}  // namespace ew::cli

// The table that `ewcheck bench` prints as it goes.
#pragma once

#include <cstdio>

#include "bench/subject.hpp"

namespace ew::cli {

// Each method flushes, because a reader wants its lines now and a crash would lose them.
struct BenchTable {
  std::FILE* stream;
  Measure measure;
  std::size_t width;  // The length of the longest benchmark name.

  // Control characters in the text, which may be a user's or a plug-in's, are spelled out.
  void print_line(const std::string& text) const;
  void print_heading() const;
  void print_rows(const bench::Group& group) const;
  // Prints each back end's speed on each workload, relative to the fastest peer, if there is a
  // peer.
  void print_peer_summary(const std::vector<bench::Group>& groups) const;
  // Prints each back end's cost summed over the layers, if there are several.
  void print_layer_totals(const std::vector<bench::Group>& groups) const;
};

}  // namespace ew::cli

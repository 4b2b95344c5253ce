// The table that `ewcheck bench` prints as it goes.
#pragma once

#include "bench/group.hpp"

namespace ew::cli {

// `width` is that of the longest name.
void print_bench_heading(std::size_t width);
void print_bench_rows(const bench::Group& group, std::size_t width);

}  // namespace ew::cli

// Stands in for bench.cpp in a build without Google Benchmark.
#include "cli/commands.hpp"

namespace ew::cli {

Exit execute(const BenchOptions& /*options*/) {
  throw Error({Code::unavailable, "bench is off: this ewcheck was built without Google Benchmark"});
}

}  // namespace ew::cli

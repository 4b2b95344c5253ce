#include <cstdlib>
#include <string_view>

#include "cli/commands.hpp"

namespace {

// There is a worker on every core, so OpenMP threads that spin while they wait keep their own team
// from running: `full` took three times the CPU time. GCC's runtime reads this setting in its own
// constructor, which comes later because it is linked statically. glibc passes the arguments.
[[gnu::constructor(101)]] void keep_threads_from_spinning(int argc, char** argv) {
  if (argc > 1 && std::string_view(argv[1]) == "run") setenv("OMP_WAIT_POLICY", "passive", 0);
}

}  // namespace

int main(int argc, char** argv) { return ew::cli::run_command(argc, argv); }

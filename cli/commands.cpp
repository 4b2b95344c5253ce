#include "cli/commands.hpp"

#include <cstdio>
#include <exception>
#include <iostream>
#include <new>

#include "support/printable_text.hpp"
#include "validation/process/relay.hpp"

namespace ew::cli {

Exit run_command(int argc, char** argv) {
  fill_standard_descriptors();
  try {
    const Exit exit = std::visit([](const auto& options) { return execute(options); },
                                 parse_command_line(argc, argv));
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return exit;
    std::cerr << "ewcheck: cannot write to standard output\n";
  } catch (const std::bad_alloc&) {
    std::cerr << "ewcheck: out of memory\n";
  } catch (const std::exception& error) {
    std::cerr << "ewcheck: " << printable_lines(error.what()) << '\n';
  }
  return kCannotCheck;
}

}  // namespace ew::cli

// One function for each subcommand. They throw `ew::Error` on bad input, which becomes exit 2.
#pragma once

#include "cli/options.hpp"

namespace ew::cli {

inline Exit execute(Exit answered) { return answered; }
Exit execute(const ListOptions& options);
Exit execute(const RunOptions& options);
Exit execute(const EvalOptions& options);
Exit execute(const VerifyOptions& options);
Exit execute(const CasesOptions& options);
Exit execute(const BenchOptions& options);
Exit execute(const MergeOptions& options);
Exit execute(const GateOptions& options);
Exit execute(const ReportOptions& options);

// Parses a command line, executes it and reports any error.
Exit run_command(int argc, char** argv);

}  // namespace ew::cli

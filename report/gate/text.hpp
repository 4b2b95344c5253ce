// The gate's verdict for people: a table of the worst changes, and what may explain them.
#pragma once

#include "report/gate/gate.hpp"

namespace ew::report {

std::string terminal_verdict(const GateVerdict& verdict);

// The text is short enough for a comment on a pull request.
std::string markdown_verdict(const GateVerdict& verdict);

}  // namespace ew::report

// How much harm a finding can do. docs/diagnosis.md defines each severity.
#pragma once

#include <string_view>

#include "ew/status.hpp"

namespace ew {

// The worst comes first, so `std::min` gives the worse of two.
enum class Severity { unsafe, wrong, edge, rounding };

std::string_view name(Severity severity);
Result<Severity> parse_severity(std::string_view text);

// Whether a finding of this severity fails a command that was given `--fail-on least`.
constexpr bool fails_on(Severity least, Severity severity) { return severity <= least; }

// The severity of a finding from a file that records none. `kind` is the rest of its key.
Severity severity_of_key(std::string_view cause, std::string_view kind);

}  // namespace ew

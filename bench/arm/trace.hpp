// The Arm instructions that a run executes, as QEMU sees them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "validation/backends/backend.hpp"

namespace ew::bench {

struct Emulation {
  std::string cpu = "max";
  int sve_bits = 128;                       // If that CPU has SVE.
  std::optional<std::string> ewcheck = {};  // The aarch64 one, if not the one built beside this.
};

// Runs this process's command line again in its place, on the aarch64 ewcheck under QEMU with our
// TCG plug-in. Returns in that process alone. Throws `Error` if a part is missing.
void enter_qemu(const Emulation& emulation);

struct Trace {
  std::int64_t instructions = 0;
  std::vector<std::uint32_t> stream = {};
};

// One run, on the calling thread. A stream too long to model is `Code::unsupported`.
Result<Trace> trace_run(Prepared& kernel, const Buffers& buffers, Range range, bool with_stream);

}  // namespace ew::bench

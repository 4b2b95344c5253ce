// A finding's case as .npy files.
#pragma once

#include <filesystem>

#include "validation/sweep/sweep.hpp"

namespace ew {

// Runs the case in a child, and writes a.npy, b.npy, expected.npy and, if the back end comes back,
// got.npy into a folder that it makes. They are contiguous, and hold the first round that fails.
Status save_case(const BackendEntry& backend, const SweepPlan& plan, const Finding& finding,
                 const std::filesystem::path& folder);

}  // namespace ew

// Cases with many elements. Libraries switch to blocks, threads and streaming stores at some size,
// and keep indices in integers that may be too narrow.
#pragma once

#include "datasets/case_maker.hpp"

namespace ew {

// Every form past 2^16 elements, an output of over 4 MiB, every short length, and every input where
// there are at most 2^16.
std::vector<Case> large_cases(const CaseMaker& maker);

// Every form past 2^20 elements, and an output of over 32 MiB.
std::vector<Case> larger_cases(const CaseMaker& maker);

// Tensors of over 2^31 elements.
std::vector<Case> huge_cases(const CaseMaker& maker);

}  // namespace ew

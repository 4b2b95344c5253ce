// Cycles for executed instruction streams, from llvm-mca's models of Arm cores.
#pragma once

#include <array>
#include <span>
#include <string>

#include "bench/subject.hpp"

namespace ew::bench {

struct CoreModel {
  const char* name;
  const char* qemu_cpu;  // One with the same vector extensions, so that libraries keep to them.
};

// The first is the default.
inline constexpr auto kCoreModels = std::to_array<CoreModel>(
    {{"neoverse-v2", "max"}, {"neoverse-n1", "neoverse-n1"}, {"cortex-a55", "cortex-a76"}});

// Such as "LLVM version 19.1.7". Throws `Error` if llvm-mca is missing.
std::string modeller_version();

// Turns each subject's stream into its cost. Starting LLVM is dear, so give it many at once.
void model_cycles(std::span<Group> groups, const std::string& core);

}  // namespace ew::bench

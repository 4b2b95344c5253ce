// What `run --write-contract` says about the file that it wrote.
#pragma once

#include "validation/harness/run.hpp"

namespace ew::cli {

std::string format_written_contract(const std::string& path, const WrittenContract& written);

}  // namespace ew::cli

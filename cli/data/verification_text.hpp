// What `ewcheck verify` prints.
#pragma once

#include <string>

#include "validation/harness/verify.hpp"

namespace ew::cli {

std::string format_verification(const Verification& verification, const VerifyRequest& request);

}  // namespace ew::cli

// What --qa, --qb and --qo mean, in every subcommand.
#pragma once

#include <optional>
#include <string>

#include "ew/operation.hpp"

namespace ew {

// Reads "0.05,128". Throws `Error`, which names `flag`.
Quantization quantization_option(const char* flag, const std::string& text);

// The quantized type whose codes are stored as `type` is, if there is one.
std::optional<Type> quantized_form_of(Type type);

// These read --alpha and --clamp, and throw `Error` as above.
float alpha_option(const std::string& text);
Clamp clamp_option(const std::string& text);

}  // namespace ew

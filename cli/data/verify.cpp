#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/data/verification_text.hpp"

namespace ew::cli {

Exit execute(const VerifyOptions& options) {
  const Verification verification = verify(options);
  fmt::print("{}", format_verification(verification, options));
  return verification.fails ? kDoesNotConform : kConforms;
}

}  // namespace ew::cli

#include "validation/harness/cases.hpp"
#include "cli/commands.hpp"
#include "cli/sweep/layers.hpp"
#include "cli/sweep/lines.hpp"
#include "support/files.hpp"

namespace ew::cli {

Exit execute(const CasesOptions& options) {
  const WrittenCases written = write_model_cases(options);
  const bool piped = !options.output || is_standard_output(*options.output);
  std::string text = format_coverage(written.model);
  if (!piped) text += format_line("Wrote {}: {} layer(s)", *options.output, written.layers);
  std::fputs(text.c_str(), piped ? stderr : stdout);
  return kConforms;
}

}  // namespace ew::cli

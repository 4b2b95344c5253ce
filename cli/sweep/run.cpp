#include "cli/commands.hpp"

namespace ew::cli {

Exit execute(const RunOptions& /*options*/) {
  throw Error(Status(Code::unsupported, "this command is not built yet"));
}

}  // namespace ew::cli

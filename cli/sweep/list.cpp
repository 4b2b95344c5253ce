#include "cli/commands.hpp"

namespace ew::cli {

Exit execute(const ListOptions& /*options*/) {
  throw Error(Status(Code::unsupported, "this command is not built yet"));
}

}  // namespace ew::cli

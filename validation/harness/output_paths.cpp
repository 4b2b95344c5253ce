#include "validation/harness/output_paths.hpp"

#include "support/files.hpp"

namespace ew {

void check_output(const std::optional<std::string>& written,
                  const std::vector<std::optional<std::string>>& others) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (!written || fs::is_other(*written, error)) return;
  check_writable(*written).check();
  const auto resolved = [&](const std::string& path) {
    return fs::weakly_canonical(fs::absolute(path, error), error);
  };
  for (const std::optional<std::string>& other : others) {
    if (!other || resolved(*other) != resolved(*written)) continue;
    throw Error(invalid(*written + " is named for two purposes"));
  }
}

}  // namespace ew

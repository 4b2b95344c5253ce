#include "validation/harness/cases.hpp"

#include "support/files.hpp"
#include "validation/harness/output_paths.hpp"
#include "validation/harness/selection/cases_file.hpp"
#include "validation/harness/selection/model.hpp"

namespace ew {

WrittenCases write_model_cases(const CasesRequest& request) {
  std::vector<Text> taken = {request.model};
  for (const std::string& path : data_files_in(request.inputs)) taken.emplace_back(path);
  check_output(request.output, taken);
  const ModelCases model(request.model, request.inputs, false);
  WrittenCases written;
  parse_user_json(model.text(), request.model, [&](UserJson top) {
    written.model = *read_cases(top, [&](const CaseText&, const UserJson&) { ++written.layers; });
  }).check();
  write_file(request.output.value_or("/dev/stdout"), {model.text()}).check();
  return written;
}

}  // namespace ew

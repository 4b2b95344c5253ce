#include "validation/harness/selection/model.hpp"

#include <fmt/format.h>
#include <strings.h>

#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "validation/backends/python_host.hpp"
#include "validation/process/child.hpp"

namespace ew {
namespace {

std::filesystem::path make_temporary_folder() {
  std::string path = std::filesystem::temp_directory_path() / "ewcheck-XXXXXX";
  if (mkdtemp(path.data()) != nullptr) return path;
  throw Error({Code::failed, fmt::format("cannot make {}: {}", path, std::strerror(errno))});
}

}  // namespace

bool is_model(const std::filesystem::path& path) {
  const std::string suffix = path.extension();
  return strcasecmp(suffix.c_str(), ".onnx") == 0 || strcasecmp(suffix.c_str(), ".tflite") == 0;
}

std::vector<std::string> data_files_in(const std::vector<std::string>& inputs) {
  std::vector<std::string> paths;
  for (const std::string& input : inputs) {
    if (input.ends_with(".npy")) paths.push_back(input.substr(input.find('=') + 1));
  }
  return paths;
}

ModelCases::Folder::~Folder() {
  std::error_code ignored;
  if (!path.empty()) std::filesystem::remove_all(path, ignored);
}

// The model is read in a child, since a runtime starts threads and may crash on a damaged file.
ModelCases::ModelCases(const std::string& path, const std::vector<std::string>& inputs,
                       bool with_activations) {
  const auto refuse = [&](const std::string& reason) {
    throw Error(invalid(fmt::format("cannot read the model '{}': {}", path, reason)));
  };
  if (!is_model(path)) refuse("its name does not end in .onnx or .tflite");
  const Result<PythonHost*> host = python_host();
  if (!host) refuse(host.status().reason());
  if (with_activations && !data_files_in(inputs).empty())
    activations_.path = make_temporary_folder();
  const Result<std::string> answer = ask_child(
      [&](const Channel&) {
        const Result<std::string> text = (*host)->read_model(path, inputs, activations_.path);
        return text ? "+" + *text : "-" + text.status().reason();
      },
      INFINITY);
  if (!answer) refuse(answer.status().reason() + "; the file may be damaged");
  if (answer->front() == '-') throw Error(invalid(answer->substr(1)));
  text_ = answer->substr(1);
}

}  // namespace ew

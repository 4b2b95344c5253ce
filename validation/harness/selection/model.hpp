// Turns an ONNX or a TFLite model into a cases file. Python's packages do the reading.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ew {

// Whether the path has the suffix of a model.
bool is_model(const std::filesystem::path& path);

// The paths of the data files among the values of --input.
std::vector<std::string> data_files_in(const std::vector<std::string>& inputs);

// A model's layers. The files of activations that the text names last as long as this object.
class ModelCases {
 public:
  // `inputs` are the values of --input. Throws `Error` on bad input.
  ModelCases(const std::string& path, const std::vector<std::string>& inputs,
             bool with_activations);

  const std::string& text() const { return text_; }

 private:
  struct Folder {
    std::filesystem::path path;
    ~Folder();
  };

  Folder activations_;
  std::string text_;
};

}  // namespace ew

// What the harness asks of Python, when the command runs in an interpreter. The Python package
// provides it, so that nothing else has to link Python.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "validation/backends/backend.hpp"

namespace ew {

class PythonHost {
 public:
  virtual ~PythonHost() = default;

  // The parent may call these two. They import libraries, but start no thread. `preload` takes what
  // `inspect_plugin` has returned.
  virtual void preload_runtime(const std::string& name) = 0;
  virtual void preload(const std::string& imports) = 0;

  // The rest are for children only. A source is the name of a runtime, or the path of a plug-in.
  virtual Result<std::unique_ptr<Backend>> open(const std::string& source) = 0;

  // Returns the name of the plug-in's back end, a space, and what `preload` needs to know.
  virtual Result<std::string> inspect_plugin(const std::string& path) = 0;

  // Returns the text of a cases file. Unless `activations` is empty, it may save files there.
  virtual Result<std::string> read_model(const std::string& path,
                                         const std::vector<std::string>& inputs,
                                         const std::filesystem::path& activations) = 0;
};

// The host must outlive the command.
void set_python_host(PythonHost* host);

// If the command does not run in Python, the status says how to get one that does.
Result<PythonHost*> python_host();

// Whether the file that --plugin names holds Python kernels and not a shared library.
bool is_python_plugin(const std::string& path);

// `numpy`, `torch` and the like.
std::vector<BackendEntry> runtime_backends();

}  // namespace ew

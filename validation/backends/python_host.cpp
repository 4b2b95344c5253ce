#include "validation/backends/python_host.hpp"

namespace ew {
namespace {

PythonHost* current_host = nullptr;

}  // namespace

void set_python_host(PythonHost* host) { current_host = host; }

Result<PythonHost*> python_host() {
  if (current_host != nullptr) return current_host;
  return Status::literal(Code::unavailable,
                         "it needs the ewcheck command of the Python package; run `pip install .` "
                         "in ewcheck's source folder");
}

// `ewcheck.check` sends its function in a file with the second suffix.
bool is_python_plugin(const std::string& path) {
  return path.ends_with(".py") || path.ends_with(".ewpickle");
}

std::vector<BackendEntry> runtime_backends() {
  std::vector<BackendEntry> entries;
  for (const char* name :
       {"numpy", "torch", "torch-cuda", "onnxruntime", "litert", "litert-builtin"}) {
    const auto open = [name]() -> Result<std::unique_ptr<Backend>> {
      const Result<PythonHost*> host = python_host();
      return host ? (*host)->open(name) : host.status();
    };
    const auto preload = [name] {
      if (current_host != nullptr) current_host->preload_runtime(name);
    };
    entries.push_back({name, open, Origin::runtime, {}, preload});
  }
  return entries;
}

}  // namespace ew

#include "validation/plugin/catalogue.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "validation/plugin/bridge.hpp"
#include "validation/plugin/library.hpp"
#include "validation/process/child.hpp"

namespace ew {
namespace {

struct Adapter {
  const char* name;
  const char* needs;                // For it to be built.
  const char* declared_name;        // By each of its modules.
  std::vector<const char*> builds;  // The best first. Each is a module, ew-BUILD.so.
};

std::vector<Adapter> adapters() {
  return {{"acl", "libarm-compute-dev, for AArch64", "acl", {"acl"}},
          {"xnnpack", "libxnnpack-dev", "xnnpack", {"xnnpack"}},
          {"eigen",
           "libeigen3-dev",
           "eigen",
           {"eigen-avx512", "eigen-avx2", "eigen-fp16", "eigen-neon"}},
          {"eigen-avx2", "libeigen3-dev, for x86-64", "eigen", {"eigen-avx2"}}};
}

Result<std::unique_ptr<Backend>> open_adapter(const Adapter& adapter) {
  Status failure(Code::unavailable, fmt::format("it was not built, and needs {}", adapter.needs));
  std::error_code error;
  const auto programs = std::filesystem::read_symlink("/proc/self/exe", error).parent_path();
  for (const char* build : adapter.builds) {
    for (const auto& folder : {programs, programs / EW_MODULE_FOLDER}) {
      const auto module = (folder / fmt::format("ew-{}.so", build)).lexically_normal();
      if (!std::filesystem::exists(module, error)) continue;
      auto backend = plugin::open_from_library(module, adapter.declared_name);
      if (backend) return backend;
      failure = backend.status();
    }
  }
  return failure;
}

// The names of the library's back ends, each after a space; or the reason why it has none.
std::string backend_names_in(const std::string& path) {
  const auto backends = plugin::load_library(path);
  if (!backends) return backends.status().reason();
  std::string names;
  for (const ew_backend* backend : *backends) names += fmt::format(" {}", backend->name);
  return names;
}

}  // namespace

Result<std::vector<BackendEntry>> all_backends(const BackendSettings& settings, double timeout) {
  std::vector<BackendEntry> entries = builtin_backends(settings);
  for (const Adapter& adapter : adapters()) {
    entries.push_back({adapter.name, [adapter] { return open_adapter(adapter); }, Origin::adapter});
  }
  int position = 0;
  for (const std::string& path : settings.plugins) {
    ++position;
    const auto answer = ask_child([&](const Channel&) { return backend_names_in(path); }, timeout);
    if (!answer || !answer->starts_with(' ')) {
      return invalid(fmt::format("cannot load the plug-in '{}': {}", path,
                                 answer ? *answer : answer.status().reason()));
    }
    std::istringstream names(*answer);
    for (std::string declared; names >> declared;) {
      entries.push_back(
          {find_backend(entries, declared) ? fmt::format("{}@{}", declared, position) : declared,
           [path, declared] { return plugin::open_from_library(path, declared); }, Origin::plugin});
    }
  }
  return entries;
}

std::vector<BackendEntry> default_backends(std::vector<BackendEntry> entries) {
  const Origin wanted = entries.back().origin == Origin::plugin ? Origin::plugin : Origin::builtin;
  std::erase_if(entries, [&](const BackendEntry& entry) {
    return entry.origin != wanted || entry.name == "reference";
  });
  return entries;
}

}  // namespace ew

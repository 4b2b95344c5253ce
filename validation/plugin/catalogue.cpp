#include "validation/plugin/catalogue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "validation/backends/python_host.hpp"
#include "validation/backends/tflite.hpp"
#include "validation/plugin/bridge.hpp"
#include "validation/plugin/library.hpp"
#include "validation/process/child.hpp"

namespace ew {
namespace {

// The seconds that a plug-in in Python may take to import its libraries from a cold disk.
constexpr double kTimeToImport = 120;

struct Adapter {
  const char* name;
  const char* needs;                // For it to be built.
  const char* declared_name;        // By each of its modules.
  std::vector<const char*> builds;  // The best first. Each is a module, ew-BUILD.so.
};

std::vector<Adapter> adapters() {
  return {{"acl", "libarm-compute-dev, for Arm", "acl", {"acl"}},
          {"xnnpack", "libxnnpack-dev", "xnnpack", {"xnnpack"}},
          {"eigen",
           "libeigen3-dev",
           "eigen",
           {"eigen-avx512", "eigen-avx2", "eigen-fp16", "eigen-neon"}},
          {"eigen-avx2", "libeigen3-dev, for x86-64", "eigen", {"eigen-avx2"}},
          {"sleef", "libsleef-dev", "sleef", {"sleef-avx512", "sleef-avx2", "sleef-neon"}},
          {"sleef-avx2", "libsleef-dev, for x86-64", "sleef", {"sleef-avx2"}}};
}

Result<std::unique_ptr<Backend>> open_adapter(const Adapter& adapter) {
  if (python_host()) return Status(Code::unavailable, "the Python package has no adapters");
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

// Each of the library's back ends as a space, its name, a space and its number of kernels for a
// cell. If it has none, this is the reason.
std::string backend_names_in(const std::string& path) {
  const auto backends = plugin::load_library(path);
  if (!backends) return backends.status().reason();
  std::string names;
  for (const ew_backend* backend : *backends) {
    names += fmt::format(" {} {}", backend->name,
                         std::max(plugin::widened(*backend).kernels_per_cell, 1U));
  }
  return names;
}

std::string inspect_python_plugin(const std::string& path) {
  const Result<PythonHost*> host = python_host();
  const Result<std::string> found = host ? (*host)->inspect_plugin(path) : host.status();
  return found ? " " + *found : found.status().reason();
}

// The name under which a back end of the plug-in at this position is listed. A back end that is
// newer than the first release gives way to a plug-in that has its name.
std::string claim_name(std::vector<BackendEntry>& entries, const std::string& declared,
                       int position) {
  const auto taken = std::ranges::find(entries, declared, &BackendEntry::name);
  if (taken == entries.end()) return declared;
  const bool is_newer = runs_only_when_named(taken->origin) ||
                        (taken->origin == Origin::adapter && declared.starts_with("sleef"));
  if (!is_newer) return fmt::format("{}@{}", declared, position);
  taken->name += "@0";
  return declared;
}

// The plug-in's back end that would have had this built-in one's name, if there is one.
const BackendEntry* plugin_named_alike(const std::vector<BackendEntry>& entries,
                                       const BackendEntry& ours) {
  const auto found = std::ranges::find_if(entries, [&](const BackendEntry& entry) {
    return ours.origin != Origin::plugin && entry.name.starts_with(ours.name + "@");
  });
  return found == entries.end() ? nullptr : &*found;
}

}  // namespace

Result<std::vector<BackendEntry>> all_backends(const BackendSettings& settings, double timeout) {
  std::vector<BackendEntry> entries = builtin_backends(settings);
  for (const Adapter& adapter : adapters()) {
    entries.push_back({adapter.name, [adapter] { return open_adapter(adapter); }, Origin::adapter});
  }
  for (const std::vector<BackendEntry>& more : {tflite_oracles(), runtime_backends()}) {
    entries.insert(entries.end(), more.begin(), more.end());
  }
  int position = 0;
  for (const std::string& path : settings.plugins) {
    ++position;
    const bool is_python = is_python_plugin(path);
    const auto answer = ask_child(
        [&](const Channel&) {
          return is_python ? inspect_python_plugin(path) : backend_names_in(path);
        },
        is_python ? std::max(timeout, kTimeToImport) : timeout);
    if (!answer || !answer->starts_with(' ')) {
      return invalid(fmt::format("cannot load the plug-in '{}': {}", path,
                                 answer ? *answer : answer.status().reason()));
    }
    if (is_python) {
      PythonHost* const host = python_host().value();
      const std::size_t end = answer->find(' ', 1);
      const std::string name = claim_name(entries, answer->substr(1, end - 1), position);
      entries.push_back({name, [=] { return host->open(path); }, Origin::plugin, name,
                         [host, imports = answer->substr(end + 1)] { host->preload(imports); }});
      continue;
    }
    std::istringstream names(*answer);
    std::uint32_t kernels = 0;
    for (std::string declared; names >> declared >> kernels;) {
      const std::string first = claim_name(entries, declared, position);
      for (std::uint32_t index = 0; index < kernels; ++index) {
        entries.push_back({index == 0 ? first : fmt::format("{}#{}", first, index + 1),
                           [=] { return plugin::open_from_library(path, declared, index); },
                           Origin::plugin, first});
      }
    }
  }
  return entries;
}

std::string unambiguous_name(const std::vector<BackendEntry>& entries, const BackendEntry& entry) {
  if (entry.origin != Origin::plugin)
    return plugin_named_alike(entries, entry) != nullptr ? entry.name + "@0" : entry.name;
  const bool has_more = std::ranges::count(entries, entry.name, &BackendEntry::first_kernel) > 1;
  return has_more ? entry.name + "#1" : entry.name;
}

Result<std::vector<BackendEntry>> named_backends(const std::vector<BackendEntry>& entries,
                                                 const std::vector<std::string>& names) {
  std::vector<BackendEntry> chosen;
  const auto choose = [&](const BackendEntry& entry) {
    if (!find_backend(chosen, entry.name)) chosen.push_back(entry);
  };
  for (const std::string& wanted : names) {
    const auto exact = std::ranges::find(entries, wanted, [&](const BackendEntry& entry) {
      return unambiguous_name(entries, entry);
    });
    if (exact != entries.end()) {
      choose(*exact);
      continue;
    }
    const Result<BackendEntry> entry = find_backend(entries, wanted);
    if (!entry) return entry.status();
    const BackendEntry* other = plugin_named_alike(entries, *entry);
    if (other != nullptr && std::ranges::count(names, other->name) == 0) {
      return invalid(fmt::format(
          "'{0}' is the name of a built-in back end and of a plug-in's; say {1} for the plug-in's, "
          "or {0}@0 for ours",
          wanted, other->name));
    }
    choose(*entry);
    for (const BackendEntry& kernel : entries) {
      if (kernel.first_kernel == wanted) choose(kernel);
    }
  }
  return chosen;
}

std::vector<BackendEntry> default_backends(std::vector<BackendEntry> entries) {
  const Origin wanted = entries.back().origin == Origin::plugin ? Origin::plugin : Origin::builtin;
  std::erase_if(entries, [&](const BackendEntry& entry) {
    return entry.origin != wanted || entry.name == "reference";
  });
  return entries;
}

}  // namespace ew

#include "validation/backends/builtin.hpp"

#include <utility>

#include "core/names.hpp"
#include "reference/tensor.hpp"
#include "validation/backends/cpu.hpp"
#include "validation/backends/opencl/opencl.hpp"

namespace ew {
namespace {

class PreparedReference : public Prepared {
 public:
  explicit PreparedReference(Problem problem) : problem_(std::move(problem)) {}

  std::string kernel_name() const override { return "scalar"; }
  RunResult run(const Buffers& buffers, Range range) override {
    return {reference::run(problem_, buffers, range)};
  }

 private:
  Problem problem_;
};

class ReferenceBackend : public Backend {
 public:
  BackendInfo info() const override {
    BackendInfo info;
    info.ranges = info.clamps = true;
    return info;
  }
  Result<std::unique_ptr<Prepared>> prepare(const Problem& problem, Threading) override {
    return {std::make_unique<PreparedReference>(problem)};
  }
};

Result<std::unique_ptr<Backend>> open_reference() { return {std::make_unique<ReferenceBackend>()}; }

}  // namespace

std::vector<std::string> BackendSettings::flags() const {
  std::vector<std::string> words;
  if (base_isa) words.emplace_back("--base-isa");
  if (!cl_device.empty()) words.push_back("--cl-device=" + cl_device);
  if (cl_no_fp64) words.emplace_back("--cl-no-fp64");
  if (cl_tune) words.emplace_back("--cl-tune");
  for (const std::string& plugin : plugins) words.push_back("--plugin=" + plugin);
  return words;
}

std::vector<BackendEntry> builtin_backends(const BackendSettings& settings) {
  std::vector<BackendEntry> entries = {{"reference", open_reference}};
  for (const Isa isa : {Isa::neon, Isa::sve, Isa::sve2, Isa::avx2, Isa::avx512}) {
    entries.push_back(cpu_backend(isa, !settings.base_isa));
  }
  entries.push_back(opencl_backend(settings));
  entries.push_back(cpu_backend(std::nullopt, !settings.base_isa));
  return entries;
}

Result<BackendEntry> find_backend(const std::vector<BackendEntry>& entries, std::string_view name) {
  return find_named("back end", name, entries,
                    [](const BackendEntry& entry) { return entry.name; });
}

std::unique_ptr<Backend> open_backend(const BackendEntry& entry) {
  Result<std::unique_ptr<Backend>> backend = entry.open();
  if (backend) return std::move(*backend);
  throw Error({Code::unavailable, entry.name + " is unavailable: " + backend.status().reason()});
}

}  // namespace ew

#include "validation/plugin/library.hpp"

#include <dlfcn.h>
#include <elf.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>

namespace ew::plugin {
namespace {

constexpr std::uint32_t kMostBackends = 1024;
constexpr std::uint32_t kMostKernels = 256;
constexpr std::size_t kLongestName = 64;
// Of loop lengths, vector sizes and over-reads, by which the sweep sizes its tensors.
constexpr std::uint32_t kLargestDeclaredSize = 4096;

#if defined(__x86_64__)
constexpr Elf64_Half kThisMachine = EM_X86_64;
#elif defined(__aarch64__)
constexpr Elf64_Half kThisMachine = EM_AARCH64;
#else
constexpr Elf64_Half kThisMachine = EM_ARM;
#endif

const char* machine_name(Elf64_Half machine) {
  if (machine == EM_X86_64) return "x86-64";
  if (machine == EM_AARCH64) return "AArch64";
  return machine == EM_ARM ? "32-bit Arm" : "another machine";
}

// The dynamic loader says of another machine's library that there is no such file.
Status check_library_file(const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) {
    return invalid(error ? error.message() : "it is not a file");
  }
  Elf64_Ehdr header{};  // A 32-bit file has its machine in the same place.
  std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(&header), sizeof header);
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_machine == kThisMachine) {
    return {};
  }
  return invalid(fmt::format("it is built for {}, and this ewcheck for {}",
                             machine_name(header.e_machine), machine_name(kThisMachine)));
}

// Names go into lists after --backend, benchmark names and the keys of findings.
bool is_backend_name(std::string_view text) {
  return !text.empty() && text.size() <= kLongestName && text[0] != '-' &&
         std::all_of(text.begin(), text.end(), [](unsigned char c) {
           return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.';
         });
}

// A library that is loaded apart has a C library of its own, whose buffers nobody would flush.
void stop_buffering_output(void* library) {
  const auto set_buffer = reinterpret_cast<decltype(&std::setvbuf)>(dlsym(library, "setvbuf"));
  auto* const stream = static_cast<std::FILE**>(dlsym(library, "stdout"));
  if (set_buffer != nullptr && stream != nullptr) set_buffer(*stream, nullptr, _IONBF, 0);
}

Status check_limit(const char* field, std::uint32_t value,
                   std::uint32_t limit = kLargestDeclaredSize) {
  if (value <= limit) return {};
  return invalid(fmt::format("its {} is {}, and the limit is {}", field, value, limit));
}

Status check_rounding_constant(const char* field, std::int32_t value) {
  if (value >= EW_ROUNDING_ANY && value <= EW_ROUNDING_HALF_UP) return {};
  return invalid(fmt::format("its {}, {}, is no EW_ROUNDING_ constant", field, value));
}

}  // namespace

Status check_declaration(const ew_job& job) {
  for (const Status& status : {check_rounding_constant("only_rounding", job.only_rounding),
                               check_limit("loop_elements", job.loop_elements),
                               check_limit("overread_bytes", job.overread_bytes)}) {
    if (!status) return status;
  }
  return {};
}

ew_backend widened(const ew_backend& declared) {
  ew_backend copy{};
  std::memcpy(&copy, &declared, std::min<std::size_t>(declared.size, sizeof copy));
  return copy;
}

Status check_declaration(const ew_backend& declared) {
  if (declared.size < offsetof(ew_backend, destroy)) {
    return invalid(fmt::format("its size is {}; set it to sizeof(ew_backend)", declared.size));
  }
  const ew_backend backend = widened(declared);
  if (backend.abi != EW_PLUGIN_ABI) {
    return invalid(fmt::format("it has ABI version {}, and this ewcheck takes version {}",
                               backend.abi, EW_PLUGIN_ABI));
  }
  if (backend.name == nullptr || !is_backend_name(backend.name)) {
    return invalid(fmt::format(
        "its name must be 1 to {} letters, digits, '_', '-' and '.', and not start with '-'",
        kLongestName));
  }
  if (backend.prepare == nullptr) return invalid("it has no prepare function");
  if (backend.run == nullptr) return invalid("it has no run function");
  if (backend.true_value > 1 && backend.true_value != UINT8_MAX) {
    return invalid(fmt::format("its true_value is {}, not 1 or 255", backend.true_value));
  }
  for (const Status& status :
       {check_rounding_constant("rounding", backend.rounding),
        check_limit("loop_elements", backend.loop_elements),
        check_limit("vector_bytes", backend.vector_bytes),
        check_limit("overread_bytes", backend.overread_bytes),
        check_limit("kernels_per_cell", backend.kernels_per_cell, kMostKernels)}) {
    if (!status) return status;
  }
  if (backend.vector_bytes % sizeof(float) != 0) {
    return invalid(fmt::format("its vector_bytes, {}, is no multiple of 4", backend.vector_bytes));
  }
  return {};
}

Result<std::vector<const ew_backend*>> load_library(const std::string& path, bool apart) {
  if (const Status status = check_library_file(path); !status) return status;
  // Given a name without a slash, the loader would search the system's folders instead.
  const std::string file = std::filesystem::absolute(path);
  void* library = apart ? dlmopen(LM_ID_NEWLM, file.c_str(), RTLD_NOW)
                        : dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    const std::string error = dlerror();
    return invalid(error.starts_with(file + ": ") ? error.substr(file.size() + 2) : error);
  }
  if (apart) stop_buffering_output(library);
  const auto backend_at =
      reinterpret_cast<decltype(&ew_plugin_backend)>(dlsym(library, "ew_plugin_backend"));
  if (backend_at == nullptr) {
    return invalid("it does not export the function ew_plugin_backend, declared in <ew/plugin.h>");
  }
  std::vector<const ew_backend*> backends;
  for (std::uint32_t index = 0; const ew_backend* backend = backend_at(index); ++index) {
    if (index == kMostBackends) {
      return invalid(fmt::format("it has more than {} back ends", kMostBackends));
    }
    if (const Status status = check_declaration(*backend); !status) {
      return invalid(fmt::format("back end {}: {}", index, status.reason()));
    }
    for (const ew_backend* earlier : backends) {
      if (std::strcmp(earlier->name, backend->name) != 0) continue;
      return invalid(
          fmt::format("it lists '{}' twice; ew_plugin_backend must return NULL after the last one",
                      backend->name));
    }
    backends.push_back(backend);
  }
  if (backends.empty()) return invalid("it has no back end: ew_plugin_backend(0) is NULL");
  return backends;
}

}  // namespace ew::plugin

#include "bench/arm/trace.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "bench/arm/process.hpp"
#include "bench/arm/protocol.hpp"
#include "support/cpu.hpp"

namespace ew::bench {
namespace {

namespace fs = std::filesystem;

constexpr const char* kTracedVariable = "EWCHECK_TRACED";

// llvm-mca takes about 10 us and 300 bytes for each.
constexpr std::int64_t kLongestStream = std::int64_t{1} << 22;

// Inline, so that a count holds next to nothing of the harness.
inline void mark([[maybe_unused]] std::uint64_t kind, [[maybe_unused]] std::uint64_t value) {
#ifdef __aarch64__
  register std::uint64_t x0 asm("x0") = kind;
  register std::uint64_t x1 asm("x1") = value;
  register std::int64_t x8 asm("x8") = protocol::kGetpid;
  asm volatile("svc 0" : "+r"(x0) : "r"(x1), "r"(x8) : "memory");
#endif
}

fs::path first_existing(std::initializer_list<fs::path> candidates, const char* what,
                        const char* remedy) {
  for (const fs::path& path : candidates) {
    if (std::error_code error; fs::is_regular_file(path, error)) return fs::absolute(path);
  }
  throw Error(
      {Code::unavailable, fmt::format("{} is not at {}; {}", what,
                                      candidates.begin()->lexically_normal().string(), remedy)});
}

// QEMU ends an option's value at a comma unless it is doubled.
std::string qemu_value(const std::string& text) {
  std::string value;
  for (const char c : text) value.append(c == ',' ? 2 : 1, c);
  return value;
}

std::string qemu_cpu(const Emulation& emulation) {
  if (emulation.sve_bits % 128 != 0) throw Error(invalid("--sve-bits must be a multiple of 128"));
  const bool has_sve = emulation.cpu.starts_with("max") || emulation.cpu.starts_with("a64fx");
  if (has_sve) {
    return fmt::format("{},sve-default-vector-length={}", emulation.cpu, emulation.sve_bits / 8);
  }
  if (emulation.sve_bits != 128) throw Error(invalid(emulation.cpu + " has no SVE"));
  return emulation.cpu;
}

}  // namespace

void enter_qemu(const Emulation& emulation) {
  if (std::getenv(kTracedVariable) != nullptr) return;
  const std::string cpu = qemu_cpu(emulation);
  const Device device = describe_device();
  const bool on_arm = device.architecture == "aarch64";
  const fs::path self = fs::read_symlink("/proc/self/exe");
  const fs::path builds = self.parent_path() / "../..";
  const fs::path guest =
      first_existing({emulation.ewcheck.value_or(on_arm ? self : builds / "aarch64/bin/ewcheck")},
                     "the aarch64 ewcheck", "run ci/build aarch64, or name it with --arm-ewcheck");
  // The plug-in is part of QEMU, and so is built for the host.
  const fs::path host = on_arm && device.emulated ? builds / "native/bin" : self.parent_path();
  const fs::path plugin =
      first_existing({host / "ew-trace.so", host / EW_MODULE_FOLDER / "ew-trace.so"},
                     "the plug-in for QEMU", "run ci/build native");

  if (output_of({"qemu-aarch64", "-help"}).find("-plugin") == std::string::npos) {
    throw Error({Code::unavailable,
                 "this qemu-aarch64 was built without plug-ins, so it cannot count instructions; "
                 "put one that has them first on the PATH"});
  }
  setenv("QEMU_LD_PREFIX", "/usr/aarch64-linux-gnu", 0);
  std::vector<std::string> command = {
      "qemu-aarch64", "-cpu", cpu, "-plugin", "file=" + qemu_value(plugin), guest};
  // Once it has replaced us, QEMU's own failure would exit with 1, which means a wrong kernel.
  command.emplace_back("--version");
  output_of(command);
  command.pop_back();

  std::ifstream arguments("/proc/self/cmdline");
  std::string argument;
  std::getline(arguments, argument, '\0');
  while (std::getline(arguments, argument, '\0')) command.push_back(argument);
  setenv(kTracedVariable, "1", 1);
  become(command);
  throw Error({Code::unavailable, "cannot start qemu-aarch64"});
}

Result<Trace> trace_run(Prepared& kernel, const Buffers& buffers, Range range, bool with_stream) {
  const MemoryFile file;
  mark(protocol::kStart, with_stream ? kLongestStream : 0);
  const RunResult result = kernel.run(buffers, range);
  mark(protocol::kStop, static_cast<std::uint64_t>(file.descriptor()));
  if (!result.status) return result.status;

  const std::string bytes = file.contents();
  std::vector<std::uint64_t> reply(bytes.size() / sizeof(std::uint64_t));
  if (reply.empty()) throw Error({Code::failed, "the plug-in for QEMU does not answer"});
  std::memcpy(reply.data(), bytes.data(), reply.size() * sizeof reply[0]);
  Trace trace{static_cast<std::int64_t>(reply[0])};
  if (!with_stream) return trace;
  if (trace.instructions > kLongestStream) {
    return Status(Code::unsupported, fmt::format("{} instructions are more than the {} modelled",
                                                 trace.instructions, kLongestStream));
  }
  for (std::size_t i = 1; i < reply.size(); ++i) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the code is this process's own.
    const auto* code = reinterpret_cast<const std::uint32_t*>(reply[i] >> protocol::kLengthBits);
    trace.stream.insert(trace.stream.end(), code, code + protocol::block_length(reply[i]));
  }
  if (std::ssize(trace.stream) != trace.instructions) {
    throw Error({Code::failed, "the plug-in for QEMU sent part of a stream"});
  }
  return trace;
}

}  // namespace ew::bench

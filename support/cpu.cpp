#include "support/cpu.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <sstream>

#if defined(__x86_64__)
#include <cpuid.h>
#else
#include <asm/hwcap.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#endif

namespace ew {
namespace {

// The text is empty if there is no such file.
std::string system_file(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

#if defined(__x86_64__)

std::array<unsigned, 4> cpuid(unsigned leaf) {
  std::array<unsigned, 4> words{};
  __cpuid(leaf, words[0], words[1], words[2], words[3]);
  return words;
}

void describe_cpu(Device& device) {
  device.architecture = "x86_64";
  const std::array<std::array<unsigned, 4>, 4> brand = {cpuid(0x80000002), cpuid(0x80000003),
                                                        cpuid(0x80000004)};
  std::istringstream words(reinterpret_cast<const char*>(brand.data()));
  for (std::string word; words >> word;) device.cpu += (device.cpu.empty() ? "" : " ") + word;
  device.vector_bytes = __builtin_cpu_supports("avx512f") ? 64
                        : __builtin_cpu_supports("avx")   ? 32
                                                          : 16;
  constexpr unsigned kQemuSignature = 0x54474354;  // "TCGT", in the hypervisor's leaf.
  device.emulated = cpuid(0x40000000)[1] == kQemuSignature;
}

#else

std::string arm_model(std::uint64_t midr) {
  // Each key is the implementer's code followed by the part number, as in the MIDR register.
  constexpr auto kModels =
      std::to_array<std::pair<unsigned, const char*>>({{0x41C07, "Cortex-A7"},
                                                       {0x41C09, "Cortex-A9"},
                                                       {0x41C0E, "Cortex-A17"},
                                                       {0x41C0F, "Cortex-A15"},
                                                       {0x41D03, "Cortex-A53"},
                                                       {0x41D05, "Cortex-A55"},
                                                       {0x41D08, "Cortex-A72"},
                                                       {0x41D0B, "Cortex-A76"},
                                                       {0x41D0C, "Neoverse N1"},
                                                       {0x41D40, "Neoverse V1"},
                                                       {0x41D49, "Neoverse N2"},
                                                       {0x41D4F, "Neoverse V2"},
                                                       {0x46001, "A64FX"},
                                                       {0x00051, "QEMU max"}});
  const std::uint64_t implementer = (midr >> 24U) & 0xFFU;
  const std::uint64_t part = (midr >> 4U) & 0xFFFU;
  for (const auto& [number, model] : kModels) {
    if (number == (implementer << 12U | part)) return model;
  }
  return fmt::format("implementer {:#04x} part {:#05x}", implementer, part);
}

#if defined(__aarch64__)

void describe_core(Device& device) {
  device.architecture = "aarch64";
  const unsigned long caps = getauxval(AT_HWCAP);
  std::uint64_t midr = 0;
  if ((caps & HWCAP_CPUID) != 0) asm volatile("mrs %0, midr_el1" : "=r"(midr));
  device.cpu = arm_model(midr);
  device.vector_bytes = (caps & HWCAP_SVE) != 0 ? prctl(PR_SVE_GET_VL) & PR_SVE_VL_LEN_MASK : 16;
}

#else

// A 32-bit program cannot read MIDR, but the kernel prints its fields.
void describe_core(Device& device) {
  device.architecture = "armhf";
  const std::string text = system_file("/proc/cpuinfo");
  const auto field = [&](const char* name) -> std::uint64_t {
    const std::size_t colon = text.find(':', text.find(name));
    return colon == std::string::npos ? 0 : std::strtoul(&text[colon + 1], nullptr, 0);
  };
  const std::uint64_t midr = field("CPU implementer") << 24U | field("CPU part") << 4U;
  device.cpu = midr != 0 ? arm_model(midr) : "32-bit Arm";
  device.vector_bytes = (getauxval(AT_HWCAP) & HWCAP_NEON) != 0 ? 16 : 0;
}

#endif

void describe_cpu(Device& device) {
  describe_core(device);
  // Under QEMU's user mode these files describe the x86 host. For /proc/cpuinfo, that is true only
  // before QEMU 8.
  const std::string host = system_file("/proc/sys/kernel/arch");
  device.emulated = system_file("/proc/cpuinfo").find("vendor_id") != std::string::npos ||
                    (!host.empty() && !host.starts_with("aarch64") && !host.starts_with("arm")) ||
                    device.cpu.starts_with("QEMU");
}

#endif

std::vector<Cache> read_caches() {
  std::vector<Cache> caches;
  for (int index = 0;; ++index) {
    const std::string folder = fmt::format("/sys/devices/system/cpu/cpu0/cache/index{}/", index);
    std::istringstream fields(system_file(folder + "level") + system_file(folder + "type") +
                              system_file(folder + "size"));
    Cache cache;
    if (!(fields >> cache.level >> cache.type >> cache.bytes)) return caches;
    cache.bytes *= 1024;
    caches.push_back(cache);
  }
}

template <class T>
T frequency_setting(int cpu, const char* file) {
  T value{};
  std::ifstream(fmt::format("/sys/devices/system/cpu/cpu{}/cpufreq/{}", cpu, file)) >> value;
  return value;
}

std::vector<int> allowed_core_numbers() {
  cpu_set_t usable{};
  sched_getaffinity(0, sizeof usable, &usable);
  std::vector<int> numbers;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &usable)) numbers.push_back(cpu);
  }
  return numbers;
}

}  // namespace

Device describe_device() {
  Device device;
  describe_cpu(device);
  for (const char* feature :
       {"sse4.2", "avx", "avx2", "fma", "f16c", "avx512f", "avx512bw", "avx512dq", "avx512vl",
        "avx512vbmi", "avx512vnni", "neon", "fp16", "dotprod", "sve", "sve2"}) {
    if (check_cpu_features(feature)) device.features.emplace_back(feature);
  }
  device.cores = usable_cores();
  if (!device.emulated) device.caches = read_caches();
  return device;
}

std::vector<Core> allowed_cores() {
  std::vector<Core> cores;
  for (const int cpu : allowed_core_numbers()) {
    cores.push_back({cpu, frequency_setting<std::string>(cpu, "scaling_governor"),
                     frequency_setting<std::int64_t>(cpu, "scaling_cur_freq"),
                     frequency_setting<std::int64_t>(cpu, "cpuinfo_max_freq")});
  }
  return cores;
}

int usable_cores(const CgroupLimits& limits) {
  const auto allowed = static_cast<double>(allowed_core_numbers().size());
  return std::max(1, static_cast<int>(std::min(allowed, std::ceil(limits.cores))));
}

}  // namespace ew

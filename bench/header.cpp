#include "bench/header.hpp"

#include <sched.h>

#include <fstream>

#include "validation/results/json.hpp"

namespace ew::bench {
namespace {

template <class T>
Json frequency_setting(int cpu, const char* file) {
  T value{};
  std::ifstream stream("/sys/devices/system/cpu/cpu" + std::to_string(cpu) + "/cpufreq/" + file);
  return stream >> value ? Json(value) : Json();
}

Json describe_cores() {
  cpu_set_t usable{};
  sched_getaffinity(0, sizeof usable, &usable);
  Json cores = Json::array();
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (!CPU_ISSET(cpu, &usable)) continue;
    cores.push_back({{"cpu", cpu},
                     {"governor", frequency_setting<std::string>(cpu, "scaling_governor")},
                     {"khz", frequency_setting<std::int64_t>(cpu, "scaling_cur_freq")}});
  }
  return cores;
}

}  // namespace

Json to_json(const Header& header) {
  Json json = {{"format", "ewcheck-bench"}, {"version", 1}};
  const Json run = Json::parse(write_results(header.run));
  for (const char* key : {"ewcheck_version", "compiler", "started", "device"}) json[key] = run[key];
  json["measure"] = "timed";
  json["cores"] = describe_cores();
  json["request"] = {{"ops", header.run.request.ops},     {"types", header.run.request.types},
                     {"workloads", header.workloads},     {"threads", header.threads},
                     {"repetitions", header.repetitions}, {"min_time", header.min_time}};
  for (const auto& [backend, info] : header.backends) {
    json["backends"].push_back({{"name", backend},
                                {"vector_bytes", info.vector_bytes},
                                {"features", info.features},
                                {"device", info.device}});
  }
  return json;
}

}  // namespace ew::bench

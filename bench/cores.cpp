#include "bench/cores.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <sstream>

#include "support/cpu.hpp"
#include "support/numbers.hpp"

namespace ew::bench {
namespace {

std::vector<int> listed_cpus(const std::string& list) {
  const auto number = [&](const std::string& text) {
    if (const std::optional<int> cpu = parse_number(text, 0, CPU_SETSIZE - 1)) return *cpu;
    throw Error(invalid(fmt::format("--cpus '{}' is not a list such as 0,4-7", list)));
  };
  std::vector<int> cpus;
  std::istringstream items(list + ",");
  for (std::string item; std::getline(items, item, ',');) {
    const std::size_t dash = item.find('-');
    const int first = number(item.substr(0, dash));
    const int last = dash == std::string::npos ? first : number(item.substr(dash + 1));
    if (last < first) throw Error(invalid(fmt::format("--cpus: {} runs backwards", item)));
    for (int cpu = first; cpu <= last; ++cpu) cpus.push_back(cpu);
  }
  return cpus;
}

std::vector<int> fastest_cpus(int threads) {
  std::vector<Core> cores = allowed_cores();
  std::sort(cores.begin(), cores.end(),
            [](const Core& x, const Core& y) { return x.max_khz > y.max_khz; });
  const std::int64_t least = cores[std::min<std::size_t>(threads, cores.size()) - 1].max_khz;
  std::vector<int> cpus;
  for (const Core& core : cores) {
    if (core.max_khz >= least) cpus.push_back(core.cpu);
  }
  return cpus;
}

}  // namespace

void pin_to_cores(const std::optional<std::string>& list, int threads) {
  const std::vector<int> cpus = list ? listed_cpus(*list) : fastest_cpus(threads);
  cpu_set_t set{};
  for (const int cpu : cpus) CPU_SET(cpu, &set);
  // The system drops the cores that it will not give, and fails only if that is all of them.
  const bool pinned =
      sched_setaffinity(0, sizeof set, &set) == 0 && sched_getaffinity(0, sizeof set, &set) == 0;
  for (const int cpu : cpus) {
    if (list && !(pinned && CPU_ISSET(cpu, &set))) {
      throw Error(invalid(fmt::format("--cpus: this process cannot run on core {}", cpu)));
    }
  }
}

void ClockWatch::sample() {
  using Clock = std::chrono::steady_clock;
  double best = INFINITY;
  for (int attempt = 0; attempt < 8; ++attempt) {
    const Clock::time_point start = Clock::now();
    std::uint64_t chain = 3;
    for (int i = 0; i < 10000; ++i) {
      chain *= chain;
      asm volatile("" : "+r"(chain));
    }
    best = std::min(best, std::chrono::duration<double>(Clock::now() - start).count());
  }
  seconds_.push_back(best);
}

double ClockWatch::drift() const {
  if (seconds_.empty()) return 0;
  const auto [fastest, slowest] = std::minmax_element(seconds_.begin(), seconds_.end());
  return *slowest / *fastest - 1;
}

}  // namespace ew::bench

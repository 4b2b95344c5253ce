// The cores that a timing runs on, and how steady they are.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ew::bench {

// As the system describes it. What it does not say is empty or 0.
struct Core {
  int cpu = 0;
  std::string governor;
  std::int64_t khz = 0, max_khz = 0;
};

// Those that this process may use.
std::vector<Core> allowed_cores();

// Pins the process to a list such as "0,4-7". With none, it keeps to the cores with the highest top
// clock that suffice for `threads`. Throws `Error` on a bad list.
void pin_to_cores(const std::optional<std::string>& list, int threads);

// Notices a changing clock by timing a fixed chain of multiplies, which works in a virtual machine
// too.
class ClockWatch {
 public:
  void sample();

  // How much longer the slowest sample took than the fastest, as a fraction.
  double drift() const;

 private:
  std::vector<double> seconds_;
};

}  // namespace ew::bench

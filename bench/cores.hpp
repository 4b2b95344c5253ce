// The cores that a timing runs on, and how steady they are.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ew::bench {

// Pins the process to a list such as "0,4-7". With no list, it takes the fastest cores, and as
// many slower ones as `threads` needs. Throws `Error` on a bad list.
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

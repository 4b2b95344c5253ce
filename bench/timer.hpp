// Timing through Google Benchmark, and its JSON.
#pragma once

#include <functional>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "bench/header.hpp"
#include "ew/status.hpp"

namespace ew::bench {

struct Subject {
  std::string name;
  std::string kernel = {};
  Status status = {};  // A subject that has failed is recorded, and not timed.
  std::function<void(std::int64_t times)> repeat = {};

  // Set by `Timer::time`.
  double seconds = 0;  // Of one run, in the fastest repetition.
  double spread = 0;   // How much slower the median repetition was, as a fraction.
};

// Google Benchmark's state is global, so a process has one timer at a time.
class Timer {
 public:
  Timer(int repetitions, double min_seconds);
  ~Timer();

  // Interleaves the subjects' repetitions, so that a change of clock or load hits all alike. Each
  // record gets the members of `facts`.
  void time(std::vector<Subject>& subjects, const nlohmann::ordered_json& facts);

  // Everything timed so far, with the header in its context.
  std::string json(const Header& header) const;

 private:
  std::unique_ptr<nlohmann::ordered_json> results_;
  std::int64_t families_ = 0;
};

}  // namespace ew::bench

// Progress and time left, on standard error.
#pragma once

#include <chrono>
#include <string>

namespace ew::cli {

// On a terminal it redraws one line, and clears it at the end. In a log it adds a line now and
// then.
class Progress {
 public:
  explicit Progress(const std::string& title);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void show(double fraction);

 private:
  std::string title_;
  bool terminal_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double last_shown_ = 0;
};

}  // namespace ew::cli

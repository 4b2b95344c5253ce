// Forked processes, in which back ends may crash or hang without harm.
#pragma once

#include <sys/types.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <string>
#include <string_view>

#include "ew/status.hpp"

namespace ew {

// The seconds for which a child may give no sign of life, unless the user says otherwise.
inline constexpr double kDefaultTimeout = 20;

// A short timeout is meant for cases. A driver still needs its time to start.
constexpr double time_to_open(double timeout) { return std::max(timeout, kDefaultTimeout); }

// One end of the connection between a parent and its child.
class Channel {
 public:
  explicit Channel(int descriptor) : descriptor_(descriptor) {}

  int descriptor() const { return descriptor_; }

  // A message to a process that has died is dropped.
  void send(std::string_view bytes) const;

  // Waits for some bytes. Empty once the other end is closed.
  std::string receive() const;

 private:
  int descriptor_;
};

struct Ending {
  int signal = 0;  // 0 if it exited.
  int status = 0;

  // Such as "died of signal 6 (Aborted)".
  std::string text() const;
};

// It dies with this object or with its parent, writes no core file, ignores Ctrl-C, and prints to
// standard error alone.
class Child {
 public:
  explicit Child(const std::function<void(const Channel&)>& body);
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  const Channel& channel() const { return channel_; }

  // Kills it if need be.
  Ending stop();

 private:
  pid_t pid_ = 0;
  Channel channel_{-1};
};

// Measures how long a child has shown no sign of life. Time for which the whole job was suspended
// does not count, provided that `expired` is called at least every `kPollInterval`.
class Watchdog {
 public:
  static constexpr std::chrono::milliseconds kPollInterval{50};

  void reset() { *this = {}; }
  bool expired(double seconds);

 private:
  std::chrono::steady_clock::time_point last_look_ = std::chrono::steady_clock::now();
  std::chrono::duration<double> silence_{0};
};

// The text that `job` returns in a child, after any that it sends as a sign of life. Fails if the
// child dies, or is silent for `timeout` seconds.
Result<std::string> ask_child(const std::function<std::string(const Channel&)>& job,
                              double timeout);

// From this call on, SIGINT, SIGTERM and SIGHUP only make `interrupted` true.
void catch_interrupts();
bool interrupted();

}  // namespace ew

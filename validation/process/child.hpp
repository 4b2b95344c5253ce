// Forked processes, in which back ends may crash or hang without harm.
#pragma once

#include <sys/types.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ew/status.hpp"
#include "validation/process/shortage.hpp"

namespace ew {

// The seconds for which a child may give no sign of life, unless the user says otherwise.
inline constexpr double kDefaultTimeout = 20;

// The default timeout for a tensor of this many elements.
inline double timeout_for(std::int64_t elements) {
  return kDefaultTimeout * std::max(std::ceil(static_cast<double>(elements) / (1 << 22)), 1.0);
}

// A short timeout is meant for cases. A driver still needs its time to start.
constexpr double time_to_open(double timeout) { return std::max(timeout, kDefaultTimeout); }

// How often a parent looks at its children.
inline constexpr std::chrono::milliseconds kPollInterval{50};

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
  Shortage shortage = Shortage::none;  // What it lacked, if that is why it ended.

  // Such as "died of signal 6 (Aborted)".
  std::string text() const;
};

// It dies with this object or with its parent, and so do the processes that it starts. It writes no
// core file and ignores Ctrl-C. What it prints is passed on to the parent's standard error.
class Child {
 public:
  explicit Child(const std::function<void(const Channel&)>& body);
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  void send(std::string_view bytes) const { channel_.send(bytes); }

  // Returns at once, with some bytes that it has sent, or with no value if there are none yet. The
  // text is empty once the child has died.
  std::optional<std::string> receive();

  // Kills it if need be.
  Ending stop();

 private:
  friend void wait_for(const std::vector<Child*>& children);

  void relay_output();

  pid_t pid_ = 0;
  Channel channel_{-1};
  Channel output_{-1};  // The other end is its standard output and standard error.
  std::shared_ptr<std::atomic<Shortage>> shortage_;
};

// Waits until one of them has sent or printed something, but no longer than `kPollInterval`.
void wait_for(const std::vector<Child*>& children);

// Measures how long a child has shown no sign of life. Time for which the whole job was suspended
// does not count, provided that `expired` is called at least every `kPollInterval`.
class Watchdog {
 public:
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

// Has children made by this in place of `fork`, for an interpreter that needs to know of each.
void set_fork_function(pid_t (*function)());

// From this call on, SIGINT, SIGTERM and SIGHUP only make `interrupted` true.
void catch_interrupts();
bool interrupted();

}  // namespace ew

#include "validation/process/child.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <utility>

#include "validation/process/fatal_signals.hpp"
#include "validation/process/relay.hpp"
#include "validation/process/shared_memory.hpp"

namespace ew {
namespace {

constexpr std::array kInterrupts = {SIGINT, SIGTERM, SIGHUP};

volatile std::sig_atomic_t interrupt_seen = 0;

pid_t (*fork_function)() = fork;

void isolate(pid_t parent, int output) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  setpgid(0, 0);
  const rlimit none{0, 0};
  setrlimit(RLIMIT_CORE, &none);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  std::setvbuf(stdout, nullptr, _IONBF, 0);  // A crash would lose what a buffer holds.
  for (const int signal : kInterrupts) std::signal(signal, SIG_IGN);
  // Its group is not the terminal's, and using the terminal must not suspend it.
  for (const int signal : {SIGTTIN, SIGTTOU}) std::signal(signal, SIG_IGN);
}

bool is_readable(const Channel& channel) {
  pollfd wait{channel.descriptor(), POLLIN, 0};
  return poll(&wait, 1, 0) > 0;
}

// A process that it has forked may keep its channel open, so the channel cannot tell.
bool has_died(pid_t pid) {
  siginfo_t info{};
  return waitid(P_PID, static_cast<id_t>(pid), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         info.si_pid != 0;
}

[[noreturn]] void cannot_start() {
  throw Error({Code::failed, fmt::format("cannot start a worker: {}", std::strerror(errno))});
}

// An exception must not unwind into the parent's code, of which the child has a copy.
[[noreturn]] void live(const std::function<void(const Channel&)>& body, int descriptor) noexcept {
  body(Channel(descriptor));
  _exit(0);
}

}  // namespace

void Channel::send(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return;
    if (sent > 0) bytes.remove_prefix(static_cast<std::size_t>(sent));
  }
}

std::string Channel::receive() const {
  std::array<char, 4096> buffer{};
  const ssize_t count = TEMP_FAILURE_RETRY(read(descriptor_, buffer.data(), buffer.size()));
  return {buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
}

Child::Child(const std::function<void(const Channel&)>& body)
    : shortage_(share_with_forks<std::atomic<Shortage>>()) {
  fill_standard_descriptors();
  std::array<int, 2> ends{}, output{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0 ||
      pipe2(output.data(), O_CLOEXEC) != 0) {
    cannot_start();
  }
  std::fflush(nullptr);  // Or a back end that calls exit would print the parent's text again.
  const pid_t parent = getpid();
  pid_ = fork_function();
  for (const auto& pair : {ends, output}) close(pair[pid_ == 0 ? 0 : 1]);
  if (pid_ == 0) {
    isolate(parent, output[1]);
    handle_fatal_signals(*shortage_);
    live(body, ends[1]);
  }
  if (pid_ < 0) {
    for (const auto& pair : {ends, output}) close(pair[0]);
    cannot_start();
  }
  channel_ = Channel(ends[0]);
  output_ = Channel(output[0]);
}

// fmt throws only for a bad format, which would not compile.
// NOLINTNEXTLINE(bugprone-exception-escape)
Child::~Child() {
  if (pid_ > 0) stop();
  close(channel_.descriptor());
  close(output_.descriptor());
}

// It stops after a pipeful, so that a child which prints for ever can still be seen to hang.
void Child::relay_output() {
  for (int reads = 0; reads < 16 && is_readable(output_); ++reads) {
    const std::string text = output_.receive();
    if (text.empty()) close(std::exchange(output_, Channel(-1)).descriptor());
    relay_to_stderr(text);
  }
}

std::optional<std::string> Child::receive() {
  const bool dead = has_died(pid_);
  const bool readable = is_readable(channel_);
  relay_output();
  if (readable) return channel_.receive();
  return dead ? std::optional("") : std::nullopt;
}

Ending Child::stop() {
  // A channel closes a moment before its process has died.
  const bool ended_itself = has_died(pid_) || is_readable(channel_);
  const pid_t pid = std::exchange(pid_, 0);
  for (const pid_t target : {pid, -pid}) kill(target, SIGKILL);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
  relay_output();
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status) - kSignalStatus;
  // SIGKILL is how the system ends a process when the machine or its cgroup has no memory left.
  return {signal <= 0 || signal > SIGSYS ? 0 : signal, WEXITSTATUS(status),
          signal == SIGKILL && ended_itself ? Shortage::memory : shortage_->load()};
}

void wait_for(const std::vector<Child*>& children) {
  std::vector<pollfd> waits;
  for (const Child* child : children) {
    waits.push_back({child->channel_.descriptor(), POLLIN, 0});
    waits.push_back({child->output_.descriptor(), POLLIN, 0});
  }
  poll(waits.data(), waits.size(), kPollInterval.count());
}

std::string Ending::text() const {
  if (signal == SIGKILL) return "was killed by signal 9, as happens when memory runs out";
  if (shortage != Shortage::none) return std::string(describe(shortage));
  if (signal == 0) return fmt::format("exited with status {}", status);
  return fmt::format("died of signal {} ({})", signal, strsignal(signal));
}

bool Watchdog::expired(double seconds) {
  const auto now = std::chrono::steady_clock::now();
  silence_ += std::min<std::chrono::duration<double>>(now - last_look_, 4 * kPollInterval);
  last_look_ = now;
  return silence_.count() > seconds;
}

Result<std::string> ask_child(const std::function<std::string(const Channel&)>& job,
                              double timeout) {
  Child child([&](const Channel& channel) { channel.send(job(channel) + '\0'); });
  std::string text;
  for (Watchdog watchdog; !text.ends_with('\0');) {
    if (watchdog.expired(timeout)) {
      return Status(Code::failed, fmt::format("it gave no answer in {} s", timeout));
    }
    wait_for({&child});
    const std::optional<std::string> part = child.receive();
    if (!part) continue;
    if (part->empty()) return Status(Code::failed, "it " + child.stop().text() + " when probed");
    text += *part;
    watchdog.reset();
  }
  text.pop_back();
  return text;
}

void set_fork_function(pid_t (*function)()) { fork_function = function; }

void catch_interrupts() {
  for (const int signal : kInterrupts) {
    // Under nohup a hang-up stays ignored.
    const auto before = std::signal(signal, [](int) { interrupt_seen = 1; });
    if (signal == SIGHUP && before == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

bool interrupted() { return interrupt_seen != 0; }

}  // namespace ew

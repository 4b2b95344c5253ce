#include "validation/process/child.hpp"

#include <fmt/core.h>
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

#include "validation/memory/guarded_memory.hpp"

namespace ew {
namespace {

constexpr std::array kInterrupts = {SIGINT, SIGTERM, SIGHUP};

// A child reports a fatal signal as a shell would, since dying of it makes QEMU print and dump
// core.
constexpr int kSignalStatus = 128;

volatile std::sig_atomic_t interrupt_seen = 0;

void on_fatal_signal(int signal, siginfo_t* info, void* /*context*/) {
  if (signal != SIGSEGV || !GuardedMemory::admit(info->si_addr)) _exit(kSignalStatus + signal);
}

void isolate(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  const rlimit none{0, 0};
  setrlimit(RLIMIT_CORE, &none);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  for (const int signal : kInterrupts) std::signal(signal, SIG_IGN);
  struct sigaction action{};
  action.sa_sigaction = on_fatal_signal;
  action.sa_flags = SA_SIGINFO;
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP}) {
    sigaction(signal, &action, nullptr);
  }
}

int kill_and_reap(pid_t pid) {
  int status = 0;
  kill(pid, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
  return status;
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

Child::Child(const std::function<void(const Channel&)>& body) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) cannot_start();
  std::fflush(nullptr);  // Or a back end that calls exit would print the parent's text again.
  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ == 0) {
    close(ends[0]);
    isolate(parent);
    live(body, ends[1]);
  }
  close(ends[1]);
  if (pid_ < 0) {
    close(ends[0]);
    cannot_start();
  }
  channel_ = Channel(ends[0]);
}

Child::~Child() {
  if (pid_ > 0) kill_and_reap(pid_);
  close(channel_.descriptor());
}

Ending Child::stop() {
  const int status = kill_and_reap(std::exchange(pid_, 0));
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status) - kSignalStatus;
  return {signal <= 0 || signal > SIGSYS ? 0 : signal, WEXITSTATUS(status)};
}

std::string Ending::text() const {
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
    pollfd wait{child.channel().descriptor(), POLLIN, 0};
    if (poll(&wait, 1, Watchdog::kPollInterval.count()) <= 0) continue;
    const std::string part = child.channel().receive();
    if (part.empty()) return Status(Code::failed, "it " + child.stop().text() + " when probed");
    text += part;
    watchdog.reset();
  }
  text.pop_back();
  return text;
}

void catch_interrupts() {
  for (const int signal : kInterrupts) {
    // Under nohup a hang-up stays ignored.
    const auto before = std::signal(signal, [](int) { interrupt_seen = 1; });
    if (signal == SIGHUP && before == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

bool interrupted() { return interrupt_seen != 0; }

}  // namespace ew

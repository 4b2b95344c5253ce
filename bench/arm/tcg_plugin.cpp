// Loaded into qemu-aarch64, where it notes the blocks that one thread executes between two marks.
#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <cstddef>
#include <vector>

#include "bench/arm/protocol.hpp"

// These are the same in versions 1 and 2 of QEMU's plug-in interface. Debian ships no header.
extern "C" {
struct qemu_plugin_tb;
using PluginId = std::uint64_t;
using Argument = std::uint64_t;
void qemu_plugin_register_vcpu_tb_trans_cb(PluginId, void (*)(PluginId, qemu_plugin_tb*));
void qemu_plugin_register_vcpu_tb_exec_cb(qemu_plugin_tb*, void (*)(unsigned, void*), int flags,
                                          void* data);
void qemu_plugin_register_vcpu_syscall_cb(PluginId,
                                          void (*)(PluginId, unsigned, std::int64_t, Argument,
                                                   Argument, Argument, Argument, Argument, Argument,
                                                   Argument, Argument));
std::size_t qemu_plugin_tb_n_insns(const qemu_plugin_tb*);
std::uint64_t qemu_plugin_tb_vaddr(const qemu_plugin_tb*);
}

namespace {

using namespace ew::bench::protocol;

constexpr unsigned kNoThread = ~0U;

std::atomic<unsigned> traced_thread = kNoThread;
std::uint64_t most_blocks = 0;
std::vector<std::uint64_t> reply;

void on_execution(unsigned thread, void* data) {
  if (thread != traced_thread.load(std::memory_order_relaxed)) return;
  const auto block = reinterpret_cast<std::uintptr_t>(data);
  reply[0] += block_length(block);
  if (reply.size() <= most_blocks) reply.push_back(block);
}

void on_translation(PluginId /*id*/, qemu_plugin_tb* tb) {
  const std::uintptr_t block = qemu_plugin_tb_vaddr(tb) << kLengthBits | qemu_plugin_tb_n_insns(tb);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is never followed.
  qemu_plugin_register_vcpu_tb_exec_cb(tb, on_execution, 0, reinterpret_cast<void*>(block));
}

// A system call ends its block, so no block straddles a mark.
void on_system_call(PluginId /*id*/, unsigned thread, std::int64_t number, Argument mark,
                    Argument value, Argument, Argument, Argument, Argument, Argument, Argument) {
  if (number == kGetpid && mark == kStart) {
    reply.assign(1, 0);
    most_blocks = value;
    traced_thread = thread;
  } else if (number == kGetpid && mark == kStop) {
    traced_thread = kNoThread;
    // The reader notices a reply that is cut short.
    [[maybe_unused]] const ssize_t written =
        write(static_cast<int>(value), reply.data(), reply.size() * sizeof reply[0]);
  }
}

}  // namespace

extern "C" {

// QEMU reads this once it has loaded the plug-in. From 9.0 on it refuses version 1, and before that
// it refuses version 2, which brought scoreboards.
int qemu_plugin_version = dlsym(RTLD_DEFAULT, "qemu_plugin_scoreboard_new") != nullptr ? 2 : 1;

int qemu_plugin_install(PluginId id, const void* /*info*/, int /*argc*/, char** /*argv*/) {
  qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
  qemu_plugin_register_vcpu_syscall_cb(id, on_system_call);
  return 0;
}
}

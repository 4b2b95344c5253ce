// The one interface behind which every implementation sits: the reference, the built-in kernels,
// OpenCL and other people's libraries. Back ends are opened, probed and run only in forked workers.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/buffers.hpp"
#include "core/problem.hpp"

namespace ew {

struct Contract;

// What a plug-in may declare for itself as a whole, and then otherwise for one job.
struct JobDeclaration {
  std::size_t loop_elements = 0;
  std::size_t overread_bytes = 0;
  std::optional<Rounding> rounding = {};
};

struct BackendInfo {
  // Bytes of one vector. The sweep chooses its lengths around multiples of this.
  std::size_t vector_bytes = 16;
  std::string features;              // Optional features in use, separated by spaces.
  std::string device;                // The model of the device, if that is not the host's CPU.
  std::vector<std::string> devices;  // Every device that it could use, for `ewcheck list`.
  bool threads = false;              // Whether `Threading` means anything to it.
  bool ranges = false;               // Whether it can compute part of an output.
  bool reshapes = false;

  // The forms that it takes at all. It declines the others.
  bool broadcasts = true;  // Inputs whose shapes differ.
  bool strides = true;     // Tensors that are not contiguous.
  bool in_place = true;
  bool clamps = false;    // A clamp that is fused into add, sub, mul or div.
  bool all_cells = true;  // Without this, it knows only the cells of the first release.

  // What a plug-in may declare.
  std::size_t loop_elements = 0;     // How many its loop takes at once; 0 if it does not say.
  int true_value = 255;              // Of a comparison: 1 or 255.
  std::optional<Rounding> rounding;  // Its only mode. It declines quantized cases in another.
  std::size_t overread_bytes = 0;    // How far it may read past the end of an input.
  std::string version;
  bool frees_jobs = true;  // Without a `destroy` function it cannot free what `prepare` took.

  // What a back end in Python may declare. The keys are the names of cells.
  std::set<std::string> unclamped_cells;  // These get no fused clamp, even with `clamps`.
  // The op options that the sweep must not vary, spelled as in a cases file.
  std::map<std::string, std::map<std::string, std::string>> fixed_options;
  double least_timeout = 0;  // For the default, if it compiles a kernel when it first runs it.

  std::string library;           // The file that it was loaded from, if any.
  bool changed_fp_mode = false;  // Loading it changed the control bits, which were then restored.
};

struct Threading {
  int threads = 1;
  std::int64_t grain = 0;  // The fewest elements worth a thread; 0 is the back end's own choice.
};

struct RunResult {
  Status status;
  // From a back end that works on its own copy of the tensors, where the sweep's guards cannot
  // see: what it found written outside the output. Empty if nothing was.
  std::string stray_write = {};
  // From `run_checked`: the registers that the kernel should have preserved and did not.
  std::string clobbered_registers = {};
};

// One problem, ready to run.
class Prepared {
 public:
  virtual ~Prepared() = default;

  virtual std::string kernel_name() const = 0;

  // `range` is the whole output unless the back end has `ranges`.
  virtual RunResult run(const Buffers& buffers, Range range) = 0;

  // The same, with checks that a benchmark should not pay for.
  virtual RunResult run_checked(const Buffers& buffers, Range range) { return run(buffers, range); }

  // From now on only the time of `run` matters, and its buffers stay the same. A back end that
  // computes into memory of its own can then stop copying to the output.
  virtual void start_timing() {}

  virtual JobDeclaration declaration() const { return {}; }

  // For a problem that differs from this one only in shapes and strides.
  virtual Result<std::unique_ptr<Prepared>> reshape(const Problem& /*problem*/) const {
    return Status(Code::unsupported, "this back end has no dynamic shapes");
  }
};

class Backend {
 public:
  virtual ~Backend() = default;

  virtual BackendInfo info() const = 0;

  // Says what its results will be held to, so that it can take problems that it cannot compute
  // exactly. An oracle is never told.
  virtual void set_contract(const Contract& /*contract*/) {}

  // Declines a cell of which it takes no problem at all, which saves making the cell's cases.
  virtual Status check_cell(const Cell& /*cell*/) { return {}; }

  // `Code::unsupported`, with the reason, declines the problem.
  virtual Result<std::unique_ptr<Prepared>> prepare(const Problem& problem,
                                                    Threading threading) = 0;

  // What it declares for the problem, even if it declines the problem's rounding mode.
  virtual JobDeclaration declaration_for(const Problem& /*problem*/) { return {}; }
};

// The `automatic` back end takes each cell from one of the built-in ones, as the library does.
enum class Origin { builtin, adapter, plugin, oracle, runtime, automatic };

constexpr bool is_ours(Origin origin) {
  return origin == Origin::builtin || origin == Origin::automatic;
}

constexpr bool runs_only_when_named(Origin origin) {
  return origin == Origin::oracle || origin == Origin::runtime || origin == Origin::automatic;
}

// A back end that has not been touched yet, so the parent process may hold it.
struct BackendEntry {
  std::string name;
  // `Code::unavailable`, with the reason, if it cannot run here.
  std::function<Result<std::unique_ptr<Backend>>()> open;
  Origin origin = Origin::builtin;
  // If a plug-in has several kernels for a cell, this is the name of the entry for its first.
  std::string first_kernel = {};
  // The parent may call this before it forks, to spare each worker some of the cost of `open`.
  std::function<void()> preload = [] {};
};

}  // namespace ew

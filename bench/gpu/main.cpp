// Times the OpenCL kernels by profiling events, beside a copy on the same device.
#include <benchmark/benchmark.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "bench/gpu/benchmarks.hpp"
#include "cl/profile.hpp"
#include "cl/session.hpp"
#include "core/shapes.hpp"
#include "ew/cl.hpp"

namespace ew::gpu_bench {
namespace {

namespace khronos = opencl::khronos;

constexpr std::size_t kRuns = 15;
// Inputs repeat after this many bytes.
constexpr std::size_t kPeriod = std::size_t{1} << 18U;

struct Settings {
  std::string device;
  ClOptions options;
  std::size_t mib = 256;

  std::size_t bytes() const { return mib << 20U; }
};

void add_options(CLI::App& app, Settings& settings) {
  app.add_option("--cl-device", settings.device, "An index, or part of a device's name");
  app.add_flag("!--cl-no-fp64", settings.options.fp64, "Treat the device as one without fp64");
  app.add_flag("--cl-tune", settings.options.tune, "Turn on the tuner");
  app.add_option("--mib", settings.mib, "The size of the smallest tensor, in MiB")
      ->check(CLI::Range(1, 99999))
      ->capture_default_str();
  app.footer("It also takes the --benchmark_* options of Google Benchmark.");
}

// An f32 comparison's inputs are four times the size of its output, which is rounded up to rows.
constexpr std::size_t buffer_size(std::size_t bytes) { return 4 * bytes + kPeriod; }

class Bench {
 public:
  Bench(const opencl::Session& session, const Settings& settings)
      : queue_(session.queue),
        device_(ClDevice::open(session.context(), session.device(), settings.options).value()),
        bytes_(settings.bytes()),
        inputs_{make_buffer(session), make_buffer(session), make_buffer(session)},
        out_(make_buffer(session)) {}

  // The copy is timed again for each benchmark, so a change of clocks affects both.
  void measure(benchmark::State& state, const Problem& problem) const {
    const ClOperator configured = ClOperator::configure(device_, to_operation(problem)).value();
    std::int64_t moved = span_bytes(problem.out);
    for (unsigned i = 0; i < problem.inputs.size(); ++i) {
      fill(inputs_.at(i), random_input(problem.cell, problem.inputs[i].type, kPeriod, i + 1));
      moved += span_bytes(problem.inputs[i]);
    }
    const double copy_seconds = opencl::median_seconds(kRuns, [&] {
      khronos::Event event;
      queue_.enqueueCopyBuffer(inputs_[0], out_, 0, 0, bytes_, nullptr, &event);
      return event;
    });
    const double seconds = opencl::median_seconds(kRuns, [&] {
      return khronos::Event(
          configured.run_select(queue_(), {inputs_[0]()}, {inputs_[1]()}, {inputs_[2]()}, {out_()})
              .value()
              .get(),
          true);
    });
    while (state.KeepRunning()) state.SetIterationTime(seconds);

    const double rate = static_cast<double>(moved) / seconds;
    state.counters["elements"] = static_cast<double>(problem.all().end);
    state.counters["GB/s"] = rate / 1e9;
    state.counters["of_copy"] = rate / (2 * static_cast<double>(bytes_) / copy_seconds);
    const ClTuning tuning = configured.tuning();
    state.SetLabel(configured.kernel_name() + " " + std::to_string(tuning.work_group_size) + "x" +
                   std::to_string(tuning.vector_bytes));
  }

 private:
  khronos::Buffer make_buffer(const opencl::Session& session) const {
    return {session.context, CL_MEM_READ_WRITE, buffer_size(bytes_)};
  }

  void fill(const khronos::Buffer& buffer, const std::vector<std::uint8_t>& period) const {
    queue_.enqueueWriteBuffer(buffer, CL_TRUE, 0, kPeriod, period.data());
    const std::size_t size = buffer_size(bytes_);
    for (std::size_t done = kPeriod; done < size; done *= 2) {
      queue_.enqueueCopyBuffer(buffer, buffer, 0, done, std::min(done, size - done));
    }
  }

  khronos::CommandQueue queue_;
  ClDevice device_;
  std::size_t bytes_;
  PerInput<khronos::Buffer> inputs_;
  khronos::Buffer out_;
};

void run(const Settings& settings) {
  const opencl::Session session = opencl::open_session(settings.device).value();
  if (buffer_size(settings.bytes()) > session.device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()) {
    invalid("the device has no buffer of four times --mib; choose a smaller size").check();
  }
  const Bench bench(session, settings);
  benchmark::AddCustomContext("device", session.name);
  benchmark::AddCustomContext("driver", session.device.getInfo<CL_DRIVER_VERSION>());
  benchmark::AddCustomContext("measured", "timed: median of profiling events");
  for (const GpuBenchmark& entry : all_benchmarks(settings.bytes())) {
    const auto measure = [&bench, problem = entry.problem](benchmark::State& state) {
      try {
        bench.measure(state, problem);
      } catch (const Error& error) {
        state.SkipWithError(error.what());
      }
    };
    benchmark::RegisterBenchmark(("opencl/" + entry.name).c_str(), measure)
        ->UseManualTime()
        ->Iterations(1)
        ->Unit(benchmark::kMicrosecond);
  }
  if (benchmark::RunSpecifiedBenchmarks() == 0) invalid("nothing was selected").check();
}

}  // namespace
}  // namespace ew::gpu_bench

int main(int argc, char** argv) try {
  ew::gpu_bench::Settings settings;
  CLI::App app("Times the OpenCL kernels beside a copy on the same device.", "ew_gpu_bench");
  ew::gpu_bench::add_options(app, settings);
  try {
    // Google Benchmark removes its own options, and would answer --help with only those.
    benchmark::Initialize(&argc, argv, [] { throw CLI::CallForHelp(); });
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  const ew::Status status = ew::opencl::catching([&]() -> ew::Status {
    try {
      ew::gpu_bench::run(settings);
      return {};
    } catch (const ew::Error& error) {
      return {error.code(), error.what()};
    }
  });
  if (!status) std::fprintf(stderr, "ew_gpu_bench: %s\n", status.reason().c_str());
  return status ? 0 : 2;
} catch (const std::exception& error) {
  std::fprintf(stderr, "ew_gpu_bench: %s\n", error.what());
  return 2;
}

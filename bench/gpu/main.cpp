// Times the OpenCL kernels by profiling events, beside a copy on the same device.
#include <benchmark/benchmark.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#include "bench/gpu/workloads.hpp"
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
  std::size_t bytes = std::size_t{256} << 20U;
};

Result<Settings> parse(std::span<char*> arguments) {
  Settings settings;
  for (const std::string_view argument : arguments) {
    const std::string_view flag = argument.substr(0, argument.find('='));
    const std::string value(argument.substr(std::min(flag.size() + 1, argument.size())));
    if (argument == "--cl-no-fp64") {
      settings.options.fp64 = false;
    } else if (argument == "--cl-tune") {
      settings.options.tune = true;
    } else if (flag == "--cl-device") {
      settings.device = value;
    } else if (flag == "--mib" && !value.empty() && value.size() <= 5 && value[0] != '0' &&
               value.find_first_not_of("0123456789") == std::string::npos) {
      settings.bytes = std::stoul(value) << 20U;
    } else {
      return invalid("cannot use '" + std::string(argument) + "'; see --help");
    }
  }
  return settings;
}

void print_help() {
  std::puts(
      "ew_gpu_bench [--cl-device=INDEX_OR_NAME] [--cl-no-fp64] [--cl-tune]\n"
      "             [--mib=SIZE]   the least size of a tensor (default: 256)\n"
      "and the options of Google Benchmark:");
  benchmark::PrintDefaultHelp();
}

// An f32 comparison's inputs are four times the size of its output, which is rounded up to rows.
constexpr std::size_t buffer_size(std::size_t bytes) { return 4 * bytes + kPeriod; }

class Bench {
 public:
  Bench(const opencl::Session& session, const Settings& settings)
      : queue_(session.queue),
        device_(ClDevice::open(session.context(), session.device(), settings.options).value()),
        bytes_(settings.bytes),
        a_(session.context, CL_MEM_READ_WRITE, buffer_size(bytes_)),
        b_(session.context, CL_MEM_READ_WRITE, buffer_size(bytes_)),
        out_(session.context, CL_MEM_READ_WRITE, buffer_size(bytes_)) {}

  // The copy is timed again for each workload, so a change of clocks affects both.
  void measure(benchmark::State& state, const Problem& problem) const {
    const ClOperator configured = ClOperator::configure(device_, to_operation(problem)).value();
    fill(a_, random_input(problem.cell.op, problem.a().type, kPeriod, 1));
    fill(b_, random_input(problem.cell.op, problem.b().type, kPeriod, 2));
    const double copy_seconds = opencl::median_seconds(kRuns, [&] {
      khronos::Event event;
      queue_.enqueueCopyBuffer(a_, out_, 0, 0, bytes_, nullptr, &event);
      return event;
    });
    const double seconds = opencl::median_seconds(kRuns, [&] {
      return khronos::Event(configured.run(queue_(), {a_()}, {b_()}, {out_()}).value().get(), true);
    });
    while (state.KeepRunning()) state.SetIterationTime(seconds);

    const std::int64_t moved = span_bytes(problem.a()) +
                               (is_unary(problem.cell.op) ? 0 : span_bytes(problem.b())) +
                               span_bytes(problem.out);
    const double rate = static_cast<double>(moved) / seconds;
    state.counters["elements"] = static_cast<double>(problem.all().end);
    state.counters["GB/s"] = rate / 1e9;
    state.counters["of_copy"] = rate / (2 * static_cast<double>(bytes_) / copy_seconds);
    const ClTuning tuning = configured.tuning();
    state.SetLabel(configured.kernel_name() + " " + std::to_string(tuning.work_group_size) + "x" +
                   std::to_string(tuning.vector_bytes));
  }

 private:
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
  khronos::Buffer a_, b_, out_;
};

void run(std::span<char*> arguments) {
  const Settings settings = parse(arguments).value();
  const opencl::Session session = opencl::open_session(settings.device).value();
  if (buffer_size(settings.bytes) > session.device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()) {
    invalid("the device has no buffer of four times --mib; choose a smaller size").check();
  }
  const Bench bench(session, settings);
  benchmark::AddCustomContext("device", session.name);
  benchmark::AddCustomContext("driver", session.device.getInfo<CL_DRIVER_VERSION>());
  benchmark::AddCustomContext("measured", "timed: median of profiling events");
  for (const Workload& workload : workloads(settings.bytes)) {
    const auto measure = [&bench, problem = workload.problem](benchmark::State& state) {
      try {
        bench.measure(state, problem);
      } catch (const Error& error) {
        state.SkipWithError(error.what());
      }
    };
    benchmark::RegisterBenchmark(("opencl/" + workload.name).c_str(), measure)
        ->UseManualTime()
        ->Iterations(1)
        ->Unit(benchmark::kMicrosecond);
  }
  if (benchmark::RunSpecifiedBenchmarks() == 0) invalid("nothing was selected").check();
}

}  // namespace
}  // namespace ew::gpu_bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv, ew::gpu_bench::print_help);
  const ew::Status status = ew::opencl::catching([&]() -> ew::Status {
    try {
      ew::gpu_bench::run({argv + 1, argv + argc});
      return {};
    } catch (const ew::Error& error) {
      return {error.code(), error.what()};
    }
  });
  if (!status) std::fprintf(stderr, "ew_gpu_bench: %s\n", status.reason().c_str());
  return status ? 0 : 2;
}

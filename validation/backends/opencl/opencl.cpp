#include "validation/backends/opencl/opencl.hpp"

#include <cstring>
#include <optional>
#include <utility>

#include "cl/op_list.hpp"
#include "cl/session.hpp"
#include "ew/cl.hpp"
#include "validation/backends/opencl/transfer_block.hpp"
#include "validation/judge/contract.hpp"

namespace ew {
namespace {

namespace khronos = opencl::khronos;

// What the back end and its prepared problems share.
struct Connection {
  opencl::Session session;
  ClOptions options;
  std::uint64_t largest_buffer;
  // Kept between runs, since allocating them takes longer than most runs do.
  TransferBlock block = {};
  khronos::Buffer buffer = {};
  std::vector<std::uint8_t> after = {};
  Contract contract = {};
  std::map<std::pair<bool, bool>, ClDevice> devices = {};

  // Returns the device, opened to be as exact as the terms demand.
  Result<ClDevice> device_for(const Terms& terms) {
    ClOptions allowed = options;
    allowed.allow_flushing = allows_flushing(terms);
    allowed.allow_inexact_divide = allows_inexact_divide(terms);
    const std::pair key(allowed.allow_flushing, allowed.allow_inexact_divide);
    if (const auto found = devices.find(key); found != devices.end()) return found->second;
    Result<ClDevice> device = ClDevice::open(session.context(), session.device(), allowed);
    if (device) devices.emplace(key, *device);
    return device;
  }
};

class PreparedOpenCl : public Prepared {
 public:
  // A problem is configured when it first runs, so that listing kernels builds no program.
  static Result<std::unique_ptr<Prepared>> create(const std::shared_ptr<Connection>& connection,
                                                  const Problem& problem,
                                                  std::optional<ClOperator> configured = {}) {
    const Result<ClDevice> device = connection->device_for(connection->contract.of(problem.cell));
    if (!device) return device.status();
    const Result<std::string> kernel = device->kernel_name(to_operation(problem));
    if (!kernel) return kernel.status();
    if (const std::uint64_t size = TransferBlock::largest_size(problem);
        size > connection->largest_buffer) {
      return Status(Code::unsupported, "the tensors and their canaries take " +
                                           std::to_string(size) +
                                           " bytes, but the device's largest buffer has " +
                                           std::to_string(connection->largest_buffer));
    }
    return {std::make_unique<PreparedOpenCl>(connection, *device, problem, *kernel,
                                             std::move(configured))};
  }

  PreparedOpenCl(std::shared_ptr<Connection> connection, ClDevice device, Problem problem,
                 std::string kernel, std::optional<ClOperator> configured)
      : connection_(std::move(connection)),
        device_(std::move(device)),
        problem_(std::move(problem)),
        kernel_(std::move(kernel)),
        configured_(std::move(configured)) {}

  std::string kernel_name() const override { return kernel_; }

  RunResult run(const Buffers& buffers, Range range) override {
    if (const char* refusal = BufferRules(problem_).refusal(buffers, range))
      return {invalid(refusal)};
    if (Status status = configure(); !status) return {status};
    if (range.end == 0)
      return {configured_->run(connection_->session.queue(), {}, {}, {}).status()};
    TransferBlock& block = connection_->block;
    std::vector<std::uint8_t>& after = connection_->after;
    block.load(problem_, buffers);
    after.resize(block.bytes.size());
    const Status status = opencl::catching([&] { return round_trip(block, after); });
    if (!status) return {status};
    // The whole span goes back, so the caller sees any write between the output's elements.
    std::memcpy(buffers.out, &after[block.out], block.out_size);
    return {status, block.stray_write(after)};
  }

  Result<std::unique_ptr<Prepared>> reshape(const Problem& problem) const override {
    if (Status status = configure(); !status) return status;
    const TensorInfo &a = problem.a(), &b = problem.b(), &c = *std::prev(problem.inputs.end());
    const Result<ClOperator> reshaped = configured_->reshape_select(
        a.shape, b.shape, c.shape, a.strides, b.strides, c.strides, problem.out.strides);
    if (!reshaped) return reshaped.status();
    return create(connection_, problem, *reshaped);
  }

 private:
  Status configure() const {
    if (configured_) return {};
    const Result<ClOperator> result = ClOperator::configure(device_, to_operation(problem_));
    if (result) configured_ = *result;
    return result.status();
  }

  Status round_trip(const TransferBlock& block, std::vector<std::uint8_t>& after) {
    const khronos::CommandQueue& queue = connection_->session.queue;
    khronos::Buffer& buffer = connection_->buffer;
    const std::size_t size = block.bytes.size();
    if (buffer() == nullptr || buffer.getInfo<CL_MEM_SIZE>() < size) {
      buffer = khronos::Buffer(connection_->session.context, CL_MEM_READ_WRITE, size);
    }
    queue.enqueueWriteBuffer(buffer, CL_FALSE, 0, size, block.bytes.data());
    const Result<ClEvent> event =
        configured_->run_select(queue(), {buffer(), block.inputs[0]}, {buffer(), block.inputs[1]},
                                {buffer(), block.inputs[2]}, {buffer(), block.out});
    // Also after a refusal: the write above must end before the block does.
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, size, after.data());
    return event.status();
  }

  std::shared_ptr<Connection> connection_;
  ClDevice device_;
  Problem problem_;
  std::string kernel_;
  mutable std::optional<ClOperator> configured_;
};

class OpenClBackend : public Backend {
 public:
  explicit OpenClBackend(Connection connection)
      : connection_(std::make_shared<Connection>(std::move(connection))) {}

  BackendInfo info() const override {
    const opencl::Session& session = connection_->session;
    BackendInfo info;
    info.features = connection_->device_for({})->features();
    info.device = session.name;
    info.version = session.version;
    info.devices = opencl::describe(session.devices);
    info.reshapes = true;
    return info;
  }

  void set_contract(const Contract& contract) override { connection_->contract = contract; }

  Status check_cell(const Cell& cell) override {
    if (opencl::find_listed(cell) != nullptr) return {};
    return Status::literal(Code::unsupported, "our OpenCL kernels lack this cell");
  }
  Result<std::unique_ptr<Prepared>> prepare(const Problem& problem, Threading) override {
    return PreparedOpenCl::create(connection_, problem);
  }

 private:
  std::shared_ptr<Connection> connection_;
};

Result<std::unique_ptr<Backend>> open_opencl(const BackendSettings& settings) {
  const Result<opencl::Session> session = opencl::open_session(settings.cl_device);
  if (!session) return session.status();
  Connection connection{*session,
                        {.fp64 = !settings.cl_no_fp64, .tune = settings.cl_tune},
                        session->device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()};
  if (const Result<ClDevice> device = connection.device_for({}); !device) return device.status();
  return {std::make_unique<OpenClBackend>(std::move(connection))};
}

}  // namespace

BackendEntry opencl_backend(const BackendSettings& settings) {
  return {"opencl", [settings] { return opencl::catching([&] { return open_opencl(settings); }); }};
}

}  // namespace ew

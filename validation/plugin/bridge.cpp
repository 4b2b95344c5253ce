#include "validation/plugin/bridge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "core/parameters.hpp"
#include "core/shapes.hpp"
#include "reference/scalar.hpp"
#include "support/cpu.hpp"
#include "support/fp_mode.hpp"
#include "validation/plugin/checked_call.hpp"
#include "validation/plugin/library.hpp"

namespace ew::plugin {
namespace {

// The header's constants are our enumerators' values; its rounding modes start at 1.
constexpr int kFirstRounding = EW_ROUNDING_HALF_EVEN;

std::string text_or(const char* text, std::string otherwise = {}) {
  return text == nullptr || *text == '\0' ? std::move(otherwise) : text;
}

Status declined(const char* reason) { return Status::literal(Code::unsupported, reason); }

std::optional<Rounding> declared_rounding(std::int32_t constant) {
  if (constant == EW_ROUNDING_ANY) return std::nullopt;
  return static_cast<Rounding>(constant - kFirstRounding);
}

Status check_rounding(std::optional<Rounding> only, const Problem& problem) {
  if (!only || only == problem.parameters.rounding || !is_quantized(problem.cell.out)) return {};
  return {Code::unsupported, fmt::format("its rounding mode is {}", name(*only))};
}

bool is_contiguous(const TensorInfo& tensor) {
  const TensorInfo dense{tensor.type, tensor.shape, contiguous_strides(tensor.shape)};
  return element_count(tensor.shape) == 0 ||
         broadcast_strides(tensor, tensor.shape) == broadcast_strides(dense, tensor.shape);
}

void describe_clamp(const Problem& problem, ew_job& job) {
  job.has_clamp = 1;
  job.low = to_double(problem.parameters.clamp->low);
  job.high = to_double(problem.parameters.clamp->high);
  if (is_float(problem.cell.out)) return;
  const auto [low, high] = reference::clamp_bounds(problem);
  job.low_element = to_integer(problem.cell.out, low);
  job.high_element = to_integer(problem.cell.out, high);
}

// An `ew_tensor`, and what it points to.
class TensorRecord {
 public:
  TensorRecord(TensorInfo tensor, const Shape& output_shape)
      : tensor_(std::move(tensor)),
        broadcast_(broadcast_strides(tensor_, output_shape)),
        record_{.size = sizeof(ew_tensor),
                .type = static_cast<std::int32_t>(tensor_.type),
                .element_bytes = static_cast<std::int32_t>(size_of(tensor_.type)),
                .rank = static_cast<std::int32_t>(tensor_.shape.size()),
                .shape = tensor_.shape.data(),
                .strides = tensor_.strides.data(),
                .broadcast_strides = broadcast_.data(),
                .count = element_count(tensor_.shape),
                .scale = tensor_.quantization.scale,
                .zero_point = tensor_.quantization.zero_point} {}
  TensorRecord(const TensorRecord&) = delete;
  TensorRecord& operator=(const TensorRecord&) = delete;

  const ew_tensor* get() const { return &record_; }

 private:
  TensorInfo tensor_;
  Strides broadcast_;
  ew_tensor record_;
};

class PreparedJob : public Prepared {
 public:
  PreparedJob(const ew_backend& declared, const Problem& problem, Threading threading,
              std::uint32_t kernel_index)
      : backend_(widened(declared)),
        out_(problem.out, problem.out.shape),
        job_{.size = sizeof(ew_job),
             .op = static_cast<std::int32_t>(problem.cell.op),
             .overflow = static_cast<std::int32_t>(problem.cell.overflow),
             .rounding = static_cast<std::int32_t>(problem.parameters.rounding) + kFirstRounding,
             .threads = threading.threads,
             .grain = threading.grain,
             .a = nullptr,
             .b = nullptr,
             .out = out_.get(),
             .backend = &declared,
             .state = nullptr,
             .kernel = nullptr,
             .reason = nullptr,
             .kernel_index = kernel_index,
             .loop_elements = backend_.loop_elements,
             .overread_bytes = backend_.overread_bytes,
             .only_rounding = backend_.rounding,
             .c = nullptr,
             .c_data = nullptr,
             .alpha = problem.parameters.alpha.value_or(0),
             .has_clamp = 0,
             .low = -kUnbounded,
             .high = kUnbounded,
             .low_element = info(problem.cell.out).min,
             .high_element = info(problem.cell.out).max},
        refuses_in_place_((backend_.takes & EW_TAKES_IN_PLACE) == 0 && job_.out->count > 0) {
    for (const TensorInfo& input : problem.inputs) inputs_.emplace_back(input, problem.out.shape);
    job_.a = inputs_[0].get();
    if (inputs_.size() > 1) job_.b = inputs_[1].get();
    if (inputs_.size() > 2) job_.c = inputs_[2].get();
    if (problem.parameters.clamp) describe_clamp(problem, job_);
  }
  ~PreparedJob() override {
    if (accepted_ && backend_.destroy != nullptr) backend_.destroy(&job_);
  }

  Status prepare() {
    const std::int32_t code = backend_.prepare(&job_);
    if (code != EW_OK) return refusal("prepare", code);
    accepted_ = true;
    kernel_ = text_or(job_.kernel, backend_.name);
    if (const Status status = check_declaration(job_); !status) return status;
    declaration_ = {job_.loop_elements, job_.overread_bytes, declared_rounding(job_.only_rounding)};
    return {};
  }

  std::string kernel_name() const override { return kernel_; }

  JobDeclaration declaration() const override { return declaration_; }

  RunResult run(const Buffers& buffers, Range /*range*/) override {
    return call(buffers, [&](auto... arguments) { return backend_.run(arguments...); });
  }

  RunResult run_checked(const Buffers& buffers, Range /*range*/) override {
    CheckedCall checked;
    RunResult result = call(buffers, [&](auto... arguments) {
      checked = call_checked(backend_.run, arguments...);
      return checked.code;
    });
    result.clobbered_registers = std::move(checked.clobbered);
    return result;
  }

 private:
  RunResult call(const Buffers& buffers, auto kernel) {
    const void* b = job_.b == nullptr ? nullptr : buffers.inputs[1];
    if (refuses_in_place_ && (buffers.out == buffers.inputs[0] || buffers.out == b)) {
      return {declined("it does not run in place")};
    }
    if (job_.c != nullptr) job_.c_data = buffers.inputs[2];
    const std::int32_t code = kernel(&job_, buffers.inputs[0], b, buffers.out);
    return {code == EW_OK ? Status() : refusal("run", code)};
  }

  Status refusal(const char* step, std::int32_t code) {
    const char* reason = std::exchange(job_.reason, nullptr);
    if (code == EW_UNSUPPORTED)
      return {Code::unsupported, text_or(reason, "it declines this case")};
    return {Code::failed, text_or(reason, fmt::format("its {} function returned {}", step, code))};
  }

  ew_backend backend_;
  std::deque<TensorRecord> inputs_;
  TensorRecord out_;
  ew_job job_;
  bool refuses_in_place_;
  bool accepted_ = false;
  std::string kernel_;
  JobDeclaration declaration_;
};

BackendInfo describe(const ew_backend& backend, const std::string& library) {
  BackendInfo info;
  if (backend.vector_bytes != 0) info.vector_bytes = backend.vector_bytes;
  info.features = text_or(backend.cpu_features);
  info.version = text_or(backend.version);
  info.library = library;
  info.threads = (backend.takes & EW_TAKES_THREADS) != 0;
  info.broadcasts = (backend.takes & EW_TAKES_BROADCASTS) != 0;
  info.strides = (backend.takes & EW_TAKES_STRIDES) != 0;
  info.in_place = (backend.takes & EW_TAKES_IN_PLACE) != 0;
  info.clamps = (backend.takes & EW_TAKES_CLAMP) != 0;
  info.all_cells = (backend.takes & EW_TAKES_ALL_CELLS) != 0;
  info.loop_elements = backend.loop_elements;
  if (backend.true_value != 0) info.true_value = static_cast<int>(backend.true_value);
  info.rounding = declared_rounding(backend.rounding);
  info.frees_jobs = backend.destroy != nullptr;
  info.overread_bytes = backend.overread_bytes;
  return info;
}

class PluginBackend : public Backend {
 public:
  PluginBackend(const ew_backend& declared, BackendInfo info, std::uint32_t kernel_index)
      : declared_(declared), info_(std::move(info)), kernel_index_(kernel_index) {}

  BackendInfo info() const override { return info_; }

  Status check_cell(const Cell& cell) override {
    return info_.all_cells || is_in_first_release(cell)
               ? Status()
               : declined("it does not declare EW_TAKES_ALL_CELLS");
  }

  Result<std::unique_ptr<Prepared>> prepare(const Problem& problem, Threading threading) override {
    if (const Status status = check_form(problem, threading); !status) return status;
    auto job = std::make_unique<PreparedJob>(declared_, problem, threading, kernel_index_);
    if (const Status status = job->prepare(); !status) return status;
    if (const Status status = check_rounding(job->declaration().rounding, problem); !status) {
      return status;
    }
    return {std::move(job)};
  }

  JobDeclaration declaration_for(const Problem& problem) override {
    if (check_form(problem, {})) {
      PreparedJob job(declared_, problem, {}, kernel_index_);
      if (job.prepare()) return job.declaration();
    }
    return {info_.loop_elements, info_.overread_bytes, info_.rounding};
  }

 private:
  Status check_form(const Problem& problem, Threading threading) {
    if (Status status = check_cell(problem.cell); !status) return status;
    if (!info_.clamps && problem.parameters.clamp && problem.cell.op != Op::clamp) {
      return declined("it does not declare EW_TAKES_CLAMP");
    }
    if (!info_.threads && threading.threads > 1) return declined("it takes one thread only");
    if (!info_.broadcasts && std::ranges::any_of(problem.inputs, [&](const TensorInfo& input) {
          return input.shape != problem.a().shape;
        })) {
      return declined("it takes no broadcasts");
    }
    if (!info_.strides &&
        !(std::ranges::all_of(problem.inputs, is_contiguous) && is_contiguous(problem.out))) {
      return declined("it takes contiguous tensors only");
    }
    return check_rounding(info_.rounding, problem);
  }

  const ew_backend& declared_;
  BackendInfo info_;
  std::uint32_t kernel_index_;
};

// `bench` and `--against` hold several libraries in one process. Two builds of one plug-in would
// share their dependencies and C++ statics there, and so the old code would stand in for the new.
bool has_twin_loaded(const std::string& path, const std::string& declared_name) {
  static std::map<std::string, std::string> first_paths;
  return first_paths.try_emplace(declared_name, path).first->second != path;
}

}  // namespace

Result<std::unique_ptr<Backend>> open_declared(const ew_backend& declared,
                                               const std::string& library,
                                               std::uint32_t kernel_index) {
  const ew_backend backend = widened(declared);
  if (const Status status = check_cpu_features(text_or(backend.cpu_features)); !status) {
    return status;
  }
  if (const char* reason = backend.open == nullptr ? nullptr : backend.open(&declared)) {
    return Status(Code::unavailable, text_or(reason, "its open function declined"));
  }
  if (const Status status = check_declaration(declared); !status) {
    return Status(Code::unavailable, status.reason());
  }
  BackendInfo info = describe(widened(declared), library);
  info.changed_fp_mode = fp_mode() != kDefaultFpMode;
  return {std::make_unique<PluginBackend>(declared, std::move(info), kernel_index)};
}

Result<std::unique_ptr<Backend>> open_from_library(const std::string& path,
                                                   const std::string& declared_name,
                                                   std::uint32_t kernel_index) {
  const auto backends = load_library(path, has_twin_loaded(path, declared_name));
  Result<std::unique_ptr<Backend>> opened =
      Status(Code::unavailable,
             fmt::format("{}: {}", path,
                         backends ? "it no longer has this back end" : backends.status().reason()));
  if (backends) {
    for (const ew_backend* backend : *backends) {
      if (backend->name == declared_name) opened = open_declared(*backend, path, kernel_index);
    }
  }
  set_fp_mode(kDefaultFpMode);
  return opened;
}

}  // namespace ew::plugin

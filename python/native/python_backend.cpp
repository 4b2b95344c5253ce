#include "python/native/python_backend.hpp"

#include <fmt/format.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/set.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <utility>

#include "core/names.hpp"
#include "core/shapes.hpp"
#include "reference/scalar.hpp"
#include "validation/harness/selection/own_cases.hpp"

namespace ew::python {
namespace {

namespace nb = nanobind;

nb::tuple describe_tensor(const TensorInfo& tensor) {
  return nb::make_tuple(name(tensor.type), tensor.shape, tensor.strides, tensor.quantization.scale,
                        tensor.quantization.zero_point);
}

nb::object memory_of(const TensorInfo& tensor, const void* address) {
  if (span_bytes(tensor) == 0) return nb::none();
  auto* const bytes = static_cast<char*>(const_cast<void*>(address));
  return nb::steal(PyMemoryView_FromMemory(bytes, span_bytes(tensor), PyBUF_WRITE));
}

class PreparedInPython : public Prepared {
 public:
  PreparedInPython(Problem problem, nb::object job)
      : problem_(std::move(problem)), job_(std::move(job)) {}

  std::string kernel_name() const override { return from_python(job_.attr("name")); }

  void start_timing() override { timing_ = true; }

  RunResult run(const Buffers& buffers, Range /*range*/) override {
    try {
      if (!timing_) return {{}, from_python(job_.attr("run")(memories(buffers)))};
      if (!timed_call_.is_valid()) timed_call_ = job_.attr("timed_call")(memories(buffers));
      timed_call_();
      return {};
    } catch (const nb::python_error& error) {
      return {status_of(error)};
    }
  }

 private:
  nb::list memories(const Buffers& buffers) const {
    nb::list list;
    for (std::size_t i = 0; i < problem_.inputs.size(); ++i)
      list.append(memory_of(problem_.inputs[i], buffers.inputs[i]));
    list.append(memory_of(problem_.out, buffers.out));
    return list;
  }

  Problem problem_;
  nb::object job_, timed_call_;
  bool timing_ = false;
};

BackendInfo describe_backend(const nb::object& opened) {
  const nb::object backend = opened.attr("backend");
  const auto flag = [&](const char* name) { return nb::cast<bool>(backend.attr(name)); };
  BackendInfo info;
  info.version = from_python(backend.attr("version"));
  info.device = from_python(backend.attr("device"));
  info.library = from_python(opened.attr("path"));
  info.threads = flag("threads");
  info.broadcasts = flag("broadcasts");
  info.strides = flag("strides");
  info.in_place = flag("in_place");
  info.clamps = nb::cast<bool>(opened.attr("clamps"));
  if (const nb::object mode = backend.attr("rounding"); !mode.is_none())
    info.rounding = parse_rounding(from_python(mode)).value();
  info.unclamped_cells = nb::cast<decltype(info.unclamped_cells)>(opened.attr("unclamped_cells"));
  info.fixed_options = nb::cast<decltype(info.fixed_options)>(opened.attr("fixed_options"));
  info.least_timeout = nb::cast<double>(backend.attr("least_timeout"));
  return info;
}

class PythonBackend : public Backend {
 public:
  explicit PythonBackend(nb::object opened)
      : opened_(std::move(opened)), info_(describe_backend(opened_)) {}

  BackendInfo info() const override { return info_; }

  Status check_cell(const Cell& cell) override {
    const nb::object reason = opened_.attr("refusals").attr("get")(name(cell));
    return reason.is_none() ? Status() : Status(Code::unsupported, from_python(reason));
  }

  JobDeclaration declaration_for(const Problem& /*problem*/) override {
    return {.rounding = info_.rounding};
  }

  Result<std::unique_ptr<Prepared>> prepare(const Problem& problem, Threading threading) override {
    if (const Status offered = check_cell(problem.cell); !offered) return offered;
    if (const Status fixed = check_fixed_options(problem); !fixed) return fixed;
    nb::list tensors;
    for (const TensorInfo& input : problem.inputs) tensors.append(describe_tensor(input));
    tensors.append(describe_tensor(problem.out));
    const Parameters& parameters = problem.parameters;
    nb::object clamp = nb::none();
    nb::object codes = nb::none();
    if (parameters.clamp) clamp = nb::make_tuple(parameters.clamp->low, parameters.clamp->high);
    if (const Type type = problem.cell.out; parameters.clamp && is_quantized(type)) {
      const auto [low, high] = reference::clamp_bounds(problem);
      codes = nb::make_tuple(to_integer(type, low), to_integer(type, high));
    }
    try {
      return {std::make_unique<PreparedInPython>(
          problem, opened_.attr("prepare")(name(problem.cell), tensors, name(parameters.rounding),
                                           parameters.alpha, clamp, codes, threading.threads))};
    } catch (const nb::python_error& error) {
      return status_of(error);
    }
  }

 private:
  // The sweep keeps to the fixed options, but the user's own cases and `eval` need not.
  Status check_fixed_options(const Problem& problem) const {
    const auto fixed = info_.fixed_options.find(name(problem.cell));
    if (fixed == info_.fixed_options.end()) return {};
    for (const auto& [key, text] : fixed->second) {
      if (has_pins(problem, OwnCase().with_defaults({{key, text}}).pins)) continue;
      return {Code::unsupported, fmt::format("it takes only {}={}", key, text)};
    }
    return {};
  }

  nb::object opened_;
  BackendInfo info_;
};

}  // namespace

Status status_of(const nb::python_error& error) {
  const nb::object meaning = nb::module_::import_("ewcheck._errors").attr("explain")(error.value());
  const std::string kind = from_python(meaning[0]);
  const Code code = kind == "declined"      ? Code::unsupported
                    : kind == "unavailable" ? Code::unavailable
                                            : Code::failed;
  return {code, from_python(meaning[1])};
}

nb::object to_python(const std::string& text) {
  return nb::steal(PyUnicode_DecodeFSDefaultAndSize(text.data(), std::ssize(text)));
}

std::string from_python(nb::handle text) {
  const nb::bytes bytes(text.attr("encode")("utf-8", "backslashreplace"));
  return {bytes.c_str(), bytes.size()};
}

std::unique_ptr<Backend> wrap_backend(nb::object opened) {
  return std::make_unique<PythonBackend>(std::move(opened));
}

}  // namespace ew::python

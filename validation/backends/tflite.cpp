#include "validation/backends/tflite.hpp"

#include <utility>

#include "reference/tensor.hpp"
#include "reference/tflite.hpp"

namespace ew {
namespace {

using reference::TfliteKernel;
using reference::TfliteRounding;

class PreparedTflite : public Prepared {
 public:
  PreparedTflite(Problem problem, TfliteKernel kernel)
      : problem_(std::move(problem)), kernel_(std::move(kernel)) {}

  std::string kernel_name() const override { return "scalar"; }

  RunResult run(const Buffers& buffers, Range range) override {
    reference::for_each_position(problem_, range, [&](const reference::Position& at) {
      write_bits(problem_.cell.out, buffers.out, at.out,
                 kernel_.evaluate(reference::read_operands(problem_, buffers, at)));
    });
    return {};
  }

 private:
  Problem problem_;
  TfliteKernel kernel_;
};

class TfliteBackend : public Backend {
 public:
  explicit TfliteBackend(TfliteRounding rounding) : rounding_(rounding) {}

  BackendInfo info() const override {
    BackendInfo info;
    info.clamps = true;
    info.version = "LiteRT 2.4.1's arithmetic";
    return info;
  }

  Status check_cell(const Cell& cell) override { return reference::check_tflite_cell(cell); }

  Result<std::unique_ptr<Prepared>> prepare(const Problem& problem, Threading) override {
    Result<TfliteKernel> kernel = TfliteKernel::make(problem, rounding_);
    if (!kernel) return kernel.status();
    return {std::make_unique<PreparedTflite>(problem, std::move(*kernel))};
  }

 private:
  TfliteRounding rounding_;
};

BackendEntry tflite_entry(const char* name, TfliteRounding rounding) {
  const auto open = [rounding]() -> Result<std::unique_ptr<Backend>> {
    return {std::make_unique<TfliteBackend>(rounding)};
  };
  return {name, open, Origin::oracle};
}

}  // namespace

std::vector<BackendEntry> tflite_oracles() {
  return {tflite_entry("tflite", TfliteRounding::twice),
          tflite_entry("tflite-single", TfliteRounding::once)};
}

}  // namespace ew

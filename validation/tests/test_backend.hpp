// A back end made of one function, and a sweep of it.
#pragma once

#include <functional>

#include "reference/tensor.hpp"
#include "validation/sweep/sweep.hpp"

namespace ew {

// One call of a kernel.
struct Call {
  const Problem& problem;
  Buffers buffers;
  Range range;
  bool reshaped;

  Status run_reference() const { return reference::run(problem, buffers, range); }
};

using Kernel = std::function<Status(const Call&)>;

class TestPrepared : public Prepared {
 public:
  TestPrepared(Kernel kernel, Problem problem, bool reshaped)
      : kernel_(std::move(kernel)), problem_(std::move(problem)), reshaped_(reshaped) {}

  std::string kernel_name() const override { return "test"; }
  RunResult run(const Buffers& buffers, Range range) override {
    return {kernel_({problem_, buffers, range, reshaped_})};
  }
  Result<std::unique_ptr<Prepared>> reshape(const Problem& problem) const override {
    return {std::make_unique<TestPrepared>(kernel_, problem, true)};
  }

 private:
  Kernel kernel_;
  Problem problem_;
  bool reshaped_;
};

class TestBackend : public Backend {
 public:
  TestBackend(Kernel kernel, std::size_t vector_bytes) : kernel_(std::move(kernel)) {
    info_.vector_bytes = vector_bytes;
    info_.threads = info_.ranges = info_.reshapes = true;
  }

  BackendInfo info() const override { return info_; }
  Result<std::unique_ptr<Prepared>> prepare(const Problem& problem,
                                            Threading /*threading*/) override {
    return {std::make_unique<TestPrepared>(kernel_, problem, false)};
  }

 private:
  Kernel kernel_;
  BackendInfo info_;
};

// The smoke suite as `ewcheck run` takes it, on these cells.
inline BackendResult run_smoke(const Kernel& kernel, const std::vector<Cell>& cells,
                               std::size_t vector_bytes = 16) {
  const TestBackend backend(kernel, vector_bytes);
  const auto open = [&] {
    return Result<std::unique_ptr<Backend>>(std::make_unique<TestBackend>(backend));
  };
  const auto cases = [&](const Slice& slice) {
    return make_cases(Suite::smoke, slice.cell, slice.index, capabilities_of(backend.info()), 1);
  };
  return sweep({"test", open}, backend.info(), {select_slices(Suite::smoke, cells), cases, 1, 2},
               [](double) {});
}

inline std::vector<std::string> labels_of(const BackendResult& result) {
  std::vector<std::string> labels;
  labels.reserve(result.findings.size());
  for (const Finding& finding : result.findings) labels.push_back(finding.label());
  return labels;
}

}  // namespace ew

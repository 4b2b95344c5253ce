#include "validation/backends/cpu.hpp"

#include <utility>

#include "support/emulator.hpp"
#include "validation/judge/contract.hpp"

namespace ew {
namespace {

Result<std::unique_ptr<Prepared>> as_prepared(Result<Operator> configured);

class PreparedOperator : public Prepared {
 public:
  explicit PreparedOperator(Operator configured)
      : operator_(std::move(configured)), all_{0, element_count(operator_.output().shape)} {}

  std::string kernel_name() const override { return operator_.kernel_name(); }
  RunResult run(const Buffers& buffers, Range range) override {
    const auto [a, b, c] = buffers.inputs;
    if (range == all_) return {operator_.run_select(a, b, c, buffers.out)};
    return {operator_.run_select(a, b, c, buffers.out, range)};
  }
  Result<std::unique_ptr<Prepared>> reshape(const Problem& problem) const override {
    const TensorInfo &a = problem.a(), &b = problem.b(), &c = *std::prev(problem.inputs.end());
    return as_prepared(operator_.reshape_select(a.shape, b.shape, c.shape, a.strides, b.strides,
                                                c.strides, problem.out.strides));
  }

 private:
  Operator operator_;
  Range all_;
};

Result<std::unique_ptr<Prepared>> as_prepared(Result<Operator> configured) {
  if (!configured) return configured.status();
  return {std::make_unique<PreparedOperator>(std::move(*configured))};
}

class CpuBackend : public Backend {
 public:
  CpuBackend(std::optional<Isa> asked, IsaInfo isa, bool extensions)
      : asked_(asked), isa_(std::move(isa)), extensions_(extensions) {}

  BackendInfo info() const override {
    BackendInfo info;
    info.vector_bytes = isa_.vector_bytes;
    info.features = extensions_ ? isa_.extensions : "";
    info.threads = info.ranges = info.reshapes = true;
    return info;
  }
  void set_contract(const Contract& contract) override { contract_ = contract; }
  Status check_cell(const Cell& cell) override {
    InputList<TensorInfo> scalars;
    for (const Type type : cell.inputs) scalars.push_back({type});
    const Operation operation = make_operation(cell, scalars, {cell.out}, {});
    const Status status = Operator::configure(operation, options_for(cell, {})).status();
    return status.code() == Code::unsupported ? status : Status();
  }
  Result<std::unique_ptr<Prepared>> prepare(const Problem& problem, Threading threading) override {
    return as_prepared(
        Operator::configure(to_operation(problem), options_for(problem.cell, threading)));
  }

 private:
  CpuOptions options_for(const Cell& cell, Threading threading) const {
    const Terms& terms = contract_.of(cell);
    return {asked_,      threading.threads,      threading.grain,
            extensions_, allows_flushing(terms), allows_inexact_divide(terms)};
  }

  std::optional<Isa> asked_;
  IsaInfo isa_;
  bool extensions_;
  Contract contract_;
};

}  // namespace

BackendEntry cpu_backend(std::optional<Isa> isa, bool extensions) {
  const auto open = [=]() -> Result<std::unique_ptr<Backend>> {
    const Result<IsaInfo> info = isa ? probe(*isa) : probe();
    if (!info) return info.status();
    if (info->isa == Isa::sve || info->isa == Isa::sve2) {
      if (Status status = check_sve_emulation(); !status) return status;
    }
    return {std::make_unique<CpuBackend>(isa, *info, extensions)};
  };
  if (!isa) return {"auto", open, Origin::automatic};
  return {std::string(name(*isa)), open};
}

}  // namespace ew

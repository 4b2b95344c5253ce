#include "validation/diagnosis/save.hpp"

#include <fmt/core.h>

#include "datasets/npy/file.hpp"
#include "validation/worker.hpp"

namespace ew {
namespace {

class CaseWriter {
 public:
  CaseWriter(const Case& test, std::filesystem::path folder)
      : dense_(problem_of(plain_case(test, test.shapes)).value()), folder_(std::move(folder)) {
    offsets_.assign(dense_);
  }

  void write_inputs(const Trial& trial) {
    write("a.npy", dense_.a, trial.inputs.a, offsets_.a);
    if (!dense_.unary()) write("b.npy", dense_.b, trial.inputs.b, offsets_.b);
  }

  // Elements outside the case's range are 0.
  void write_output(const char* file, const Trial& trial, std::span<const Bits> values) {
    write(file, dense_.out, values, trial.in_range(offsets_.out));
  }

  const Status& status() const { return status_; }

 private:
  void write(const char* file, const TensorInfo& tensor, std::span<const Bits> values,
             std::span<const std::uint32_t> offsets) {
    std::vector<Bits> elements(static_cast<std::size_t>(element_count(tensor.shape)) + 1);
    scatter(tensor.type, values, offsets, elements.data());
    if (status_) status_ = npy::write(folder_ / file, tensor, elements.data());
  }

  Problem dense_;
  Offsets offsets_;
  std::filesystem::path folder_;
  Status status_;
};

// Empty, or why not.
std::string run_and_write(const BackendEntry& backend, const SweepPlan& plan,
                          const Finding& finding, const std::filesystem::path& folder) {
  const Case test = parse_case(finding.case_id).value();
  Pulse pulse{};
  Rig rig(backend, plan, pulse);
  if (!rig.status()) return rig.status().reason();
  CaseWriter writer(test, folder);
  bool ran = false;
  const RunMode mode{.stop_at = parse_cause(finding.cause),
                     .before_round = [&](const Trial& trial, std::span<const Bits> expected) {
                       writer.write_inputs(trial);
                       writer.write_output("expected.npy", trial, expected);
                       ran = true;
                     }};
  Accuracy accuracy;
  rig.runner().run(test, mode, accuracy);
  const Trial& last = rig.runner().last_round();
  if (ran && std::ssize(last.got) == last.range.end - last.range.begin) {
    writer.write_output("got.npy", last, last.got);
  }
  return writer.status().reason();
}

}  // namespace

Status save_case(const BackendEntry& backend, const SweepPlan& plan, const Finding& finding,
                 const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  // An earlier run's output must not pass for that of a back end which now crashes.
  if (!error) std::filesystem::remove(folder / "got.npy", error);
  if (error) return invalid(fmt::format("cannot write {}: {}", folder.string(), error.message()));
  const Result<std::string> refusal =
      ask_child([&](const Channel&) { return run_and_write(backend, plan, finding, folder); },
                time_to_open(plan.timeout));
  // A crash or a hang is the finding itself, and comes after the inputs are written.
  return !refusal || refusal->empty() ? Status() : Status(Code::failed, *refusal);
}

}  // namespace ew

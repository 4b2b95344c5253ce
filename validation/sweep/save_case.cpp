#include "validation/sweep/save_case.hpp"

#include <fmt/format.h>

#include "datasets/npy/file.hpp"
#include "validation/sweep/worker.hpp"

namespace ew {
namespace {

class CaseWriter {
 public:
  CaseWriter(const Case& test, std::filesystem::path folder)
      : dense_(problem_of(plain_case(test, test.shapes)).value()), folder_(std::move(folder)) {
    offsets_.assign(dense_);
  }

  void write_inputs(const Round& round) {
    for (std::size_t i = 0; i < dense_.inputs.size(); ++i) {
      write(fmt::format("{}.npy", kInputNames[i]), dense_.inputs[i], offsets_.inputs[i],
            round.inputs, i);
    }
  }

  // Elements outside the case's range are 0.
  void write_output(const char* file, const Round& round, std::span<const Bits> values) {
    write(file, dense_.out, round.in_range(offsets_.out), values);
  }

  const Status& status() const { return status_; }

 private:
  template <class... Source>
  void write(const std::string& file, const TensorInfo& tensor,
             std::span<const std::uint32_t> offsets, const Source&... source) {
    std::vector<Bits> elements(static_cast<std::size_t>(element_count(tensor.shape)) + 1);
    scatter(tensor.type, offsets, elements.data(), source...);
    if (status_) status_ = npy::write(folder_ / file, tensor, elements.data());
  }

  Problem dense_;
  Offsets offsets_;
  std::filesystem::path folder_;
  Status status_;
};

// Returns why the files could not be written, or nothing if they were.
std::string run_and_write(const BackendEntry& backend, const SweepPlan& plan,
                          const Finding& finding, const std::filesystem::path& folder) {
  const Case test = parse_case(finding.case_id).value();
  if (output_count(test) > kMaxCaseSpan) return "the tensors are too large";
  WorkerActivity activity{};
  OpenedBackends opened(backend, plan, activity);
  if (!opened.status()) return opened.status().reason();
  CaseWriter writer(test, folder);
  bool ran = false;
  const RunMode mode{.stop_at = parse_cause(finding.cause),
                     .list_every_element = true,
                     .before_round = [&](const Round& round, std::span<const Bits> expected) {
                       writer.write_inputs(round);
                       writer.write_output("expected.npy", round, expected);
                       ran = true;
                     }};
  Accuracy accuracy;
  opened.runner().run(test, mode, accuracy);
  const Round& last = opened.runner().last_round();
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

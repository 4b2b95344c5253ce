#include "validation/oracle.hpp"

#include "core/shapes.hpp"
#include "validation/fp_mode.hpp"

namespace ew {

Status Oracle::consult(const std::function<Status()>& call) {
  pulse_.in_oracle = true;
  Status status;
  try {
    status = call();
  } catch (const std::exception& error) {
    status = {Code::failed, error.what()};
  }
  pulse_.in_oracle = false;
  set_fp_mode(kDefaultFpMode);
  return status ? status : Status(Code::unsupported, "the oracle: " + status.reason());
}

Status Oracle::prepare_shapes(const Case& test, const ShapePair& shapes) {
  trial_.problem = problem_of(plain_case(test, shapes)).value();
  return consult([&] {
    Result<std::unique_ptr<Prepared>> prepared = backend_.prepare(trial_.problem, {});
    prepared_ = prepared ? std::move(*prepared) : nullptr;
    return prepared.status();
  });
}

Status Oracle::prepare(const Case& test) {
  Status status = prepare_shapes(test, test.shapes);
  if (!status)
    status = prepare_shapes(test, {{trial_.problem.all().end}, {trial_.problem.all().end}});
  trial_.offsets.assign(trial_.problem);
  trial_.range = trial_.problem.all();
  trial_.spare_bytes = info_.overread_bytes;
  trial_.poison.assign(trial_.offsets.out.size(), 0);
  return status;
}

Status Oracle::compute(const Trial& trial, int true_value, std::vector<Bits>& results) {
  trial_.inputs = trial.inputs;
  const Buffers buffers = stage_.load(trial_, {});
  Status status = consult([&] { return prepared_->run(buffers, trial_.range).status; });
  std::vector<Failure> not_ours;
  stage_.unload(trial_, not_ours);
  const std::span<const Bits> wanted = trial.in_range(trial_.got);
  results.assign(wanted.begin(), wanted.end());
  if (is_comparison(trial.problem.cell.op)) {
    std::replace(results.begin(), results.end(), static_cast<Bits>(info_.true_value),
                 static_cast<Bits>(true_value));
  }
  return status;
}

}  // namespace ew

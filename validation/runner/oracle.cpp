#include "validation/runner/oracle.hpp"

#include "core/shapes.hpp"
#include "support/fp_mode.hpp"

namespace ew {

Status Oracle::consult(const std::function<Status()>& call) {
  activity_.in_oracle = true;
  Status status;
  try {
    status = call();
  } catch (const std::exception& error) {
    status = {Code::failed, error.what()};
  }
  activity_.in_oracle = false;
  set_fp_mode(kDefaultFpMode);
  return status ? status : Status(Code::unsupported, "the oracle: " + status.reason());
}

Status Oracle::prepare_shapes(const Case& test, const InputShapes& shapes) {
  round_.problem = problem_of(plain_case(test, shapes)).value();
  return consult([&] {
    Result<std::unique_ptr<Prepared>> prepared = backend_.prepare(round_.problem, {});
    prepared_ = prepared ? std::move(*prepared) : nullptr;
    return prepared.status();
  });
}

Status Oracle::prepare(const Case& test) {
  Status status = prepare_shapes(test, test.shapes);
  if (!status) status = prepare_shapes(test, same_shapes(test.cell, {round_.problem.all().end}));
  round_.offsets.assign(round_.problem);
  round_.range = round_.problem.all();
  round_.spare_bytes = info_.overread_bytes;
  round_.poison.assign(round_.offsets.out.size(), 0);
  return status;
}

Status Oracle::compute(const Round& round, int true_value, std::vector<Bits>& results) {
  round_.inputs = round.inputs;
  const Buffers buffers = tensors_.load(round_, {});
  Status status = consult([&] { return prepared_->run(buffers, round_.range).status; });
  std::vector<Failure> not_ours;
  tensors_.unload(round_, not_ours);
  const std::span<const Bits> wanted = round.in_range(round_.got);
  results.assign(wanted.begin(), wanted.end());
  if (is_comparison(round.problem.cell.op)) {
    std::replace(results.begin(), results.end(), static_cast<Bits>(info_.true_value),
                 static_cast<Bits>(true_value));
  }
  return status;
}

}  // namespace ew

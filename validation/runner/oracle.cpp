#include "validation/runner/oracle.hpp"

#include "core/shapes.hpp"
#include "support/fp_mode.hpp"

namespace ew {

Status Oracle::consult(const std::function<Status()>& call) {
  activity_.blame = Blame::oracle;
  Status status;
  try {
    status = call();
  } catch (const std::exception& error) {
    status = {Code::failed, error.what()};
  }
  activity_.blame = Blame::backend;
  set_fp_mode(kDefaultFpMode);
  return status ? status : Status(status.code(), "the oracle: " + status.reason());
}

Status Oracle::prepare_shapes(const Case& test, const InputShapes& shapes) {
  round_.cover(problem_of(plain_case(test, shapes)).value());
  return consult([&] {
    Result<std::unique_ptr<Prepared>> prepared = backend_.prepare(round_.problem, {});
    prepared_ = prepared ? std::move(*prepared) : nullptr;
    return prepared.status();
  });
}

Status Oracle::prepare(const Case& test, const Round& round) {
  Status status(Code::unsupported, "");
  if (!round.tiling) status = prepare_shapes(test, test.shapes);
  if (status.code() == Code::unsupported)
    status = prepare_shapes(test, same_shapes(test.cell, {std::ssize(round.offsets.out)}));
  if (status) round_.spare_bytes = prepared_->declaration().overread_bytes;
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

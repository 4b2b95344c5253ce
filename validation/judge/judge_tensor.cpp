#include "validation/judge/judge_tensor.hpp"

#include <fmt/format.h>

#include "reference/tensor.hpp"
#include "support/elements.hpp"

namespace ew {
namespace {

constexpr std::int64_t kBatch = 4096;

void fold_symptoms(std::map<Property, MismatchSummary>& groups) {
  for (auto group = groups.begin(); group != groups.end();) {
    const auto wider = std::find_if(std::next(group), groups.end(), [&](const auto& other) {
      return group->second.all_have(other.first);
    });
    if (wider != groups.end()) wider->second.merge(group->second);
    group = wider == groups.end() ? std::next(group) : groups.erase(group);
  }
}

}  // namespace

TensorVerdict judge_tensor(const Problem& problem, const Buffers& buffers, Range range,
                           const Terms& terms, int true_value, const void* oracle) {
  const Cell& cell = problem.cell;
  const Judge judge(problem, terms, true_value, oracle != nullptr);
  TensorVerdict verdict;
  const Judge::Report report = [&](const JudgedElement& sample) {
    ++verdict.mismatches;
    if (verdict.first.size() < TensorVerdict::kKept) verdict.first.push_back(sample);
    const Properties properties = properties_of(problem, sample);
    verdict.by_symptom[properties.symptom()].add(problem, sample, properties);
  };
  Accuracy accuracy;
  std::vector<Operands> operands;
  std::vector<Bits> got, expected;
  for (std::int64_t begin = range.begin; begin < range.end; begin += kBatch) {
    operands.clear();
    got.clear();
    expected.clear();
    const Range batch{begin, std::min(begin + kBatch, range.end)};
    reference::for_each_position(problem, batch, [&](const reference::Position& at) {
      operands.push_back(reference::read_operands(problem, buffers, at));
      got.push_back(read_bits(cell.out, buffers.out, at.out));
      if (oracle != nullptr) expected.push_back(read_bits(cell.out, oracle, at.out));
      if (!judge.covers(operands.back())) ++verdict.unjudged;
    });
    if (oracle == nullptr && !judge.measures()) {
      expected.resize(got.size());
      judge.expect(operands, expected);
    }
    judge.judge({operands, got, expected, begin}, accuracy, report);
  }
  fold_symptoms(verdict.by_symptom);
  verdict.worst = accuracy.worst;
  verdict.bound = judge.bound_at(verdict.worst.operands);
  return verdict;
}

std::string sample_text(const Problem& problem, const JudgedElement& sample) {
  const Cell& cell = problem.cell;
  std::string text = fmt::format("at {}: ", index_text(problem.out.shape, sample.index));
  for (std::size_t i = 0; i < cell.inputs.size(); ++i) {
    text +=
        fmt::format("{} = {}, ", kInputNames[i], element_text(cell.inputs[i], sample.operands[i]));
  }
  return text + fmt::format("expected {}, got {}", element_text(cell.out, sample.expected),
                            element_text(cell.out, sample.got));
}

}  // namespace ew

#include "validation/judge/compare.hpp"

#include <fmt/core.h>

#include "reference/tensor.hpp"
#include "support/elements.hpp"

namespace ew {
namespace {

constexpr std::int64_t kBatch = 4096;

Bits read_bits(Type type, const void* base, std::int64_t index) {
  switch (info(type).size) {
    case 1: return read_as<std::uint8_t>(base, index);
    case 2: return read_as<std::uint16_t>(base, index);
    default: return read_as<Bits>(base, index);
  }
}

void fold_symptoms(std::map<Trait, Evidence>& groups) {
  for (auto group = groups.begin(); group != groups.end();) {
    const auto wider = std::find_if(std::next(group), groups.end(), [&](const auto& other) {
      return group->second.all_have(other.first);
    });
    if (wider != groups.end()) wider->second.merge(group->second);
    group = wider == groups.end() ? std::next(group) : groups.erase(group);
  }
}

}  // namespace

Comparison compare(const Problem& problem, const Buffers& buffers, Range range, const Terms& terms,
                   int true_value) {
  const Cell& cell = problem.cell;
  const Judge judge(problem, terms, true_value);
  Comparison comparison;
  const Judge::Report report = [&](const Sample& sample) {
    ++comparison.mismatches;
    if (comparison.first.size() < Comparison::kKept) comparison.first.push_back(sample);
    const Traits traits = traits_of(problem, sample);
    comparison.by_symptom[traits.symptom()].add(problem, sample, traits);
  };
  Accuracy accuracy;
  std::vector<Bits> a, b, got, expected;
  for (std::int64_t begin = range.begin; begin < range.end; begin += kBatch) {
    for (std::vector<Bits>* list : {&a, &b, &got}) list->clear();
    const Range batch{begin, std::min(begin + kBatch, range.end)};
    reference::for_each_position(problem, batch, [&](const reference::Position& at) {
      a.push_back(read_bits(cell.a, buffers.a, at.a));
      b.push_back(problem.unary() ? 0 : read_bits(cell.b, buffers.b, at.b));
      got.push_back(read_bits(cell.out, buffers.out, at.out));
      if (!judge.covers(a.back(), b.back())) ++comparison.unjudged;
    });
    expected.resize(judge.measures() ? 0 : got.size());
    judge.expect(a, b, expected);
    judge.judge({a, b, got, expected, begin}, accuracy, report);
  }
  fold_symptoms(comparison.by_symptom);
  comparison.worst = accuracy.worst;
  comparison.bound = judge.bound();
  return comparison;
}

std::string sample_text(const Problem& problem, const Sample& sample) {
  const Cell& cell = problem.cell;
  const auto text = [](Type type, Bits bits) { return element_text(type, to_value(type, bits)); };
  return fmt::format("at {}: a = {}{}, expected {}, got {}",
                     index_text(problem.out.shape, sample.index), text(cell.a, sample.a),
                     problem.unary() ? "" : ", b = " + text(cell.b, sample.b),
                     text(cell.out, sample.expected), text(cell.out, sample.got));
}

}  // namespace ew

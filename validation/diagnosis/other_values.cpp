#include "validation/diagnosis/other_values.hpp"

#include <cmath>

#include "datasets/value_lists.hpp"

namespace ew {
namespace {

// A case with more elements is slow, and gets only the first few other values.
constexpr std::int64_t kMostForAllValues = 4096;
constexpr std::size_t kFirstFew = 4;

// The neighbours of the value, and then values of every everyday size. None is special.
std::vector<Bits> other_values(const TensorInfo& input, Bits value) {
  const Type type = input.type;
  if (type == Type::boolean) return {value ^ 1U};
  std::vector<Bits> values = {(value + 1) & mask_of(type), (value - 1) & mask_of(type)};
  for (const double other : {1.3, -2.7, 5.0, -7.0, 0.37, -0.6, 11.0, -23.0, 100.0, 0.02, 900.0}) {
    values.push_back(nearest_element(input, other));
  }
  std::erase_if(values, [&](Bits bits) {
    return is_float(type) && (!std::isnormal(to_real(type, bits)) || is_subnormal(type, bits));
  });
  return values;
}

// The symptom says it better where values are special, and a tie is at few values by its nature.
bool may_be_pinned(const FailureGroup& group, std::size_t input, Type type) {
  const Property symptom = group.kind.symptom;
  const std::span<const Bits> values = group.mismatches.values_of(input).values();
  const auto is_the_symptom = [&](Bits bits) {
    const double value = to_real(type, bits);
    if (symptom == Property::nan) return std::isnan(value);
    if (symptom == Property::infinity) return std::isinf(value);
    if (symptom == Property::subnormal) return is_subnormal(type, bits);
    if (symptom == Property::zero || symptom == Property::signed_zero)
      return value == 0 || is_quantized(type);
    return symptom == Property::equal || symptom == Property::ties ||
           symptom == Property::near_ties;
  };
  const bool by_chance = group.severity() == Severity::rounding && symptom != Property::signed_zero;
  return !group.kind.near_root && !values.empty() && std::ranges::none_of(values, is_the_symptom) &&
         group.mismatches.count() >= (by_chance ? 8 : 2) * std::ssize(values);
}

}  // namespace

void explain_values(FailureGroup& group, const std::function<bool(const Case&)>& fails) {
  const Case base = group.test();
  Case ordinary = base;
  ordinary.values = Values::ordinary;
  ordinary.constant = {};
  fails(ordinary);
  if (base.values != Values::constant) return;

  const Problem problem = problem_of(base).value();
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    std::vector<Bits> values = other_values(problem.inputs[i], base.constant[i]);
    if (group.shown_elements > kMostForAllValues) values.resize(std::min(values.size(), kFirstFew));
    bool others_fail = false;
    for (const Bits value : values) {
      Case test = base;
      test.constant[i] = value;
      if (!group.mismatches.values_of(i).has(value)) others_fail |= fails(test);
    }
    group.explanation.pinned[i] = !others_fail && may_be_pinned(group, i, problem.inputs[i].type);
  }
}

}  // namespace ew

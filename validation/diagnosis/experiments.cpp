#include "validation/diagnosis/experiments.hpp"

#include <fmt/format.h>

#include <set>

namespace ew {
namespace {

// Varied data get at least this many elements, so that a fault does not stay hidden by luck.
constexpr std::int64_t kEnoughElements = 128;

// A longer case is given a period, which makes it quick to check.
constexpr std::int64_t kMostWithoutPeriod = 4096, kPeriod = 251;

// Those that have steps of their own are left out.
void explain_options(Experiments& experiments) {
  for (const Condition& condition : conditions()) {
    if (condition.factor == Factor::strides) return;
    if (!condition.holds(experiments.base())) continue;
    if (!experiments.depends_on(condition.factor, condition.remove)) {
      if (experiments.fails(condition.remove)) experiments.rebase(condition.remove);
      continue;
    }
    experiments.conclude(condition.factor,
                         condition.factor == Factor::moved
                             ? "only on a later run with other addresses: state is kept"
                             : phrase_of(condition.path));
  }
}

void explain_old_output(Experiments& experiments) {
  if (!is_about_values(experiments.group().kind.cause) || experiments.base().in_place ||
      experiments.needs(Factor::old_output)) {
    return;
  }
  const auto wrong_output = [&](OldOutput old) {
    const Trial trial = experiments.run([&](Case& c) { c.old_output = old; });
    return trial.first ? std::optional(trial.first->got) : std::nullopt;
  };
  // The same fill has to give the same output, or the fault depends on something else.
  const OldOutput own = experiments.base().old_output;
  const std::optional<Bits> usual = wrong_output(own);
  if (wrong_output(OldOutput::zero) == usual || wrong_output(own) != usual) return;
  experiments.conclude(Factor::old_output, phrase_of(CodePath::old_output));
}

Layout family_of(Layout layout) {
  if (layout == Layout::sliced) return Layout::padded;
  if (layout == Layout::expanded) return Layout::repeated;
  const bool permuted = layout == Layout::swapped || layout == Layout::channels_last ||
                        layout == Layout::channels_first;
  return permuted ? Layout::transposed : layout;
}

// What is special about the tensor's layout, or nothing if other layouts fail too.
std::string describe_layout(const Experiments& experiments, std::size_t tensor) {
  const Case& base = experiments.base();
  const Layout family = family_of(base.layouts[tensor]);
  for (const Layout other : {Layout::strided, Layout::padded, Layout::transposed}) {
    if (other != family && !experiments.passes([&](Case& c) { c.layouts[tensor] = other; }))
      return {};
  }
  std::string text = family == Layout::transposed ? ", when it is transposed"
                     : family == Layout::padded   ? ", when its rows are padded"
                     : family == Layout::repeated ? ", when a stride is 0"
                                                  : "";
  if (family == Layout::transposed && tensor != kOutput && base.layouts.out == Layout::dense &&
      experiments.passes([&](Case& c) { c.layouts.out = c.layouts[tensor]; })) {
    text += " and the output is not";
  }
  return text;
}

void explain_strides(Experiments& experiments) {
  const Case base = experiments.base();
  if (base.layouts == Layouts{} ||
      !experiments.depends_on(Factor::strides, [](Case& c) { c.layouts = {}; })) {
    return;
  }
  bool said = false;
  for (const std::size_t tensor : tensors_of(base.cell)) {
    if (base.layouts[tensor] == Layout::dense ||
        !experiments.depends_on(strides_factor(tensor),
                                [&](Case& c) { c.layouts[tensor] = Layout::dense; })) {
      continue;
    }
    const std::string layout = describe_layout(experiments, tensor);
    experiments.conclude(
        strides_factor(tensor),
        fmt::format("{} in {}{}", phrase_of(CodePath::strides), tensor_name(tensor), layout));
    // Kernels take a stride of 0 for a broadcast.
    if (!layout.empty() && family_of(base.layouts[tensor]) == Layout::repeated) {
      experiments.conclude(Factor::broadcast, "");
      experiments.conclude(broadcast_condition(tensor).factor, "");
    }
    said = true;
  }
  experiments.conclude(Factor::strides, said ? "" : phrase_of(CodePath::strides));
}

// Puts the chosen tensors that many bytes after the start of a page, and the others at its start.
Experiments::Change skewed(std::int64_t bytes, std::optional<std::size_t> only = {}) {
  return [=](Case& c) {
    c.placement = Placement::start;
    c.skews = {};
    for (const std::size_t tensor : tensors_of(c.cell)) {
      const auto size = static_cast<std::int64_t>(size_of(type_of(c.cell, tensor)));
      if (only.value_or(tensor) == tensor) c.skews[tensor] = (bytes + size - 1) / size;
    }
  };
}

void explain_misalignment(Experiments& experiments) {
  std::vector<std::size_t> culprits = tensors_of(experiments.base().cell);
  std::erase_if(culprits,
                [&](std::size_t tensor) { return !experiments.fails(skewed(1, tensor)); });
  std::int64_t bytes = 2;
  while (bytes < 4096 && !experiments.passes(skewed(bytes))) bytes *= 2;
  experiments.conclude(
      Factor::alignment,
      fmt::format("{}: when {} is not {}-byte aligned", phrase_of(CodePath::alignment),
                  culprits.size() == 1 ? tensor_name(culprits[0]) : "a pointer", bytes));
}

// It leaves the base at a placement that does not change with the length.
void explain_alignment(Experiments& experiments) {
  const Cause cause = experiments.group().kind.cause;
  // A stray access is seen only at some placements, whether or not it happens at the others.
  if (cause == Cause::read_outside || cause == Cause::write_outside) return;
  const bool aligned = experiments.fails(skewed(0));
  const bool misaligned = experiments.fails(skewed(1));
  if (aligned || misaligned) experiments.rebase(skewed(aligned ? 0 : 1));
  if (aligned && !misaligned) {
    // A kernel that peels elements off to reach an aligned address has none left of a short row.
    if (experiments.fails([](Case& c) {
          skewed(1)(c);
          const Shape out = output_shape(c);
          if (!out.empty()) set_extent(c, out.size() - 1, out.back() + kEnoughElements);
        })) {
      return;
    }
    std::int64_t bytes = 2;
    while (bytes < 4096 && !experiments.fails(skewed(bytes))) bytes *= 2;
    experiments.conclude(Factor::alignment, fmt::format("{}: when pointers are {}-byte aligned",
                                                        phrase_of(CodePath::alignment), bytes));
  } else if (misaligned && !aligned) {
    explain_misalignment(experiments);
  } else if (!aligned && experiments.passes(skewed(0))) {
    experiments.conclude(Factor::alignment, phrase_of(CodePath::alignment));
  }
}

// Other scales give a code another meaning, so these experiments take all codes alike.
void explain_scales(Experiments experiments) {
  // Any change of scale does away with a tie. The other job's scales are derived from these, so
  // changing them can also hide a fault that needs that job.
  if (!has_scales(experiments.base().cell) || experiments.needs(Factor::other_job) ||
      experiments.group().severity() == Severity::rounding) {
    return;
  }
  const auto any_codes = [](Case& c) {
    c.values = Values::random;
    c.constant = {};
  };
  if (!experiments.fails(any_codes)) return;
  experiments.rebase(any_codes);
  std::set<int> explained;
  for (const ScaleCondition& condition : scale_conditions()) {
    const FailureGroup& group = experiments.group();
    if (condition.is_last_resort &&
        (group.explanation.needed.count() > 0 || group.kind.symptom != Property::general)) {
      continue;
    }
    if (explained.contains(condition.family) || !condition.holds(experiments.base()) ||
        !experiments.depends_on(condition.factor, condition.remove)) {
      continue;
    }
    experiments.conclude(condition.factor, condition.phrase(experiments.base()));
    explained.insert(condition.family);
  }
}

// Each run of such a case takes seconds, so it gets one experiment.
void explain_huge(Experiments& experiments) {
  if (experiments.group().common.fewest_elements <= kMaxCaseSpan) return;
  constexpr std::int64_t kMostInInt = INT32_MAX;
  const bool fits_int =
      experiments.passes([](Case& c) { c.shapes = same_shapes(c.cell, {kMostInInt}); });
  experiments.conclude(Factor::length,
                       fmt::format("{}{}", phrase_of(CodePath::length),
                                   fits_int ? ": 2^31 elements or more" : ": over 2^26 elements"));
}

}  // namespace

Trial Experiments::run(const Change& change) const {
  Case test = base_;
  change(test);
  if (!output_shape(test.shapes)) return {};
  const std::int64_t count = output_count(test);
  if (count > kMostWithoutPeriod && test.period == 0 && test.placement != Placement::watched)
    test.period = kPeriod;
  if (test.values != Values::constant && count > 0)
    test.rounds = std::max(test.rounds, kEnoughElements / count);
  return problem_of(test) ? probe_(test) : Trial();
}

void Experiments::conclude(Factor factor, std::string_view phrase) {
  group_.explanation.needed.add(factor);
  if (!phrase.empty()) group_.explanation.say(phrase);
}

void set_extent(Case& test, std::size_t axis, std::int64_t extent) {
  const Shape out = output_shape(test);
  for (Shape& shape : test.shapes) {
    if (shape.size() + axis < out.size()) continue;
    std::int64_t& own = shape[shape.size() + axis - out.size()];
    if (own == out[axis]) own = extent;
  }
}

void explain(FailureGroup& group, const Probe& probe) {
  Experiments experiments(group, probe);
  Explanation& explanation = group.explanation;
  explanation.tried = true;
  if (output_count(experiments.base()) > kMaxCaseSpan) {
    explanation.reproduced = true;
    return explain_huge(experiments);
  }
  explanation.reproduced = experiments.fails([](Case&) {});
  if (!explanation.reproduced) return;
  const Values values = experiments.base().values;
  const bool everyday = values == Values::ordinary || values == Values::whole;
  explanation.value_specific = !everyday && experiments.passes([](Case& c) {
    c.values = Values::ordinary;
    c.constant = {};
  });
  if (explanation.value_specific && group.mismatches.count() == 0)
    explanation.say("only on certain values");
  if (group.kind.path == CodePath::tail)
    experiments.conclude(Factor::tail, phrase_of(CodePath::tail));
  if (experiments.depends_on(Factor::clamp, [](Case& c) { c.parameters.clamp.reset(); }))
    experiments.conclude(Factor::clamp, "only with a fused clamp");
  explain_options(experiments);
  explain_old_output(experiments);
  explain_strides(experiments);
  explain_alignment(experiments);
  // Other shapes get other data, on which a fault that needs rare values would pass by luck.
  if (values == Values::constant || !explanation.value_specific) {
    explain_shapes(experiments);
    explain_length(experiments);
  }
  explain_scales(experiments);
}

}  // namespace ew

#include "datasets/own_cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <set>

#include "core/parameters.hpp"
#include "core/shapes.hpp"
#include "datasets/axes.hpp"
#include "reference/ops/record.hpp"

namespace ew {
namespace {

// Once a layer has had every level of every axis, it gets cases up to this many elements in all.
constexpr std::int64_t kSmokeElements = 1 << 21;
constexpr std::int64_t kFullElements = 1 << 26;

// A small layer is run again on more data until it has seen about as much as a suite's bulk case.
constexpr std::int64_t kBulkElements = 4096;
constexpr std::int64_t kMostBulkRounds = 256;

// The factor by which results grow when all inputs grow by `factor`, or 1 if there is none.
double growth(Op op, double factor) {
  double product = 1;
  for (int i = 0; i < record_of(op).scaling.degree; ++i) product *= factor;
  return product;
}

bool pins_every_scale(const Cell& cell, const Pins& pins) {
  for (std::size_t i = 0; i < cell.inputs.size(); ++i) {
    if (!pins.input_scales[i] && is_quantized(cell.inputs[i])) return false;
  }
  return pins.out_scale || !is_quantized(cell.out);
}

InputShapes pinned_shapes(const Pins& pins) {
  InputShapes shapes;
  shapes.fill(pins.shapes.back());
  std::copy(pins.shapes.begin(), pins.shapes.end(), shapes.begin());
  return shapes;
}

Quantization scaled(Quantization quantization, double factor) {
  using Limits = std::numeric_limits<float>;
  quantization.scale = static_cast<float>(
      std::clamp<double>(quantization.scale * factor, Limits::min(), Limits::max()));
  return quantization;
}

class LayerSuite {
 public:
  LayerSuite(bool full, const Cell& cell, const Pins& pins, const Capabilities& capabilities,
             std::uint64_t seed)
      : full_(full),
        recorded_(pins.data != 0 && layer_data(pins.data).has_activations()),
        cell_(cell),
        shapes_(pinned({cell}, pins).shapes),
        elements_(std::max<std::int64_t>(pinned_elements(pins), 1)),
        random_(mix(seed, cell)),
        axes_(cell, capabilities, 1, random_),
        counts_(axes_.counts()) {
    counts_[kFormAxis] = 1;
    if (pins_every_scale(cell, pins)) counts_[kQuantizationAxis] = 1;
    if (pins.rounding) counts_[kRoundingAxis] = 1;
  }

  std::vector<Case> build() && {
    add_plain(Values::hard, kBulkElements, kMostBulkRounds);
    add_every_level();
    if (recorded_) add_plain(Values::recorded, 1, 1);
    const unsigned width = operand_width(cell_);
    if (width <= 16) add_plain(Values::all, std::int64_t{1} << width, std::int64_t{1} << width);
    for (const Values values :
         {Values::random, Values::special, Values::limits, Values::rare, Values::ordinary}) {
      if (has_room()) add_plain(values, kBulkElements, kMostBulkRounds);
    }
    for (int pass = 0; pass < (full_ ? 6 : 1); ++pass) {
      for (const Levels& levels : pairwise_rows(counts_)) {
        if (has_room()) add(levels).from = pass;
      }
    }
    return std::move(cases_);
  }

 private:
  bool has_room() const {
    return std::ssize(cases_) * elements_ < (full_ ? kFullElements : kSmokeElements);
  }

  Case& add(const Levels& levels) {
    Case& test = cases_.emplace_back(axes_.make(shapes_, levels, random_));
    // Padding can take a layer that is near the limit over it.
    if (!problem_of(test)) test.layouts = {};
    return test;
  }

  // The layer as a model runs it.
  void add_plain(Values values, std::int64_t elements, std::int64_t most_rounds) {
    Case& test = add({});
    test.values = values;
    test.rounds = std::min((elements + elements_ - 1) / elements_, most_rounds);
  }

  // The axes with two levels take their second in different rows, so that a back end which declines
  // one of them still gets the others.
  void add_every_level() {
    const std::size_t rows = *std::max_element(counts_.begin(), counts_.end());
    for (std::size_t row = 0; row < rows; ++row) {
      Levels levels{};
      for (std::size_t axis = 0; axis < kAxes; ++axis) {
        levels[axis] = counts_[axis] == 2 ? axis % rows == row : row % counts_[axis];
      }
      add(levels);
    }
  }

  bool full_;
  bool recorded_;  // Whether the layer has real activations.
  Cell cell_;
  InputShapes shapes_;
  std::int64_t elements_;
  Random random_;
  Axes axes_;
  Levels counts_;
  std::vector<Case> cases_;
};

}  // namespace

Case pinned(Case test, const Pins& pins) {
  const Cell& cell = test.cell;
  if (!pins.shapes.empty()) test.shapes = shapes_for(cell, pinned_shapes(pins));
  if (pins.alpha) test.parameters.alpha = pins.alpha;
  if (pins.clamp) test.parameters.clamp = pins.clamp;
  if (pins.data != 0) test.data = pins.data;
  if (!has_scales(cell)) return test;
  Quantizations& q = test.quantizations;
  double factor = 1;  // By how much the first pinned scale differs from the one that was drawn.
  for (std::size_t i = kMaxInputs; i-- > 0;) {
    if (pins.input_scales[i]) factor = double{pins.input_scales[i]->scale} / q.inputs[i].scale;
  }
  for (std::size_t i = 0; i < cell.inputs.size(); ++i) {
    q.inputs[i] = pins.input_scales[i].value_or(scaled(q.inputs[i], factor));
  }
  if (!is_quantized(cell.out)) return test;
  q.out = pins.out_scale.value_or(scaled(q.out, growth(cell.op, factor)));
  test.parameters.rounding = pins.rounding.value_or(test.parameters.rounding);
  return test;
}

bool has_pins(const Problem& problem, const Pins& pins) {
  const auto agrees = [](const TensorInfo& tensor, const std::optional<Quantization>& pin) {
    return !pin || !is_quantized(tensor.type) || tensor.quantization == *pin;
  };
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    if (!agrees(problem.inputs[i], pins.input_scales[i])) return false;
  }
  Parameters wanted = problem.parameters;
  if (pins.rounding && is_quantized(problem.cell.out)) wanted.rounding = *pins.rounding;
  if (pins.alpha) wanted.alpha = pins.alpha;
  if (pins.clamp) wanted.clamp = pins.clamp;
  return agrees(problem.out, pins.out_scale) && complete_parameters(problem.cell, wanted) &&
         wanted == problem.parameters;
}

std::int64_t pinned_elements(const Pins& pins) {
  if (pins.shapes.empty()) return 0;
  return element_count(output_shape(pinned_shapes(pins)).value());
}

CaseList make_own_cases(Suite suite, const Cell& cell, int slice, const Pins& pins,
                        const Capabilities& capabilities, std::uint64_t seed) {
  CaseList list;
  if (pins.shapes.empty()) {
    list = make_cases(suite, cell, slice, capabilities, seed);
    if (pins == Pins{} || (!has_scales(cell) && !pins.alpha && !pins.clamp)) return list;
  } else {
    list.cases = LayerSuite(suite == Suite::full, cell, pins, capabilities, seed).build();
  }
  // Cases that differed only on a pinned axis are now one.
  std::vector<Case> own;
  std::set<std::string> seen;
  for (Case& test : list.cases) {
    // The pins come last: a back end that cannot take them must be seen to decline.
    fit_to(capabilities, test);
    test = pinned(std::move(test), pins);
    if (seen.insert(case_id(test)).second) own.push_back(std::move(test));
  }
  CaseList result = single_part(fmt::format("{}, seed {}", name(suite), seed), std::move(own));
  result.any_rounding = !pins.rounding;
  return result;
}

}  // namespace ew

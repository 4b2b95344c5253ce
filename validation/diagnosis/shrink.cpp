#include "validation/diagnosis/shrink.hpp"

#include <set>

#include "validation/diagnosis/conditions.hpp"

namespace ew {
namespace {

constexpr int kMostAttempts = 200;

// Above this count, each attempt is slow, so only round numbers are tried.
constexpr std::int64_t kMostTriedFinely = 4096;

// In rising order: the likely widths of loops and thresholds, what they leave over, and steps
// towards `count`.
std::set<std::int64_t> smaller_counts(std::int64_t count) {
  std::set<std::int64_t> counts = {1, 2, 3};
  for (std::int64_t width = 4; width < std::max<std::int64_t>(count, 65); width *= 2) {
    counts.insert({width, width + 1, count % width});
    if (width >= 64) counts.insert(width + count % 64);
  }
  for (std::int64_t step = count / 2; step > 0 && count <= kMostTriedFinely; step /= 2)
    counts.insert(count - step);
  std::erase_if(counts, [&](std::int64_t smaller) { return smaller == 0 || smaller >= count; });
  return counts;
}

// Changes the extent of an axis, counted from the innermost, or with none removes the axis.
void resize_axis(InputShapes& shapes, std::size_t axis, std::optional<std::int64_t> extent) {
  for (Shape& shape : shapes) {
    if (axis >= shape.size()) continue;
    const auto at = shape.end() - 1 - static_cast<std::ptrdiff_t>(axis);
    if (!extent) {
      shape.erase(at);
    } else if (*at != 1) {
      *at = *extent;
    }
  }
}

class Shrinker {
 public:
  Shrinker(Case test, const std::function<bool(const Case&)>& fails)
      : best_(std::move(test)), fails_(fails) {}

  Case run(std::optional<Operands> inputs) && {
    if (inputs) {
      const Case alone = plain_case(with_constant(best_, *inputs), same_shapes(best_.cell, {1}));
      if (!attempt([&](Case& c) { c = alone; })) {
        attempt([&](Case& c) {
          c = alone;
          c.placement = Placement::start;
        });
      }
      attempt([&](Case& c) { c = with_constant(c, *inputs); });
    }
    for (const Values everyday : {Values::ordinary, Values::whole}) {
      if (best_.values == Values::constant || best_.values == Values::ordinary) break;
      attempt([&](Case& c) { c.values = everyday; });
    }
    for (Case before; before != best_;) {
      before = best_;
      simplify_options();
      simplify_shapes();
    }
    return best_;
  }

 private:
  bool attempt(const std::function<void(Case&)>& change) {
    Case candidate = best_;
    change(candidate);
    if (candidate == best_ || !problem_of(candidate) || output_count(candidate) > kMaxCaseSpan ||
        ++attempts_ > kMostAttempts || !fails_(candidate)) {
      return false;
    }
    best_ = std::move(candidate);
    return true;
  }

  void simplify_options() {
    for (const std::int64_t rounds : smaller_counts(best_.rounds)) {
      if (attempt([&](Case& c) { c.rounds = rounds; })) break;
    }
    for (const Condition& condition : conditions()) {
      if (condition.holds(best_)) attempt(condition.remove);
    }
    for (std::size_t i = 0; i < kMaxInputs; ++i) {
      attempt([&](Case& c) { c.layouts.inputs[i] = Layout::dense; });
    }
    attempt([](Case& c) { c.layouts.out = Layout::dense; });
    attempt([](Case& c) {
      c.placement = Placement::end;
      c.skews = {};
    });
    attempt([](Case& c) { c.skews = {}; });
    attempt([](Case& c) { c.leaks = LeakCheck::none; });
    attempt([](Case& c) { c.seed.reset(); });
    if (best_.values != Values::recorded) attempt([](Case& c) { c.data = 0; });
    if (output_count(best_) <= kMostTriedFinely) attempt([](Case& c) { c.period = 0; });
    attempt([](Case& c) { c.from = 0; });
    attempt([](Case& c) { c.parameters.rounding = Rounding::half_even; });
    attempt([](Case& c) { c.parameters.clamp.reset(); });
    attempt([](Case& c) { c.parameters.alpha.reset(); });
    // Other scales would give constant codes another meaning, and so show another example.
    if (best_.values != Values::constant) attempt([](Case& c) { c.quantizations = {}; });
  }

  void simplify_shapes() {
    // A fault may need two axes to stay equal.
    if (output_shape(best_).size() > 1)
      attempt([](Case& c) {
        for (Shape& shape : c.shapes) {
          for (std::int64_t& extent : shape) extent = std::min<std::int64_t>(extent, 2);
        }
      });
    for (std::size_t axis = output_shape(best_).size(); axis-- > 0;) {
      if (output_shape(best_).size() > 1 &&
          attempt([&](Case& c) { resize_axis(c.shapes, axis, {}); })) {
        continue;
      }
      for (const std::int64_t extent :
           smaller_counts(output_shape(best_).rbegin()[static_cast<std::ptrdiff_t>(axis)])) {
        if (attempt([&](Case& c) { resize_axis(c.shapes, axis, extent); })) break;
      }
    }
  }

  Case best_;
  const std::function<bool(const Case&)>& fails_;
  int attempts_ = 0;
};

}  // namespace

Case shrink(Case test, std::optional<Operands> inputs,
            const std::function<bool(const Case&)>& fails) {
  return Shrinker(std::move(test), fails).run(inputs);
}

}  // namespace ew

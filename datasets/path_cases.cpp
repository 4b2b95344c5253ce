#include "datasets/path_cases.hpp"

#include <algorithm>
#include <bitset>

#include "datasets/inputs.hpp"
#include "datasets/quantizations.hpp"
#include "datasets/shape_sets.hpp"
#include "datasets/value_lists.hpp"

namespace ew {
namespace {

// One pass of any usual loop, and a tail.
constexpr std::int64_t kBodyAndTail = 67;

constexpr std::array kSparseLayouts = {
    Layout::padded,  Layout::strided,       Layout::transposed,
    Layout::swapped, Layout::channels_last, Layout::channels_first,
    Layout::sliced,  Layout::repeated,      Layout::expanded};

bool shares_memory(Layout layout) {
  return layout == Layout::repeated || layout == Layout::expanded;
}

class PathCases {
 public:
  explicit PathCases(const CaseMaker& maker)
      : maker_(maker), cell_(maker.cell()), tensors_(tensors_of(cell_)) {}

  std::vector<Case> build() && {
    add_values();
    add_round_lengths();
    add_shapes();
    if (maker_.is_binary()) add_broadcasts();
    if (cell_.op == Op::select) add_broadcasts_of_three();
    add_layouts();
    add_alignments();
    add_addresses();
    add_other_jobs();
    add_side_effects();
    if (has_scales(cell_)) add_scales();
    add_threads();
    return std::move(cases_);
  }

 private:
  void add(Case test) { maker_.add_both_ways(std::move(test), cases_); }

  template <class Change>
  void add(const InputShapes& shapes, Change change) {
    Case test = maker_.make(shapes);
    change(test);
    add(std::move(test));
  }

  static InputShapes alike(const Shape& shape) { return {shape, shape}; }

  void add_values() {
    add(alike({259}), [](Case& c) { c.values = Values::whole; });
    add(alike({131}), [&](Case& c) {
      c.values = Values::runs;
      c.rounds = kRunKinds * kRunKinds * kRunLength / 131;
    });
    const auto favoured = [&](Case& c) {
      c.values = Values::favoured;
      for (std::size_t i = 0; i < cell_.inputs.size(); ++i) {
        const TensorInfo input{cell_.inputs[i], {}, {}, c.quantizations.inputs[i]};
        c.rounds = std::max<std::int64_t>(c.rounds, std::ssize(favoured_values(input)));
      }
    };
    if (!maker_.is_binary()) return;
    // A library may take only a tensor of rank 0 for a single value, or also one of equal values.
    add({Shape{kBodyAndTail}, Shape{}}, favoured);
    add({Shape{37}, Shape{1}}, favoured);
    add(alike({37}), favoured);
  }

  void add_round_lengths() {
    for (const std::int64_t length : {96, 100, 128, 255, 256, 257, 512, 1000, 1024, 1025, 4096}) {
      add(maker_.vector(length));
    }
    if (maker_.is_binary()) add(maker_.make(InputShapes{Shape{1024}, Shape{1}}));
  }

  // Axes of extent 1, images with whole vectors of channels, and the highest ranks.
  void add_shapes() {
    for (const Shape& shape : {Shape{1, 1},
                               {1, 19},
                               {19, 1},
                               {4, 16},
                               {3, 1, 5},
                               {8, 3, 3},
                               {2, 3, 4, 5},
                               {1, 2, 3, 16},
                               {2, 3, 2, 1, 3},
                               {2, 1, 2, 3, 2, 2},
                               Shape(7, 2),
                               {2, 1, 2, 2, 1, 2, 2, 3},
                               {0, 0},
                               {3, 0}}) {
      add(maker_.make(shape));
    }
  }

  void add_broadcasts() {
    static const std::vector<InputShapes> pairs = {
        // The ranks differ, though nothing has to be repeated.
        {{{8}, {1, 8}}},
        {{{19}, {1, 1, 19}}},
        {{{3, 5}, {1, 3, 5}}},
        {{{1}, {1, 1}}},
        // A single value has the higher rank.
        {{{19}, {1, 1, 1}}},
        {{{3, 5}, {1, 1}}},
        {{{2, 3, 4}, {}}},
        // An operand would fit another axis too.
        {{{5, 5}, {5}}},
        {{{5, 5}, {5, 1}}},
        {{{8, 8}, {8}}},
        {{{8, 8}, {1, 8}}},
        {{{6, 1}, {6}}},
        {{{6, 1}, {1, 6}}},
        {{{4, 4, 4}, {4}}},
        {{{4, 3, 4}, {4}}},
        {{{3, 4, 4}, {4}}},
        {{{4, 4, 4}, {4, 1}}},
        {{{4, 4, 4}, {4, 1, 1}}},
        {{{4, 4, 4}, {4, 4}}},
        {{{2, 3, 2, 3}, {3}}},
        {{{3, 3, 3, 3}, {3, 1, 1}}},
        {{{2, 3, 1}, {1, 3, 2}}},
        // Images and attention scores, with a value for each channel, pixel or batch.
        {{{2, 3, 4, 5}, {1, 3, 1, 1}}},
        {{{2, 8, 3, 3}, {2, 8, 1, 1}}},
        {{{16, 2, 3}, {16, 1, 1}}},
        {{{2, 3, 2, 8}, {8}}},
        {{{2, 2, 3, 16}, {2, 1, 1, 16}}},
        {{{2, 4, 3, 5}, {2, 1, 3, 5}}},
        {{{2, 4, 3, 5}, {4, 3, 5}}},
        {{{2, 3, 4, 5}, {2, 3, 4, 1}}},
        {{{2, 3, 4, 5}, {2, 1, 1, 1}}},
        {{{3, 1, 5}, {1, 4, 1}}},
        {{{2, 1, 4, 1}, {3, 1, 5}}},
        // Rows of whole vectors, and rows with a tail.
        {{{3, 32}, {32}}},
        {{{3, 64}, {3, 1}}},
        {{{3, kBodyAndTail}, {kBodyAndTail}}},
        {{{3, 1}, {kBodyAndTail}}},
        {{{33, 2}, {2}}},
        {{{33, 4}, {4}}},
        {{{33, 3}, {33, 1}}}};
    for (const InputShapes& shapes : pairs) add(maker_.make(shapes));
    // No two neighbouring axes of these can be merged.
    for (std::size_t rank = 5; rank <= kMaxRank; ++rank) {
      InputShapes shapes = alike(Shape(rank, 2));
      for (std::size_t axis = 1; axis < rank; axis += 2) shapes[1][axis] = 1;
      add(maker_.make(shapes));
      for (std::size_t axis = 0; axis < rank; axis += 2) shapes[0][axis] = 1;
      add(maker_.make(shapes));
    }
  }

  // Each axis belongs to any of the seven sets of the three inputs.
  void add_broadcasts_of_three() {
    constexpr std::size_t kSets = 7;
    for (const Shape& out : {Shape{kBodyAndTail}, Shape{3, 19}, Shape{2, 3, 5}}) {
      std::size_t patterns = 1;
      for (std::size_t axis = 0; axis < out.size(); ++axis) patterns *= kSets;
      for (std::size_t pattern = 0; pattern < patterns; ++pattern) {
        Case test = maker_.make(out);
        for (std::size_t axis = 0, rest = pattern; axis < out.size(); ++axis, rest /= kSets) {
          const std::bitset<kMaxInputs> repeated = rest % kSets;
          for (std::size_t i = 0; i < kMaxInputs; ++i)
            test.shapes[i][axis] = repeated[i] ? 1 : out[axis];
        }
        test.rounds = element_count(test.shapes[2]) < 4 ? 6 : 1;  // It takes both branches.
        maker_.add_if_taken(test, cases_);
      }
    }
  }

  void add_layout(const Shape& shape, Layout layout) {
    Case all = maker_.make(shape);
    for (const std::size_t tensor : tensors_) {
      if (tensor == kOutput && maker_.is_binary()) add(all);
      if (tensor == kOutput && shares_memory(layout)) return;
      add(alike(shape), [&](Case& c) { c.layouts[tensor] = layout; });
      all.layouts[tensor] = layout;
    }
    add(all);
  }

  void add_layouts() {
    for (const Layout layout : kSparseLayouts) add_layout({2, 3, 2, 5}, layout);
    for (const Layout layout : {Layout::padded, Layout::transposed}) add_layout({9, 19}, layout);
    add_layout({8, 8}, Layout::transposed);
    add_layout({19}, Layout::strided);
    for (const Layout layout : {Layout::strided, Layout::transposed, Layout::channels_last}) {
      add(alike({2, 3, 2, 5}), [&](Case& c) {
        c.layouts.out = layout;
        c.in_place = 0;
      });
      for (std::size_t input = 0; maker_.is_binary() && input < 2; ++input) {
        add({Shape{2, 3, 2, 5}, Shape{3, 1, 5}}, [&](Case& c) { c.layouts[input] = layout; });
      }
    }
  }

  // `bytes_of` says how far each tensor is from the start of a page.
  void add_skewed(std::int64_t length, Placement placement, auto bytes_of) {
    add(alike({length}), [&](Case& c) {
      c.placement = placement;
      for (const std::size_t tensor : tensors_) {
        const auto size = static_cast<std::int64_t>(size_of(type_of(cell_, tensor)));
        c.skews[tensor] = (bytes_of(tensor) + size - 1) / size;
      }
    });
  }

  void add_alignments() {
    constexpr std::int64_t kLength = 2 * kBodyAndTail - 3;
    for (const std::int64_t bytes : {0, 1, 8, 16, 32}) {
      add_skewed(kLength, Placement::start, [&](std::size_t) { return bytes; });
    }
    for (const std::size_t odd : tensors_) {
      add_skewed(kLength, Placement::start, [&](std::size_t tensor) { return tensor == odd; });
      add_skewed(kLength, Placement::start, [&](std::size_t tensor) { return tensor != odd; });
    }
    // These are shorter than the part that a kernel would peel off to reach an aligned address.
    for (const std::int64_t length : {1, 2, 5}) {
      add_skewed(length, Placement::start, [](std::size_t) { return 1; });
    }
  }

  void add_addresses() {
    for (const std::int64_t length : {std::int64_t{3}, kBodyAndTail}) {
      for (std::size_t input = 0; input < cell_.inputs.size(); ++input) {
        add(alike({length}), [&](Case& c) { c.in_place = input; });
      }
    }
    const InputShapes vectors = alike({kBodyAndTail});
    for (const Values values : {Values::ordinary, Values::special}) {
      Case test = maker_.make(vectors);
      test.values = values;
      test.same_inputs = true;
      add(test);
      test.in_place = 0;
      add(test);
    }
    const auto moved = [](Case& c) {
      c.moved = true;
      c.rounds = 3;
      c.placement = Placement::start;
    };
    add(vectors, moved);
    if (!maker_.is_binary()) return;
    for (const Shape& b : {Shape{1}, Shape{19}, Shape{3, 1}}) {
      add({Shape{3, 19}, b}, moved);
      add({Shape{3, 19}, b}, [](Case& c) { c.in_place = 0; });
    }
  }

  void add_other_jobs() {
    const InputShapes own = alike({kBodyAndTail});
    for (const InputShapes& shapes : {own, InputShapes{Shape{5, 7}, Shape{7}}}) {
      const InputShapes other = maker_.make(shapes).shapes;
      add(own, [&](Case& c) { c.job_before = other; });
      add(own, [&](Case& c) { c.job_after = other; });
    }
  }

  void add_side_effects() {
    const InputShapes rows = {Shape{3, 19}, Shape{19}};
    for (const OldOutput old : {OldOutput::one, OldOutput::nan}) {
      add(alike({kBodyAndTail}), [&](Case& c) { c.old_output = old; });
      if (maker_.is_binary()) add(rows, [&](Case& c) { c.old_output = old; });
    }
    add_skewed(3, Placement::watched, [](std::size_t) { return 0; });
    add_skewed(17, Placement::watched, [](std::size_t) { return 1; });
    add(alike({19}), [](Case& c) { c.leaks = LeakCheck::run; });
    add(alike({19}), [](Case& c) { c.leaks = LeakCheck::job; });
    if (maker_.is_binary()) add({Shape{2, 3}, Shape{3}}, [](Case& c) { c.leaks = LeakCheck::run; });
  }

  void add_scales() {
    for (const Quantizations& q : variations_of(cell_, maker_.vector(1).quantizations)) {
      const auto with_scales = [&](Case& c) {
        c.quantizations = q;
        if (c.values == Values::ordinary) c.values = Values::random;
      };
      add(alike({kBodyAndTail}), with_scales);
      if (maker_.is_binary()) add({Shape{19}, Shape{1}}, with_scales);
    }
  }

  // Teams that outnumber the elements or the rows, and splits that leave a remainder.
  void add_threads() {
    for (const int threads : {2, 4}) {
      const auto threaded = [&](Case& c) {
        c.threads = threads;
        c.grain = 1;
      };
      for (const std::int64_t length : {1, 3, 1031}) add(alike({length}), threaded);
      add({Shape{3, 347}, Shape{3, 1}}, threaded);
      add({Shape{67, 19}, Shape{19}}, threaded);
    }
  }

  const CaseMaker& maker_;
  Cell cell_;
  std::vector<std::size_t> tensors_;
  std::vector<Case> cases_;
};

Case mixed_case(const CaseMaker& maker, Random& random) {
  const Cell& cell = maker.cell();
  Shape out(1 + random.below(4));
  for (std::int64_t& extent : out) extent = random.between(1, 3);
  out.back() = random.between(1, out.size() > 2 ? 20 : 70);
  InputShapes shapes = {out, out};
  if (random.one_in(2)) shapes = shapes_in_pattern(random.bits(), 3, out, random);
  Case test = maker.make(shapes);
  test.values =
      random.pick({test.values, test.values, Values::special, Values::rare, Values::random});
  test.placement = random.pick({Placement::end, Placement::start});
  for (const std::size_t tensor : tensors_of(cell)) {
    const Layout layout = random.pick(kSparseLayouts);
    if (random.one_in(3) && (tensor != kOutput || !shares_memory(layout)))
      test.layouts[tensor] = layout;
    if (test.placement == Placement::start && random.one_in(2))
      test.skews[tensor] = random.between(1, 16);
  }
  const std::size_t input = random.below(2 * kMaxInputs);
  if (can_run_in_place(cell, test.shapes, input)) test.in_place = input;
  if (is_quantized(cell.out)) test.parameters.rounding = static_cast<Rounding>(random.below(3));
  fit_to(maker.capabilities(), test);
  return test;
}

}  // namespace

Case first_case(const CaseMaker& maker) {
  // It is long enough for a library that splits only large tensors.
  Case test = maker.vector(20'011);
  test.threads = 3;
  test.grain = 1;
  fit_to(maker.capabilities(), test);
  return test;
}

std::vector<Case> path_cases(const CaseMaker& maker) {
  std::vector<Case> cases = mixed_cases(maker, 0);
  std::ranges::move(PathCases(maker).build(), std::back_inserter(cases));
  return cases;
}

std::vector<Case> mixed_cases(const CaseMaker& maker, std::uint64_t seed) {
  constexpr std::size_t kCount = 32;
  Random random(mix(seed, maker.cell()));
  std::vector<Case> cases(kCount);
  std::ranges::generate(cases, [&] { return mixed_case(maker, random); });
  return cases;
}

}  // namespace ew

#include "datasets/sampled_suite.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "core/element.hpp"
#include "core/shapes.hpp"
#include "datasets/axes.hpp"
#include "datasets/quantizations.hpp"
#include "datasets/shape_sets.hpp"

namespace ew {
namespace {

// The longest lists in value_lists.hpp.
constexpr std::int64_t kSpecialCount = 12;
constexpr std::int64_t kLimitCount = 57;

// Kernels that gather awkward layouts into scratch memory do so in tiles of about a page.
constexpr std::int64_t kTileBytes = 4096;

// Threads divide an output at cache lines of up to 256 bytes, so a smaller one may stay whole.
constexpr std::int64_t kSplitBytes = 768;

// Running every length costs its square, so it stops here, in `smoke` and in `full`.
constexpr std::int64_t kEveryLengthInSmoke = 260;
constexpr std::int64_t kEveryLengthInFull = 2048;

class SampledSuite {
 public:
  SampledSuite(bool full, const Cell& cell, const Capabilities& capabilities, std::uint64_t seed)
      : full_(full),
        unary_(is_unary(cell.op)),
        cell_(cell),
        capabilities_(capabilities),
        random_(mix(seed, cell)),
        axes_(cell, capabilities, full ? 3 : 1, random_),
        lengths_(
            lengths_around_vectors(cell, capabilities.vector_bytes, capabilities.loop_elements)) {}

  SampledCases build_sample() && {
    constexpr std::size_t kSetStep = 3;
    add_values(axes_.quantizations().size() > 1 ? random_.below(kSetStep) : 0, kSetStep);
    for (Case& test : cases_) test.from = 1;
    const std::size_t portable = cases_.size();
    return {std::move(cases_), portable};
  }

  SampledCases build() && {
    add_values(0, 1);
    add_every_input();
    const std::size_t portable = cases_.size();
    add_lengths();
    add_special_paths();
    for (std::size_t pass = 0; pass < (full_ ? 6 : 1); ++pass) add_pairwise(pass);
    add_patterns();
    add_tiles();
    add_large();
    // Threaded cases go last, by team size: resizing a thread pool costs more than a case does.
    std::multimap<int, Case*> by_team;
    for (Case& test : cases_) by_team.emplace(test.threads, &test);
    SampledCases list{{}, portable};
    list.cases.reserve(cases_.size());
    for (const auto& [team, test] : by_team) list.cases.push_back(std::move(*test));
    return list;
  }

 private:
  Case& add(InputShapes shapes, const Levels& levels) {
    Case& test = cases_.emplace_back(axes_.make(std::move(shapes), levels, random_));
    fit_to(capabilities_, test);
    return test;
  }

  Case& add_dense(Form form, std::int64_t length, Values values, const Levels& levels) {
    Case& test = add(shapes_in_form(form, {length}), levels);
    test.values = values;
    return test;
  }

  std::int64_t loop() const { return static_cast<std::int64_t>(capabilities_.loop_elements); }

  Levels any_arithmetic() {
    return axes_.sample({kValuesAxis, kQuantizationAxis, kRoundingAxis}, random_);
  }

  Levels any_levels() {
    return axes_.sample({kValuesAxis, kLayoutAxis, kPlacementAxis, kInPlaceAxis, kRangeAxis,
                         kQuantizationAxis, kRoundingAxis},
                        random_);
  }

  // Each kind of values in bulk, under every `step`th set of scales.
  void add_values(std::size_t first, std::size_t step) {
    const bool quantized = has_scales(cell_);
    const std::int64_t bulk = (quantized ? 257 : is_approximate(cell_) ? 4099 : 1031);
    const std::int64_t rounds = !full_ ? 1 : is_approximate(cell_) ? 96 : 32;
    Levels levels{};
    for (std::size_t set = first; set < axes_.quantizations().size(); set += step) {
      levels[kQuantizationAxis] = set;
      for (std::size_t mode = 0; mode < axes_.counts()[kRoundingAxis]; ++mode) {
        levels[kRoundingAxis] = mode;
        add_dense(Form::same, bulk, Values::hard, levels).rounds =
            is_quantized(cell_.a()) ? 1 : rounds;
      }
      levels[kRoundingAxis] = set % axes_.counts()[kRoundingAxis];
      for (const Values values : {Values::ordinary, Values::random}) {
        add_dense(Form::same, bulk, values, levels).rounds = rounds;
      }
      if (set == 0 || full_) {
        add_dense(Form::same, unary_ ? kLimitCount : kLimitCount * kLimitCount, Values::limits,
                  levels);
      }
    }
    add_dense(Form::same, bulk, Values::rare, {}).rounds = rounds;
  }

  void add_every_input() {
    const unsigned width = operand_width(cell_);
    if (!full_ || width > 16) return;
    Levels levels{};
    for (std::size_t set = 0; set < axes_.quantizations().size(); ++set) {
      levels[kQuantizationAxis] = set;
      // Each kind has three sets, and so meets each rounding mode.
      levels[kRoundingAxis] = set / kQuantizationKinds % axes_.counts()[kRoundingAxis];
      add_dense(Form::same, std::int64_t{1} << width, Values::all, levels);
    }
  }

  // Contiguous tensors that end, or start, at a guard page.
  void add_lengths() {
    const std::int64_t every = full_ ? std::min(lengths_.back(), kEveryLengthInFull)
                                     : std::min(2 * loop(), kEveryLengthInSmoke);
    std::vector<std::int64_t> lengths(static_cast<std::size_t>(every) + 1);
    std::iota(lengths.begin(), lengths.end(), 0);
    lengths.insert(lengths.end(), std::upper_bound(lengths_.begin(), lengths_.end(), every),
                   lengths_.end());
    for (const std::int64_t length : lengths) {
      add(shapes_in_form(Form::same, {length}), any_arithmetic());
      add(shapes_in_form(Form::same, {length}), any_arithmetic()).placement = Placement::start;
      if (full_) add(shapes_in_form(Form::same, {length}), any_levels());
      if (!capabilities_.broadcasts) {
        add(shapes_in_form(Form::same, {length}), any_arithmetic()).placement =
            Placement::misaligned;
      }
      if (unary_ || !capabilities_.broadcasts) continue;
      const bool b_first = random_.one_in(2);
      if (full_ || b_first) add(shapes_in_form(Form::scalar_b, {length}), any_arithmetic());
      if (full_ || !b_first) add(shapes_in_form(Form::scalar_a, {length}), any_arithmetic());
    }
  }

  // Every special pair in a tail, and with either input broadcast over a body and a tail.
  void add_special_paths() {
    const std::int64_t count = is_float(cell_.a()) ? kSpecialCount : 8;
    const std::int64_t tail = is_float(cell_.a()) ? 3 : 7;
    add_dense(Form::same, tail, Values::special, any_arithmetic()).rounds =
        (unary_ ? count : count * count) / tail + 1;
    if (unary_) return;
    const std::int64_t lanes =
        std::max(loop(), static_cast<std::int64_t>(capabilities_.vector_bytes) / narrowest(cell_));
    for (const Form form : {Form::scalar_a, Form::scalar_b}) {
      add_dense(form, lanes + count + 1, Values::special, any_arithmetic()).rounds = count;
    }
  }

  void add_pairwise(std::size_t pass) {
    constexpr std::array kTeams = {3, 2, 4, 7, 3, 2};
    const std::size_t first = cases_.size();
    for (Levels levels : pairwise_rows(axes_.counts())) {
      levels[kQuantizationAxis] =
          (levels[kQuantizationAxis] + pass * kQuantizationKinds) % axes_.quantizations().size();
      // The lower of two draws, since long rows cost most and `add_lengths` has run them all.
      const std::size_t choice =
          std::min({random_.below(lengths_.size() - 2), random_.below(lengths_.size() - 2)});
      const std::int64_t columns = lengths_[2 + choice];
      Shape out = {columns < 16 ? random_.between(2, 24) : 2, columns};
      if (levels[kThreadsAxis] != 0 && random_.one_in(3)) {
        out[0] += kSplitBytes / static_cast<std::int64_t>(size_of(cell_.out)) / columns;
      }
      const Case& test = add(shapes_in_form(static_cast<Form>(levels[kFormAxis]), out), levels);
      // Where the form rules out running in place, the row's other pairs still need it.
      if (levels[kInPlaceAxis] != 0 && !test.in_place) add({out, out}, levels);
    }
    for (std::size_t i = first; i < cases_.size(); ++i) {
      if (cases_[i].threads > 1) cases_[i].threads = kTeams[pass];
    }
  }

  void add_patterns() {
    const std::array<InputShapes, 6> degenerate = {{{Shape{}, Shape{}},
                                                    {Shape{3}, Shape{}},
                                                    {Shape{}, Shape{1, 3}},
                                                    {Shape{0, 3}, Shape{3}},
                                                    {Shape{2, 1}, Shape{0}},
                                                    {Shape{2, 0, 3}, Shape{2, 1, 1}}}};
    for (const InputShapes& shapes : degenerate) add(shapes, any_levels());
    for (std::size_t rank = 1; rank <= 4 && !unary_; ++rank) {
      for (InputShapes& shapes : broadcast_patterns(rank, false, 3, random_)) {
        add(std::move(shapes), random_.one_in(2) ? any_levels() : any_arithmetic());
      }
      if (!full_) continue;
      for (InputShapes& shapes : broadcast_patterns(rank, true, lengths_.back() / 4, random_)) {
        add(std::move(shapes), any_levels());
      }
    }
    for (std::size_t rank = 3; rank <= kMaxRank; ++rank) {
      for (int i = 0; i < (full_ ? 12 : 1); ++i) {
        InputShapes shapes = sample_pattern(rank, random_);
        if (unary_) shapes[0] = output_shape(shapes).value();
        add(std::move(shapes), any_levels());
      }
    }
  }

  // An output that crosses a tile, with the inputs in either order; in `full`, in both.
  void add_tiled(Form first, std::int64_t columns, bool gathered) {
    const std::int64_t length = (full_ ? 3 : 1) * kTileBytes / narrowest(cell_);
    for (int order = 0; order < (full_ ? 2 : 1); ++order) {
      const int swapped = full_ ? order : static_cast<int>(random_.below(2));
      const auto form = unary_ || first == Form::same
                            ? Form::same
                            : static_cast<Form>(static_cast<int>(first) + swapped);
      Levels levels = order == 1 ? any_levels() : any_arithmetic();
      levels[kThreadsAxis] = random_.below(axes_.counts()[kThreadsAxis]);
      if (gathered) levels[kLayoutAxis] = 1 + random_.below(axes_.counts()[kLayoutAxis] - 1);
      add(shapes_in_form(form, {length / columns + 1, columns}), levels);
    }
  }

  // Layouts that have to be gathered, long rows against one value, and periodic and repeated
  // operands with short and longer rows.
  void add_tiles() {
    const std::int64_t tile = kTileBytes / narrowest(cell_);
    for (int i = 0; i < (full_ ? 8 : 1); ++i) {
      add_tiled(Form::same, random_.between(2, 40), true);
      add_tiled(Form::column_b, tile / 2 + random_.between(0, 70), false);
      if (unary_) continue;
      add_tiled(Form::row_b, i == 0 ? 3 : random_.between(2, 70), false);
      add_tiled(Form::column_b, random_.between(2, 15), false);
      add_tiled(Form::column_b, random_.between(16, 70), false);
      if (!full_) continue;
      add_tiled(Form::scalar_b, random_.between(2, 70), false);
      add_tiled(Form::row_b, tile + random_.between(1, 70), true);
    }
  }

  // Tensors that a back end splits among threads of its own accord.
  void add_large() {
    const bool chosen =
        cell_.op == Op::add && (cell_.a() == Type::f32 || cell_.a() == Type::qasymm8);
    if (!full_ && !chosen) return;
    constexpr std::int64_t kLong = 90'001;
    const Shape out = random_.pick({Shape{3, kLong}, Shape{kLong, 3}, Shape{1, 3 * kLong}});
    const auto form = static_cast<Form>(random_.below(axes_.counts()[kFormAxis]));
    Case& test = add(shapes_in_form(form, out), any_arithmetic());
    if (capabilities_.threads) test.threads = 3;
  }

  bool full_;
  bool unary_;
  Cell cell_;
  Capabilities capabilities_;
  Random random_;
  Axes axes_;
  std::vector<std::int64_t> lengths_;
  std::vector<Case> cases_;
};

}  // namespace

SampledCases sampled_cases(Sampling sampling, const Cell& cell, const Capabilities& capabilities,
                           std::uint64_t seed) {
  // The sample must differ from the core even when both have the same seed.
  if (sampling == Sampling::sample)
    return SampledSuite(false, cell, capabilities, ~seed).build_sample();
  return SampledSuite(sampling == Sampling::full, cell, capabilities, seed).build();
}

}  // namespace ew

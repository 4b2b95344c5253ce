// One test case. With a seed it determines every byte that a back end is given.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "core/problem.hpp"
#include "datasets/bits.hpp"

namespace ew {

// docs/sweep.md describes each of these. Data depend on the enumerators: new ones go last.
enum class Values { ordinary, random, special, limits, hard, rare, all, grid, constant };
enum class Layout { dense, padded, strided, transposed, repeated };
enum class Placement { end, start, misaligned };
enum class InPlace { no, a, b };

struct ShapePair {
  Shape a = {};
  Shape b = {};  // Empty for unary ops.

  bool operator==(const ShapePair&) const = default;
};

struct Quantizations {
  Quantization a = {}, b = {}, out = {};

  bool operator==(const Quantizations&) const = default;
};

struct Layouts {
  Layout a = Layout::dense, b = Layout::dense, out = Layout::dense;

  bool operator==(const Layouts&) const = default;
};

struct Case {
  Cell cell = {};
  ShapePair shapes = {};
  Values values = Values::ordinary;
  std::int64_t from = 0;    // Where `all` and `grid` start; for other values, which draw.
  std::int64_t rounds = 1;  // Runs of one prepared problem, each on the next data.
  Pair constant = {};       // Every element's inputs, if the values are `constant`.
  Quantizations quantizations = {};
  Rounding rounding = Rounding::half_even;
  Layouts layouts = {};  // An input that is also the output has the output's layout.
  Placement placement = Placement::end;
  InPlace in_place = InPlace::no;
  int threads = 1;
  std::int64_t grain = 0;
  std::optional<Range> range = {};
  std::optional<ShapePair> reshaped_from = {};

  bool operator==(const Case&) const = default;
};

// The most elements that a case's tensor may span, padding included.
inline constexpr std::int64_t kMaxCaseSpan = std::int64_t{1} << 26;

// The values and the arithmetic of `like`, on contiguous tensors of these shapes and one thread.
Case plain_case(const Case& like, const ShapePair& shapes);

// The case for one round, with these inputs for every element.
Case with_constant(Case test, Pair inputs);

// Whether the element sizes and shapes let the output be that input.
bool can_run_in_place(const Cell& cell, const ShapePair& shapes, InPlace input);

// Refuses a case that breaks the semantics or the limit above.
Result<Problem> problem_of(const Case& test);

// What a case with `reshaped_from` is prepared for at first.
Result<Problem> problem_before_reshape(const Case& test);

// Such as "add/f32/2x17,17/special/at=start". It needs no quoting in a shell.
std::string case_id(const Case& test);
Result<Case> parse_case(std::string_view id);

// One shape or two, as an ID spells them: "8x56x1,56x3".
Result<std::vector<Shape>> parse_shapes(std::string_view text);

// Folds the cell into a hash.
std::uint64_t mix(std::uint64_t hash, const Cell& cell);

}  // namespace ew

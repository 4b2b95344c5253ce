// One test case. With a seed it determines every byte that a back end is given.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "core/element.hpp"
#include "core/problem.hpp"

namespace ew {

// docs/sweep.md describes each of these. Data depend on the enumerators: new ones go last.
enum class Values { ordinary, random, special, limits, hard, rare, all, grid, constant };
enum class Layout { dense, padded, strided, transposed, repeated };
enum class Placement { end, start, misaligned };

// The shape of each input. An unused slot is empty, which broadcasts to any shape.
using InputShapes = PerInput<Shape>;

struct Quantizations {
  PerInput<Quantization> inputs = {};
  Quantization out = {};

  bool operator==(const Quantizations&) const = default;
};

struct Layouts {
  PerInput<Layout> inputs = {};
  Layout out = Layout::dense;

  bool operator==(const Layouts&) const = default;
};

struct Case {
  Cell cell = {};
  InputShapes shapes = {};
  Values values = Values::ordinary;
  // Where the values `all` and `grid` start. For other values, each number gives other data.
  std::int64_t from = 0;
  std::int64_t rounds = 1;  // How often the prepared problem is run, each time on the next data.
  Operands constant = {};   // Every element's inputs, if the values are `constant`.
  Quantizations quantizations = {};
  Parameters parameters = {};
  Layouts layouts = {};  // An input that is also the output has the output's layout.
  Placement placement = Placement::end;
  std::optional<std::size_t> in_place = {};  // The input whose memory is also the output's.
  int threads = 1;
  std::int64_t grain = 0;
  std::optional<Range> range = {};
  std::optional<InputShapes> reshaped_from = {};

  bool operator==(const Case&) const = default;
};

// The most elements that a case's tensor may span, padding included.
inline constexpr std::int64_t kMaxCaseSpan = std::int64_t{1} << 26;

// The shapes, without those of the inputs that the cell lacks.
InputShapes shapes_for(const Cell& cell, InputShapes shapes);

// Gives every input of the cell the same shape.
InputShapes same_shapes(const Cell& cell, const Shape& shape);

// The shape to which they all broadcast.
Result<Shape> output_shape(const InputShapes& shapes);

// The bits in the operands of one element, which say how many different ones there are.
unsigned operand_width(const Cell& cell);

// A case with the values, scales and parameters of `like`, on contiguous tensors of these shapes
// and on one thread.
Case plain_case(const Case& like, const InputShapes& shapes);

// The case cut to one round, in which every element has these operands.
Case with_constant(Case test, const Operands& operands);

// Whether the element sizes and shapes let the output be that input.
bool can_run_in_place(const Cell& cell, const InputShapes& shapes, std::size_t input);

// Refuses a case that breaks the semantics or the limit above.
Result<Problem> problem_of(const Case& test);

// The problem that a case with `reshaped_from` is prepared for before it is reshaped.
Result<Problem> problem_before_reshape(const Case& test);

// Such as "add/f32/2x17,17/special/at=start". It needs no quoting in a shell.
std::string case_id(const Case& test);
Result<Case> parse_case(std::string_view id);

// One shape or two, as an ID spells them: "8x56x1,56x3".
Result<std::vector<Shape>> parse_shapes(std::string_view text);

// Folds the cell into a hash.
std::uint64_t mix(std::uint64_t hash, const Cell& cell);

}  // namespace ew

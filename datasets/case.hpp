// One test case. With a seed it determines every byte that a back end is given.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/element.hpp"
#include "core/problem.hpp"
#include "datasets/layer_data.hpp"

namespace ew {

// docs/sweep.md describes each of these. Data depend on the enumerators: new ones go last.
enum class Values {
  ordinary,
  random,
  special,
  limits,
  hard,
  rare,
  all,
  grid,
  constant,
  favoured,
  runs,
  whole,
  recorded,
};
enum class Layout {
  dense,
  padded,
  strided,
  transposed,
  repeated,
  channels_last,
  channels_first,
  swapped,
  sliced,
  expanded,
};
enum class Placement { end, start, misaligned, watched };
enum class OldOutput { poison, zero, one, nan };  // What the output holds before a run.
enum class LeakCheck { none, run, job };

// The shape of each input. An unused slot is empty, which broadcasts to any shape.
using InputShapes = PerInput<Shape>;

// A setting that each input and the output has for itself.
template <class T>
struct PerTensor {
  PerInput<T> inputs = {};
  T out = {};

  // The tensors are numbered with the output after every possible input.
  static constexpr std::size_t kOut = kMaxInputs;
  T& operator[](std::size_t tensor) { return tensor == kOut ? out : inputs[tensor]; }
  const T& operator[](std::size_t tensor) const { return tensor == kOut ? out : inputs[tensor]; }

  bool operator==(const PerTensor&) const = default;
};

using Quantizations = PerTensor<Quantization>;
using Layouts = PerTensor<Layout>;
using Skews = PerTensor<std::int64_t>;

inline constexpr std::size_t kOutput = Layouts::kOut;

// The numbers of the cell's inputs, and then that of its output.
std::vector<std::size_t> tensors_of(const Cell& cell);

inline Type type_of(const Cell& cell, std::size_t tensor) {
  return tensor == kOutput ? cell.out : cell.inputs[tensor];
}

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
  std::optional<std::uint64_t> seed = {};  // If it is set, it takes the place of the run's seed.
  // Unless it is 0, each input's memory repeats after this many elements, so that few results have
  // to be worked out even for a large tensor.
  std::int64_t period = 0;
  Skews skews = {};          // How many elements lie between the start of a page and each tensor.
  bool same_inputs = false;  // Whether b is the very same memory as a.
  bool moved = false;        // Whether every other round has its tensors at other addresses.
  OldOutput old_output = OldOutput::poison;
  // The shapes of another job, with other scales, that is prepared before or after this one. It is
  // run first, and stays alive.
  std::optional<InputShapes> job_before = {}, job_after = {};
  LeakCheck leaks = LeakCheck::none;
  LayerDataId data = 0;  // A layer's own values, which take the place of those that are drawn.

  bool operator==(const Case&) const = default;
};

// The most elements that a case's tensor may span, padding included.
inline constexpr std::int64_t kMaxCaseSpan = std::int64_t{1} << 26;

// The same limit for a case that `is_tiled`.
inline constexpr std::int64_t kMaxTiledSpan = (std::int64_t{1} << 32) - 1;

// Whether the case's output is a repetition of one tile, as tiling.hpp describes.
bool is_tiled(const Case& test);

// The shapes, without those of the inputs that the cell lacks.
InputShapes shapes_for(const Cell& cell, InputShapes shapes);

// Gives every input of the cell the same shape.
InputShapes same_shapes(const Cell& cell, const Shape& shape);

// The shape to which they all broadcast.
Result<Shape> output_shape(const InputShapes& shapes);

// These two take a valid case.
Shape output_shape(const Case& test);
std::int64_t output_count(const Case& test);

// The layout that the tensor really has, which for shared memory is that of its owner.
Layout layout_of(const Case& test, std::size_t tensor);

// The bits in the operands of one element, which say how many different ones there are.
unsigned operand_width(const Cell& cell);

// A case with the values, scales and parameters of `like`, on contiguous tensors of these shapes
// and on one thread.
Case plain_case(const Case& like, const InputShapes& shapes);

// The case cut to one round, in which every element has these operands.
Case with_constant(Case test, const Operands& operands);

// Whether the element sizes and shapes let the output be that input. It is never a condition.
bool can_run_in_place(const Cell& cell, const InputShapes& shapes, std::size_t input);

// Refuses a case that breaks the semantics or the limit above.
Result<Problem> problem_of(const Case& test);

// The problem that a case with `reshaped_from` is prepared for before it is reshaped.
Result<Problem> problem_before_reshape(const Case& test);

// The job with those shapes that a case with `job_before` or `job_after` has beside it.
Case other_job(const Case& test, const InputShapes& shapes);

// Such as "add/f32/2x17,17/special/at=start". It needs no quoting in a shell.
std::string case_id(const Case& test);
Result<Case> parse_case(std::string_view id);

// One shape for each input, or one for all, as an ID spells them: "8x56x1,56x3".
Result<std::vector<Shape>> parse_shapes(std::string_view text);

// Folds the cell into a hash.
std::uint64_t mix(std::uint64_t hash, const Cell& cell);

}  // namespace ew

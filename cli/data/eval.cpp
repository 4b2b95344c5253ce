#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "support/elements.hpp"
#include "validation/harness/evaluate.hpp"

namespace ew::cli {
namespace {

// Prints a contiguous tensor, a row to a line, in a form that -a and -b read back.
void print_tensor(const TensorInfo& tensor, const void* elements) {
  const std::int64_t count = element_count(tensor.shape);
  const std::size_t rank = count == 0 ? 1 : tensor.shape.size();
  fmt::print("{:[<{}}", "", rank);
  for (std::int64_t index = 0; index < count; ++index) {
    const auto ended = static_cast<std::size_t>(
        std::count_if(tensor.strides.begin(), tensor.strides.end(),
                      [&](std::int64_t stride) { return index % stride == 0; }));
    // The innermost stride, 1, divides every index.
    if (index > 0 && ended == 1) fmt::print(", ");
    if (index > 0 && ended > 1) {
      fmt::print("{0:]<{1}},\n{0: <{2}}{0:[<{1}}", "", ended - 1, rank - ended + 1);
    }
    fmt::print("{}", element_text(tensor.type, read_bits(tensor.type, elements, index)));
  }
  fmt::print("{:]<{}}\n", "", rank);
}

}  // namespace

Exit execute(const EvalOptions& options) {
  const Evaluation result = evaluate(options);
  if (!options.output) print_tensor(result.tensor, result.elements.get());
  return kConforms;
}

}  // namespace ew::cli

// The extension module `ewcheck._native`. ewcheck/_native.pyi gives the types.
#include <nanobind/nanobind.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "core/cells.hpp"
#include "python/native/arrays.hpp"
#include "python/native/host.hpp"
#include "validation/harness/selection/own_cases.hpp"

namespace ew::python {
namespace {

nanobind::list describe_cells() {
  nanobind::list cells;
  for (const Cell& cell : kCells) {
    nanobind::list inputs;
    for (const Type type : cell.inputs) inputs.append(name(type));
    cells.append(nanobind::make_tuple(name(cell), name(cell.op), nanobind::tuple(inputs),
                                      name(cell.out), name(cell.overflow), is_comparison(cell.op),
                                      has_flag(cell.op, kClamps), has_flag(cell.op, kHasAlpha)));
  }
  return cells;
}

std::vector<std::string> names_of(const auto& cells) {
  std::vector<std::string> names;
  names.reserve(cells.size());
  for (const Cell& cell : cells) names.push_back(name(cell));
  return names;
}

int run_words(const std::vector<nanobind::bytes>& words) {
  std::vector<std::string> texts;
  texts.reserve(words.size());
  for (const nanobind::bytes& word : words) texts.emplace_back(word.c_str(), word.size());
  return run_hosted_command(std::move(texts));
}

}  // namespace
}  // namespace ew::python

NB_MODULE(_native, module) {
  using namespace ew::python;
  const nanobind::exception<ew::Error> error(module, "Error", PyExc_ValueError);
  module.def("cells", describe_cells);
  module.def("cell_names", [] { return names_of(ew::kCells); });
  module.def("select_cells",
             [](const ew::CaseText& entry) { return names_of(ew::cells_of_entry(entry)); });
  module.def("reference", compute_reference);
  module.def("verify", verify_output);
  module.def("run_command", run_words);
}

#include "validation/harness/selection/own_cases.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/names.hpp"
#include "validation/harness/selection/cells.hpp"
#include "validation/harness/selection/layer_values.hpp"
#include "validation/harness/selection/model.hpp"
#include "validation/harness/selection/scale_options.hpp"
#include "validation/results/layers.hpp"

namespace ew {
namespace {

using Names = std::vector<std::string>;

template <class Parse>
auto parse_given(const CaseText& text, const std::string& key, Parse parse) {
  using Value = decltype(parse(key).value());
  return text.contains(key) ? parse(text.at(key)).value() : std::optional<Value>();
}

Pins parse_pins(const CaseText& text) {
  const auto scale = [&](const char* key) {
    return parse_given(text, key, [&](const std::string& value) {
      return Result(quantization_option(key, value));
    });
  };
  return {parse_given(text, "shape", parse_shapes).value_or(std::vector<Shape>()),
          {scale("qa"), scale("qb")},
          scale("qo"),
          parse_given(text, "rounding", parse_rounding),
          parse_given(text, "alpha",
                      [](const std::string& value) { return Result(alpha_option(value)); }),
          parse_given(text, "clamp",
                      [](const std::string& value) { return Result(clamp_option(value)); })};
}

// What an own case asks of a cell, beyond its op and type.
struct Demands {
  explicit Demands(const CaseText& text)
      : pins(parse_pins(text)),
        type_b(parse_given(text, "type_b", parse_type)),
        out_type(parse_given(text, "out_type", parse_type)),
        overflow(parse_given(text, "overflow", parse_overflow)) {}

  bool scaled() const { return pins.input_scales != Pins().input_scales || pins.out_scale; }

  // As for `eval`, scales make u8, s8 and s16 stand for codes.
  Type meaning(Type type) const { return scaled() ? quantized_form_of(type).value_or(type) : type; }

  Names meaning(Names types) const {
    for (std::string& text : types) {
      if (const Result<Type> type = parse_type(text)) text = name(meaning(*type));
    }
    return types;
  }

  Status check(const Cell& cell) const {
    if (is_unary(cell.op) && (pins.shapes.size() > 1 || pins.input_scales[1] || type_b)) {
      return invalid("it takes one input, so one shape, and no scale or type of b");
    }
    if (pins.shapes.size() > 1 && pins.shapes.size() != cell.inputs.size()) {
      return invalid("give one shape for all inputs, or one for each");
    }
    if (pins.input_scales != Pins().input_scales ? !is_quantized(cell.a())
                                                 : scaled() && !has_scales(cell))
      return invalid("scales are for quantized types");
    if (pins.out_scale && !is_quantized(cell.out))
      return invalid(cell.op == Op::cast ? "its output has no scale"
                                         : "a comparison's output has no scale");
    if (type_b && cell.b() != meaning(*type_b)) return invalid("b has another type");
    if (out_type && cell.out != *out_type && cell.out != meaning(*out_type)) {
      return invalid("the output has another type");
    }
    if (overflow && policy_matters(cell) && cell.overflow != *overflow) {
      return invalid("it has the other overflow policy");
    }
    return problem_of(pinned({cell}, pins)).status();
  }

  Pins pins;
  std::optional<Type> type_b, out_type;
  std::optional<Overflow> overflow;
};

// Refuses `cells` if none meets the demands, with the reason for the one that comes nearest.
void require_any(const std::vector<Cell>& cells, const Demands& demands) {
  const auto meets = [&](const Cell& cell) { return demands.check(cell).ok(); };
  if (cells.empty() || std::any_of(cells.begin(), cells.end(), meets)) return;
  const auto quantized = std::find_if(cells.begin(), cells.end(), [&](const Cell& cell) {
    return demands.scaled() && has_scales(cell);
  });
  const Cell& example = quantized == cells.end() ? cells.front() : *quantized;
  throw Error(
      invalid(fmt::format("cannot select {}: {}", name(example), demands.check(example).reason())));
}

std::vector<Cell> cells_for(const Demands& demands, const Names& ops, const Names& types) {
  const Names meant = demands.meaning(types);
  std::vector<Cell> cells = select_cells({kCells.begin(), kCells.end()}, ops, meant);
  require_any(cells, demands);
  // What the user has named is never dropped in silence.
  for (const std::string& op : ops) require_any(cells_named(cells, {op}, {}), demands);
  for (const std::string& type : meant) require_any(cells_named(cells, {}, {type}), demands);
  std::erase_if(cells, [&](const Cell& cell) { return !demands.check(cell); });
  return cells;
}

// The own case for an entry, and the cells that the entry has before `ops` and `types` narrow them.
Result<std::pair<OwnCase, std::vector<Cell>>> select_entry(CaseText text, const Names& ops,
                                                           const Names& types) {
  try {
    const Demands demands(text);
    const std::vector<Cell> all = cells_of_entry(text);
    const std::string name = text.contains("name") ? text["name"] : "";
    return std::pair(
        OwnCase{name, cells_named(all, ops, demands.meaning(types)), demands.pins, std::move(text)},
        all);
  } catch (const Error& error) {
    return invalid(error.what());
  }
}

CaseText text_of(const OwnCaseRequest& options) {
  const OpOptions& op = options.op_options;
  const std::map<std::string, Text> flags = {{"shape", options.shape},
                                             {"type_b", op.type_b},
                                             {"out_type", op.out_type},
                                             {"qa", op.qa},
                                             {"qb", op.qb},
                                             {"qo", op.qo},
                                             {"overflow", op.overflow},
                                             {"rounding", op.rounding},
                                             {"alpha", op.alpha},
                                             {"clamp", op.clamp}};
  CaseText text;
  for (const auto& [key, value] : flags) {
    if (value) text[key] = *value;
  }
  return text;
}

}  // namespace

std::string OwnCase::pins_text(const char* separator) const {
  Names parts;
  for (const std::string key : {"shape", "qa", "qb", "qo", "rounding", "alpha", "clamp", "data"}) {
    if (text.contains(key)) parts.push_back(key + "=" + text.at(key));
  }
  return fmt::to_string(fmt::join(parts, separator));
}

OwnCase OwnCase::with_defaults(const CaseText& defaults) const {
  OwnCase both = *this;
  both.text.insert(defaults.begin(), defaults.end());
  both.pins = parse_pins(both.text);
  both.pins.data = pins.data;
  return both;
}

std::vector<Cell> cells_of_entry(const CaseText& text) {
  return cells_for(Demands(text), names_in(text, "op"), names_in(text, "type"));
}

OwnCases select_own_cases(const Names& ops, const Names& types, const OwnCaseRequest& options) {
  const CaseText flags = text_of(options);
  const Demands from_flags(flags);
  const bool from_model = options.file && is_model(*options.file);
  if (!from_model && !options.model_inputs.empty())
    throw Error(invalid("--input is for a model; give --cases an .onnx or a .tflite file"));
  if (!options.file) return {{{"", cells_for(from_flags, ops, types), from_flags.pins, flags}}};

  select_cells({kCells.begin(), kCells.end()}, ops, types);  // A slip here is not the file's.
  OwnCases selected;
  const std::filesystem::path path = *options.file;
  const auto take = [&](CaseText text, const UserJson& entry) {
    text.insert(flags.begin(), flags.end());
    auto [own, all_cells] = entry.checked(select_entry(std::move(text), ops, types));
    if (own.cells.empty()) return;
    own.pins.data = read_layer_values(entry, all_cells, own.pins, path.parent_path());
    if (own.pins.data != 0) own.text["data"] = fmt::format("{:016x}", own.pins.data);
    selected.cases.push_back(std::move(own));
  };
  const auto read = [&](UserJson top) { selected.model = read_cases(top, take); };
  if (from_model) {
    const ModelCases model(path, options.model_inputs, true);
    parse_user_json(model.text(), fmt::format("the layers of {}", *options.file), read).check();
  } else {
    read_user_json(path, read).check();
  }
  if (selected.cases.empty()) {
    const std::string coverage =
        selected.model ? fmt::format("\n{}", fmt::join(coverage_lines(*selected.model), "\n")) : "";
    throw Error(
        invalid(fmt::format("nothing selected: {} has no such case{}", *options.file, coverage)));
  }
  return selected;
}

}  // namespace ew

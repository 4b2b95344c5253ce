#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <cmath>

#include "core/names.hpp"
#include "datasets/case.hpp"
#include "reference/ops/record.hpp"
#include "support/elements.hpp"
#include "support/numbers.hpp"

namespace ew {
namespace {

using Text = std::string_view;

constexpr auto kValuesNames =
    std::to_array<Text>({"ordinary", "random", "special", "limits", "hard", "rare", "all", "grid",
                         "constant", "favoured", "runs", "whole", "recorded"});
constexpr auto kLayoutNames =
    std::to_array<Text>({"dense", "padded", "strided", "transposed", "repeated", "channels_last",
                         "channels_first", "swapped", "sliced", "expanded"});
constexpr auto kPlacementNames = std::to_array<Text>({"end", "start", "misaligned", "watched"});
constexpr auto kOldOutputNames = std::to_array<Text>({"poison", "zero", "one", "nan"});
constexpr auto kLeakCheckNames = std::to_array<Text>({"none", "run", "job"});
constexpr auto kAnswerNames = std::to_array<Text>({"no", "yes"});
constexpr auto kInPlaceNames = std::to_array<Text>({"no", kInputNames[0], kInputNames[1]});
constexpr Text kRankZero = "scalar";

// The readers below throw `Error`, which `parse_case` turns into a status.

template <class Enum, class Names>
std::string write_enum(const Names& names, Enum value) {
  return std::string(names[static_cast<std::size_t>(value)]);
}

template <class Enum, class Names>
Enum read_enum(Text kind, const Names& names, Text text) {
  find_named(kind, text, names, [](Text known) { return known; }).status().check();
  return static_cast<Enum>(std::find(names.begin(), names.end(), text) - names.begin());
}

std::vector<Text> split(Text text, char separator) {
  std::vector<Text> parts;
  for (std::size_t end = 0; end != Text::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    parts.push_back(text.substr(0, end));
  }
  return parts;
}

std::vector<Text> read_list(Text text, std::size_t count) {
  std::vector<Text> parts = split(text, ',');
  if (parts.size() == count) return parts;
  throw Error(invalid(fmt::format("'{}' should have {} part(s) between commas", text, count)));
}

template <class Number>
Number read_number(Text text, Number low, Number high) {
  if (const std::optional<Number> number = parse_number(text, low, high)) return *number;
  throw Error(invalid(fmt::format("'{}' is not a number from {} to {}", text, low, high)));
}

std::int64_t read_count(Text text, std::int64_t low = 0) {
  return read_number(text, low, std::int64_t{1} << 32);
}

std::uint64_t read_fingerprint(Text text) {
  std::uint64_t number = 0;
  const char* const begin = text.data();
  const char* const end = begin + text.size();
  if (text.size() == 16 && std::from_chars(begin, end, number, 16).ptr == end) return number;
  throw Error(invalid(fmt::format("'{}' is not 16 hexadecimal digits", text)));
}

std::string write_shapes(const Cell& cell, const InputShapes& shapes) {
  const auto write = [](const Shape& shape) {
    return shape.empty() ? std::string(kRankZero) : fmt::to_string(fmt::join(shape, "x"));
  };
  std::string text = write(shapes[0]);
  for (std::size_t i = 1; i < cell.inputs.size(); ++i) text += "," + write(shapes[i]);
  return text;
}

Shape read_shape(Text extents) {
  Shape shape;
  if (extents == kRankZero) return shape;
  for (const Text extent : split(extents, 'x')) shape.push_back(read_count(extent));
  return shape;
}

InputShapes read_shapes(const Cell& cell, Text text) {
  const std::vector<Text> parts = read_list(text, cell.inputs.size());
  InputShapes shapes;
  std::transform(parts.begin(), parts.end(), shapes.begin(), read_shape);
  return shapes;
}

// A NaN other than the usual one goes by its bits, as "0x7f800001".
std::string write_element_bits(Type type, Bits bits) {
  const bool unusual_nan = std::isnan(to_real(type, bits)) && bits != from_real(type, NAN);
  return unusual_nan ? fmt::format("{:#x}", bits) : element_text(type, bits);
}

Bits read_element_bits(Type type, Text text) {
  const char* const begin = text.data();
  const char* const end = begin + text.size();
  const auto whole = [&](std::from_chars_result read) {
    return read.ec == std::errc() && read.ptr == end;
  };
  if (text.starts_with("0x")) {
    Bits bits = 0;
    if (whole(std::from_chars(begin + 2, end, bits, 16)) && bits <= mask_of(type)) return bits;
  } else if (!is_float(type)) {
    return from_integer(
        type, read_number(text, info(type).min, type == Type::boolean ? 255 : info(type).max));
  } else if (float value = 0; whole(std::from_chars(begin, end, value))) {
    return from_real(type, value);
  }
  throw Error(invalid(fmt::format("'{}' is no {} value", text, name(type))));
}

// A unary op's ID has a layout for b too, which changes nothing.
std::size_t layouts_in_id(const Cell& cell) { return std::max<std::size_t>(cell.inputs.size(), 2); }

std::string write_layouts(const Case& test) {
  std::string text;
  for (std::size_t i = 0; i < layouts_in_id(test.cell); ++i) {
    text += write_enum(kLayoutNames, test.layouts.inputs[i]) + ",";
  }
  return text + write_enum(kLayoutNames, test.layouts.out);
}

void read_layouts(Case& test, Text text) {
  const auto read = [](Text part) { return read_enum<Layout>("layout", kLayoutNames, part); };
  const std::vector<Text> parts = read_list(text, layouts_in_id(test.cell) + 1);
  std::transform(parts.begin(), parts.end() - 1, test.layouts.inputs.begin(), read);
  test.layouts.out = read(parts.back());
}

// A `key=value` part of an ID, which is left out where it has its default.
struct Field {
  Text key;
  std::string (*write)(const Case&);
  void (*read)(Case&, Text);
};

template <std::size_t kInput>
constexpr Field constant_field() {
  return {
      kInputNames[kInput],
      [](const Case& c) { return write_element_bits(c.cell.inputs[kInput], c.constant[kInput]); },
      [](Case& c, Text text) {
        c.constant[kInput] = read_element_bits(c.cell.inputs[kInput], text);
      }};
}

template <std::size_t kTensor>
constexpr Field quantization_field(Text key) {
  return {key,
          [](const Case& c) {
            const Quantization q = c.quantizations[kTensor];
            return fmt::format("{},{}", q.scale, q.zero_point);
          },
          [](Case& c, Text text) {
            using Scale = std::numeric_limits<float>;
            const std::vector<Text> parts = read_list(text, 2);
            c.quantizations[kTensor] = {read_number(parts[0], Scale::min(), Scale::max()),
                                        read_number(parts[1], -128, 255)};
          }};
}

// A field whose values are the `kNames` of an enumeration, or of a bool.
template <auto kMember, const auto& kNames>
constexpr Field named_field(Text key) {
  return {key, [](const Case& c) { return write_enum(kNames, c.*kMember); },
          [](Case& c, Text text) {
            using Value = std::remove_reference_t<decltype(c.*kMember)>;
            c.*kMember = read_enum<Value>("value", kNames, text);
          }};
}

template <std::optional<InputShapes> Case::* kMember>
constexpr Field shapes_field(Text key) {
  return {key,
          [](const Case& c) {
            return c.*kMember ? write_shapes(c.cell, *(c.*kMember)) : std::string();
          },
          [](Case& c, Text text) { c.*kMember = read_shapes(c.cell, text); }};
}

std::string write_skews(const Case& test) {
  std::vector<std::int64_t> skews;
  for (const std::size_t tensor : tensors_of(test.cell)) skews.push_back(test.skews[tensor]);
  return fmt::to_string(fmt::join(skews, ","));
}

void read_skews(Case& test, Text text) {
  const std::vector<std::size_t> tensors = tensors_of(test.cell);
  const std::vector<Text> parts = read_list(text, tensors.size());
  for (std::size_t i = 0; i < parts.size(); ++i)
    test.skews[tensors[i]] = read_number(parts[i], 0, 4096);
}

constexpr auto kFields = std::to_array<Field>({
    constant_field<0>(),
    constant_field<1>(),
    constant_field<2>(),
    {"from", [](const Case& c) { return std::to_string(c.from); },
     [](Case& c, Text text) { c.from = read_count(text); }},
    {"rounds", [](const Case& c) { return std::to_string(c.rounds); },
     [](Case& c, Text text) { c.rounds = read_count(text, 1); }},
    quantization_field<0>("qa"),
    quantization_field<1>("qb"),
    quantization_field<kOutput>("qo"),
    {"rounding", [](const Case& c) { return std::string(name(c.parameters.rounding)); },
     [](Case& c, Text text) { c.parameters.rounding = parse_rounding(text).value(); }},
    {"alpha",
     [](const Case& c) { return c.parameters.alpha ? fmt::format("{}", *c.parameters.alpha) : ""; },
     [](Case& c, Text text) {
       using Alpha = std::numeric_limits<float>;
       c.parameters.alpha = read_number(text, Alpha::lowest(), Alpha::max());
     }},
    {"clamp",
     [](const Case& c) {
       const std::optional<Clamp>& clamp = c.parameters.clamp;
       return clamp ? number_text(clamp->low) + "," + number_text(clamp->high) : "";
     },
     [](Case& c, Text text) {
       const std::vector<Text> parts = read_list(text, 2);
       c.parameters.clamp = {parse_bound(std::string(parts[0])).value(),
                             parse_bound(std::string(parts[1])).value()};
     }},
    {"layout", write_layouts, read_layouts},
    {"at", [](const Case& c) { return write_enum(kPlacementNames, c.placement); },
     [](Case& c, Text text) {
       c.placement = read_enum<Placement>("placement", kPlacementNames, text);
     }},
    {"in_place",
     [](const Case& c) { return write_enum(kInPlaceNames, c.in_place ? *c.in_place + 1 : 0); },
     [](Case& c, Text text) {
       const auto position = read_enum<std::size_t>("input", kInPlaceNames, text);
       c.in_place = position == 0 ? std::nullopt : std::optional(position - 1);
     }},
    {"threads", [](const Case& c) { return std::to_string(c.threads); },
     [](Case& c, Text text) { c.threads = read_number(text, 1, 1024); }},
    {"grain", [](const Case& c) { return std::to_string(c.grain); },
     [](Case& c, Text text) { c.grain = read_count(text); }},
    {"range",
     [](const Case& c) {
       return c.range ? fmt::format("{},{}", c.range->begin, c.range->end) : std::string();
     },
     [](Case& c, Text text) {
       const std::vector<Text> parts = read_list(text, 2);
       c.range = {read_count(parts[0]), read_count(parts[1])};
     }},
    shapes_field<&Case::reshaped_from>("reshaped_from"),
    {"period", [](const Case& c) { return std::to_string(c.period); },
     [](Case& c, Text text) { c.period = read_number(text, 0, 1 << 16); }},
    {"skew", write_skews, read_skews},
    named_field<&Case::same_inputs, kAnswerNames>("same_inputs"),
    named_field<&Case::moved, kAnswerNames>("moved"),
    named_field<&Case::old_output, kOldOutputNames>("old_output"),
    shapes_field<&Case::job_before>("job_before"),
    shapes_field<&Case::job_after>("job_after"),
    named_field<&Case::leaks, kLeakCheckNames>("leaks"),
    {"seed", [](const Case& c) { return c.seed ? std::to_string(*c.seed) : std::string(); },
     [](Case& c, Text text) { c.seed = read_number<std::uint64_t>(text, 0, UINT64_MAX); }},
    {"data", [](const Case& c) { return fmt::format("{:016x}", c.data); },
     [](Case& c, Text text) { c.data = read_fingerprint(text); }},
});

Case read_case(Text id) {
  const std::vector<Text> parts = split(id, '/');
  if (parts.size() < 4) throw Error(invalid("its form is OP/TYPE/SHAPES/VALUES[/KEY=VALUE...]"));
  Case test;
  test.cell = parse_cell(fmt::format("{}/{}", parts[0], parts[1])).value();
  test.shapes = read_shapes(test.cell, parts[2]);
  test.values = read_enum<Values>("kind of values", kValuesNames, parts[3]);
  for (std::size_t i = 4; i < parts.size(); ++i) {
    const std::size_t equals = parts[i].find('=');
    const Field field =
        find_named("key", parts[i].substr(0, equals), kFields, [](const Field& row) {
          return row.key;
        }).value();
    if (equals == Text::npos) throw Error(invalid(fmt::format("'{}' has no value", field.key)));
    field.read(test, parts[i].substr(equals + 1));
  }
  if (test.values == Values::grid && record_of(test.cell.op).hard_inputs.grid == nullptr) {
    throw Error(invalid("only pow has a grid of values"));
  }
  if (test.values == Values::recorded && test.data == 0) {
    throw Error(invalid("recorded values need data="));
  }
  if (test.values != Values::constant && test.constant != Operands{}) {
    throw Error(invalid("only constant values take a=, b= and c="));
  }
  problem_of(test).status().check();
  for (const auto& shapes : {test.reshaped_from, test.job_before, test.job_after}) {
    if (shapes) problem_of(plain_case(test, *shapes)).status().check();
  }
  return test;
}

}  // namespace

std::string case_id(const Case& test) {
  std::string id = fmt::format("{}/{}/{}", name(test.cell), write_shapes(test.cell, test.shapes),
                               write_enum(kValuesNames, test.values));
  const Case defaults{test.cell};
  for (const Field& field : kFields) {
    const std::string value = field.write(test);
    if (value != field.write(defaults)) id += fmt::format("/{}={}", field.key, value);
  }
  return id;
}

Result<std::vector<Shape>> parse_shapes(std::string_view text) {
  try {
    std::vector<Shape> shapes;
    for (const Text part : split(text, ',')) shapes.push_back(read_shape(part));
    if (shapes.size() > kMaxInputs) throw Error(invalid("an op has at most three inputs"));
    return shapes;
  } catch (const Error& error) {
    return invalid(fmt::format("bad shape: {}; write them as 8x56x1,56x3 or scalar", error.what()));
  }
}

Result<Case> parse_case(std::string_view id) {
  try {
    return read_case(id);
  } catch (const Error& error) {
    return invalid(fmt::format("bad case ID: {}", error.what()));
  }
}

}  // namespace ew

#include "validation/harness/selection/layer_values.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/shapes.hpp"
#include "datasets/npy/file.hpp"
#include "support/elements.hpp"

namespace ew {
namespace {

std::vector<char> room_for_values(const TensorInfo& tensor) {
  return std::vector<char>(static_cast<std::size_t>(element_count(tensor.shape)) *
                           size_of(tensor.type));
}

std::vector<char> read_constant(const UserJson& list, const TensorInfo& tensor) {
  const std::vector<UserJson> items =
      list.kind() == UserJson::Kind::array ? list.items() : std::vector{list};
  if (std::ssize(items) != element_count(tensor.shape)) {
    list.fail(fmt::format("it has {} value(s), and the input has shape {}", items.size(),
                          to_string(tensor.shape)));
  }
  std::vector<char> bytes = room_for_values(tensor);
  for (std::int64_t i = 0; const UserJson& item : items) {
    const std::string text =
        item.kind() == UserJson::Kind::string ? item.string() : item.number_text();
    if (!is_element_text(text)) item.fail("it is not a number");
    const Result<Bits> bits = parse_element(tensor.type, text);
    if (!bits) item.fail(fmt::format("{} {}", text, bits.status().reason()));
    write_bits(tensor.type, bytes.data(), i++, *bits);
  }
  return bytes;
}

std::vector<char> read_activation(const UserJson& name, const TensorInfo& tensor,
                                  const std::filesystem::path& folder) {
  npy::Reader file = name.checked(npy::Reader::open(folder / name.string()));
  if (file.header().shape != tensor.shape) {
    name.fail(fmt::format("the file has shape {}, and the input has shape {}",
                          to_string(file.header().shape), to_string(tensor.shape)));
  }
  std::vector<char> bytes = room_for_values(tensor);
  if (const Status status = file.read(tensor.type, bytes.data()); !status)
    name.fail(status.reason());
  return bytes;
}

}  // namespace

LayerDataId read_layer_values(const UserJson& entry, const std::vector<Cell>& cells,
                              const Pins& pins, const std::filesystem::path& folder) {
  LayerData data{cells.front().inputs};
  bool any = false;
  for (const std::string_view key : {"constants", "activations"}) {
    const std::optional<UserJson> values = entry.find(key);
    if (!values || values->kind() == UserJson::Kind::null) continue;
    if (pins.shapes.empty() ||
        std::ranges::count(cells, data.types, &Cell::inputs) != std::ssize(cells)) {
      values->fail("it needs an entry that has a shape, and one type for each input");
    }
    const Problem problem = problem_of(pinned({cells.front()}, pins)).value();
    values->allow_keys({kInputNames.begin(), kInputNames.begin() + data.types.size()});
    for (std::size_t i = 0; i < data.types.size(); ++i) {
      const std::optional<UserJson> value = values->find(kInputNames[i]);
      if (!value) continue;
      any = true;
      if (key == "constants") {
        data.constants[i] = read_constant(*value, problem.inputs[i]);
      } else {
        data.activations[i] = read_activation(*value, problem.inputs[i], folder);
      }
    }
  }
  return any ? keep_layer_data(std::move(data)) : 0;
}

}  // namespace ew

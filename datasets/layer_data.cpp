#include "datasets/layer_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/element.hpp"
#include "support/random.hpp"

namespace ew {
namespace {

std::map<LayerDataId, LayerData> kept_layer_data;

std::uint64_t mix_values(std::uint64_t hash, Type type, const std::vector<char>& bytes) {
  const auto count = static_cast<std::int64_t>(bytes.size() / size_of(type));
  hash = mix(mix(hash, static_cast<unsigned>(type)), static_cast<std::uint64_t>(count));
  for (std::int64_t i = 0; i < count; ++i) hash = mix(hash, read_bits(type, bytes.data(), i));
  return hash;
}

}  // namespace

bool LayerData::has_activations() const {
  return std::ranges::any_of(activations, [](const auto& bytes) { return !bytes.empty(); });
}

LayerDataId keep_layer_data(LayerData data) {
  std::uint64_t hash = 0;
  for (std::size_t i = 0; i < data.types.size(); ++i) {
    hash = mix_values(hash, data.types[i], data.constants[i]);
    hash = mix_values(hash, data.types[i], data.activations[i]);
  }
  return kept_layer_data.try_emplace(hash | 1U, std::move(data)).first->first;
}

const LayerData& layer_data(LayerDataId id) {
  const auto found = kept_layer_data.find(id);
  if (found != kept_layer_data.end()) return found->second;
  throw Error(invalid(fmt::format(
      "no layer has the data {:016x}; give the --cases and --input that the case came from", id)));
}

}  // namespace ew

#include "validation/results/inventory.hpp"

#include "core/names.hpp"
#include "datasets/quantizations.hpp"
#include "validation/child.hpp"
#include "validation/results/json.hpp"

namespace ew {

EW_JSON_FIELDS(BackendInfo, vector_bytes, features, device, devices, threads, ranges, reshapes,
               broadcasts, strides, in_place, loop_elements, true_value, overread_bytes, version,
               library, changed_fp_mode)
EW_JSON_FIELDS(CellOffer, cell, kernel, refusal)

namespace {

Json write_offer(const Offer& offer) {
  Json json = {{"name", offer.name}, {"available", !offer.unavailable}};
  if (offer.unavailable) {
    json["reason"] = *offer.unavailable;
  } else {
    to_json(json, offer.info);
    if (offer.info.rounding) json["rounding"] = name(*offer.info.rounding);
    json["cells"] = offer.cells;
  }
  return json;
}

CellOffer ask_for(Backend& backend, const Cell& cell) {
  const Shape shape = {1024};
  Case test{.cell = cell, .shapes = {shape, is_unary(cell.op) ? Shape{} : shape}};
  test.rounding = backend.info().rounding.value_or(test.rounding);
  Random random(0);
  if (is_quantized(cell.a)) {
    test.quantizations = draw_quantizations(cell, QuantizationKind::realistic, random);
  }
  const auto prepared = backend.prepare(problem_of(test).value(), {});
  return {name(cell), prepared ? (*prepared)->kernel_name() : "", prepared.status().reason()};
}

std::string answer(const BackendEntry& entry, bool with_cells, const Channel& channel) {
  Offer offer{entry.name};
  Result<std::unique_ptr<Backend>> backend = entry.open();
  if (backend) {
    offer.info = (*backend)->info();
    for (std::size_t i = 0; with_cells && i < kCellCount; ++i) {
      channel.send(" ");  // A sign of life, which JSON ignores.
      offer.cells.push_back(ask_for(**backend, kCells[i]));
    }
    std::ignore = backend->release();  // Closing it is one more chance for it to hang.
  } else {
    offer.unavailable = backend.status().reason();
  }
  return json_text(write_offer(offer));
}

}  // namespace

Offer probe_backend(const BackendEntry& entry, bool with_cells, double timeout) {
  const Result<std::string> text = ask_child(
      [&](const Channel& channel) { return answer(entry, with_cells, channel); }, timeout);
  if (!text) return {entry.name, text.status().reason()};
  const Json json = Json::parse(*text);
  if (json.contains("reason")) return {entry.name, json["reason"].get<std::string>()};
  auto info = json.get<BackendInfo>();
  if (json.contains("rounding")) {
    info.rounding = parse_rounding(json["rounding"].get<std::string>()).value();
  }
  return {entry.name, std::nullopt, info, json["cells"]};
}

std::string write_offers(const std::vector<Offer>& offers) {
  Json json = {{"format", "ewcheck-list"}, {"version", 1}};
  for (const Cell& cell : kCells) json["cells"].push_back(name(cell));
  for (const Offer& offer : offers) json["backends"].push_back(write_offer(offer));
  return json_text(json);
}

}  // namespace ew

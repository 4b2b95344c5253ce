#include "validation/results/inventory.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include "datasets/quantizations.hpp"
#include "validation/child.hpp"
#include "validation/results/json.hpp"

namespace ew {

EW_JSON_FIELDS(BackendInfo, vector_bytes, features, device, devices, threads, ranges, reshapes)
EW_JSON_FIELDS(CellOffer, cell, kernel, refusal)

namespace {

Json write_offer(const Offer& offer) {
  Json json = {{"name", offer.name}, {"available", !offer.unavailable}};
  if (offer.unavailable) {
    json["reason"] = *offer.unavailable;
  } else {
    to_json(json, offer.info);
    json["cells"] = offer.cells;
  }
  return json;
}

CellOffer ask_for(Backend& backend, const Cell& cell) {
  const Shape shape = {1024};
  Case test{.cell = cell, .shapes = {shape, is_unary(cell.op) ? Shape{} : shape}};
  Random random(0);
  if (is_quantized(cell.a)) {
    test.quantizations = draw_quantizations(cell, QuantizationKind::realistic, random);
  }
  const auto prepared = backend.prepare(problem_of(test).value(), {});
  return {name(cell), prepared ? (*prepared)->kernel_name() : "", prepared.status().reason()};
}

void answer(const BackendEntry& entry, bool with_cells, const Channel& channel) {
  Offer offer{entry.name};
  const Result<std::unique_ptr<Backend>> backend = entry.open();
  if (backend) {
    offer.info = (*backend)->info();
    for (std::size_t i = 0; with_cells && i < kCellCount; ++i) {
      channel.send(" ");  // A sign of life, which JSON ignores.
      offer.cells.push_back(ask_for(**backend, kCells[i]));
    }
  } else {
    offer.unavailable = backend.status().reason();
  }
  channel.send(json_text(write_offer(offer)));
  _exit(0);  // Closing a back end is one more chance for it to hang.
}

}  // namespace

Offer probe_backend(const BackendEntry& entry, bool with_cells, double timeout) {
  Child child([&](const Channel& channel) { answer(entry, with_cells, channel); });
  std::string text;
  for (Watchdog watchdog;;) {
    if (watchdog.expired(timeout)) {
      return {entry.name, fmt::format("it gave no answer in {} s", timeout)};
    }
    pollfd wait{child.channel().descriptor(), POLLIN, 0};
    if (poll(&wait, 1, Watchdog::kPollInterval.count()) <= 0) continue;
    const std::string part = child.channel().receive();
    if (part.empty()) break;
    text += part;
    watchdog.reset();
  }
  const Json json = Json::parse(text, nullptr, false);
  if (json.is_discarded()) return {entry.name, "it " + child.stop() + " when probed"};
  if (json.contains("reason")) return {entry.name, json["reason"].get<std::string>()};
  return {entry.name, std::nullopt, json.get<BackendInfo>(), json["cells"]};
}

std::string write_offers(const std::vector<Offer>& offers) {
  Json json = {{"format", "ewcheck-list"}, {"version", 1}};
  for (const Cell& cell : kCells) json["cells"].push_back(name(cell));
  for (const Offer& offer : offers) json["backends"].push_back(write_offer(offer));
  return json_text(json);
}

}  // namespace ew

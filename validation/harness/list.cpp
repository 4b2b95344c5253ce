#include "validation/harness/list.hpp"

#include "core/names.hpp"
#include "datasets/quantizations.hpp"
#include "validation/backends/python_host.hpp"
#include "validation/harness/selection/own_cases.hpp"
#include "validation/plugin/catalogue.hpp"
#include "validation/results/json.hpp"

namespace ew {

EW_JSON_FIELDS(BackendInfo, vector_bytes, features, device, devices, threads, ranges, reshapes,
               broadcasts, strides, in_place, clamps, all_cells, loop_elements, true_value,
               overread_bytes, version, library, changed_fp_mode)
EW_JSON_FIELDS(CellListing, cell, kernel, refusal)

namespace {

Json write_listing(const BackendListing& listing) {
  Json json = {{"name", listing.name}, {"available", !listing.unavailable}};
  if (listing.unavailable) {
    json["reason"] = *listing.unavailable;
  } else {
    to_json(json, listing.info);
    if (listing.info.rounding) json["rounding"] = name(*listing.info.rounding);
    if (!listing.info.unclamped_cells.empty())
      json["unclamped_cells"] = listing.info.unclamped_cells;
    if (!listing.info.fixed_options.empty()) json["fixed_options"] = listing.info.fixed_options;
    if (listing.info.least_timeout > 0) json["least_timeout"] = listing.info.least_timeout;
    json["cells"] = listing.cells;
  }
  return json;
}

CellListing ask_for(Backend& backend, const BackendInfo& info, const Cell& cell) {
  if (const Status offered = backend.check_cell(cell); !offered)
    return {name(cell), "", offered.reason()};
  Case test{.cell = cell, .shapes = same_shapes(cell, {1024})};
  Random random(0);
  if (has_scales(cell)) {
    test.quantizations = draw_quantizations(cell, QuantizationKind::realistic, random);
  }
  if (const auto fixed = info.fixed_options.find(name(cell)); fixed != info.fixed_options.end())
    test = pinned(test, OwnCase().with_defaults(fixed->second).pins);
  Problem problem = problem_of(test).value();
  if (is_quantized(cell.out)) {
    problem.parameters.rounding =
        backend.declaration_for(problem).rounding.value_or(Rounding::half_even);
  }
  const auto prepared = backend.prepare(problem, {});
  return {name(cell), prepared ? (*prepared)->kernel_name() : "", prepared.status().reason()};
}

std::string answer(const BackendEntry& entry, bool with_cells, const Channel& channel) {
  BackendListing listing{entry.name};
  Result<std::unique_ptr<Backend>> backend = entry.open();
  if (backend) {
    listing.info = (*backend)->info();
    for (std::size_t i = 0; with_cells && i < kCellCount; ++i) {
      channel.send(" ");  // A sign of life, which JSON ignores.
      listing.cells.push_back(ask_for(**backend, listing.info, kCells[i]));
    }
    std::ignore = backend->release();  // Closing it is one more chance for it to hang.
  } else {
    listing.unavailable = backend.status().reason();
  }
  return json_text(write_listing(listing));
}

}  // namespace

BackendListing probe_backend(const BackendEntry& entry, bool with_cells, double timeout) {
  const Result<std::string> text = ask_child(
      [&](const Channel& channel) { return answer(entry, with_cells, channel); }, timeout);
  if (!text) return {entry.name, text.status().reason()};
  const Json json = Json::parse(*text);
  if (json.contains("reason")) return {entry.name, json["reason"].get<std::string>()};
  auto info = json.get<BackendInfo>();
  if (json.contains("rounding")) {
    info.rounding = parse_rounding(json["rounding"].get<std::string>()).value();
  }
  info.unclamped_cells = json.value("unclamped_cells", info.unclamped_cells);
  info.fixed_options = json.value("fixed_options", info.fixed_options);
  info.least_timeout = json.value("least_timeout", 0.0);
  return {entry.name, std::nullopt, info, json["cells"], entry.origin};
}

std::vector<BackendListing> list_backends(const BackendSettings& settings) {
  std::vector<BackendListing> listings;
  for (const BackendEntry& entry : all_backends(settings).value()) {
    if (!settings.plugins.empty() && entry.origin != Origin::plugin) continue;
    if (entry.origin == Origin::runtime && !python_host()) continue;
    entry.preload();
    listings.push_back(probe_backend(entry, true, kDefaultTimeout));
  }
  return listings;
}

std::string write_listings(const std::vector<BackendListing>& listings) {
  Json json = {{"format", "ewcheck-list"}, {"version", 1}};
  for (const Cell& cell : kCells) json["cells"].push_back(name(cell));
  for (const BackendListing& listing : listings) json["backends"].push_back(write_listing(listing));
  return json_text(json);
}

}  // namespace ew

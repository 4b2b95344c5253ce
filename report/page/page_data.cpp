#include "report/page/page_data.hpp"

#include <cmath>

#include "core/cells.hpp"
#include "report/page/facts.hpp"
#include "report/page/speed.hpp"
#include "report/page/verdicts.hpp"
#include "validation/results/json.hpp"

namespace ew::report {
namespace {

template <class Items, class Convert>
Json json_array(const Items& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

// The same as text. A tree takes several times the memory of its text, so only one item's is kept.
template <class Items, class Convert>
std::string json_array_text(const Items& items, Convert to_text) {
  std::string text = "[";
  for (const auto& item : items) text += (text.size() > 1 ? "," : "") + to_text(item);
  text += ']';
  return text;
}

// Each pair is made a list by name, because the library would turn braced pairs into an object.
Json facts_json(const Facts& facts) {
  return json_array(facts, [](const auto& fact) { return Json::array({fact.first, fact.second}); });
}

// Most of a page's bytes would otherwise be digits that it never shows.
double shortened(double value) { return std::round(value * 1e4) / 1e4; }

// The library writes an infinite error as null.
Json example_json(const Example& example) {
  return {{"index", example.index},
          {"a", example.a},
          {"b", example.b},
          {"c", example.c},
          {"expected", example.expected},
          {"got", example.got},
          {"error", example.error}};
}

Json binades_json(const std::map<int, double>& errors) {
  return json_array(errors, [](const auto& entry) {
    return Json::array({entry.first, shortened(entry.second)});
  });
}

Json cell_json(const RankedCell& ranked) {
  const CellResult& cell = *ranked.cell;
  const Counts& n = cell.counts;
  Json json = {{"cell", cell.cell},
               {"outcome", outcome_name(ranked.outcome)},
               {"counts", {n.passed, n.failed, n.expected, n.unsupported, n.skipped}},
               {"kernels", cell.kernels}};
  if (!cell.declined.empty()) json["declined"] = cell.declined;
  if (!cell.gone.empty()) json["gone"] = cell.gone;
  if (cell.worst) {
    json["worst"] = example_json(cell.worst->example);
    json["worstCase"] = cell.worst->case_id;
  }
  if (!cell.positive.empty()) json["positive"] = binades_json(cell.positive);
  if (!cell.negative.empty()) json["negative"] = binades_json(cell.negative);
  return json;
}

std::string sweep_detail(const Sweep& sweep) {
  const auto describe = [&](const RankedFinding& ranked) {
    const Finding& finding = *ranked.finding;
    return json_line({{"key", sweep.backend.key(finding)},
                      {"cell", finding.cell},
                      {"label", finding.label()},
                      {"cases", finding.cases},
                      {"elements", finding.elements},
                      {"diagnosis", finding.diagnosis},
                      {"detail", finding.detail},
                      {"examples", json_array(finding.examples, example_json)},
                      {"replay", finding.replay},
                      {"files", finding.files},
                      {"severity", name(finding.severity)},
                      {"outcome", outcome_name(ranked.outcome)},
                      {"joined", joined_keys(sweep.backend, finding)},
                      {"grown", finding.grown},
                      {"note", finding.note}});
  };
  std::vector<RankedCell> cells = sweep.cells();
  const std::string unoffered = fold_unoffered(cells);
  return fmt::format(R"({{"facts":{},"cells":{},"unoffered":{},"shortfalls":{},"findings":{}}})",
                     json_line(facts_json(facts_of(sweep))),
                     json_line(json_array(cells, cell_json)), json_line(unoffered),
                     json_line(facts_json(shortfalls_of(sweep))),
                     json_array_text(sweep.findings(), describe));
}

std::string remark_on(const BenchmarkResult& benchmark) {
  if (!benchmark.measured()) {
    return (benchmark.unsupported ? "unsupported: " : "failed: ") + benchmark.error;
  }
  if (benchmark.coarse) return "inexact, coarse";
  return benchmark.inexact ? "inexact" : "";
}

// A row is a list, which is shorter than an object, because each device has thousands of them.
Json row_json(const PeerRating& rated) {
  const BenchmarkResult& b = *rated.benchmark;
  Json row = Json::array({b.backend, b.cell, b.workload, b.kernel, remark_on(b), b.elements,
                          b.bytes, shortened(rated.least), shortened(rated.median)});
  if (rated.peer == nullptr) return row;
  row.push_back(rated.peer->backend);
  row.push_back(remark_on(*rated.peer));
  for (const double ratio : {rated.ratio, rated.low, rated.high}) row.push_back(shortened(ratio));
  return row;
}

Json rating_summary_json(const RatingSummary& row) {
  return {{"backend", row.backend},
          {"workload", row.workload},
          {"count", row.count},
          {"slower", row.slower},
          {"mean", row.mean},
          {"lowest", row.lowest.ratio},
          {"lowestCell", row.lowest.benchmark->cell},
          {"highest", row.highest.ratio}};
}

Json bench_detail(const BenchSet& set) {
  const std::vector<PeerRating> rated = rate_against_peers(set.results);
  std::multimap<bool, RatingSummary> peers_last;
  for (const RatingSummary& row : summarise_ratings(rated, true)) {
    peers_last.emplace(is_peer(set.results, row.backend), row);
  }
  return {
      {"facts", facts_json(facts_of(set))},
      {"standings",
       json_array(peers_last, [](const auto& entry) { return rating_summary_json(entry.second); })},
      {"packed", json_array(rated, row_json)}};
}

Json sweep_summary(const Sweep& sweep) {
  return {{"name", sweep.name},
          {"verdict", verdict_name(verdict_of(sweep))},
          {"complete", sweep.run.complete},
          {"tally", tally_cells(sweep)},
          {"severities", tally_severities(sweep.findings())},
          {"scope", scope_line(sweep)}};
}

Json speed_json(const PeerSpeed& speed) {
  return {{"backend", speed.backend},
          {"count", speed.count},
          {"rate", speed.rate},
          {"ratio", speed.ratio}};
}

Json bench_summary(const BenchSet& set) {
  Json peers = Json::array();
  for (const BenchBackend& backend : set.results.backends) {
    if (backend.peer) peers.push_back(backend.name);
  }
  return {{"name", set.name},
          {"measure", measure_name(set.results.measure)},
          {"emulated", set.timed_under_emulation()},
          {"wrong", wrong_kernels(set.results).size()},
          {"warnings", warnings_of(set)},
          {"peers", peers},
          {"speeds", json_array(peer_speeds(set.results), speed_json)},
          {"overall", json_array(summarise_ratings(rate_against_peers(set.results), false),
                                 rating_summary_json)}};
}

Json device_summary(const DeviceReport& report) {
  return {{"name", report.name},
          {"hardware", hardware_line(report.device)},
          {"verdict", verdict_name(verdict_of(report))},
          {"notes", report.notes},
          {"facts", facts_json(facts_of(report.device))},
          {"sweeps", json_array(report.sweeps, sweep_summary)},
          {"benches", json_array(report.benches, bench_summary)}};
}

}  // namespace

std::string index_json(const std::vector<DeviceReport>& reports) {
  return json_line({{"version", EW_VERSION},
                    {"cells", json_array(kCells, [](const Cell& cell) { return name(cell); })},
                    {"devices", json_array(reports, device_summary)}});
}

std::string detail_json(const DeviceReport& report) {
  return fmt::format(R"({{"sweeps":{},"benches":{}}})",
                     json_array_text(report.sweeps, sweep_detail),
                     json_line(json_array(report.benches, bench_detail)));
}

}  // namespace ew::report

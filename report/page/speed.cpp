#include "report/page/speed.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace ew::report {
namespace {

using NamePair = std::pair<std::string_view, std::string_view>;

PeerRating unrated(const BenchmarkResult& benchmark) {
  if (!benchmark.measured()) return {&benchmark};
  std::vector<double> costs = benchmark.costs;
  std::sort(costs.begin(), costs.end());
  return {&benchmark, costs[0], (costs[(costs.size() - 1) / 2] + costs[costs.size() / 2]) / 2};
}

void compare_with_fastest_peer(const std::vector<const PeerRating*>& peers, PeerRating& own) {
  const PeerRating* best = nullptr;
  for (const PeerRating* peer : peers) {
    if (peer != &own && (best == nullptr || peer->least < best->least)) best = peer;
  }
  if (best == nullptr) return;
  own.peer = best->benchmark;
  own.ratio = best->least / own.least;
  own.low = best->least / own.median;
  own.high = best->median / own.least;
}

PeerSpeed speed_of(const std::string& backend, const BenchResults& results) {
  std::vector<const BenchmarkResult*> own;
  std::map<NamePair, double> least_of_others;
  for (const BenchmarkResult& benchmark : results.benchmarks) {
    if (!benchmark.measured() || benchmark.backend == "copy") continue;
    if (benchmark.backend == backend) {
      own.push_back(&benchmark);
      continue;
    }
    double& least =
        least_of_others.try_emplace({benchmark.cell, benchmark.workload}, INFINITY).first->second;
    least = std::min(least, benchmark.least_cost());
  }
  double log_rates = 0;
  double log_ratios = 0;
  int compared = 0;
  for (const BenchmarkResult* benchmark : own) {
    log_rates += std::log(static_cast<double>(benchmark->bytes) / benchmark->least_cost());
    const auto other = least_of_others.find({benchmark->cell, benchmark->workload});
    if (other == least_of_others.end()) continue;
    log_ratios += std::log(other->second / benchmark->least_cost());
    ++compared;
  }
  const auto mean = [](double logs, int count) { return count > 0 ? std::exp(logs / count) : 0; };
  const auto count = static_cast<int>(own.size());
  return {backend, count, mean(log_rates, count), mean(log_ratios, compared)};
}

}  // namespace

std::vector<PeerSpeed> peer_speeds(const BenchResults& results) {
  std::vector<PeerSpeed> speeds;
  for (const BenchBackend& backend : results.backends) {
    if (backend.peer) speeds.push_back(speed_of(backend.name, results));
  }
  std::erase_if(speeds, [](const PeerSpeed& speed) { return speed.count == 0; });
  return speeds;
}

bool is_peer(const BenchResults& results, const std::string& backend) {
  return std::any_of(
      results.backends.begin(), results.backends.end(),
      [&](const BenchBackend& known) { return known.peer && known.name == backend; });
}

std::vector<const BenchmarkResult*> wrong_kernels(const BenchResults& results) {
  std::vector<const BenchmarkResult*> wrong;
  for (const BenchmarkResult& benchmark : results.benchmarks) {
    if (!benchmark.measured() && !benchmark.unsupported) wrong.push_back(&benchmark);
  }
  return wrong;
}

std::vector<PeerRating> rate_against_peers(const BenchResults& results) {
  std::vector<PeerRating> rated(results.benchmarks.size());
  std::transform(results.benchmarks.begin(), results.benchmarks.end(), rated.begin(), unrated);
  std::map<NamePair, std::vector<const PeerRating*>> peers;
  const auto peers_of = [&](const PeerRating& entry) -> auto& {
    return peers[{entry.benchmark->cell, entry.benchmark->workload}];
  };
  for (const PeerRating& entry : rated) {
    if (entry.least > 0 && is_peer(results, entry.benchmark->backend)) {
      peers_of(entry).push_back(&entry);
    }
  }
  for (PeerRating& entry : rated) {
    if (entry.least > 0 && entry.benchmark->backend != "copy")
      compare_with_fastest_peer(peers_of(entry), entry);
  }
  return rated;
}

std::vector<RatingSummary> summarise_ratings(const std::vector<PeerRating>& rated,
                                             bool by_workload) {
  std::vector<RatingSummary> rows;
  std::map<NamePair, std::size_t> positions;
  for (const PeerRating& entry : rated) {
    if (entry.peer == nullptr) continue;
    const std::string& backend = entry.benchmark->backend;
    const auto workload = by_workload ? entry.benchmark->workload : std::string_view();
    const auto [position, is_new] = positions.try_emplace({backend, workload}, rows.size());
    if (is_new) rows.push_back({backend, std::string(workload), 0, 0, 0, entry, entry});
    RatingSummary& row = rows[position->second];
    ++row.count;
    if (entry.ratio < 1) ++row.slower;
    row.mean += std::log(entry.ratio);
    if (entry.ratio < row.lowest.ratio) row.lowest = entry;
    if (entry.ratio > row.highest.ratio) row.highest = entry;
  }
  for (RatingSummary& row : rows) row.mean = std::exp(row.mean / row.count);
  return rows;
}

}  // namespace ew::report

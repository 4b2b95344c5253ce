#include "cli/bench/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>

#include "support/printable_text.hpp"

namespace ew::cli {
namespace {

using bench::Group;
using bench::Subject;

std::string duration_text(double nanoseconds) {
  if (nanoseconds == 0) return "";
  if (nanoseconds < 1e3) return fmt::format("{:.1f} ns", nanoseconds);
  if (nanoseconds < 1e6) return fmt::format("{:.2f} us", nanoseconds * 1e-3);
  return fmt::format("{:.2f} ms", nanoseconds * 1e-6);
}

std::string figures_heading(Measure measure) {
  if (measure == Measure::timed) {
    return fmt::format("{:>10} {:>7} {:>8} {:>8} {:>8} {:>10}", "time", "spread", "Gelem/s", "GB/s",
                       "of copy", "configure");
  }
  return "instructions  per elem" +
         std::string(measure == Measure::modelled ? "     cycles  per elem" : "");
}

std::string figures(Measure measure, const Group& group, const Subject& subject) {
  const auto elements = static_cast<double>(group.benchmark.problem.all().end);
  if (measure == Measure::timed) {
    return fmt::format("{:>10} {:6.1f}% {:8.2f} {:8.1f} {:7.0f}% {:>10}",
                       duration_text(subject.cost), 100 * subject.spread, elements / subject.cost,
                       static_cast<double>(group.bytes) / subject.cost,
                       100 * group.subjects.back().cost / subject.cost,
                       duration_text(subject.configure_ns));
  }
  std::string text = fmt::format("{:12} {:9.3f}", subject.instructions,
                                 static_cast<double>(subject.instructions) / elements);
  if (measure == Measure::modelled) {
    text += fmt::format(" {:10.0f} {:9.3f}", subject.cost, subject.cost / elements);
  }
  return text;
}

const char* accuracy_note(const Subject& subject) {
  if (subject.coarse) return " (inexact, coarse)";
  return subject.inexact.empty() ? "" : " (inexact)";
}

// Returns the peer that the table compares the subject with, or null.
const Subject* peer_to_compare(const Group& group, const Subject& subject) {
  return subject.status && subject.backend != "copy" ? group.best_peer(subject) : nullptr;
}

}  // namespace

void BenchTable::print_line(const std::string& text) const {
  blame("printing the table", Patience::unlimited);  // A reader may take its time.
  fmt::print(stream, "{}\n", printable_text(text));
  std::fflush(stream);
}

void BenchTable::print_heading() const {
  print_line(fmt::format("{:{}} {}  {:18} kernel", "benchmark", width, figures_heading(measure),
                         "over best peer"));
}

void BenchTable::print_rows(const Group& group) const {
  for (const Subject& subject : group.subjects) {
    if (!subject.status) {
      print_line(fmt::format("{:{}} {}: {}", subject.name, width,
                             subject.status.code() == Code::unsupported ? "unsupported" : "FAILED",
                             subject.status.reason()));
      continue;
    }
    const Subject* peer = peer_to_compare(group, subject);
    print_line(fmt::format(
        "{:{}} {}  {:18} {}{}", subject.name, width, figures(measure, group, subject),
        peer ? fmt::format("{:5.2f}x {}", peer->cost / subject.cost, peer->backend) : "",
        subject.kernel, accuracy_note(subject)));
  }
}

void BenchTable::print_peer_summary(const std::vector<Group>& groups) const {
  using Ratio = std::pair<double, const Group*>;
  std::map<std::pair<std::string, std::string>, std::vector<Ratio>> rows;
  std::size_t key_width = 20;
  for (const Group& group : groups) {
    for (const Subject& subject : group.subjects) {
      const Subject* peer = peer_to_compare(group, subject);
      if (peer == nullptr) continue;
      rows[{subject.backend, group.benchmark.workload}].emplace_back(peer->cost / subject.cost,
                                                                     &group);
      key_width = std::max(key_width, subject.backend.size() + 1 + group.benchmark.workload.size());
    }
  }
  if (rows.empty()) return;
  print_line("");
  print_line(fmt::format("{:{}} cells  geometric mean  lowest", "over the best peer", key_width));
  for (const auto& [key, ratios] : rows) {
    double logs = 0;
    for (const Ratio& ratio : ratios) logs += std::log(ratio.first);
    const Ratio lowest = *std::min_element(ratios.begin(), ratios.end());
    print_line(fmt::format("{:{}} {:5} {:14.2f}x {:6.2f}x {}", key.first + " " + key.second,
                           key_width, ratios.size(),
                           std::exp(logs / static_cast<double>(ratios.size())), lowest.first,
                           name(lowest.second->benchmark.problem.cell)));
  }
}

void BenchTable::print_layer_totals(const std::vector<Group>& groups) const {
  struct Total {
    std::string backend;
    std::size_t layers = 0;
    double cost = 0, shared_cost = 0;
  };
  std::vector<Total> totals;
  std::size_t layers = 0;
  for (const Group& group : groups) {
    if (!group.benchmark.is_layer) continue;
    ++layers;
    totals.resize(group.subjects.size());
    for (std::size_t i = 0; i < totals.size(); ++i) {
      totals[i].backend = group.subjects[i].backend;
      if (!group.subjects[i].status) continue;
      ++totals[i].layers;
      totals[i].cost += group.subjects[i].cost;
    }
  }
  if (layers < 2) return;

  // Totals over different layers cannot be compared, so a second one covers the layers that every
  // back end with a total has measured.
  std::size_t shared = 0;
  for (const Group& group : groups) {
    const auto has = [](const Subject& subject, const Total& total) {
      return subject.status || total.layers == 0;
    };
    if (!group.benchmark.is_layer || !std::ranges::equal(group.subjects, totals, has)) continue;
    ++shared;
    for (std::size_t i = 0; i < totals.size(); ++i) totals[i].shared_cost += group.subjects[i].cost;
  }
  const auto cost_text = [&](double cost) {
    return measure == Measure::timed ? duration_text(cost) : fmt::format("{:.0f}", cost);
  };
  std::size_t name_width = 20;
  for (const Total& total : totals) name_width = std::max(name_width, total.backend.size());
  print_line("");
  print_line(fmt::format("{:{}} {:>12} {:>14}  {}", "total of the layers", name_width, "total",
                         "layers", fmt::format("over the {} that all have", shared)));
  for (const Total& total : totals) {
    print_line(fmt::format("{:{}} {:>12} {:>14}  {}", total.backend, name_width,
                           total.layers == 0 ? "" : cost_text(total.cost),
                           fmt::format("{} of {}", total.layers, layers),
                           total.layers == 0 || shared == 0 ? "" : cost_text(total.shared_cost)));
  }
}

}  // namespace ew::cli

#include "report/files/merge.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/cells.hpp"
#include "report/files/differences.hpp"
#include "support/lists.hpp"
#include "support/printable_text.hpp"
#include "validation/results/layers.hpp"
#include "validation/results/like_for_like.hpp"

namespace ew::report {
namespace {

using Files = std::vector<const StoredFile*>;

const Results& run_of(const StoredFile* file) { return std::get<Results>(file->content); }

[[noreturn]] void refuse(const std::string& reason) {
  throw Error(invalid(printable_text(reason)));
}

void keep_common(std::vector<std::string>& list, const std::vector<std::string>& other) {
  std::erase_if(list, [&](const std::string& item) { return !contains(other, item); });
}

const BackendResult* find_backend(const Results& run, const std::string& name) {
  const auto found = std::ranges::find(run.backends, name, &BackendResult::name);
  return found == run.backends.end() ? nullptr : &*found;
}

// Finds the differences that keep two runs out of one file. The CPU's model may differ, because one
// pool of CI runners often has several models.
Differences differences_between_runs(const Results& x, const Results& y) {
  Differences found;
  found.check("--device label", x.device.label, y.device.label);
  found.check("architecture", x.device.architecture, y.device.architecture);
  found.check("emulation", x.device.emulated, y.device.emulated);
  found.check("ewcheck version", x.ewcheck_version, y.ewcheck_version);
  found.check("compiler", x.compiler, y.compiler);
  found.check("suite version", x.request.suite_version, y.request.suite_version);
  found.check_judging(x.request, y.request);
  found.check_cases(x.request, y.request);
  found.check("--op", x.request.ops, y.request.ops);
  found.check("--type", x.request.types, y.request.types);
  for (const BackendResult& ours : x.backends) {
    const BackendResult* theirs = find_backend(y, ours.name);
    if (theirs == nullptr) continue;
    const std::string its = ours.name + "'s ";
    found.check(its + "number of shards", x.request.shard.count, y.request.shard.count);
    found.check(its + "options", x.request.settings, y.request.settings);
    found.check(its + "vector bits", 8 * ours.vector_bytes, 8 * theirs->vector_bytes);
    found.check(its + "features", ours.features, theirs->features);
    found.check(its + "device", ours.device, theirs->device);
    found.check(its + "version", ours.version, theirs->version);
  }
  return found;
}

// The reason is empty if `file` can join `group`.
std::string why_cannot_join(const Files& group, const StoredFile* file) {
  for (const StoredFile* member : group) {
    const Differences found = differences_between_runs(run_of(member), run_of(file));
    if (!found.any()) continue;
    return fmt::format("{} and {} differ in {}", member->path, file->path, found.text());
  }
  return {};
}

// Returns the files that hold the back end, in the order of their shards. If a shard is missing,
// the error ends with `hint`.
Files shards_of(const std::string& backend, const Files& files, const std::string& hint) {
  std::map<int, const StoredFile*> by_index;
  int count = 0;
  for (const StoredFile* file : files) {
    if (find_backend(run_of(file), backend) == nullptr) continue;
    const Shard shard = run_of(file).request.shard;
    count = shard.count;
    const auto [place, fresh] = by_index.emplace(shard.index, file);
    if (fresh) continue;
    refuse(fmt::format("shard {}/{} of {} is doubled: it is in {} and in {}", shard.index, count,
                       backend, place->second->path, file->path));
  }
  constexpr std::size_t kMostNamed = 8;
  const std::size_t absent = static_cast<std::size_t>(count) - by_index.size();
  std::vector<std::string> names;
  for (int index = 1; names.size() < std::min(absent, kMostNamed); ++index) {
    if (!by_index.contains(index)) names.push_back(fmt::format("{}/{}", index, count));
  }
  if (absent > kMostNamed) names.push_back(fmt::format("and {} more", absent - kMostNamed));
  if (absent > 0) {
    refuse(fmt::format("{} {} of {} {} missing beside {}{}", absent == 1 ? "shard" : "shards",
                       fmt::join(names, ", "), backend, absent == 1 ? "is" : "are",
                       by_index.begin()->second->path, hint));
  }
  Files shards;
  for (const auto& [index, file] : by_index) shards.push_back(file);
  return shards;
}

// The cell's place in the cell table. A cell that only a later release knows comes last.
std::size_t cell_rank(const std::string& cell) {
  static const std::map<std::string, std::size_t> ranks = [] {
    std::map<std::string, std::size_t> all;
    for (const Cell& known : kCells) all.emplace(name(known), all.size());
    return all;
  }();
  const auto found = ranks.find(cell);
  return found == ranks.end() ? kCellCount : found->second;
}

std::vector<CellResult> join_cells(const std::vector<const BackendResult*>& parts) {
  std::map<std::pair<std::size_t, std::string>, CellResult> by_rank;
  for (const BackendResult* part : parts) {
    for (const CellResult& cell : part->cells) {
      const auto [place, fresh] = by_rank.try_emplace({cell_rank(cell.cell), cell.cell}, cell);
      if (fresh) continue;
      place->second.add(cell);
      keep_common(place->second.unseen, cell.unseen);
    }
  }
  std::vector<CellResult> cells;
  for (auto& [rank, cell] : by_rank) {
    if (cell.ran_through()) add_absent(cell.gone, cell.unseen);
    cell.unseen.clear();
    cells.push_back(std::move(cell));
  }
  return cells;
}

void add_finding(Finding& whole, const Finding& more) {
  whole.cases += more.cases;
  whole.elements += more.elements;
  whole.severity = std::min(whole.severity, more.severity);
  add_extents(whole.extent, more.extent);
  add_absent(whole.joined, more.labels());
  std::erase(whole.joined, whole.label());
  whole.intermittent |= more.intermittent;
  whole.expected = whole.expected && more.expected;
  whole.grown = std::max(whole.grown, more.grown);
  if (whole.note.empty()) whole.note = more.note;
  keep_common(whole.diagnosis, more.diagnosis);
}

// A finding, with the shards that have some of it, and its place among its cell's findings there.
struct Share {
  Finding finding;
  std::set<std::size_t> shards;
  std::size_t place = 0;

  void add(const Share& other) {
    add_finding(finding, other.finding);
    shards.insert(other.shards.begin(), other.shards.end());
  }

  // One shard may have seen only a symptom that another has traced to its cause. Findings that one
  // shard has told apart stay apart.
  bool has_symptom(const Share& other) const {
    return contains(finding.joined, other.finding.label()) &&
           std::ranges::find_first_of(shards, other.shards) == shards.end();
  }
};

// As in a whole run, a finding takes its example from the first slice that shows it.
void join_findings_of_cell(std::vector<Share> shares, std::vector<Finding>& findings) {
  sort_stably_by(shares, [](const Share& share) { return share.finding.slice; });
  std::vector<Share> sums;
  for (Share& share : shares) {
    const auto same = std::ranges::find(sums, share.finding.label(),
                                        [](const Share& sum) { return sum.finding.label(); });
    if (same == sums.end()) {
      sums.push_back(std::move(share));
    } else {
      same->add(share);
    }
  }
  for (auto symptom = sums.begin(); symptom != sums.end();) {
    const auto cause =
        std::ranges::find_if(sums, [&](const Share& sum) { return sum.has_symptom(*symptom); });
    if (cause != sums.end()) cause->add(*symptom);
    symptom = cause == sums.end() ? std::next(symptom) : sums.erase(symptom);
  }
  const bool divided = std::ranges::any_of(sums, [&](const Share& sum) {
    return sum.shards.size() > 1 || sum.shards != sums.front().shards;
  });
  sort_stably_by(sums, [&](const Share& sum) {
    return std::pair(divided ? sum.finding.severity : Severity(), sum.place);
  });
  for (Share& sum : sums) findings.push_back(std::move(sum.finding));
}

std::vector<Finding> join_findings(const std::vector<const BackendResult*>& parts) {
  std::map<std::pair<std::size_t, std::string>, std::vector<Share>> by_cell;
  for (std::size_t shard = 0; shard < parts.size(); ++shard) {
    std::map<std::string, std::size_t> seen;
    for (const Finding& finding : parts[shard]->findings) {
      by_cell[{cell_rank(finding.cell), finding.cell}].push_back(
          {finding, {shard}, seen[finding.cell]++});
    }
  }
  std::vector<Finding> findings;
  for (auto& [cell, shares] : by_cell) join_findings_of_cell(std::move(shares), findings);
  return findings;
}

BackendResult join_backend(const std::string& name, const Files& shards) {
  std::vector<const BackendResult*> parts;
  for (const StoredFile* shard : shards) parts.push_back(find_backend(run_of(shard), name));
  BackendResult whole = *parts.front();
  for (std::size_t i = 1; i < parts.size(); ++i) {
    whole.seconds += parts[i]->seconds;
    whole.layers.insert(whole.layers.end(), parts[i]->layers.begin(), parts[i]->layers.end());
  }
  whole.cells = join_cells(parts);
  whole.findings = join_findings(parts);
  whole.count_expected();
  judge_layers(run_of(shards.front()).request, whole);
  return whole;
}

// The joined device names every CPU model, and has only the features that all the machines had.
Device join_devices(const Files& files) {
  Device whole = run_of(files.front()).device;
  std::set<std::string> models;
  for (const StoredFile* file : files) {
    const Device& device = run_of(file).device;
    models.insert(device.cpu);
    keep_common(whole.features, device.features);
    whole.vector_bytes = std::min(whole.vector_bytes, device.vector_bytes);
    whole.cores = std::min(whole.cores, device.cores);
    if (whole.caches != device.caches) whole.caches.clear();
  }
  whole.cpu = fmt::to_string(fmt::join(models, " or "));
  return whole;
}

Results join_runs(const Files& files, const std::string& hint) {
  Results whole = run_of(files.front());
  whole.device = join_devices(files);
  whole.request.shard = {};
  whole.backends.clear();
  std::vector<std::string> names;
  bool one_selection = true;
  for (const StoredFile* file : files) {
    const Results& run = run_of(file);
    whole.started = std::min(whole.started, run.started);
    whole.complete = whole.complete && run.complete;
    whole.request.timeout = std::max(whole.request.timeout, run.request.timeout);
    add_absent(whole.request.settings, run.request.settings);
    one_selection = one_selection && run.request.backends == whole.request.backends;
    for (const BackendResult& backend : run.backends) add_absent(names, {backend.name});
  }
  if (!one_selection) whole.request.backends = names;
  for (const std::string& name : names) {
    whole.backends.push_back(join_backend(name, shards_of(name, files, hint)));
  }
  return whole;
}

bool is_shard(const StoredFile& file) {
  return std::holds_alternative<Results>(file.content) && run_of(&file).request.shard.count > 1;
}

// A shard that seems to be missing from `group` may be among `files`, but with other settings. This
// says how the most similar such shard differs, or returns an empty string if there is none.
std::string explain_nearest_shard(const Files& group, const std::vector<StoredFile>& files) {
  const Results& run = run_of(group.front());
  std::string reason;
  for (const StoredFile& file : files) {
    if (!is_shard(file) || contains(group, &file)) continue;
    if (find_backend(run_of(&file), run.backends.front().name) == nullptr) continue;
    const std::string found = why_cannot_join(group, &file);
    if (!found.empty() && (reason.empty() || found.size() < reason.size())) reason = found;
  }
  return reason.empty() ? "" : "; " + reason;
}

}  // namespace

Results merge_results(const std::vector<StoredFile>& files) {
  Files group;
  for (const StoredFile& file : files) {
    check_same_kind(files.front(), file);
    if (const std::string reason = why_cannot_join(group, &file); !reason.empty()) refuse(reason);
    group.push_back(&file);
  }
  return join_runs(group, "");
}

std::vector<StoredFile> join_shards(std::vector<StoredFile> files) {
  std::vector<Files> groups;  // A file that is not a shard gets a group of its own.
  for (const StoredFile& file : files) {
    const auto home = std::ranges::find_if(groups, [&](const Files& group) {
      return is_shard(file) && is_shard(*group.front()) &&
             run_of(&file).request.backends == run_of(group.front()).request.backends &&
             run_of(&file).request.settings == run_of(group.front()).request.settings &&
             why_cannot_join(group, &file).empty();
    });
    (home == groups.end() ? groups.emplace_back() : *home).push_back(&file);
  }
  std::vector<StoredFile> joined(groups.size());
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const StoredFile& first = *groups[i].front();
    if (is_shard(first))
      joined[i] = {first.path, join_runs(groups[i], explain_nearest_shard(groups[i], files))};
  }
  for (std::size_t i = 0; i < groups.size(); ++i) {
    StoredFile& first = files[static_cast<std::size_t>(groups[i].front() - files.data())];
    if (!is_shard(first)) joined[i] = std::move(first);
  }
  return joined;
}

}  // namespace ew::report

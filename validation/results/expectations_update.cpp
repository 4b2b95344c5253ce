// What `--write-expect` changes in a file of known findings.
#include <fmt/format.h>

#include <functional>

#include "support/lists.hpp"
#include "validation/results/expectations.hpp"

namespace ew {
namespace {

// The extents of a cell's findings in one run, by the keys of their entries.
using ExtentsByKey = std::map<std::string, Extents>;

class CellUpdate {
 public:
  CellUpdate(Expectations& known, const Request& request, const CellCoverage& coverage,
             const BackendResult& backend, const CellResult& cell)
      : known_(known),
        request_(request),
        coverage_(coverage),
        backend_(backend),
        cell_(cell),
        name_(backend.name + "/" + cell.cell),
        conditions_(conditions_of(request, coverage.scope, backend)) {}

  void run() {
    const std::map<std::string, const Finding*> homes = find_entries();
    ExtentsByKey extents;
    for (const auto& [key, finding] : homes) {
      extents[key] = finding->extent;
      std::optional<Scope>& found_by = known_.by_key[key].found_by;
      // The narrowest scope is kept, because then the most later runs can notice the finding go.
      if (!found_by || found_by->includes(coverage_.scope)) found_by = coverage_.scope;
    }
    // The counts of a cell that was cut short would make the next whole run look worse.
    const bool counted = cell_.counts.skipped == 0 && !cell_.parts.empty();
    if (counted) record_counts(extents);
    for (const auto& [key, finding] : homes) record_labels(key, *finding, counted);
  }

 private:
  // Gives each finding an entry of its own. An entry that has its key is best, and next comes one
  // that shares a label with it, so that the user's note stays with the fault.
  std::map<std::string, const Finding*> find_entries() const {
    std::map<std::string, const Finding*> homes;
    std::vector<const Finding*> others;
    for (const Finding& finding : backend_.findings) {
      if (finding.cell != cell_.cell) continue;
      if (known_.by_key.contains(backend_.key(finding))) {
        homes[backend_.key(finding)] = &finding;
      } else {
        others.push_back(&finding);
      }
    }
    const auto labels = known_.labels_in(backend_, cell_.cell);
    for (const Finding* finding : others) {
      const auto shared = std::ranges::find_if(labels, [&](const auto& entry) {
        return !homes.contains(entry.first) && lists_any(*finding, entry.second);
      });
      homes[shared == labels.end() ? backend_.key(*finding) : shared->first] = finding;
    }
    return homes;
  }

  // Labels that another suite, shard or machine may still show are kept.
  void record_labels(const std::string& key, const Finding& finding, bool counted) {
    Expectation& entry = known_.by_key.at(key);
    if (counted && coverage_.whole && entry.extent.size() == 1 &&
        entry.extent.begin()->second.size() == cell_.parts.size()) {
      entry.joins.clear();
    }
    for (const std::string& label : finding.labels()) {
      if (backend_.key(cell_.cell, label) != key) entry.joins.insert(label);
    }
    entry.intermittent |= finding.intermittent;
  }

  void record_counts(const ExtentsByKey& extents) {
    const std::string this_suite = fmt::format("suite {},", request_.suite_version);
    forget([&](const std::string& conditions) { return !conditions.starts_with(this_suite); });
    if (coverage_.whole) return record_whole({cell_.parts, cell_.overread_bytes}, extents);
    record(conditions_of_shard(conditions_, request_.shard), {cell_.parts, cell_.overread_bytes},
           extents);
    join_shards();
  }

  // Once every shard that has some of the cell has written its share, they become one record.
  void join_shards() {
    CellResult whole;
    ExtentsByKey extents;
    for (const int index : coverage_.shards) {
      const std::string shard = conditions_of_shard(conditions_, {index, request_.shard.count});
      const CellRecord* share = known_.find_record(shard, name_);
      if (share == nullptr) return;
      whole.add({.cell = {}, .parts = share->parts, .overread_bytes = share->overread_bytes});
      for (const auto& [key, labels] : known_.labels_in(backend_, cell_.cell)) {
        const auto& recorded = known_.by_key.at(key).extent;
        if (recorded.contains(shard)) add_extents(extents[key], recorded.at(shard));
      }
    }
    record_whole({whole.parts, whole.overread_bytes}, extents);
  }

  void record_whole(const CellRecord& fresh, const ExtentsByKey& extents) {
    const bool offered =
        std::ranges::any_of(fresh.parts, [](const auto& part) { return part.second.checked > 0; });
    forget([&](const std::string& conditions) {
      return conditions.starts_with(conditions_ + ", shard ") ||
             (!offered && conditions == conditions_);
    });
    if (offered) record(conditions_, fresh, extents);
  }

  // The run's parts replace those of other seeds. Parts that it did not have stay as they are.
  void record(const std::string& conditions, const CellRecord& fresh, const ExtentsByKey& extents) {
    std::set<std::string_view> families;
    for (const auto& [name, part] : fresh.parts) families.insert(family_of(name));
    const auto is_replaced = [&](const auto& part) {
      return families.contains(family_of(part.first));
    };
    CellRecord& stored = known_.cells[conditions][name_];
    std::erase_if(stored.parts, is_replaced);
    stored.overread_bytes =
        std::max(fresh.overread_bytes, stored.parts.empty() ? 0 : stored.overread_bytes);
    stored.parts.insert(fresh.parts.begin(), fresh.parts.end());
    add_absent(stored.comments, comments_);

    for (const auto& [key, labels] : known_.labels_in(backend_, cell_.cell)) {
      auto& recorded = known_.by_key.at(key).extent;
      if (!extents.contains(key) && !recorded.contains(conditions)) continue;
      Extents& extent = recorded[conditions];
      std::erase_if(extent, is_replaced);
      for (const auto& [name, part] : fresh.parts) extent[name] = {};
      if (extents.contains(key)) add_extents(extent, extents.at(key));
    }
  }

  // Removes what was recorded of the cell under some conditions, but holds on to its comments.
  void forget(const std::function<bool(const std::string& conditions)>& is_stale) {
    for (auto& [conditions, records] : known_.cells) {
      if (!is_stale(conditions)) continue;
      if (const auto old = records.extract(name_)) add_absent(comments_, old.mapped().comments);
    }
    std::erase_if(known_.cells, [](const auto& group) { return group.second.empty(); });
    for (const auto& [key, labels] : known_.labels_in(backend_, cell_.cell)) {
      std::erase_if(known_.by_key.at(key).extent,
                    [&](const auto& extent) { return is_stale(extent.first); });
    }
  }

  Expectations& known_;
  const Request& request_;
  const CellCoverage& coverage_;
  const BackendResult& backend_;
  const CellResult& cell_;
  std::string name_, conditions_;
  std::vector<std::string> comments_;
};

}  // namespace

std::vector<std::string> Expectations::update(const Request& request, const Coverage& coverage,
                                              const BackendResult& backend) {
  std::vector<std::string> dropped;
  for (const CellResult& cell : backend.cells) {
    const CellCoverage& covered = coverage.at(cell.cell);
    if (covered.whole && cell.ran_through()) {
      for (std::string& key : keys_unseen(covered.scope, backend, cell)) {
        by_key.erase(key);
        dropped.push_back(std::move(key));
      }
    }
    CellUpdate(*this, request, covered, backend, cell).run();
  }
  return dropped;
}

}  // namespace ew

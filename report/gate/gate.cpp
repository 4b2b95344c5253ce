#include "report/gate/gate.hpp"

#include <functional>
#include <tuple>

#include "core/names.hpp"
#include "report/files/differences.hpp"

namespace ew::report {
namespace {

void check_backends_named(const StoredFile& before, const StoredFile& after,
                          const GateRules& rules) {
  std::set<std::string> known;
  const auto add = [&](const auto& content) {
    for (const auto& backend : content.backends) known.insert(backend.name);
  };
  std::visit(add, before.content);
  std::visit(add, after.content);
  for (const std::string& wanted : rules.backends) {
    find_named("back end", wanted, known, std::identity()).status().check();
  }
}

Differences differences_that_forbid_comparing(const StoredFile& before, const StoredFile& after) {
  Differences found;
  if (const auto* const run = std::get_if<Results>(&before.content)) {
    Request request = std::get<Results>(after.content).request;
    request.seed = run->request.seed;  // A finding's key is the same under every seed.
    found.check_judging(run->request, request);
    found.check_cases(run->request, request);
  } else {
    found.check_measuring(std::get<BenchResults>(before.content),
                          std::get<BenchResults>(after.content));
  }
  return found;
}

Differences differences_between_builds(const StoredFile& before, const StoredFile& after) {
  Differences found;
  std::visit(
      [&]<class Content>(const Content& x) {
        const auto& y = std::get<Content>(after.content);
        found.check("ewcheck version", x.ewcheck_version, y.ewcheck_version);
        found.check("compiler", x.compiler, y.compiler);
        found.check("CPU model", x.device.cpu, y.device.cpu);
        for (const auto& ours : x.backends) {
          for (const auto& theirs : y.backends) {
            if (ours.name != theirs.name) continue;
            found.check(ours.name + "'s version", ours.version, theirs.version);
            found.check(ours.name + "'s vector bits", 8 * ours.vector_bytes,
                        8 * theirs.vector_bytes);
            found.check(ours.name + "'s features", ours.features, theirs.features);
          }
        }
      },
      before.content);
  return found;
}

}  // namespace

GateVerdict compare(const StoredFile& before, const StoredFile& after, const GateRules& rules) {
  check_same_kind(before, after);
  for (const StoredFile* file : {&before, &after}) {
    if (!is_complete(*file))
      throw Error(invalid(file->path + " is incomplete: its run was interrupted"));
  }
  check_backends_named(before, after, rules);
  const Differences forbidding = differences_that_forbid_comparing(before, after);
  if (forbidding.any() && !rules.force) {
    throw Error(invalid(
        fmt::format("{} and {} cannot be compared: they differ in {}; --force compares them anyway",
                    before.path, after.path, forbidding.text())));
  }

  GateVerdict verdict = std::holds_alternative<Results>(before.content)
                            ? compare_conformance(std::get<Results>(before.content),
                                                  std::get<Results>(after.content), rules)
                            : compare_benchmarks(std::get<BenchResults>(before.content),
                                                 std::get<BenchResults>(after.content), rules);
  std::ranges::sort(verdict.changes, {}, [](const Change& change) {
    const bool is_finding = change.kind <= ChangeKind::grown;
    return std::tuple(!change.fails(), is_finding ? ChangeKind::new_finding : change.kind,
                      change.severity, change.kind, -change.size, std::string_view(change.name));
  });
  if (verdict.compared == 0 && verdict.why_inconclusive.empty())
    verdict.why_inconclusive = "nothing was compared";
  if (forbidding.any())
    verdict.notes.push_back("Forced: the files differ in " + forbidding.text() + ".");
  if (const Differences builds = differences_between_builds(before, after); builds.any()) {
    verdict.causes.push_back("the files differ in " + builds.text());
  }
  return verdict;
}

}  // namespace ew::report

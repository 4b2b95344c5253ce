#include "validation/results/junit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/printable_text.hpp"
#include "validation/results/json.hpp"
#include "validation/results/ranking.hpp"

namespace ew {
namespace {

// Escapes text for an attribute or for content. XML 1.0 cannot hold most control characters, U+FFFE
// or U+FFFF, even as references.
std::string xml_text(const std::string& bytes) {
  const std::string text = printable_text(as_utf8(bytes), "\t\n\r");
  std::string xml;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if (std::string_view("&<>\"'\t\n\r").find(text[i]) != std::string_view::npos) {
      xml += fmt::format("&#{};", byte);
    } else if (text.compare(i, 3, "\uFFFE") == 0 || text.compare(i, 3, "\uFFFF") == 0) {
      xml += "\uFFFD";
      i += 2;
    } else {
      xml += text[i];
    }
  }
  return xml;
}

// Escapes each line apart, so that a line that is not UTF-8 does not change how the others read.
std::string xml_lines(const std::vector<std::string>& lines) {
  std::string xml;
  for (const std::string& line : lines) xml += xml_text(line) + "\n";
  return xml;
}

struct JunitTest {
  std::string name;
  std::string outcome = {};  // "failure", "error" or "skipped"; empty if it passed.
  std::string message = {};
  std::vector<std::string> details = {}, output = {};
  std::string severity = {};  // That of the worst finding that fails it.
};

void add_details(const BackendResult& backend, const Finding& finding,
                 std::vector<std::string>& lines) {
  lines.push_back(fmt::format("{} in {} case(s) (severity {})", backend.key(finding), finding.cases,
                              name(finding.severity)));
  if (!finding.grown.empty()) lines.push_back("  known, but it has grown: " + finding.grown);
  for (const std::string& key : joined_keys(backend, finding)) {
    lines.push_back("  also has the key " + key);
  }
  if (!finding.note.empty()) lines.push_back("  note: " + finding.note);
  for (const std::string& phrase : finding.diagnosis) lines.push_back("  " + phrase);
  lines.push_back("  " + finding.detail);
  for (const Example& example : finding.examples) {
    lines.push_back(fmt::format("  [{}] {}: expected {}, got {}", example.index,
                                example.inputs_text(), example.expected, example.got));
  }
  lines.push_back("  replay: " + finding.replay);
}

std::string keys_with(Outcome outcome, const BackendResult& backend, const RankedCell& cell) {
  std::vector<std::string> keys;
  for (const RankedFinding& ranked : cell.findings) {
    if (ranked.outcome == outcome) keys.push_back(backend.key(*ranked.finding));
  }
  return fmt::to_string(fmt::join(keys, ", "));
}

// Returns the cell's test with all its text, but with no outcome yet.
JunitTest describe_test(const BackendResult& backend, const RankedCell& cell) {
  const Counts& counts = cell->counts;
  JunitTest test{cell->cell};
  test.output.push_back(fmt::format("{} passed, {} failed, {} expected, {} unsupported, {} skipped",
                                    counts.passed, counts.failed, counts.expected,
                                    counts.unsupported, counts.skipped));
  if (counts.skipped > 0) test.output.push_back(skipped_text(*cell.cell));
  for (const std::string& key : cell->gone) test.output.push_back("gone: " + key);
  for (const RankedFinding& ranked : cell.findings) {
    const bool fails = ranked.outcome == Outcome::failed;
    if (fails && test.severity.empty()) test.severity = name(ranked->severity);
    add_details(backend, *ranked.finding, fails ? test.details : test.output);
  }
  if (!cell->less_checked.empty()) test.details.push_back("less checked: " + cell->less_checked);
  return test;
}

JunitTest test_of(const BackendResult& backend, const RankedCell& cell, bool require_all) {
  JunitTest test = describe_test(backend, cell);
  const auto settle = [&](const char* outcome, std::string message) {
    test.outcome = outcome;
    test.message = std::move(message);
    return test;
  };
  const auto keys = [&](Outcome outcome) { return keys_with(outcome, backend, cell); };
  const Counts& counts = cell->counts;
  const std::string unchecked =
      counts.skipped > 0 ? skipped_text(*cell.cell) : "unsupported: " + cell->declined;
  if (!test.severity.empty()) return settle("failure", keys(Outcome::failed));
  if (!cell->less_checked.empty()) return settle("failure", test.details.back());
  if (require_all && cell->required && counts.unsupported + counts.skipped > 0)
    return settle("failure", unchecked);
  switch (cell.outcome) {
    case Outcome::failed: return settle("failure", test.output.front());
    case Outcome::skipped: return settle("error", skipped_text(*cell.cell));
    case Outcome::tolerated:
      return settle("skipped", "below --fail-on, so it does not fail: " + keys(Outcome::tolerated));
    case Outcome::expected: return settle("skipped", "expected: " + keys(Outcome::expected));
    case Outcome::unsupported: return settle("skipped", unchecked);
    case Outcome::partial:
    case Outcome::passed: break;
  }
  return test;
}

std::vector<JunitTest> tests_of(const Results& results, const BackendResult& backend,
                                bool require_all) {
  std::vector<RankedCell> cells = rank_cells(backend, results.request);
  const bool lacks_required = std::ranges::any_of(cells, [](const RankedCell& cell) {
    return cell.outcome == Outcome::unsupported && cell->required;
  });
  const std::string unoffered = fold_unoffered(cells);
  std::vector<JunitTest> tests;
  tests.reserve(cells.size() + 2);
  for (const RankedCell& cell : cells) tests.push_back(test_of(backend, cell, require_all));
  if (!unoffered.empty()) {
    tests.push_back(
        {"not offered", require_all && lacks_required ? "failure" : "skipped", unoffered});
  }
  if (!results.complete) tests.push_back({"complete", "error", "the run was interrupted"});
  return tests;
}

std::ptrdiff_t count_with(const char* outcome, const std::vector<JunitTest>& tests) {
  return std::ranges::count(tests, outcome, &JunitTest::outcome);
}

// This leaves out `skipped`, which Jenkins' xUnit schema allows on a suite but not on the root.
std::string totals_xml(const std::vector<JunitTest>& tests) {
  return fmt::format(R"(tests="{}" failures="{}" errors="{}")", tests.size(),
                     count_with("failure", tests), count_with("error", tests));
}

std::string test_xml(const std::string& backend, const JunitTest& test) {
  std::string xml = fmt::format("    <testcase classname=\"{}\" name=\"{}\">\n", xml_text(backend),
                                xml_text(test.name));
  if (!test.outcome.empty()) {
    const std::string type = test.severity.empty() ? "" : " type=\"" + test.severity + "\"";
    xml += fmt::format("      <{0} message=\"{1}\"{2}>{3}</{0}>\n", test.outcome,
                       xml_text(test.message), type, xml_lines(test.details));
  }
  return xml + "      <system-out>" + xml_lines(test.output) + "</system-out>\n    </testcase>\n";
}

std::string properties_xml(const Results& results) {
  const Request& request = results.request;
  const std::map<std::string, std::string> properties = {
      {"ewcheck", results.ewcheck_version},
      {"device", results.device.label},
      {"suite", request.suite},
      {"seed", std::to_string(request.seed)},
      {"shard", fmt::format("{}/{}", request.shard.index, request.shard.count)},
      {"contract", request.contract},
      {"fail-on", std::string(name(request.fail_on))},
      {"against", request.oracle}};
  std::string xml = "    <properties>\n";
  for (const auto& [name, value] : properties) {
    xml += fmt::format("      <property name=\"{}\" value=\"{}\"/>\n", name, xml_text(value));
  }
  return xml + "    </properties>\n";
}

}  // namespace

std::string write_junit(const Results& results, bool require_all) {
  std::string suites;
  std::vector<JunitTest> all;
  for (const BackendResult& backend : results.backends) {
    const std::vector<JunitTest> tests = tests_of(results, backend, require_all);
    suites += fmt::format("  <testsuite name=\"{}\" {} skipped=\"{}\" time=\"{:.3f}\">\n{}",
                          xml_text(backend.name), totals_xml(tests), count_with("skipped", tests),
                          backend.seconds, properties_xml(results));
    for (const JunitTest& test : tests) suites += test_xml(backend.name, test);
    suites += "  </testsuite>\n";
    all.insert(all.end(), tests.begin(), tests.end());
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"ewcheck\" {}>\n{}"
      "</testsuites>\n",
      totals_xml(all), suites);
}

}  // namespace ew

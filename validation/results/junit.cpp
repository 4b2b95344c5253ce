#include "validation/results/junit.hpp"

#include <fmt/format.h>

#include "validation/results/json.hpp"

namespace ew {
namespace {

// Escapes text for an attribute or for content. XML 1.0 cannot hold most control characters, U+FFFE
// or U+FFFF, even as references.
std::string xml_text(const std::string& bytes) {
  const std::string text = as_utf8(bytes);
  std::string xml;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if (std::string_view("&<>\"'\t\n\r").find(text[i]) != std::string_view::npos) {
      xml += fmt::format("&#{};", byte);
    } else if (byte < ' ') {
      xml += fmt::format("\\x{:02x}", byte);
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
};

void add_details(const std::string& key, const Finding& finding, std::vector<std::string>& lines) {
  lines.push_back(fmt::format("{} in {} case(s)", key, finding.cases));
  if (!finding.note.empty()) lines.push_back("  note: " + finding.note);
  for (const std::string& phrase : finding.diagnosis) lines.push_back("  " + phrase);
  lines.push_back("  " + finding.detail);
  for (const Example& example : finding.examples) {
    lines.push_back(fmt::format("  [{}] a = {}{}{}: expected {}, got {}", example.index, example.a,
                                example.b.empty() ? "" : ", b = ", example.b, example.expected,
                                example.got));
  }
  lines.push_back("  replay: " + finding.replay);
}

JunitTest test_of(const BackendResult& backend, const CellResult& cell, bool require_all) {
  const Counts& counts = cell.counts;
  JunitTest test{cell.cell};
  test.output.push_back(fmt::format("{} passed, {} failed, {} expected, {} unsupported, {} skipped",
                                    counts.passed, counts.failed, counts.expected,
                                    counts.unsupported, counts.skipped));
  for (const std::string& key : cell.gone) test.output.push_back("gone: " + key);
  std::vector<std::string> fresh;
  std::vector<std::string> known;
  for (const Finding& finding : backend.findings) {
    if (finding.cell != cell.cell) continue;
    const std::string key = backend.key(finding);
    (finding.expected ? known : fresh).push_back(key);
    add_details(key, finding, finding.expected ? test.output : test.details);
  }
  const std::string unchecked = counts.skipped > 0
                                    ? fmt::format("{} case(s) were not run", counts.skipped)
                                    : "unsupported: " + cell.declined;
  const auto settle = [&](const char* outcome, std::string message) {
    test.outcome = outcome;
    test.message = std::move(message);
    return test;
  };
  if (!fresh.empty()) return settle("failure", fmt::to_string(fmt::join(fresh, ", ")));
  if (require_all && counts.unsupported + counts.skipped > 0) return settle("failure", unchecked);
  if (!known.empty()) return settle("skipped", fmt::format("expected: {}", fmt::join(known, ", ")));
  return counts.passed == 0 || counts.skipped > 0 ? settle("skipped", unchecked) : test;
}

std::string totals_xml(const std::vector<JunitTest>& tests) {
  std::map<std::string, int> count;
  for (const JunitTest& test : tests) ++count[test.outcome];
  return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}")", tests.size(),
                     count["failure"], count["error"], count["skipped"]);
}

std::string test_xml(const std::string& backend, const JunitTest& test) {
  std::string xml = fmt::format("    <testcase classname=\"{}\" name=\"{}\">\n", xml_text(backend),
                                xml_text(test.name));
  if (!test.outcome.empty()) {
    xml += fmt::format("      <{0} message=\"{1}\">{2}</{0}>\n", test.outcome,
                       xml_text(test.message), xml_lines(test.details));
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
    std::vector<JunitTest> tests;
    tests.reserve(backend.cells.size() + 1);
    for (const CellResult& cell : backend.cells) {
      tests.push_back(test_of(backend, cell, require_all));
    }
    if (!results.complete) tests.push_back({"complete", "error", "the run was interrupted"});
    suites +=
        fmt::format("  <testsuite name=\"{}\" {} time=\"{:.3f}\">\n{}", xml_text(backend.name),
                    totals_xml(tests), backend.seconds, properties_xml(results));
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

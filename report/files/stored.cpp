#include "report/files/stored.hpp"

#include <fmt/core.h>

#include "report/files/read.hpp"

namespace ew::report {
namespace {

constexpr std::string_view kBenchFormat = "ewcheck-bench";
constexpr int kBenchVersion = 1;

std::optional<UserJson> member_of(const std::optional<UserJson>& json, std::string_view key) {
  return json && json->kind() == UserJson::Kind::object ? json->find(key) : std::nullopt;
}

std::variant<Results, BenchResults> read_content(UserJson top) {
  const std::optional<UserJson> context = member_of(top, "context");
  const std::string format = read_text(member_of(context.value_or(top), "format"));
  if (!context && format == kResultsFormat) {
    top.check_format(kResultsFormat, kResultsVersion);
    return read_conformance(top);
  }
  if (context && format == kBenchFormat) {
    context->check_format(kBenchFormat, kBenchVersion);
    return read_benchmarks(top);
  }
  const std::string what = !format.empty() ? fmt::format("its format is '{:.100}'", format)
                           : member_of(top, "benchmarks") ? "it is plain Google Benchmark output"
                                                          : "it names no format";
  top.fail("not a file of `ewcheck run --json` or `ewcheck bench --json`: " + what);
}

}  // namespace

Stored read_stored(const std::string& path) {
  Stored stored{path, {}};
  read_user_json(path, [&](UserJson top) { stored.content = read_content(top); }).check();
  return stored;
}

}  // namespace ew::report

#include "report/files/stored.hpp"

#include <fmt/format.h>

#include <future>

#include "support/cpu.hpp"
#include "support/files.hpp"
#include "support/printable_text.hpp"

namespace ew::report {
namespace {

std::optional<UserJson> member_of(const std::optional<UserJson>& json, std::string_view key) {
  return json && json->kind() == UserJson::Kind::object ? json->find(key) : std::nullopt;
}

std::variant<Results, BenchResults> read_content(UserJson top) {
  const std::optional<UserJson> context = member_of(top, "context");
  const std::optional<UserJson> named = member_of(context.value_or(top), "format");
  const std::string format = named ? named->string() : "";
  if (!context && format == kResultsFormat) return read_results(top);
  if (context && format == kBenchFormat) return read_benchmarks(top);
  const std::string what = !format.empty() ? fmt::format("its format is '{:.100}'", format)
                           : member_of(top, "benchmarks") ? "it is plain Google Benchmark output"
                                                          : "it names no format";
  top.fail("not a file of `ewcheck run --json` or `ewcheck bench --json`: " + what);
}

}  // namespace

std::string_view kind_of(const StoredFile& file) {
  const auto* const benchmarks = std::get_if<BenchResults>(&file.content);
  return benchmarks != nullptr ? measure_name(benchmarks->measure) : "conformance";
}

void check_same_kind(const StoredFile& x, const StoredFile& y) {
  if (kind_of(x) == kind_of(y)) return;
  throw Error(invalid(fmt::format("{} has {} results, and {} has {} ones", x.path, kind_of(x),
                                  y.path, kind_of(y))));
}

std::string read_stored_text(const std::string& path) {
  return read_file(path, kMaxUserJsonBytes).value();
}

StoredFile parse_stored(const std::string& path, std::string_view text) {
  StoredFile stored{path, {}};
  const Status status =
      parse_user_json(text, path, [&](UserJson top) { stored.content = read_content(top); });
  // The reason may quote text from the file, which must not reach the terminal as it is.
  if (!status) throw Error(invalid(printable_text(status.reason())));
  return stored;
}

StoredFile read_stored(const std::string& path) {
  return parse_stored(path, read_stored_text(path));
}

std::vector<StoredFile> read_all_stored(const std::vector<std::string>& paths) {
  // Each thread holds a whole file, and as much again for its values.
  const auto threads = static_cast<std::size_t>(std::min(usable_cores(), 8));
  std::vector<std::future<StoredFile>> begun;
  std::vector<StoredFile> files;
  while (files.size() < paths.size()) {
    // One more file is begun than there are cores, since a small file may wait behind a large one.
    if (begun.size() < paths.size() && begun.size() <= files.size() + threads) {
      begun.push_back(std::async(std::launch::async, read_stored, paths[begun.size()]));
    } else {
      files.push_back(begun[files.size()].get());
    }
  }
  return files;
}

}  // namespace ew::report

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "report/files/read.hpp"
#include "support/numbers.hpp"

namespace ew::report {
namespace {

// For whole numbers that are too large for a double, or are keys.
template <class Number>
Number parse_whole(UserJson place, std::string_view text) {
  using Limits = std::numeric_limits<Number>;
  if (const std::optional<Number> number = parse_number(text, Limits::min(), Limits::max()))
    return *number;
  place.fail(fmt::format("'{:.100}' is not a whole number in range", text));
}

double read_amount(UserJson json) {
  if (json.number() < 0) json.fail("it cannot be negative");
  return json.number();
}

double read_error(UserJson json) {
  return json.kind() == UserJson::Kind::string && json.string() == "inf" ? INFINITY
                                                                         : read_amount(json);
}

Example read_example(UserJson json) {
  return {read_count(json.at("index")), json.at("a").string(),   json.at("b").string(),
          json.at("expected").string(), json.at("got").string(), read_error(json.at("error"))};
}

std::map<int, double> read_binades(UserJson json) {
  std::map<int, double> errors;
  for (const UserJson member : json.members()) {
    errors[parse_whole<std::int16_t>(member, member.key())] = read_error(member);
  }
  return errors;
}

CellResult read_cell(UserJson json) {
  const std::vector<std::string> kernels = read_texts(json.at("kernels"));
  const auto count = [counts = json.at("counts")](const char* key) {
    return read_count(counts.at(key));
  };
  CellResult cell{.cell = json.at("cell").string(),
                  .kernels = {kernels.begin(), kernels.end()},
                  .counts = {count("passed"), count("failed"), count("unsupported"),
                             count("skipped"), count("expected")},
                  .declined = read_text(json.find("declined")),
                  .digest = read_text(json.find("digest")),
                  .gone = read_texts(json.find("gone")),
                  .unseen = read_texts(json.find("unseen"))};
  if (const double error = read_error(json.at("worst_error")); error > 0) {
    cell.worst.emplace();
    if (const std::optional<UserJson> worst = json.find("worst")) {
      cell.worst = {worst->at("case_id").string(), read_example(worst->at("example"))};
    }
    cell.worst->example.error = error;
  }
  if (const std::optional<UserJson> binades = json.find("binades")) {
    cell.positive = read_binades(binades->at("positive"));
    cell.negative = read_binades(binades->at("negative"));
  }
  return cell;
}

Finding read_finding(UserJson json) {
  const std::optional<UserJson> slice = json.find("slice");
  return {.cell = json.at("cell").string(),
          .cause = json.at("cause").string(),
          .kind = json.at("kind").string(),
          .cases = read_count(json.at("cases")),
          .elements = json.at("elements").integer(0, std::int64_t{1} << 53U),
          .diagnosis = read_texts(json.at("diagnosis")),
          .case_id = json.at("case_id").string(),
          .detail = json.at("detail").string(),
          .examples = read_list(json.at("examples"), read_example),
          .replay = json.at("replay").string(),
          .files = json.at("files").string(),
          .expected = json.at("expected").boolean(),
          .note = json.at("note").string(),
          .slice = slice ? read_int(*slice) : 0};
}

void add_once(std::set<std::string>& names, const std::string& name, UserJson place) {
  if (!names.insert(name).second) place.fail(fmt::format("'{:.100}' is listed twice", name));
}

BackendResult read_backend(UserJson json) {
  BackendResult backend{.name = json.at("name").string(),
                        .vector_bytes = read_size(json.at("vector_bytes")),
                        .features = json.at("features").string(),
                        .device = json.at("device").string(),
                        .version = json.at("version").string(),
                        .seconds = read_amount(json.at("seconds"))};
  std::set<std::string> cells;
  for (const UserJson item : json.at("cells").items()) {
    add_once(cells, backend.cells.emplace_back(read_cell(item)).cell, item);
  }
  std::set<std::string> keys, with_findings;
  for (const UserJson item : json.at("findings").items()) {
    const Finding& finding = backend.findings.emplace_back(read_finding(item));
    if (!cells.contains(finding.cell)) item.at("cell").fail("the back end has no such cell");
    add_once(keys, backend.key(finding), item);
    with_findings.insert(finding.cell);
  }
  for (const CellResult& cell : backend.cells) {
    if (cell.counts.failed + cell.counts.expected == 0 || with_findings.contains(cell.cell))
      continue;
    json.fail(fmt::format("'{:.100}' has failed cases, but no finding", cell.cell));
  }
  return backend;
}

std::map<std::string, std::string> read_own_case(UserJson json) {
  std::map<std::string, std::string> own;
  for (const UserJson member : json.members()) own[member.key()] = member.string();
  return own;
}

Request read_request(UserJson json) {
  const UserJson shard = json.at("shard");
  const int shards = read_int(shard.at("count"), 1);
  return {.suite = json.at("suite").string(),
          .suite_version = read_int(json.at("suite_version")),
          .seed = parse_whole<std::uint64_t>(json.at("seed"), json.at("seed").number_text()),
          .backends = read_texts(json.at("backends")),
          .ops = read_texts(json.at("ops")),
          .types = read_texts(json.at("types")),
          .case_id = json.at("case_id").string(),
          .own_cases = read_list(json.at("own_cases"), read_own_case),
          .settings = read_texts(json.at("settings")),
          .shard = {static_cast<int>(shard.at("index").integer(1, shards)), shards},
          .timeout = read_amount(json.at("timeout")),
          .contract = json.at("contract").string(),
          .oracle = json.at("oracle").string()};
}

Cache read_cache(UserJson json) {
  return {read_int(json.at("level")), json.at("type").string(), read_count(json.at("bytes"))};
}

}  // namespace

Device read_device(UserJson json) {
  return {.label = json.at("label").string(),
          .architecture = json.at("architecture").string(),
          .cpu = json.at("cpu").string(),
          .features = read_texts(json.at("features")),
          .vector_bytes = read_size(json.at("vector_bytes")),
          .cores = read_int(json.at("cores")),
          .caches = read_list(json.at("caches"), read_cache),
          .emulated = json.at("emulated").boolean()};
}

Results read_conformance(UserJson top) {
  Results results{.ewcheck_version = top.at("ewcheck_version").string(),
                  .compiler = top.at("compiler").string(),
                  .started = top.at("started").string(),
                  .device = read_device(top.at("device")),
                  .request = read_request(top.at("request")),
                  .complete = top.at("complete").boolean()};
  std::set<std::string> names;
  for (const UserJson item : top.at("backends").items()) {
    add_once(names, results.backends.emplace_back(read_backend(item)).name, item);
  }
  if (names.empty()) top.at("backends").fail("there is no back end");
  return results;
}

}  // namespace ew::report

#include "validation/diagnosis/phrases.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "support/elements.hpp"
#include "support/lists.hpp"

namespace ew {
namespace {

std::string describe_reach(const FailureGroup& group) {
  const CauseDetail detail = group.kind.detail;
  if (detail == CauseDetail::between) return "writes between the output's elements";
  if (group.reach == 0) return {};
  return fmt::format("{} {} {}", group.kind.cause == Cause::read_outside ? "reads" : "writes",
                     group.reach == 1 ? "1 byte" : fmt::format("up to {} bytes", group.reach),
                     detail == CauseDetail::past_end ? "past the end" : "before the start");
}

// Whether the experiments have said what the path would say, or said it better.
bool is_path_explained(const FailureGroup& group) {
  const Factors needed = group.explanation.needed;
  const CodePath path = group.kind.path;
  if (path == CodePath::a_broadcast || path == CodePath::b_broadcast ||
      path == CodePath::c_broadcast)
    return needed.has_any({Factor::broadcast, Factor::unequal_ranks});
  if (path == CodePath::rank || path == CodePath::length)
    return needed.has_any({Factor::rank, Factor::length, Factor::equal_extents, Factor::tail});
  if (path == CodePath::strides) return needed.has(Factor::strides);
  if (path == CodePath::alignment) return needed.has(Factor::alignment);
  if (path == CodePath::rerun) return needed.has(Factor::moved);
  if (path == CodePath::in_place || path == CodePath::threads || path == CodePath::same_inputs)
    return group.explanation.reproduced;
  if (path == CodePath::neighbours) return needed.count() > 0 || !group.explanation.reproduced;
  return false;
}

void describe_values(const FailureGroup& group, const Cell& cell,
                     std::vector<std::string>& phrases) {
  MismatchSummary evidence = group.mismatches;
  evidence.merge(group.explanation.mismatches);
  bool a_is_pinned = false;
  for (std::size_t i = 0; i < cell.inputs.size(); ++i) {
    std::vector<std::string> values;
    for (const Bits value : evidence.values_of(i).values())
      values.push_back(element_text(cell.inputs[i], value));
    if (!group.explanation.pinned[i] || values.empty()) continue;
    phrases.push_back(fmt::format("only when {} = {}", kInputNames[i], fmt::join(values, " or ")));
    a_is_pinned |= i == 0;
  }
  if (a_is_pinned && cell.inputs.size() > 1 && !group.explanation.pinned[1]) {
    if (evidence.all_have(Property::nan)) phrases.emplace_back("only on NaN");
    if (evidence.all_have(Property::infinity)) phrases.emplace_back("only on infinity");
  }
  // Whatever else is true of these values is true by chance.
  if (a_is_pinned || group.explanation.needed.has_any({Factor::old_output, Factor::first_call}))
    return;
  evidence.describe_values(cell, phrases);
  if (group.kind.near_root && !evidence.all_have(Property::near_root) &&
      evidence.widest_gap() <= kPlainGap) {
    phrases.push_back(
        fmt::format("off by at most {:.2g}, which is many ULP only near the function's roots",
                    evidence.widest_gap()));
  }
}

}  // namespace

std::string describe_effect(const FailureGroup& group) {
  const Cause cause = group.kind.cause;
  if (is_about_values(cause)) return "gives wrong values";
  if (cause == Cause::inconsistent) return "gives results that depend on the position";
  if (cause == Cause::unwritten) return "leaves output unwritten";
  if (cause == Cause::input_changed) return "changes an input";
  if (cause == Cause::crash) return "crashes";
  const std::string reach = describe_reach(group);
  return reach.empty() ? std::string(group.detail.view()) : reach;
}

std::vector<std::string> describe(const FailureGroup& group, std::size_t vector_bytes) {
  const Cause cause = group.kind.cause;
  const Explanation& explanation = group.explanation;
  const Case smallest = group.test();
  std::vector<std::string> phrases = {cause == Cause::unwritten ? "output unwritten" : "",
                                      describe_reach(group)};
  if (!is_path_explained(group)) phrases.emplace_back(phrase_of(group.kind.path));
  std::istringstream lines{std::string(explanation.phrases.view())};
  for (std::string line; std::getline(lines, line);) add_absent(phrases, {line});
  if (explanation.reads_stray_memory)
    phrases.emplace_back("the result depends on memory that is no element of an input");
  if (group.mismatches.count() > 0) {
    if (cause != Cause::unwritten) describe_values(group, smallest.cell, phrases);
    // An inconsistent element has been run in the body of a vector, which is the experiment that
    // backs a word about tails.
    std::vector<std::string> places;
    group.mismatches.describe_places(vector_bytes, places);
    std::erase_if(places, [&](const std::string& place) {
      return cause != Cause::inconsistent && place.starts_with(phrase_of(CodePath::tail));
    });
    add_absent(phrases, places);
  }
  if (explanation.reproduced && is_about_values(cause) && group.kind.path == CodePath::any &&
      smallest.values == Values::constant && output_count(smallest) > 1 &&
      !explanation.needed.has_any({Factor::length, Factor::alignment})) {
    phrases.emplace_back("only in the vector body");
  }
  // A fault at a single length spares the tails of all other lengths.
  if (std::ranges::any_of(phrases, [](const std::string& phrase) {
        return phrase.starts_with("only at length ");
      })) {
    std::erase(phrases, phrase_of(CodePath::tail));
  }
  std::erase(phrases, "");
  return phrases;
}

}  // namespace ew

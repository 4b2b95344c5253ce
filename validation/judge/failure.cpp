#include "validation/judge/failure.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <csignal>

namespace ew {
namespace {

// Users' files hold these, so they never change.
constexpr auto kCauseWords = std::to_array<std::string_view>(
    {"wrong_value", "inaccurate", "inconsistent", "unwritten", "read_outside", "write_outside",
     "input_changed", "fp_mode", "error", "crash", "hang", "registers", "leak"});
constexpr auto kDetailWords =
    std::to_array<std::string_view>({"", "past_end", "before_start", "between", "bad_access",
                                     "arithmetic", "illegal", "abort", "exit", "job"});
constexpr auto kPathWords = std::to_array<std::string_view>(
    {"", "tail", "alignment", "threads", "range", "reshape", "in_place", "strides", "a_broadcast",
     "b_broadcast", "rank", "length", "rerun", "neighbours", "same_inputs", "old_output",
     "other_job", "first_call", "c_broadcast"});

}  // namespace

std::string_view name(Cause cause) { return kCauseWords[static_cast<std::size_t>(cause)]; }

Cause parse_cause(std::string_view word) {
  return static_cast<Cause>(std::find(kCauseWords.begin(), kCauseWords.end(), word) -
                            kCauseWords.begin());
}

std::string qualifiers(const FailureKind& kind) {
  std::vector words = {kDetailWords[static_cast<std::size_t>(kind.detail)], key_word(kind.symptom),
                       kPathWords[static_cast<std::size_t>(kind.path)]};
  std::erase(words, "");
  return fmt::to_string(fmt::join(words, "."));
}

std::string label_of(const FailureKind& kind) {
  const std::string rest = qualifiers(kind);
  return fmt::format("{}{}{}", name(kind.cause), rest.empty() ? "" : ".", rest);
}

Severity Failure::severity() const {
  if (is_about_values(kind.cause)) return mismatches.severity();
  return on_unusual_case ? Severity::edge : severity_of_key(name(kind.cause), "");
}

CauseDetail detail_of_death(int signal) {
  switch (signal) {
    case 0: return CauseDetail::exit;
    case SIGSEGV:
    case SIGBUS: return CauseDetail::bad_access;
    case SIGFPE: return CauseDetail::arithmetic;
    case SIGILL: return CauseDetail::illegal;
    case SIGABRT: return CauseDetail::abort;
    default: return CauseDetail::none;
  }
}

}  // namespace ew

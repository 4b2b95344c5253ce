#include "bench/arm/model.hpp"

#include <fmt/format.h>

#include <sstream>
#include <unordered_map>
#include <utility>

#include "bench/arm/process.hpp"

namespace ew::bench {
namespace {

constexpr const char* kMca = "llvm-mca-19";

// llvm-mca charges 100 cycles for a call, to stand for a callee that here is in the stream. So
// calls and returns become plain branches, as does the system call that ends the trace.
std::uint32_t as_modelled(std::uint32_t word) {
  constexpr std::uint32_t kBranch = 0x14000000;
  const bool branch_or_call = (word & 0x7C000000U) == kBranch;
  const bool through_register = (word & 0xFE000000U) == 0xD6000000U;
  const bool system_call = (word & 0xFFE0001FU) == 0xD4000001U;
  return branch_or_call || through_register || system_call ? kBranch : word;
}

// The line of assembly for each instruction in the streams.
std::unordered_map<std::uint32_t, std::string> disassemble(const std::vector<Subject*>& subjects) {
  std::unordered_map<std::uint32_t, std::string> lines;
  for (const Subject* subject : subjects) {
    for (const std::uint32_t word : subject->stream) lines.try_emplace(word);
  }
  std::string bytes;
  for (const auto& entry : lines) {
    const std::uint32_t word = as_modelled(entry.first);
    bytes += fmt::format("{} {} {} {}\n", word & 255U, word >> 8U & 255U, word >> 16U & 255U,
                         word >> 24U);
  }
  std::istringstream text(
      output_of({"llvm-mc-19", "--disassemble", "-triple=aarch64", "-mattr=+all"}, bytes));
  std::string heading;
  std::getline(text, heading);
  for (auto& entry : lines) {
    // A comment that is too long for its instruction's line goes on below it.
    while (std::getline(text, entry.second) && !entry.second.starts_with('\t')) continue;
    if (!text) throw Error({Code::failed, "llvm-mc-19 does not know an executed instruction"});
    entry.second = entry.second.substr(0, entry.second.find("//")) + '\n';
  }
  return lines;
}

// The number after the next `key`, from `position` on.
std::int64_t next_figure(const std::string& report, std::size_t& position, std::string_view key) {
  position = report.find(key, position);
  if (position == std::string::npos) throw Error({Code::failed, "llvm-mca left out a run"});
  position += key.size();
  return std::stoll(report.substr(position, 32));
}

}  // namespace

std::string modeller_version() {
  const std::string text = output_of({kMca, "--version"});
  const std::size_t start = text.find("LLVM version");
  return start == std::string::npos ? kMca : text.substr(start, text.find('\n', start) - start);
}

void model_cycles(std::span<Group> groups, const std::string& core) {
  std::vector<Subject*> subjects;
  for (Group& group : groups) {
    for (Subject& subject : group.subjects) {
      if (!subject.stream.empty()) subjects.push_back(&subject);
    }
  }
  if (subjects.empty()) return;
  const auto lines = disassemble(subjects);
  std::string assembly;
  for (Subject* subject : subjects) {
    assembly += "# LLVM-MCA-BEGIN\n";
    for (const std::uint32_t word : std::exchange(subject->stream, {})) assembly += lines.at(word);
    assembly += "# LLVM-MCA-END\n";
  }
  const std::string report =
      output_of({kMca, "-mtriple=aarch64", "-mcpu=" + core, "-iterations=1", "-all-views=false",
                 "-summary-view", "-skip-unsupported-instructions=any"},
                assembly);
  std::size_t position = 0;
  for (Subject* subject : subjects) {
    subject->unmodelled = subject->instructions - next_figure(report, position, "Instructions:");
    subject->cost = static_cast<double>(next_figure(report, position, "Total Cycles:"));
    if (subject->unmodelled * 50 > subject->instructions) {
      subject->status = {Code::unsupported,
                         fmt::format("the model of {} lacks {} of its {} instructions", core,
                                     subject->unmodelled, subject->instructions)};
    }
  }
}

}  // namespace ew::bench

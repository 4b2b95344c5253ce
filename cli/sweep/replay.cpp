#include "cli/sweep/replay.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>

#include "validation/sweep.hpp"

namespace ew::cli {
namespace {

std::string shell_word(const std::string& word) {
  const auto plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("_-+=.,/:").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

}  // namespace

std::vector<std::string> settings_flags(const BackendSettings& settings) {
  std::vector<std::string> flags;
  if (settings.base_isa) flags.emplace_back("--base-isa");
  if (!settings.cl_device.empty()) flags.push_back("--cl-device=" + settings.cl_device);
  if (settings.cl_no_fp64) flags.emplace_back("--cl-no-fp64");
  if (settings.cl_tune) flags.emplace_back("--cl-tune");
  for (const std::string& plugin : settings.plugins) flags.push_back("--plugin=" + plugin);
  return flags;
}

std::string replay_command(const Request& request, const std::string& backend,
                           const Finding& finding) {
  std::vector<std::string> words = {
      program_invocation_name, "run", "--backend", backend, "--seed", std::to_string(request.seed)};
  words.insert(words.end(), request.settings.begin(), request.settings.end());
  if (request.timeout != kDefaultTimeout) {
    words.insert(words.end(), {"--timeout", fmt::to_string(request.timeout)});
  }
  words.insert(words.end(), {"--case", finding.case_id});
  std::transform(words.begin(), words.end(), words.begin(), shell_word);
  return fmt::to_string(fmt::join(words, " "));
}

}  // namespace ew::cli

#include "validation/harness/run/replay.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cerrno>

#include "support/files.hpp"
#include "validation/harness/contract/within_contract.hpp"
#include "validation/process/child.hpp"
#include "validation/sweep/save_case.hpp"

namespace ew {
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

// The command that replays a case, without the case's ID at its end.
std::string replay_command(const RunRequest& options, const SweepPlan& plan,
                           const std::string& backend, bool with_layers) {
  std::vector<std::string> words = {options.program, "run",    "--backend",
                                    backend,         "--seed", std::to_string(plan.seed)};
  for (std::string& flag : options.settings.flags()) words.push_back(std::move(flag));
  if (options.contract != "strict") words.push_back("--contract=" + options.contract);
  if (options.flush_to_zero) words.emplace_back("--flush-to-zero");
  if (options.against) words.push_back("--against=" + *options.against);
  if (with_layers) {
    words.push_back("--cases=" + *options.own.file);
    for (const std::string& input : options.own.model_inputs) words.push_back("--input=" + input);
  }
  if (plan.timeout != kDefaultTimeout) {
    words.insert(words.end(), {"--timeout", fmt::to_string(plan.timeout)});
  }
  std::transform(words.begin(), words.end(), words.begin(), shell_word);
  return fmt::format("{} --case ", fmt::join(words, " "));
}

}  // namespace

void prepare_to_save(const RunRequest& options) {
  if (!options.save) return;
  std::error_code ignored;  // The check says what is wrong.
  std::filesystem::create_directories(*options.save, ignored);
  check_writable(std::filesystem::path(*options.save) / "a.npy").check();
}

void add_replays(const RunRequest& options, const BackendEntry& backend, const SweepPlan& plan,
                 const RunObserver& observer, BackendResult& result) {
  for (Finding& finding : result.findings) {
    keep_replayable(plan.contract, finding);
    const Result<Case> test = parse_case(finding.case_id);
    finding.replay =
        replay_command(options, plan, backend.name, test && test->data != 0) + finding.case_id;
    if (!options.save || interrupted()) continue;
    std::string name = result.key(finding);
    std::replace(name.begin(), name.end(), '/', '-');
    const std::filesystem::path folder = std::filesystem::path(*options.save) / name;
    if (const Status status = save_case(backend, plan, finding, folder); status) {
      finding.files = folder;
    } else {
      observer.warning("Not saved: " + status.reason());
    }
  }
}

}  // namespace ew

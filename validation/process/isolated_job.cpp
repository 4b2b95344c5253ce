#include "validation/process/isolated_job.hpp"

#include <fmt/format.h>

#include <atomic>
#include <cmath>
#include <string>
#include <utility>

#include "validation/process/child.hpp"
#include "validation/process/fixed_text.hpp"
#include "validation/process/shared_memory.hpp"

namespace ew {
namespace {

// The child's answer is one of these, followed by the job's result or the reason for its failure.
constexpr char kReturned = 'R';
constexpr char kThrew = 'T';

struct JobStep {
  FixedText<512> who;
  std::atomic<Patience> patience;
  std::atomic<std::uint64_t> number;
};

JobStep& current_step() {
  static const auto step = share_with_forks<JobStep>();
  return *step;
}

double seconds_allowed(Patience patience, double timeout) {
  if (patience == Patience::unlimited) return INFINITY;
  return patience == Patience::starting_up ? time_to_open(timeout) : timeout;
}

std::string answer_of(const std::function<std::uint8_t()>& job) {
  try {
    return {kReturned, static_cast<char>(job())};
  } catch (const std::bad_alloc&) {
    return kThrew + std::string("out of memory");
  } catch (const std::exception& error) {
    return kThrew + std::string(error.what());
  }
}

}  // namespace

void blame(std::string_view who, Patience patience) {
  JobStep& step = current_step();
  ++step.number;
  step.who.assign(who);
  step.patience = patience;
}

std::uint8_t run_isolated(std::string_view who, double timeout,
                          const std::function<std::uint8_t()>& job) {
  blame(who, Patience::starting_up);
  Child child([&](const Channel& channel) { channel.send(answer_of(job)); });
  const JobStep& step = current_step();
  const auto fail = [&](const std::string& how) {
    throw Error({Code::failed, fmt::format("{} {}", step.who.view(), how)});
  };
  std::string answer;
  Watchdog watchdog;
  for (std::uint64_t last_step = 0;;) {
    wait_for({&child});
    const std::optional<std::string> part = child.receive();
    if (part && part->empty()) break;
    answer += part.value_or("");
    const double allowed = seconds_allowed(step.patience, timeout);
    const std::uint64_t number = step.number;
    if (std::exchange(last_step, number) != number) watchdog.reset();
    if (watchdog.expired(allowed)) fail(fmt::format("gave no result in {} s", allowed));
  }
  if (answer.empty()) fail(child.stop().text());
  if (answer[0] == kThrew) throw Error({Code::failed, answer.substr(1)});
  return static_cast<std::uint8_t>(answer[1]);
}

}  // namespace ew

#include "validation/process/isolated_job.hpp"

#include <cstdio>
#include <string>

#include "validation/process/child.hpp"
#include "validation/process/fixed_text.hpp"
#include "validation/process/shared_memory.hpp"

namespace ew {
namespace {

// The child's answer is one of these, followed by the job's result or the reason for its failure.
constexpr char kReturned = 'R';
constexpr char kThrew = 'T';

FixedText<512>& blamed() {
  static const auto text = share_with_forks<FixedText<512>>();
  return *text;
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

void blame(std::string_view who) { blamed().assign(who); }

std::uint8_t run_isolated(std::string_view who, const std::function<std::uint8_t()>& job) {
  blame(who);
  Child child([&](const Channel& channel) {
    const std::string answer = answer_of(job);
    std::fflush(stdout);
    channel.send(answer);
  });
  std::string answer;
  for (std::string part; !(part = child.channel().receive()).empty();) answer += part;
  if (answer.empty()) {
    const std::string end = child.stop().text();
    throw Error({Code::failed, std::string(blamed().view()) + " " + end});
  }
  if (answer[0] == kThrew) throw Error({Code::failed, answer.substr(1)});
  return static_cast<std::uint8_t>(answer[1]);
}

}  // namespace ew

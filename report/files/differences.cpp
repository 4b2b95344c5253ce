#include "report/files/differences.hpp"

#include "report/markdown_text.hpp"

namespace ew::report {

void Differences::check_judging(const Request& x, const Request& y) {
  check("contract", x.contract, y.contract);
  check("oracle", x.oracle, y.oracle);
}

void Differences::check_cases(const Request& x, const Request& y) {
  check("suite", x.suite, y.suite);
  check("seed", x.seed, y.seed);
  check("--case", x.case_id, y.case_id);
  if (x.own_cases != y.own_cases) phrases.emplace_back("own cases");
}

std::string Differences::text() const {
  return printable_text(fmt::to_string(fmt::join(phrases, ", ")));
}

std::string Differences::show(const std::vector<std::string>& words) {
  return fmt::to_string(fmt::join(words, " "));
}

}  // namespace ew::report

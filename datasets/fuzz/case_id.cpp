// libFuzzer's entry for case IDs and --shape. ci/fuzz builds and runs it.
#include <cstdlib>

#include "datasets/case.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const ew::Result<std::vector<ew::Shape>> shapes = ew::parse_shapes(text);
  if (shapes && (shapes->empty() || shapes->size() > ew::kMaxInputs)) std::abort();

  const ew::Result<ew::Case> test = ew::parse_case(text);
  if (!test) return 0;
  // Whatever is accepted can be run, and its replay command names the same case.
  const ew::Result<ew::Case> again = ew::parse_case(ew::case_id(*test));
  if (!ew::problem_of(*test) || !again || *again != *test) std::abort();
  return 0;
}

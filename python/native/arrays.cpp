#include "python/native/arrays.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "cli/data/verification_text.hpp"
#include "python/native/python_backend.hpp"
#include "reference/tensor.hpp"
#include "support/fp_mode.hpp"
#include "validation/harness/data/data_problem.hpp"

namespace ew::python {
namespace {

// The caller may have turned on flush-to-zero, or have loaded a library that did.
class DefaultFpMode {
 public:
  DefaultFpMode() { set_fp_mode(kDefaultFpMode); }
  ~DefaultFpMode() { set_fp_mode(callers_); }
  DefaultFpMode(const DefaultFpMode&) = delete;
  DefaultFpMode& operator=(const DefaultFpMode&) = delete;

 private:
  std::uint64_t callers_ = fp_mode();
};

DataRequest data_request(const Keywords& keywords) {
  const auto given = [&](const char* key) {
    return keywords.contains(key) ? Text(keywords.at(key)) : std::nullopt;
  };
  return {keywords.at("op"),
          {given("a"), given("b"), given("c")},
          {.type = given("type"),
           .type_b = given("type_b"),
           .out_type = given("out_type"),
           .qa = given("qa"),
           .qb = given("qb"),
           .qo = given("qo"),
           .overflow = given("overflow"),
           .rounding = given("rounding"),
           .alpha = given("alpha"),
           .clamp = given("clamp")},
          {}};
}

}  // namespace

nanobind::tuple compute_reference(const Keywords& keywords) {
  const DefaultFpMode mode;
  DataProblem data(data_request(keywords));
  const TensorInfo& out = data.problem().out;
  nanobind::bytearray bytes;
  bytes.resize(static_cast<std::size_t>(span_bytes(out)));
  reference::run(data.problem(), {data.load(), bytes.data()}).check();
  return nanobind::make_tuple(name(out.type), out.shape, bytes);
}

nanobind::dict verify_output(const Keywords& keywords) {
  const DefaultFpMode mode;
  const VerifyRequest request{data_request(keywords), keywords.at("got"), keywords.at("contract"),
                              keywords.at("fail_on"), std::stoi(keywords.at("true_value"))};
  const Verification verification = verify(request);
  const Problem& problem = verification.problem;
  nanobind::list groups;
  for (const auto& [symptom, group] : verification.verdict.by_symptom) {
    groups.append(nanobind::make_tuple(name(group.severity()), group.count(),
                                       group.describe(problem.cell, 0),
                                       sample_text(problem, group.samples().front())));
  }
  nanobind::dict answer;
  answer["ok"] = !verification.fails;
  answer["text"] = to_python(cli::format_verification(verification, request));
  answer["cell"] = name(problem.cell);
  answer["worst_error"] = verification.verdict.worst.error;
  answer["groups"] = groups;
  return answer;
}

}  // namespace ew::python

#include <gmock/gmock.h>
#include <unistd.h>

#include <cmath>

#include "datasets/quantizations.hpp"
#include "support/files.hpp"
#include "validation/judge/contract_scales.hpp"
#include "validation/judge/judge.hpp"

namespace ew {
namespace {

using testing::HasSubstr;

Result<Contract> parse(const std::string& text) {
  const std::filesystem::path path =
      testing::TempDir() + "contract-" + std::to_string(getpid()) + ".json";
  write_file(path, {text}).check();
  Result<Contract> contract = load_contract(path);
  std::filesystem::remove(path);
  return contract;
}

Result<Contract> with_rules(const std::string& rules) {
  return parse(R"({"rules": [)" + rules + "]}");
}

Bits f32(double value) { return from_real(Type::f32, value); }

// Whether a + b may come out as `got` in f32.
bool allows(const std::string& rules, double a, double b, double got) {
  const Contract contract = with_rules(rules).value();
  const Problem problem = problem_of(parse_case("add/f32/1,1/ordinary").value()).value();
  const Judge judge(problem, contract.of(problem.cell), 255);
  const std::vector operands(1, Operands{f32(a), f32(b)});
  const std::array expected = {judge.expected(operands[0])}, outputs = {f32(got)};
  Accuracy accuracy;
  bool reported = false;
  judge.judge({operands, outputs, expected}, accuracy,
              [&](const JudgedElement&) { reported = true; });
  return !reported;
}

TEST(Contract, ARelativeBoundScalesWithTheResult) {
  const std::string rule = R"({"op": "add", "relative": 0.01})";
  EXPECT_TRUE(allows(rule, 1000, 0, 1009));
  EXPECT_FALSE(allows(rule, 1000, 0, 1011));
  EXPECT_FALSE(allows(rule, 1, 0, 1.011));
  EXPECT_FALSE(allows(rule, INFINITY, 0, 1e38));
}

TEST(Contract, BoundsVaryByInputRangeAndLaterRulesWin) {
  const std::string loose = R"({"op": "add", "ulp": 8})";
  const std::string tight = R"({"op": "add", "where": {"a": [0, 4], "b": [-1, 1]}, "ulp": 1})";
  const double three_off = 1 + 3 * 0x1p-23;
  EXPECT_FALSE(allows(loose + "," + tight, 1, 0, three_off));
  EXPECT_TRUE(allows(loose + "," + tight, 1, 0, 1 + 0x1p-23));
  EXPECT_TRUE(allows(loose + "," + tight, 3, -2, three_off));
  EXPECT_TRUE(allows(tight + "," + loose, 1, 0, three_off));
  const std::string wide = R"({"op": "add", "where": {"a": [100, 200]}, "absolute": 2})";
  EXPECT_TRUE(allows(wide, 150, 0, 152));
  EXPECT_FALSE(allows(wide, 99, 0, 100));
}

TEST(Contract, OnlyNanInputsAreUnspecified) {
  const std::string rule = R"({"nan_inputs": "unspecified"})";
  EXPECT_TRUE(allows(rule, 1, NAN, 7));
  EXPECT_FALSE(allows(rule, INFINITY, -INFINITY, 7));
  EXPECT_FALSE(allows(rule + R"(, {"op": "add", "nan_inputs": "defined"})", 1, NAN, 7));
}

TEST(Contract, TheKernelStillGetsNansUnlessNothingElseIsLeft) {
  const Terms terms{.nan_unspecified = true};
  const Cell cell;
  std::vector<Operands> mixed = {{f32(NAN), f32(1)}, {f32(2), f32(1)}};
  confine(terms, cell, mixed);
  EXPECT_EQ(mixed[0][0], f32(NAN));
  std::vector<Operands> all = {{f32(NAN), f32(1)}, {f32(2), f32(NAN)}};
  confine(terms, cell, all);
  for (const Operands& operands : all) EXPECT_TRUE(covers(terms, cell, operands));
}

TEST(Contract, ScalesAreMovedIntoRangeOnce) {
  for (const char* rule : {R"({"scale": [0.001, 0.1]})", R"({"scale_ratio": [0.001, 200]})",
                           R"({"scale": [0.01, 0.015], "scale_ratio": [0.01, 1]})",
                           R"({"scale_ratio": [1, 1]})", R"({"scale": [0.1, 0.1]})"}) {
    const Contract contract = with_rules(rule).value();
    Random random(1);
    for (const Cell& cell : kCells) {
      for (std::size_t kind = 0; is_quantized(cell.a()) && kind < kQuantizationKinds; ++kind) {
        Case test{
            .cell = cell,
            .quantizations = draw_quantizations(cell, static_cast<QuantizationKind>(kind), random)};
        ASSERT_TRUE(confine_scales(contract.of(cell), test)) << rule << case_id(test);
        ASSERT_TRUE(covers_scales(contract.of(cell), cell, test.quantizations)) << case_id(test);
        Case again = test;
        ASSERT_TRUE(confine_scales(contract.of(cell), again) && again == test);
      }
    }
  }
}

TEST(Contract, MovedScalesKeepTheirTiesAndTheirPins) {
  const Terms terms{.scale = Interval{0.001, 0.1}, .scale_ratio = Interval{0.25, 4}};
  Case test{.cell = uniform_cell(Op::add, Type::qasymm8),
            .quantizations = {{{{0.5, 3}, {0.5, 4}}}, {1, 5}}};
  Case pinned = test;
  EXPECT_FALSE(confine_scales(terms, pinned, {.out = true}));
  EXPECT_EQ(pinned, test);
  ASSERT_TRUE(confine_scales(terms, test));
  EXPECT_EQ(test.quantizations, (Quantizations{{{{0x1p-5, 3}, {0x1p-5, 4}}}, {0x1p-4, 5}}));
  pinned.quantizations.inputs[0].scale = 0x1p-9;
  ASSERT_TRUE(confine_scales(terms, pinned, {.inputs = {true}}));
  EXPECT_EQ(pinned.quantizations.inputs[0].scale, 0x1p-9);
  EXPECT_LE(pinned.quantizations.out.scale, 0x1p-7);
}

TEST(Contract, NothingIsJudgedOutsideTheScales) {
  const Contract contract = with_rules(R"({"scale": [0.001, 0.1]})").value();
  const Problem problem = problem_of(parse_case("add/qasymm8/1,1/ordinary").value()).value();
  EXPECT_FALSE(Judge(problem, contract.of(problem.cell), 255).covers({1, 2}));
  EXPECT_THAT(check_scales(contract, problem).reason(), HasSubstr("a scale of 1, and"));
}

TEST(Contract, AWrittenFileReadsBackTheSame) {
  const Contract contract = parse(R"({"base": "inference", "rules": [
      {"cell": "add/u8", "steps": 7},
      {"op": "exp", "type": "f32", "relative": 1e-5, "nan_inputs": "unspecified"},
      {"op": "pow", "where": {"b": [-0.1, 0.1]}, "ulp": 0.75},
      {"op": "mul", "scale": [1e-4, 0.3], "scale_ratio": [1e-5, 256], "consistent": false}]})")
                                .value();
  const std::string text = write_contract(contract, {"Two\nlines."});
  EXPECT_EQ(write_contract(parse(text).value(), {"Two\nlines."}), text);
  EXPECT_THAT(text, HasSubstr(R"({"cell": "add/u8", "steps": 7})"));
  EXPECT_THAT(text, HasSubstr(R"({"cell": "pow/f32", "where": {"b": [-0.1, 0.1]}, "ulp": 0.75})"));
  EXPECT_THAT(text, HasSubstr(R"("scale": [0.0001, 0.3], "scale_ratio": [1e-05, 256])"));
}

TEST(Contract, RulesThatMeanNothingAreRefused) {
  for (const auto& [rule, reason] : std::map<std::string, std::string>{
           {R"({"where": {"a": [0, 1]}})", "gives no bound"},
           {R"({"where": {}, "ulp": 1})", "expected a range of a or b"},
           {R"({"where": {"a": [0, 1]}, "consistent": false})", "only bounds"},
           {R"({"op": "exp", "where": {"b": [0, 1]}, "ulp": 1})", "has an input b"},
           {R"({"nan_inputs": "any"})", "'unspecified' or 'defined'"},
           {R"({"type": "f32", "scale": [1, 2]})", "none of this rule's cells"},
           {R"({"scale": [2, 1]})", "[lowest, highest]"},
           {R"({"scale": [0, 1e-50]})", "no valid scale"},
           {R"({"op": "add", "scale": [1, 2], "scale_ratio": [4, 8]})", "no scales of add/"},
           {R"({"cell": "add/f33", "ulp": 1})", "unknown cell"}}) {
    EXPECT_THAT(with_rules(rule).status().reason(), HasSubstr(reason)) << rule;
  }
}

}  // namespace
}  // namespace ew

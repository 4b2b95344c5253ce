#include "datasets/large_cases.hpp"

#include <cmath>

namespace ew {
namespace {

// Added to a round number, it leaves a tail after blocks, unrolled loops and single vectors.
constexpr std::int64_t kTail = 1031;

std::int64_t elements_in(const CaseMaker& maker, std::int64_t mebibytes) {
  return (mebibytes << 20) / static_cast<std::int64_t>(size_of(maker.cell().out));
}

// Each way of running a tensor of this length, or a row of it.
void add_forms(const CaseMaker& maker, std::int64_t length, std::vector<Case>& cases) {
  const auto add = [&](const InputShapes& shapes, auto change) {
    Case test = maker.make(shapes);
    change(test);
    maker.add_both_ways(std::move(test), cases);
  };
  const auto as_it_is = [](Case&) {};
  const InputShapes vectors = {Shape{length}, Shape{length}};
  add(vectors, [](Case& c) { c.placement = Placement::start; });
  add(vectors, [](Case& c) { c.values = Values::special; });
  add(vectors, [](Case& c) { c.values = Values::random; });
  for (std::size_t input = 0; input < maker.cell().inputs.size(); ++input) {
    add(vectors, [&](Case& c) { c.in_place = input; });
  }
  add(vectors, [](Case& c) { c.layouts.inputs[0] = Layout::strided; });
  const auto side = static_cast<std::int64_t>(std::sqrt(length));
  add({Shape{side, side + 2}, Shape{side, side + 2}},
      [](Case& c) { c.layouts.inputs[0] = Layout::transposed; });
  if (maker.is_binary()) {
    add({Shape{length}, Shape{1}}, as_it_is);
    add({Shape{2, length}, Shape{length}}, as_it_is);
    add({Shape{side, side + 2}, Shape{side, 1}}, as_it_is);
    maker.add_if_taken(maker.make(InputShapes{Shape{length, 2}, Shape{2}}), cases);
  }
  add(vectors, [](Case& c) { c.threads = 3; });
  add(vectors, [](Case& c) {
    c.threads = 3;
    c.in_place = 0;
  });
  add(vectors, [](Case& c) {
    c.threads = 3;
    c.layouts.inputs[0] = Layout::strided;
  });
  if (maker.is_binary())
    add({Shape{side, side + 2}, Shape{side + 2}}, [](Case& c) { c.threads = 3; });
}

}  // namespace

std::vector<Case> large_cases(const CaseMaker& maker) {
  std::vector<Case> cases;
  // A back end that declares its loop gets every tail of that loop anyway.
  for (std::int64_t length = 18; length <= 130 && maker.capabilities().loop_elements == 0;
       ++length) {
    cases.push_back(maker.vector(length));
  }
  if (const unsigned width = operand_width(maker.cell()); width <= 16) {
    Case& test = cases.emplace_back(maker.vector(256));
    test.values = Values::all;
    test.rounds = (std::int64_t{1} << width) / 256;
  }
  for (const std::int64_t length : {2048, 3072, 8192, 8193, 10'000, 16'384, 32'768, 65'536}) {
    cases.push_back(maker.vector(length));
  }
  cases.push_back(maker.vector(elements_in(maker, 4) + kTail));
  add_forms(maker, (1 << 16) + kTail, cases);
  return cases;
}

std::vector<Case> larger_cases(const CaseMaker& maker) {
  std::vector<Case> cases = {maker.vector(1 << 20), maker.vector(elements_in(maker, 4) + kTail),
                             maker.vector(elements_in(maker, 32) + kTail)};
  cases[1].placement = Placement::start;
  add_forms(maker, (1 << 20) + kTail, cases);
  return cases;
}

std::vector<Case> huge_cases(const CaseMaker& maker) {
  constexpr std::int64_t kHalf = (std::int64_t{1} << 30) + kTail;
  std::vector<Case> cases = {maker.vector(2 * kHalf)};
  if (maker.is_binary()) {
    maker.add_if_taken(maker.make(InputShapes{Shape{2, kHalf}, Shape{kHalf}}), cases);
  }
  return cases;
}

}  // namespace ew

// Adds a bias to each row of a matrix.
#include <ew/operator.hpp>
#include <iostream>
#include <vector>

int main() try {
  const std::vector<float> matrix = {1, 2, 3, 4, 5, 6}, bias = {10, 20, 30};
  const ew::TensorInfo a{ew::Type::f32, {2, 3}}, b{ew::Type::f32, {3}};
  const ew::Operator add = ew::Operator::configure({ew::Op::add, a, b}).value();
  std::vector<float> sum(ew::element_count(add.output().shape));
  add.run(matrix.data(), bias.data(), sum.data()).check();

  for (const float value : sum) std::cout << value << ' ';
  std::cout << "from " << add.kernel_name() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

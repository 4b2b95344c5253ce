// Makes the cases that aim at one path through a kernel. They have everyday values and scales, on
// which any wrong index or wrong formula shows.
#pragma once

#include "datasets/suites.hpp"

namespace ew {

class CaseMaker {
 public:
  CaseMaker(const Cell& cell, const Capabilities& capabilities);

  const Cell& cell() const { return plain_.cell; }
  const Capabilities& capabilities() const { return capabilities_; }
  bool is_binary() const { return !is_unary(cell().op); }

  // Contiguous tensors of these shapes, on one thread. A unary op gets the shape that they
  // broadcast to. A long tensor has data that repeat, which makes it quick to check.
  Case make(const InputShapes& shapes) const;
  Case make(const Shape& shape) const { return make(InputShapes{shape, shape}); }
  Case vector(std::int64_t length) const { return make(Shape{length}); }

  // Adds the case, unless it is not valid for the cell or has a form that the back end lacks.
  void add_if_taken(Case test, std::vector<Case>& cases) const;

  // The same for the shapes as they are, and for them the other way round.
  void add_both_ways(Case test, std::vector<Case>& cases) const;

 private:
  Capabilities capabilities_;
  Case plain_;
};

}  // namespace ew

// Rule 3: equal inputs give equal bits. A case's inputs are run again as
// plain vectors on one thread, at other positions and beside other neighbours.
#pragma once

#include <vector>

#include "validation/stage.hpp"

namespace ew {

class SecondOpinion {
 public:
  // Chooses which of the case's elements to run again, and where.
  void plan(const Case& test, const Trial& first, const Terms& terms);

  // Takes their inputs from the round just run. The caller runs the trial.
  Trial& arrange(const Trial& first);

  // Reports where the two runs differ; `expected` is the second's result.
  void compare(const Trial& first, const Judge& judge, const Judge::Report& report) const;

  const Problem& problem() const { return second_.problem; }

 private:
  struct Move {
    std::size_t from;  // Counted from the start of the first trial's range.
    std::size_t to;
  };

  std::vector<Move> moves_;
  Trial second_;
};

}  // namespace ew

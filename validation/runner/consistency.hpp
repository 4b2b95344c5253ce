// Rule 3: equal inputs give equal bits. A case's inputs are run again as
// plain vectors on one thread, at other positions and beside other neighbours.
#pragma once

#include <vector>

#include "validation/memory/guarded_tensors.hpp"

namespace ew {

class ConsistencyCheck {
 public:
  // Chooses which of the case's elements to run again, and where. Each `attempt` from 0 on gives
  // a shorter vector, for a back end that has declined the last. False means that there is none.
  bool plan(const Case& test, const Round& first, const Terms& terms, int attempt);

  void allow_overread(std::size_t bytes) { second_.spare_bytes = bytes; }

  // Takes their inputs from the round just run. The caller runs the round.
  Round& arrange(const Round& first);

  // Reports where the two runs differ; `expected` is the second's result, and `index` counts the
  // entries of `first.got`.
  void compare(const Round& first, const Judge& judge, const Judge::Report& report) const;

  const Problem& problem() const { return second_.problem; }

 private:
  struct Move {
    std::size_t from;  // Counted from the start of the first round's range.
    std::size_t to;
  };

  std::vector<Move> moves_;
  Round second_;
};

}  // namespace ew

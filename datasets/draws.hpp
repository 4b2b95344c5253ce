// The distributions behind each kind of values, for floats and for whole numbers.
#pragma once

#include <vector>

#include "core/problem.hpp"
#include "datasets/bits.hpp"
#include "datasets/random.hpp"

namespace ew {

// `special` lists are short enough for all their pairs to be tried in a tail; `limit` lists are
// not.
namespace floats {
const std::vector<Bits>& special(Type type);
const std::vector<Bits>& limits(Type type);
Pair ordinary(const Cell& cell, Random& random);
Pair any(const Cell& cell, Random& random);
Pair hard(const Cell& cell, Random& random);

// pow's grid: 2^20 bases over every binade, each raised to 256 powers across the type's range.
inline constexpr std::int64_t kGridSize = std::int64_t{1} << 28;
Pair grid(Type type, std::int64_t index);
}  // namespace floats

// Integers and quantized codes.
namespace integers {
std::vector<Bits> special(const TensorInfo& tensor);
std::vector<Bits> limits(const TensorInfo& tensor);
// Every distance from the zero point is as likely as its double.
Bits ordinary(const TensorInfo& tensor, Random& random);
// Not for the quantized cells that round: `TieFinder` serves those.
Pair hard(const Problem& problem, Random& random);
}  // namespace integers

}  // namespace ew

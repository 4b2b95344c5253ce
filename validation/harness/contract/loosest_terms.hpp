// The limits of the search for a contract. A kernel that breaks even these terms has a fault, and
// not an accuracy that a contract should describe.
#pragma once

#include "validation/judge/contract.hpp"

namespace ew {

inline constexpr double kLoosestAbsolute = 0.03;

// The terms that allow the most that is sensible, on everyday inputs and scales alone. They have no
// absolute bound.
Terms loosest_terms(const Cell& cell);

// The candidates for an end of the range of one of the cell's inputs, in rising order.
std::vector<double> range_ends(const Cell& cell, std::size_t input);

// The candidates for an end of a range of scales or of ratios, in rising order.
std::vector<double> scale_ends();

// Round numbers from `low` to `high` in rising order, each at most a third above the one before.
std::vector<double> round_numbers(double low, double high);

}  // namespace ew

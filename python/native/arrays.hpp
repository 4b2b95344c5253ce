// `reference` and `verify` for the caller's own process. Neither forks.
#pragma once

#include <nanobind/nanobind.h>

#include <map>
#include <string>

namespace ew::python {

// The options of `ewcheck verify` as text, under their keywords, such as "op", "a" and "out_type".
using Keywords = std::map<std::string, std::string>;

// Returns the result's type, its shape and its bytes.
nanobind::tuple compute_reference(const Keywords& keywords);

nanobind::dict verify_output(const Keywords& keywords);

}  // namespace ew::python

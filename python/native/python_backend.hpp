// A back end that is written in Python, behind the interface that all back ends have.
#pragma once

#include <nanobind/nanobind.h>

#include "validation/backends/backend.hpp"

namespace ew::python {

// What the exception means: a declined case, a back end that cannot run here, or a failure.
Status status_of(const nanobind::python_error& error);

// Unlike nanobind's own conversions, these take a path or a message that is not valid UTF-8.
nanobind::object to_python(const std::string& text);
std::string from_python(nanobind::handle text);

// `opened` is an `ewcheck._worker.Opened`. Only a worker may call this.
std::unique_ptr<Backend> wrap_backend(nanobind::object opened);

}  // namespace ew::python

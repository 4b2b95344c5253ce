// The op-by-type table that `run` and `list` print.
#pragma once

#include <map>
#include <string>

namespace ew::cli {

struct MatrixEntry {
  std::string text;
  std::string note;  // Such as the kernels that ran. Equal notes share a letter in the legend.
};

// Entries are keyed by the names of cells. Rows and columns that have none are left out.
std::string format_matrix(const std::map<std::string, MatrixEntry>& entries);

// "avx512: 512-bit vectors, vbmi vnni", or just the name if nothing more is known.
std::string backend_heading(const std::string& name, std::size_t vector_bytes,
                            const std::string& features, const std::string& device);

}  // namespace ew::cli

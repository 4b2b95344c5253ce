#include "cli/sweep/matrix.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "cli/sweep/lines.hpp"
#include "core/cells.hpp"
#include "validation/results/ranking.hpp"

namespace ew::cli {
namespace {

using Labels = std::vector<std::string>;

// Adds the label if it is new.
std::size_t position_in(Labels& labels, const std::string& label) {
  const auto position =
      static_cast<std::size_t>(std::find(labels.begin(), labels.end(), label) - labels.begin());
  if (position == labels.size()) labels.push_back(label);
  return position;
}

// a to z, then aa.
std::string letters(std::size_t index) {
  return (index < 26 ? "" : letters(index / 26 - 1)) + static_cast<char>('a' + index % 26);
}

// Cells whose tensors have several types get tables of their own.
enum class Table { uniform, widening, casts };

Table table_of(const Cell& cell) {
  return cell.op == Op::cast ? Table::casts : is_widening(cell) ? Table::widening : Table::uniform;
}

std::string row_of(const Cell& cell) {
  return cell.op == Op::cast ? fmt::format("{} from {}", op_label(cell), name(cell.a()))
                             : op_label(cell);
}

std::string column_of(const Cell& cell) {
  return cell.op == Op::cast ? fmt::format("to {}", name(cell.out)) : type_label(cell);
}

std::string in_columns(const std::vector<Labels>& rows) {
  std::vector<std::size_t> widths(rows[0].size());
  for (const Labels& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string table;
  for (const Labels& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      table += fmt::format("  {:{}}", row[i], i + 1 < row.size() ? widths[i] : 1);
    }
    table += '\n';
  }
  return table + '\n';
}

std::string format_table(const std::map<std::string, MatrixEntry>& entries, Table which,
                         Labels& notes) {
  // The first row and column hold the headings.
  Labels ops = {""};
  Labels types = {""};
  std::vector<Cell> cells;
  std::copy_if(kCells.begin(), kCells.end(), std::back_inserter(cells), [&](const Cell& cell) {
    return table_of(cell) == which && entries.contains(name(cell));
  });
  if (cells.empty()) return "";
  for (const Cell& cell : cells) position_in(ops, row_of(cell));
  for (const TypeInfo& type : kTypes) {
    for (const Cell& cell : cells) {
      if ((which == Table::casts ? cell.out : cell.a()) == type.type)
        position_in(types, column_of(cell));
    }
  }

  std::vector<Labels> rows(ops.size(), Labels(types.size(), "-"));
  rows[0] = types;
  for (std::size_t row = 0; row < ops.size(); ++row) rows[row][0] = ops[row];
  for (const Cell& cell : cells) {
    const MatrixEntry& entry = entries.at(name(cell));
    std::string& text = rows[position_in(ops, row_of(cell))][position_in(types, column_of(cell))];
    text = entry.text;
    if (entry.note.empty()) continue;
    text += (text.empty() ? "" : " ") + letters(position_in(notes, entry.note));
  }

  return in_columns(rows);
}

}  // namespace

std::string format_matrix(const std::map<std::string, MatrixEntry>& entries) {
  Labels notes;
  std::string text;
  for (const Table table : {Table::uniform, Table::widening, Table::casts})
    text += format_table(entries, table, notes);
  for (std::size_t i = 0; i < notes.size(); ++i) {
    text += format_line("  {}: {}", letters(i), notes[i]);
  }
  return notes.empty() ? text : text + '\n';
}

std::string backend_heading(const std::string& name, std::size_t vector_bytes,
                            const std::string& features, const std::string& device) {
  Labels facts = {device, vectors_text(name, vector_bytes), features};
  std::erase(facts, "");
  return facts.empty() ? name : fmt::format("{}: {}", name, fmt::join(facts, ", "));
}

}  // namespace ew::cli

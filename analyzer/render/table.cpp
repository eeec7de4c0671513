#include "analyzer/render/table.h"

#include <algorithm>
#include <ostream>

#include "analyzer/render/colour.h"

namespace tbda::report {

void Table::write(std::ostream& out, std::string_view indent) const {
  std::vector<std::size_t> widths(alignments_.size());
  for (const Row& row : rows_) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths.at(column) = std::max(widths.at(column), painted_width(row[column]));
    }
  }
  for (const Row& row : rows_) {
    std::string line(indent);
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - painted_width(row[column]), ' ');
      line += alignments_[column] == '>' ? padding + row[column] : row[column] + padding;
      line += "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    out << (&row == &rows_.front() ? painted(out, Colour::faint, line) : line) << '\n';
  }
}

}  // namespace tbda::report

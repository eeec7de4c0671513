#pragma once

#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace tbda::report {

/// Text in columns.
class Table {
 public:
  using Row = std::vector<std::string>;

  /// `alignments` has a `<` or a `>` for each column.
  Table(std::string_view alignments, Row heading)
      : alignments_(alignments), rows_{std::move(heading)} {}

  void add(Row row) { rows_.push_back(std::move(row)); }
  void write(std::ostream& out, std::string_view indent = "") const;

 private:
  std::string alignments_;
  std::vector<Row> rows_;
};

}  // namespace tbda::report

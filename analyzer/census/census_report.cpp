#include "analyzer/census/census_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <iomanip>
#include <ostream>

#include "analyzer/render/json.h"
#include "analyzer/render/table.h"
#include "analyzer/render/text.h"

namespace tbda::report {
namespace {

using analysis::Census;
using analysis::Portion;

/// The verdicts of the first program that ran.
std::span<const Portion> verdict_columns(std::span<const Census> rows) {
  const auto found = std::ranges::find_if(rows, [](auto& row) { return !row.verdicts.empty(); });
  return found != rows.end() ? found->verdicts : std::span<const Portion>();
}

Table table_of(Table::Row heading, std::span<const Portion> columns) {
  for (const Portion& column : columns) {
    for (char& c : heading.emplace_back(column.name)) c = c == '_' ? '-' : std::toupper(c);
  }
  return {"<" + std::string(heading.size() - 1, '>'), heading};
}

Table::Row with_shares(Table::Row row, std::span<const Portion> portions) {
  for (const Portion& portion : portions) {
    row.push_back(percent(portion.share));
    if (portion.work_share) row.back() += " (" + percent(*portion.work_share) + ")";
  }
  return row;
}

Json portions_json(std::span<const Portion> portions) {
  if (portions.empty()) return {};
  Json json = Json::object();
  for (const auto& [name, loops, share, work_share] : portions) {
    json.set(name,
             Json::object().set("loops", loops).set("share", share).set("work_share", work_share));
  }
  return json;
}

}  // namespace

void write_census_text(std::span<const Census> rows, std::ostream& out) {
  Table traits = table_of({"PROGRAM", "LINES", "LOOPS", "FOR"}, rows.front().traits);
  Table verdicts = table_of({"PROGRAM"}, verdict_columns(rows));
  for (const Census& row : rows) {
    const std::string name = printable(row.program);
    traits.add(with_shares({name, grouped(row.lines), grouped(row.loops), grouped(row.for_loops)},
                           row.traits));
    if (!row.verdicts.empty()) verdicts.add(with_shares({name}, row.verdicts));
  }
  traits.write(out);
  if (verdict_columns(rows).empty()) {
    out << "\nShares are of the `for` loops.\n";
  } else {
    verdicts.write(out << '\n');
    out << "\nShares are of the `for` loops and, in parentheses, of their work.\n";
  }
}

void write_census_json(std::span<const Census> rows, std::ostream& out) {
  JsonDocument document(out);
  document.start_list("programs");
  for (const Census& row : rows) {
    document.push(Json::object()
                      .set("name", row.program)
                      .set("lines", row.lines)
                      .set("loops", row.loops)
                      .set("for_loops", row.for_loops)
                      .set("traits", portions_json(row.traits))
                      .set("verdicts", portions_json(row.verdicts)));
  }
  document.finish();
}

void write_census_csv(std::span<const Census> rows, std::ostream& out) {
  const std::span<const Portion> verdicts = verdict_columns(rows);
  out << "program,lines,loops,for_loops";
  for (const auto columns : {std::span(rows.front().traits), verdicts}) {
    for (const Portion& column : columns)
      out << ',' << column.name << ',' << column.name << "_work";
  }
  out << '\n';
  for (const Census& row : rows) {
    // A spreadsheet would run a name like `=x` as a formula; `./=x` is the same file.
    const std::string name =
        (row.program.find_first_of("=+-@") == 0 ? "./" : "") + printable(row.program);
    out << std::quoted(name, '"', '"')
        << fmt::format(",{},{},{}", row.lines, row.loops, row.for_loops);
    for (const auto* portions : {&row.traits, &row.verdicts}) {
      for (const Portion& portion : *portions) {
        out << fmt::format(",{:.4f},", portion.share);
        if (portion.work_share) out << fmt::format("{:.4f}", *portion.work_share);
      }
    }
    out << std::string(2 * (verdicts.size() - row.verdicts.size()), ',') << '\n';
  }
}

}  // namespace tbda::report

#include <fmt/format.h>
#include <fmt/ostream.h>

#include <algorithm>

#include "analyzer/compare/comparison.h"
#include "analyzer/compare/scops_report.h"
#include "analyzer/core/names.h"
#include "analyzer/core/storage_names.h"
#include "analyzer/render/table.h"
#include "analyzer/render/text.h"

namespace tbda::report {
namespace {

using format::Index;
using polyhedral::DescribedStatement;

void write_matrix(const polyhedral::Matrix& matrix, std::ostream& out) {
  Table::Row heading = matrix.columns;
  heading.emplace_back();
  Table table(std::string(heading.size(), '>'), heading);
  const auto add = [&](const polyhedral::Matrix::Rows& rows, const char* relation) {
    for (Table::Row row : rows) {
      row.emplace_back(relation);
      table.add(row);
    }
  };
  add(matrix.equalities, "= 0");
  add(matrix.inequalities, ">= 0");
  table.write(out, "                ");
}

class ScopText {
 public:
  ScopText(const graph::Program& program, const polyhedral::Description& scop, bool shows_matrices,
           std::ostream& out)
      : scop_(scop),
        function_(program.function(scop.function)),
        shows_matrices_(shows_matrices),
        out_(out) {}

  void write(std::size_t id) const {
    fmt::print(out_, "Region {}: {} at {}\n", id, printable(function_.name),
               file_and_line(analysis::region_position(function_, scop_.region)));
    if (scop_.is_out_of_time) {
      fmt::print(out_, "  Out of time: it lacks {}.\n",
                 scop_.is_analysed ? "a new schedule" : "its model");
    }
    if (!scop_.is_analysed) return fmt::print(out_, "  Not analysed: over isl's budget.\n");
    write_parameters();
    for (const DescribedStatement& statement : scop_.statements) write_statement(statement);
    fmt::print(out_, "\n  {}\n", scop_.dependences.empty() ? "No dependences." : "Dependences");
    for (const auto& dependence : scop_.dependences) write_dependence(dependence);
    if (scop_.cautious_nest) write_nest("under all static edges", *scop_.cautious_nest);
    if (scop_.hopeful_nest) {
      write_nest(scop_.has_run ? "without the edges that never ran" : "if no bases overlap",
                 *scop_.hopeful_nest);
    }
  }

 private:
  void write(std::string_view label, const polyhedral::Polyhedra& polyhedra,
             std::string_view remark = "") const {
    fmt::print(out_, "  {:<12}{}{}{}\n", label, polyhedra.text, remark.empty() ? "" : "  # ",
               remark);
    if (!shows_matrices_) return;
    for (const polyhedral::Matrix& piece : polyhedra.pieces) write_matrix(piece, out_);
  }

  void write_parameters() const {
    std::vector<std::string> names;
    for (const auto& [name, source] : scop_.parameters) {
      names.push_back(name == source ? name : fmt::format("{} is {}", name, printable(source)));
    }
    if (!names.empty()) fmt::print(out_, "  Parameters  {}\n", fmt::join(names, ", "));
    write("Context", scop_.context);
    for (const polyhedral::CheckedAssumption& assumption : scop_.assumptions) {
      fmt::print(out_, "  Assumption  {} ({})\n", printable(assumption.text),
                 analysis::name_of(assumption.outcome));
    }
  }

  std::uint32_t line_of(Index reference) const {
    return graph::shown_position(function_, function_.references[reference].place).line;
  }

  std::string lines_of(const DescribedStatement& statement) const {
    std::set<std::uint32_t> lines;
    for (const auto& access : statement.accesses) lines.insert(line_of(access.reference));
    if (lines.size() == 1) return fmt::format("line {}", *lines.begin());
    return fmt::format("lines {} to {}", *lines.begin(), *lines.rbegin());
  }

  void write_statement(const DescribedStatement& statement) const {
    fmt::print(out_, "\n  {} at {}\n", statement.name, lines_of(statement));
    write("  domain", statement.domain, statement.is_exact ? "" : "data picks among these");
    write("  schedule", statement.schedule);
    for (const polyhedral::DescribedAccess& access : statement.accesses) {
      write(function_.references[access.reference].is_write ? "  write" : "  read", access.elements,
            access.is_exact ? "" : "data picks among these");
    }
  }

  void write_dependence(const polyhedral::DescribedDependence& dependence) const {
    const auto [sink, source, kind, carrier] = dependence.name;
    std::string remark = fmt::format(
        "{}, line {} -> {}", printable(graph::storage_of(function_, function_.references[sink])),
        line_of(source), line_of(sink));
    if (carrier != format::none) {
      remark += fmt::format(", carried at line {}", function_.loops[carrier].location.line);
    }
    if (!dependence.is_exact) remark += dependence.needs_overlap ? ", if bases overlap" : ", may";
    write(fmt::format("  {}", graph::name_of(kind)), dependence.relation, remark);
  }

  void write_nest(std::string_view heading, const polyhedral::Nest& nest) const {
    fmt::print(out_, "\n  Rescheduled {}\n", heading);
    if (!nest.obstacle.empty()) fmt::print(out_, "    No nest: {}.\n", nest.obstacle);
    for (const auto& [code, marks, name] : nest.lines) {
      std::string remark = marks;
      const auto statement = std::ranges::find(scop_.statements, name, &DescribedStatement::name);
      if (statement != scop_.statements.end()) {
        remark = lines_of(*statement) + (statement->is_exact ? "" : ", under its guard");
      }
      fmt::print(out_, "    {}{}{}\n", code, remark.empty() ? "" : "  // ", remark);
    }
  }

  const polyhedral::Description& scop_;
  const format::Function& function_;
  bool shows_matrices_;
  std::ostream& out_;
};

}  // namespace

void write_scops_text(const graph::Program& program, const analysis::Scops& scops,
                      bool shows_matrices, std::ostream& out) {
  if (scops.empty()) out << "No loop has a model. `tbda compare --all` says why.\n";
  for (std::size_t index = 0; index < scops.size(); ++index) {
    if (index > 0) out << '\n';
    ScopText(program, scops[index], shows_matrices, out).write(index + 1);
  }
}

}  // namespace tbda::report

#include "analyzer/compare/compare_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analyzer/core/names.h"
#include "analyzer/render/text.h"

namespace tbda::report {
namespace {

using format::Index;
using polyhedral::ComparedEdge;
using polyhedral::Outcome;
using polyhedral::Status;
using Rank = CompareRow::Rank;

std::string vector_text(const format::DistanceVector& vector) {
  return fmt::format("({})", fmt::join(vector, ","));
}

std::string gcc_cell(const format::GccPair* pair) {
  if (pair == nullptr) return "not analysed";
  if (pair->distances.empty()) return std::string(analysis::name_of(pair));
  return vector_text(pair->distances[0]) + (pair->distances.size() > 1 ? " ..." : "");
}

std::string isl_cell(const ComparedEdge& edge) {
  if (edge.status == Status::unpredicted) return "independent";
  if (edge.needs_overlap) return "may alias";
  const std::string certainty = edge.is_exact ? "" : "may ";
  if (edge.distance && !edge.distance->empty()) return certainty + vector_text(*edge.distance);
  return edge.is_exact ? "depends" : "may depend";
}

std::string run_cell(const ComparedEdge& edge) {
  std::string pairs = counted(edge.count, "pair");
  if (edge.status == Status::unpredicted) return "UNPREDICTED: " + pairs;
  if (edge.distance_check == Outcome::fails) return "DISAGREES: a distance outside the relation";
  if (edge.count_check == Outcome::fails) {
    return fmt::format("DISAGREES: {}, not {}", pairs, grouped(edge.predicted_count.value()));
  }
  if (!edge.reason) return pairs;
  return fmt::format("never: {}{}", analysis::name_of(*edge.reason),
                     edge.reason_check == Outcome::not_checked ? " (not checked)" : "");
}

class Rows {
 public:
  Rows(const graph::Program& program, const analysis::ComparedRegion& region)
      : program_(program), region_(region), function_(analysis::notes_of(program, region)) {}

  CompareRow of(const ComparedEdge& edge) const {
    const polyhedral::EdgeName& name = edge.name;
    const Rank rank = edge.disagrees() ? Rank::disagreement
                      : edge.reason    ? Rank::never_exercised
                                       : Rank::exercised;
    return {rank,
            {fmt::format("{} {}", graph::name_of(name.kind), names(name.source, name.sink, " -> ")),
             fmt::format("{} -> {}", line(name.source), line(name.sink)), loop_line(name.carrier),
             gcc_cell(edge.gcc), isl_cell(edge), run_cell(edge)},
            printable(edge.remedy)};
  }

  CompareRow refuted(const format::GccPair& pair) const {
    return {Rank::refuted,
            {"pair " + names(pair.first, pair.second, ", "),
             fmt::format("{}, {}", line(pair.first), line(pair.second)), loop_line(pair.loop),
             gcc_cell(&pair), "independent", "never"}};
  }

 private:
  std::string names(Index first, Index second, const char* separator) const {
    const auto name = [&](Index reference) {
      const std::string& variable = function_.references[reference].variable;
      return variable.empty() ? "?" : shortened(printable(variable), 20);
    };
    return name(first) == name(second) ? name(first) : name(first) + separator + name(second);
  }

  /// "12", or in a callee "5 via 12" or "util.c:5 via 12".
  std::string line(Index reference) const {
    const analysis::EdgeEnd end = analysis::end_of(program_, region_, reference);
    if (end.calls.empty()) return std::to_string(end.position.line);
    const graph::Position call = end.calls[0].position.value();
    const bool is_same_file = end.position.file->path == call.file->path;
    return fmt::format(
        "{} via {}", is_same_file ? std::to_string(end.position.line) : file_and_line(end.position),
        call.line);
  }

  std::string loop_line(Index loop) const {
    return loop != format::none ? std::to_string(function_.loops[loop].location.line) : "-";
  }

  const graph::Program& program_;
  const analysis::ComparedRegion& region_;
  const format::Function& function_;
};

}  // namespace

std::vector<CompareRow> compare_rows(const graph::Program& program,
                                     const analysis::ComparedRegion& region, bool with_uncarried) {
  const Rows make(program, region);
  std::vector<CompareRow> rows;
  std::set<decltype(CompareRow::cells)> known;
  const auto add = [&](const CompareRow& row) {
    if (known.insert(row.cells).second) rows.push_back(row);
  };
  for (const ComparedEdge& edge : region.edges) {
    if (with_uncarried || edge.name.carrier != format::none || edge.disagrees()) add(make.of(edge));
  }
  for (const format::GccPair* pair : region.gcc.refuted) add(make.refuted(*pair));
  std::ranges::stable_sort(rows, {}, &CompareRow::rank);
  return rows;
}

}  // namespace tbda::report

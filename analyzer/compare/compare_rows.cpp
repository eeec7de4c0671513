#include "analyzer/compare/compare_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analyzer/compare/remedies.h"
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
            printable(analysis::remedy_in_words(function_, edge)),
            {name_at(name.source), name_at(name.sink)}};
  }

  CompareRow refuted(const format::GccPair& pair) const {
    return {Rank::refuted,
            {"pair " + names(pair.first, pair.second, ", "),
             fmt::format("{}, {}", line(pair.first), line(pair.second)), loop_line(pair.loop),
             gcc_cell(&pair), "independent", "never"},
            "",
            {name_at(pair.first), name_at(pair.second)}};
  }

 private:
  std::string name_at(Index reference) const {
    const std::string storage = analysis::end_of(program_, region_, reference).storage;
    return storage.empty() ? "?" : printable(storage);
  }

  std::string names(Index first, Index second, const char* separator) const {
    const std::string one = name_at(first);
    const std::string other = name_at(second);
    return one == other ? one : one + separator + other;
  }

  /// "12", or in a callee "5 via 12". A line of another file than the region's is "util.c:5".
  std::string line(Index reference) const {
    const graph::Position home = analysis::region_position(function_, region_.region);
    const auto in_words = [&](const graph::Position& position) {
      return position.file->path == home.file->path ? std::to_string(position.line)
                                                    : file_and_line(position);
    };
    const analysis::EdgeEnd end = analysis::end_of(program_, region_, reference);
    if (end.calls.empty()) return in_words(end.position);
    return in_words(end.position) + " via " + in_words(end.calls[0].position.value());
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

std::vector<CompareRow> summarised(const std::vector<CompareRow>& rows) {
  constexpr std::size_t most_alike = 2;
  enum Cell { edge, lines, loop, gcc, isl, run };
  const auto key_of = [](const CompareRow& row) {
    return std::tuple(row.rank, row.cells[loop],
                      row.cells[row.rank == Rank::exercised ? edge : run]);
  };
  std::map<decltype(key_of(rows.front())), std::vector<const CompareRow*>> groups;
  for (const CompareRow& row : rows) groups[key_of(row)].push_back(&row);

  std::vector<CompareRow> summary;
  for (const CompareRow& row : rows) {
    const std::vector<const CompareRow*>& alike = groups.at(key_of(row));
    if (row.rank == Rank::disagreement || alike.size() <= most_alike) {
      summary.push_back(row);
    } else if (&row == alike.front()) {
      CompareRow& merged = summary.emplace_back(row);
      std::vector<std::string> names;
      for (const CompareRow* one : alike) {
        for (const std::string& name : one->storage) {
          if (std::ranges::count(names, name) == 0) names.push_back(name);
        }
        for (const Cell cell : {gcc, isl}) {
          if (one->cells[cell] != row.cells[cell]) merged.cells[cell] = "various";
        }
      }
      if (row.rank == Rank::exercised) {
        merged.cells[run] = "exercised";
      } else {
        merged.cells[edge] = "on " + listed(names, 1);
      }
      merged.cells[lines] = counted(alike.size(), "row");
    }
  }
  return summary;
}

}  // namespace tbda::report

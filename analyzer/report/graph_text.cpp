#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ostream>
#include <utility>

#include "analyzer/core/dependence_graph.h"
#include "analyzer/core/names.h"
#include "analyzer/render/colour.h"
#include "analyzer/render/table.h"
#include "analyzer/render/text.h"
#include "analyzer/report/graph_report.h"
#include "analyzer/verdicts/advice.h"
#include "analyzer/verdicts/loop_text.h"
#include "analyzer/verdicts/ranking.h"

namespace tbda::report {
namespace {

using analysis::Verdict;
using graph::LoopId;

constexpr std::size_t table_rows = 15;

void write_summary(const analysis::Verdicts& verdicts, const graph::Scope& scope,
                   std::ostream& out) {
  std::map<Verdict, std::size_t> counts;
  for (const LoopId id : scope.loops()) ++counts[verdicts[id].verdict];
  out << counted(scope.loops().size(), "loop");
  for (std::string_view separator = ": "; const auto& [verdict, count] : counts) {
    out << std::exchange(separator, ", ") << grouped(count) << ' '
        << (verdict == Verdict::not_run ? "not run" : name_of(verdict));
  }
  out << '\n';
  for (const std::string& gap : verdicts.run().profile().gaps) {
    out << "The profile is partial: " << printable(gap) << '\n';
  }
}

void write_loop_table(const analysis::Verdicts& verdicts, const graph::Scope& scope, bool lists_all,
                      std::ostream& out) {
  const graph::Program& program = verdicts.run().program();
  std::vector<LoopId> loops = scope.loops();
  std::ranges::stable_sort(loops, std::greater(), [&](LoopId id) {
    return std::pair(verdicts.facts()[id].work, verdicts.facts()[id].invocations > 0);
  });
  if (!lists_all) {
    std::erase_if(loops, [&](LoopId id) { return verdicts[id].verdict == Verdict::not_run; });
    loops.resize(std::min(loops.size(), table_rows));
  }
  Table table(">>><<<<", {"LOOP", "WORK", "ITERATIONS", "WHERE", "FUNCTION", "VERDICT", ""});
  for (const LoopId id : loops) {
    const graph::Loop& loop = program.loop(id);
    table.add({std::to_string(id), percent(verdicts.work_share(id)),
               grouped(verdicts.facts()[id].iterations), file_and_line(loop.position),
               shortened(function_in_words(program.function(loop.function).name), 24),
               painted(out, colour_of(verdicts[id].verdict), name_of(verdicts[id].verdict)),
               shortened(summary_of(verdicts[id]), 40)});
  }
  if (!loops.empty()) table.write(out << '\n');
  if (const std::size_t more = scope.loops().size() - loops.size(); more > 0) {
    out << "--all lists " << counted(more, "more loop") << ". ";
  }
  if (!scope.loops().empty()) out << "--loop N shows the details of one.\n";
}

void write_edges(const graph::Run& run, const graph::Scope& scope, std::ostream& out) {
  const graph::DependenceGraph graph(run, scope);
  const auto end = [&](graph::NodeId id) {
    const graph::Node& node = graph.node(id);
    const graph::Position own = run.access(node.site).position;
    if (!node.call) return fmt::format("{}:{}", file_and_line(own), own.column);
    return fmt::format("{} {}()", file_and_line(node.call->position.value_or(own)),
                       function_in_words(node.call->callee));
  };
  Table table("<<<<><>>",
              {"EDGE", "ON", "FROM", "TO", "CARRIER", "DISTANCE", "COUNT", "PROBABILITY"});
  graph.for_each_edge([&](const graph::Edge& edge) {
    table.add({std::string(graph::name_of(edge.pairs->kind)), printable(edge.variable),
               end(edge.source), end(edge.sink), edge.carrier ? std::to_string(*edge.carrier) : "",
               vector_in_words(*edge.pairs), grouped(edge.pairs->count),
               edge.probability ? percent(*edge.probability) : ""});
  });
  if (graph.edge_count() == 0) {
    out << "\nNo dependences.\n";
  } else {
    table.write(out << '\n');
  }
}

}  // namespace

void write_graph_text(const analysis::Verdicts& verdicts, const graph::Scope& scope,
                      const TextOptions& options, Sources& sources, std::ostream& out) {
  write_summary(verdicts, scope, out);
  LoopText text(verdicts, sources, out);
  if (const std::optional<LoopId> loop = scope.view().loop) {
    text.write_advice(*loop);
    text.write_details(*loop);
  } else {
    for (const LoopId id : most_promising(verdicts, scope.loops(), options.top))
      text.write_advice(id);
  }
  if (!scope.view().loop || scope.loops().size() > 1) {
    write_loop_table(verdicts, scope, options.lists_all_loops, out);
  }
  if (options.lists_edges) write_edges(verdicts.run(), scope, out);
}

}  // namespace tbda::report

#include <fmt/format.h>

#include <map>
#include <ostream>

#include "analyzer/core/dependence_graph.h"
#include "analyzer/core/names.h"
#include "analyzer/core/storage_names.h"
#include "analyzer/render/text.h"
#include "analyzer/report/graph_report.h"

namespace tbda::report {
namespace {

using format::Index;

/// A quoted label, in which Graphviz finds neither an escape nor an entity.
std::string label(std::initializer_list<std::string> lines) {
  std::string quoted;
  for (const std::string& line : lines) {
    if (line.empty()) continue;
    if (!quoted.empty()) quoted += "\\n";
    for (const char c : printable(line)) {
      if (c == '"' || c == '\\') quoted += '\\';
      quoted += c == '&' ? "&amp;" : std::string(1, c);
    }
  }
  return '"' + quoted + '"';
}

class GraphDot {
 public:
  GraphDot(const graph::Run& run, const graph::Scope& scope, std::ostream& out)
      : run_(run), scope_(scope), graph_(run, scope), out_(out) {
    for (graph::NodeId id = 0; id < graph_.node_count(); ++id) {
      const graph::Node& node = graph_.node(id);
      const format::Function& function = run.program().function(node.function);
      std::map<Index, std::vector<graph::NodeId>>& loops = nodes_[node.function];
      loops[node.loop].push_back(id);
      for (Index at = node.loop; at != format::none; at = function.loops[at].parent) loops[at];
    }
  }

  void write() {
    out_ << "digraph dependences {\n"
            "  graph [fontname=Helvetica, color=gray, labeljust=l];\n"
            "  node [fontname=Helvetica, fontsize=11];\n"
            "  edge [fontname=Helvetica, fontsize=10];\n";
    for (const auto& [function, loops] : nodes_) write_cluster(function, format::none, "  ");
    const std::vector<std::uint32_t> components = graph_.components();
    graph_.for_each_edge([&](const graph::Edge& edge) {
      write_edge(edge, components[edge.source] == components[edge.sink]);
    });
    out_ << "}\n";
  }

 private:
  void write_cluster(Index function, Index loop, const std::string& indent) {
    const format::Function& notes = run_.program().function(function);
    std::string title = function_in_words(notes.name);
    if (loop != format::none) {
      const graph::LoopId id = run_.program().loop_id(function, loop);
      title = fmt::format("loop {} at {}", id, file_and_line(run_.program().loop(id).position));
    }
    out_ << fmt::format("{0}subgraph cluster_{1} {{\n{0}  label={2};\n", indent, clusters_++,
                        label({title}));
    for (const auto& [inner, nodes] : nodes_[function]) {
      if (inner == loop) {
        for (const graph::NodeId id : nodes) write_node(id, indent + "  ");
      } else if (inner != format::none && notes.loops[inner].parent == loop) {
        write_cluster(function, inner, indent + "  ");
      }
    }
    out_ << indent << "}\n";
  }

  void write_node(graph::NodeId id, const std::string& indent) {
    const graph::Node& node = graph_.node(id);
    const graph::Access& access = run_.access(node.site);
    if (node.call) {
      const graph::Position at = node.call->position.value_or(access.position);
      out_ << fmt::format("{}n{} [shape=component, label={}];\n", indent, id,
                          label({function_in_words(node.call->callee) + "()", file_and_line(at)}));
      return;
    }
    const bool is_write = access.reference->is_write;
    const auto caller = scope_.view().folds_calls ? std::nullopt : run_.user_call(access.context);
    out_ << fmt::format(
        "{}n{} [shape={}, label={}];\n", indent, id, is_write ? "box" : "ellipse",
        label({(is_write ? "write " : "read ") +
                   graph::storage_of(*access.function, *access.reference),
               fmt::format("{}:{}", file_and_line(access.position), access.position.column),
               caller ? "from " + file_and_line(*caller) : ""}));
  }

  void write_edge(const graph::Edge& edge, bool is_on_cycle) {
    const format::Edge& pairs = *edge.pairs;
    out_ << fmt::format("  n{} -> n{} [style={}, color={}, penwidth={}, label={}];\n", edge.source,
                        edge.sink, graph::pick(pairs.kind, "solid", "dashed", "dotted"),
                        edge.carrier ? "firebrick" : "black", is_on_cycle ? 2 : 1,
                        label({fmt::format("{} {} {}", graph::name_of(pairs.kind), edge.storage,
                                           vector_in_words(pairs)),
                               counted(pairs.count, "time")}));
  }

  const graph::Run& run_;
  const graph::Scope& scope_;
  const graph::DependenceGraph graph_;
  std::ostream& out_;
  std::map<Index, std::map<Index, std::vector<graph::NodeId>>> nodes_;  // by function and loop
  std::size_t clusters_ = 0;
};

}  // namespace

void write_graph_dot(const graph::Run& run, const graph::Scope& scope, std::ostream& out) {
  GraphDot(run, scope, out).write();
}

}  // namespace tbda::report

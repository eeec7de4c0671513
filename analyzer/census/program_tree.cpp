#include "analyzer/census/program_tree.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analyzer/census/census.h"
#include "analyzer/core/frequency.h"
#include "analyzer/core/names.h"
#include "analyzer/core/storage_names.h"
#include "analyzer/render/text.h"
#include "analyzer/report/graph_report.h"

namespace tbda::report {
namespace {

using format::Index;
using format::none;

class Element {
 public:
  Element(pugi::xml_node node = {}) : node_(node) {}

  Element add(const char* name) { return node_.append_child(name); }

  /// Empty text leaves the attribute out.
  Element set(std::string_view name, std::string_view text) {
    if (!text.empty()) node_.append_attribute(name.data()) = printable(text).c_str();
    return *this;
  }
  Element set(std::string_view name, std::integral auto value) {
    return set(name, fmt::to_string(value));
  }
  /// XPath reads no exponents.
  Element set(std::string_view name, double share) {
    return set(name, fmt::format("{:.6f}", share));
  }
  Element at(const graph::Position& position) {
    return set("file", position.file->name)
        .set("line", position.line)
        .set("column", position.column);
  }

 private:
  pugi::xml_node node_;
};

class TreeBuilder {
 public:
  TreeBuilder(const analysis::Verdicts& verdicts, Element root)
      : verdicts_(verdicts), run_(verdicts.run()), program_(run_.program()), root_(root) {
    root_.set("format", 1)
        .set("work", run_.profile().work)
        .set("partial", !run_.profile().gaps.empty());
    for (Index index = 0; const format::Site& site : run_.profile().sites) {
      executions_[run_.access(index++).id] += site.executions;
    }
  }

  void add_function(Index index) {
    const format::Function& function = program_.function(index);
    const graph::Position position = graph::position_of(function, function.location);
    const auto [unit, is_new] = units_.try_emplace(position.file->path);
    if (is_new) {
      unit->second = root_.add("unit")
                         .set("file", position.file->name)
                         .set("path", position.file->path)
                         .set("system", position.is_system());
    }
    const Element body = unit->second.add("function")
                             .set("name", function.name)
                             .set("symbol", function.symbols.front())
                             .at(position)
                             .set("language", graph::pick(function.language, "c", "c++", "fortran"))
                             .set("lines", function.code_lines);
    const auto within = [&](Index loop) {
      return loop == none ? body : loops_.at(program_.loop_id(index, loop));
    };
    for (Index loop = 0; const analysis::Traits traits : analysis::traits_of(function)) {
      const graph::LoopId id = program_.loop_id(index, loop);
      loops_[id] = add_loop(within(function.loops[loop++].parent), id, traits);
    }
    for (Index at = 0; const format::Reference& reference : function.references) {
      const graph::ReferenceId id = program_.reference_id(index, at++);
      within(reference.place.loop)
          .add("reference")
          .set("id", id)
          .at(graph::shown_position(function, reference.place))
          .set("variable", reference.variable)
          .set("path", graph::storage_of(function, reference))
          .set("access", reference.is_write ? "write" : "read")
          .set("storage", graph::pick(reference.storage, "memory", "register", "hidden"))
          .set("home", graph::pick(reference.role.home, "pointee", "local", "static", "global"))
          .set("size", reference.size)
          .set("executions", executions_[id]);
    }
    for (const format::Call& call : function.calls) {
      within(call.place.loop)
          .add("call")
          .at(graph::shown_position(function, call.place))
          .set("callee", call.callee);
    }
  }

  void add_edge(const format::Edge& edge, bool is_conflict) {
    const std::optional<graph::LoopId> carrier = run_.loop_at(edge.carrier);
    const auto loop = loops_.find(carrier.value_or(run_.loop_at(edge.shared).value_or(0)));
    const graph::Access& source = run_.access(edge.source);
    const graph::Access& sink = run_.access(edge.sink);
    Element element = (loop != loops_.end() ? loop->second : root_).add("edge");
    element.set("kind", graph::name_of(edge.kind))
        .set("variable", run_.variable(edge))
        .set("storage", graph::storage_of(run_, edge))
        .set("source", source.id)
        .set("source_line", source.position.line)
        .set("sink", sink.id)
        .set("sink_line", sink.position.line)
        .set("count", edge.count)
        .set("probability",
             graph::share(edge.sink_executions, run_.profile().sites[edge.sink].executions))
        .set("direction", fmt::to_string(fmt::join(graph::directions(edge), " ")))
        .set("carried", carrier.has_value())
        .set("conflict", is_conflict);
    if (!carrier) return;
    element.set("distance", analysis::carried_distance(run_, edge))
        .set("iteration_probability",
             graph::share(edge.carrier_iterations, run_.context(edge.carrier).iterations));
  }

 private:
  Element add_loop(Element parent, graph::LoopId id, const analysis::Traits& traits) const {
    const graph::Loop& loop = program_.loop(id);
    const graph::LoopFacts& facts = verdicts_.facts()[id];
    const analysis::Findings& findings = verdicts_[id];
    Element element = parent.add("loop").set("id", id).at(loop.position);
    element.set("form", graph::name_of(loop.form));
    for (std::size_t trait = 0; trait < traits.size(); ++trait) {
      element.set(analysis::trait_names[trait], traits[trait]);
    }
    element.set("invocations", facts.invocations)
        .set("iterations", facts.iterations)
        .set("work", facts.work)
        .set("own_work", facts.own_work)
        .set("verdict", name_of(findings.verdict))
        .set("evidence", findings.evidence())
        .set("assurance", findings.assurance());
    for (const analysis::Variable& variable : findings.variables) {
      element.add("variable")
          .set("name", variable.name)
          .set("class", name_of(variable.kind))
          .set("operator", variable.update ? analysis::name_of(*variable.update) : "");
    }
    for (const analysis::Obstacle& obstacle : findings.obstacles) {
      element.add("obstacle")
          .set("kind", name_of(obstacle.kind))
          .set("name", obstacle.name)
          .at(obstacle.position);
    }
    return element;
  }

  const analysis::Verdicts& verdicts_;
  const graph::Run& run_;
  const graph::Program& program_;
  Element root_;
  std::map<std::string_view, Element> units_;
  std::map<graph::LoopId, Element> loops_;
  std::map<graph::ReferenceId, std::uint64_t> executions_;
};

}  // namespace

pugi::xml_document program_tree(const analysis::Verdicts& verdicts, const graph::Scope& scope) {
  const graph::Program& program = verdicts.run().program();
  std::set<Index> functions;
  std::set<const format::Edge*> conflicts;
  for (const graph::LoopId id : scope.loops()) {
    functions.insert(program.loop(id).function);
    for (const analysis::Conflict& conflict : verdicts[id].conflicts)
      conflicts.insert(conflict.edge);
  }
  pugi::xml_document document;
  TreeBuilder tree(verdicts, document.append_child("program"));
  for (const Index function : program.listed_functions()) {
    if (scope.view().is_whole_program() || functions.contains(function))
      tree.add_function(function);
  }
  for (const format::Edge& edge : verdicts.run().profile().edges) {
    if (scope.holds(edge)) tree.add_edge(edge, conflicts.contains(&edge));
  }
  return document;
}

void write_graph_xml(const analysis::Verdicts& verdicts, const graph::Scope& scope,
                     std::ostream& out) {
  program_tree(verdicts, scope).save(out, "  ");
}

}  // namespace tbda::report

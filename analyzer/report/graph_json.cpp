#include <map>
#include <set>

#include "analyzer/core/dependence_graph.h"
#include "analyzer/core/frequency.h"
#include "analyzer/core/names.h"
#include "analyzer/core/storage_names.h"
#include "analyzer/render/json.h"
#include "analyzer/report/action_words.h"
#include "analyzer/report/graph_report.h"
#include "analyzer/verdicts/advice.h"
#include "analyzer/verdicts/directive_advice.h"

namespace tbda::report {
namespace {

using format::Index;

Json frame_json(const graph::Frame& frame) {
  Json json = Json::object();
  if (frame.position) {
    json.set_position(*frame.position);
  } else {
    json.set("file", {}).set("line", {}).set("column", {});
  }
  json.set("callee", Json::name(frame.callee));
  if (frame.is_inlined) json.set("inlined", true);
  return json;
}

Json access_json(const graph::Access& access) {
  Json json = Json::object();
  json.set("id", access.id).set_position(access.position);
  if (access.own_position.is_system() && !access.position.is_system()) {
    json.set("own_position", Json::object().set_position(access.own_position));
  }
  return json.set("variable", Json::name(access.reference->variable))
      .set("storage", Json::name(graph::storage_of(*access.function, *access.reference)));
}

Json opaque_call_json(const graph::OpaqueCall& opaque) {
  return Json::object()
      .set_position(opaque.position)
      .set("callee", Json::name(opaque.call->callee))
      .set("executions", opaque.executions);
}

Json distance_json(const format::Distance& distance) {
  return Json::object().set("vector", Json::array(distance.vector)).set("count", distance.count);
}

Json variable_json(const analysis::Variable& variable) {
  Json json = Json::object();
  json.set("name", Json::name(variable.name)).set("class", name_of(variable.kind));
  if (variable.update) json.set("operator", analysis::name_of(*variable.update));
  return json.set("callee", variable.callee != nullptr ? Json(variable.callee->name) : Json())
      .set("paths", Json::array(variable.paths))
      .set("local", variable.is_local)
      .set("fits_clause", variable.fits_clause);
}

Json directive_json(const openmp::Directive& directive) {
  return Json::object()
      .set("text", line_of(directive))
      .set("test", Json::name(test_of(directive)))
      .set("evidence", name_of(directive.evidence))
      .set("assumptions", Json::array(directive.assumptions))
      .set("also_needs", Json::array(extras_of(directive)))
      .set("rewrites", Json::array(directive.remarks))
      .set("rests_on_callers", directive.rests_on_callers);
}

Json obstacle_json(const analysis::Obstacle& obstacle) {
  return Json::object()
      .set("kind", name_of(obstacle.kind))
      .set("name", Json::name(obstacle.name))
      .set_position(obstacle.position);
}

Json component_json(const analysis::Component& component) {
  const auto range = [](format::Lines lines) {
    return Json::array().push(lines.first).push(lines.last);
  };
  return Json::object()
      .set("lines", Json::array(component.lines, range))
      .set("conflict", component.has_conflict);
}

class GraphJson {
 public:
  GraphJson(const analysis::Verdicts& verdicts, const ActionPlan& plan, const graph::Scope& scope)
      : verdicts_(verdicts),
        plan_(plan),
        run_(verdicts.run()),
        scope_(scope),
        graph_(run_, scope),
        nodes_(graph_.node_count()),
        contexts_(run_.profile().contexts.size()) {}

  void write(std::ostream& out) {
    const format::Profile& profile = run_.profile();
    JsonDocument document(out);
    document.set("plan", plan_json());
    document.set("pairs", graph::name_of(profile.pairs));
    document.set("partial", !profile.gaps.empty());
    document.set("gaps", Json::array(profile.gaps));
    document.set("work", profile.work);
    document.set("view", view_json());
    document.start_list("files");
    for (const auto& [name, path, is_system] : files()) {
      document.push(Json::object().set("name", name).set("path", path).set("system", is_system));
    }
    document.start_list("loops");
    for (const graph::LoopId id : scope_.loops()) document.push(loop_json(id));
    document.start_list("edges");
    graph_.for_each_edge([&](const graph::Edge& edge) { document.push(edge_json(edge)); });
    document.finish();
  }

 private:
  Json plan_json() const {
    const auto step_json = [&](const Step& step) {
      return Json::object()
          .set("loop", step.loop)
          .set_position(run_.program().loop(step.loop).position)
          .set("kind", name_of(step.kind))
          .set("saving", step.saving)
          .set("needs", needs_in_words(verdicts_, plan_, step.loop))
          .set("directive", step.directive ? directive_json(*step.directive) : Json());
    };
    return Json::object()
        .set("cores", plan_.cores)
        .set("speedup", plan_.speedup)
        .set("reviewed_speedup", plan_.reviewed_speedup)
        .set("steps", Json::array(plan_.steps, step_json));
  }

  Json view_json() const {
    const graph::View& view = scope_.view();
    return Json::object()
        .set("loop", view.loop)
        .set("function", Json::name(view.function))
        .set("folded", view.folds_calls);
  }

  std::set<std::tuple<std::string_view, std::string_view, bool>> files() const {
    std::set<std::tuple<std::string_view, std::string_view, bool>> files;
    for (const Index function : run_.program().listed_functions()) {
      for (const format::SourceFile& file : run_.program().function(function).files) {
        files.emplace(file.name, file.path, file.is_system);
      }
    }
    return files;
  }

  Json liveness_json(const graph::Liveness& liveness) const {
    return access_json(run_.access(liveness.site))
        .set("live_in", liveness.live_in)
        .set("live_out_last", liveness.live_out_last)
        .set("live_out_earlier", liveness.live_out_earlier);
  }

  Json loop_json(graph::LoopId id) {
    const graph::Loop& loop = run_.program().loop(id);
    const format::Function& function = run_.program().function(loop.function);
    const graph::LoopFacts& facts = verdicts_.facts()[id];
    const auto liveness = [&](const graph::Liveness& item) { return liveness_json(item); };
    Json json = Json::object();
    json.set("id", id)
        .set_position(loop.position)
        .set("path", loop.position.file->path)
        .set("function", function.name)
        .set("symbol", function.symbols.front())
        .set("parent", loop.parent)
        .set("form", graph::name_of(loop.form))
        .set("implicit", loop.form == format::LoopForm::implicit)
        .set("inductions", Json::array(function.loops[loop.index].inductions))
        .set("invocations", facts.invocations)
        .set("iterations", facts.iterations)
        .set("most_iterations", facts.most_iterations)
        .set("early_exits", facts.early_exits)
        .set("work", facts.work)
        .set("work_share", verdicts_.work_share(id))
        .set("opaque_calls", Json::array(facts.opaque_calls, opaque_call_json))
        .set("liveness", Json::array(facts.liveness, liveness));
    add_findings(id, json);
    return json;
  }

  static Json sampling_json(const graph::LoopFacts& facts) {
    return Json::object()
        .set("watched_share", facts.watched_share())
        .set("longest_distance", facts.longest_visible_distance());
  }

  void add_findings(graph::LoopId id, Json& json) {
    const analysis::Findings& findings = verdicts_[id];
    json.set("verdict", name_of(findings.verdict))
        .set("evidence", findings.evidence())
        .set("sampling", findings.is_sampled ? sampling_json(verdicts_.facts()[id]) : Json())
        .set("directive", findings.directive ? directive_json(*findings.directive) : Json())
        .set("no_directive", Json::name(findings.no_directive))
        .set("variables", Json::array(findings.variables, variable_json))
        .set("conflicts", findings.conflicts.size())
        .set("conflict_probability", findings.conflict_probability)
        .set("witness", findings.conflicts.empty() ? Json() : witness_json(id))
        .set("safe_vector_length", findings.safe_vector_length)
        .set("obstacles", Json::array(findings.obstacles, obstacle_json))
        .set("components", Json::array(findings.components, component_json))
        .set("advice", Json::array(advice_for(verdicts_, plan_, id)));
  }

  Json witness_json(graph::LoopId id) {
    const analysis::Conflict& conflict = verdicts_[id].conflicts.front();
    const format::Edge* edge = conflict.edge;
    const auto end = [&](Index site) {
      return access_json(run_.access(site)).set("context", context_json(run_.access(site)));
    };
    Json json = Json::object();
    json.set("kind", edge != nullptr ? graph::name_of(edge->kind) : name_of(conflict.kind))
        .set("name", Json::name(conflict.name))
        .set("storage", Json::name(conflict.storage))
        .set_position(conflict.position)
        .set("iteration_probability",
             graph::share(conflict.iterations, verdicts_.facts()[id].iterations));
    if (edge == nullptr) return json;
    return json.set("source", end(edge->source))
        .set("sink", end(edge->sink))
        .set("distance", analysis::carried_distance(run_, *edge));
  }

  /// The sites of one context share its calls, which are most of the text of a large graph.
  Json context_json(const graph::Access& access) {
    std::optional<Json>& calls = contexts_[access.context];
    if (!calls) calls = Json::array(run_.frames(access.context), frame_json);
    Json json = *calls;
    for (const auto& frame : graph::inlined_frames(*access.function, access.reference->place)) {
      json.push(frame_json(frame));
    }
    return json;
  }

  Json node_json(graph::NodeId id) {
    const graph::Node& node = graph_.node(id);
    if (node.call) return frame_json(*node.call).set("node", id);
    const graph::Access& access = run_.access(node.site);
    std::optional<Json>& cached = nodes_[id];
    if (!cached)
      cached = access_json(access).set("function", access.function->name).set("node", id);
    const bool is_folded = scope_.view().folds_calls;
    return Json(*cached).set("context", is_folded ? Json::array() : context_json(access));
  }

  Json edge_json(const graph::Edge& edge) {
    const format::Edge& pairs = *edge.pairs;
    const std::optional<graph::Bounds>& bounds = edge.iteration_probability;
    Json json = Json::object();
    json.set("kind", graph::name_of(pairs.kind))
        .set("variable", Json::name(edge.variable))
        .set("storage", Json::name(edge.storage))
        .set("source", node_json(edge.source))
        .set("sink", node_json(edge.sink))
        .set("loops", Json::array(edge.loops))
        .set("carrier", edge.carrier)
        .set("count", pairs.count)
        .set("direction", Json::array(graph::directions(pairs)))
        .set("minimum", Json::array(pairs.minimum))
        .set("maximum", Json::array(pairs.maximum))
        .set("distances", Json::array(pairs.distances, distance_json))
        .set("distances_complete", pairs.distances_complete())
        .set("probability", edge.probability)
        .set("iteration_probability", bounds && bounds->low == bounds->high ? bounds->low : Json());
    if (bounds && scope_.view().folds_calls) {
      json.set("iteration_probability_bounds", Json::array().push(bounds->low).push(bounds->high));
    }
    return json;
  }

  const analysis::Verdicts& verdicts_;
  const ActionPlan& plan_;
  const graph::Run& run_;
  const graph::Scope& scope_;
  const graph::DependenceGraph graph_;
  std::vector<std::optional<Json>> nodes_;  // without their contexts
  std::vector<std::optional<Json>> contexts_;
};

}  // namespace

void write_graph_json(const analysis::Verdicts& verdicts, const ActionPlan& plan,
                      const graph::Scope& scope, std::ostream& out) {
  GraphJson(verdicts, plan, scope).write(out);
}

}  // namespace tbda::report

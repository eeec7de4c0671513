#include "analyzer/core/names.h"
#include "analyzer/limit/limit_report.h"
#include "analyzer/render/json.h"

namespace tbda::report {
namespace {

using limit::Model;
using limit::Study;

/// `{"doall": {"2": ..., "unlimited": ...}, ...}`
template <class Value>
Json by_model_and_cores(Value value) {
  Json json = Json::object();
  for (const Model model : limit::models) {
    Json by_cores = Json::object();
    for (std::size_t at = 0; const std::uint32_t cores : limit::core_counts) {
      by_cores.set(cores == limit::unlimited ? "unlimited" : std::to_string(cores),
                   value(model, at++));
    }
    json.set(name_of(model), by_cores);
  }
  return json;
}

Json outcome_json(const limit::Outcome& outcome) {
  return Json::object().set("speedup", outcome.speedup).set("loops", Json::array(outcome.loops));
}

Json reach_json(const parallelize::Reach& reach) {
  return outcome_json(reach.outcome)
      .set("share_of_bound", reach.share_of_bound)
      .set("predicted_speedup", reach.predicted_speedup);
}

Json settings_json(const limit::Settings& settings) {
  const limit::Costs& costs = settings.costs;
  return Json::object()
      .set("cores", settings.cores)
      .set("chunk", costs.chunk)
      .set("fork_cost", costs.fork)
      .set("sync_cost", costs.sync)
      .set("spawn_cost", costs.spawn)
      .set("commit_cost", costs.commit)
      .set("squash_cost", costs.squash);
}

Json loop_json(const Study& study, graph::LoopId id) {
  const analysis::Verdicts& verdicts = study.verdicts();
  const graph::Loop& loop = verdicts.run().program().loop(id);
  const auto speedup = [&](Model model, auto cores) { return study.speedup(id, model, cores); };
  return Json::object()
      .set("id", id)
      .set_position(loop.position)
      .set("function", verdicts.run().program().function(loop.function).name)
      .set("verdict", name_of(verdicts[id].verdict))
      .set("work", study.loops().at(id).times().serial)
      .set("work_share", verdicts.work_share(id))
      .set("cost", study.costs().of_loop(id))
      .set("speedup", by_model_and_cores(speedup));
}

Json removal_json(const graph::Run& run, const limit::Removal& removal) {
  const analysis::Conflict& conflict = removal.hazard->first();
  const format::Edge* edge = conflict.edge;
  return Json::object()
      .set("loop", removal.loop)
      .set("kind", edge ? graph::name_of(edge->kind) : name_of(conflict.kind))
      .set("variable", Json::name(conflict.name))
      .set("source", edge ? Json::object().set_position(run.access(edge->source).position) : Json())
      .set("sink", Json::object().set_position(conflict.position))
      .set("iteration_probability", removal.hazard->probability)
      .set("loop_speedup", removal.loop_speedup)
      .set("program_speedup", removal.program_speedup);
}

}  // namespace

void write_limit_json(const Study& study, const parallelize::Reaches& reaches,
                      const graph::Scope& scope, std::ostream& out) {
  const graph::Run& run = study.verdicts().run();
  JsonDocument document(out);
  document.set("positions", study.has_positions() ? "recorded" : "estimated");
  document.set("settings", settings_json(study.settings()));
  document.set("work", run.profile().work);
  document.set("cost", study.costs().of_run());
  document.set("program", by_model_and_cores([&](Model model, std::size_t cores) {
                 return outcome_json(study.program(model, cores));
               }));
  document.set("patch", Json::object()
                            .set("default", reach_json(reaches.by_default))
                            .set("observed", reach_json(reaches.with_observed)));
  document.start_list("loops");
  for (const auto& [id, tally] : study.loops()) {
    if (scope.lists(id)) document.push(loop_json(study, id));
  }
  document.start_list("edges");
  for (const limit::Removal& removal : study.removals()) {
    if (scope.lists(removal.loop)) document.push(removal_json(run, removal));
  }
  document.start_list("thresholds");
  for (std::size_t at = 0; const double threshold : limit::thresholds) {
    document.push(
        outcome_json(study.program_without_rare_hazards(at++)).set("probability", threshold));
  }
  document.finish();
}

}  // namespace tbda::report

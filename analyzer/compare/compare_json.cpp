#include <fmt/format.h>

#include "analyzer/compare/compare_report.h"
#include "analyzer/compare/model_json.h"
#include "analyzer/compare/remedies.h"
#include "analyzer/core/frequency.h"
#include "analyzer/core/names.h"

namespace tbda::report {
namespace {

using analysis::name_of;
using format::Index;

template <class Key>
Json counts_json(const std::map<Key, std::uint64_t>& counts, Key last) {
  Json json = Json::object();
  for (int number = 0; number <= static_cast<int>(last); ++number) {
    const auto key = static_cast<Key>(number);
    json.set(name_of(key), counts.contains(key) ? counts.at(key) : 0);
  }
  return json;
}

Json checks_json(const analysis::CheckTotals& totals) {
  return Json::object()
      .set("holds", totals.agreeing)
      .set("fails", totals.disagreeing)
      .set("not-checked", totals.not_checked);
}

Json gcc_totals_json(std::uint64_t refuted, std::uint64_t never_seen, std::uint64_t seen) {
  return Json::object()
      .set("assumed", refuted + never_seen + seen)
      .set("refuted", refuted)
      .set("never_seen", never_seen)
      .set("seen", seen);
}

Json totals_json(const analysis::ComparisonTotals& totals) {
  return Json::object()
      .set("loops", counts_json(totals.loops, analysis::ModelKind::unmodelled))
      .set("edges", counts_json(totals.edges, polyhedral::Status::unpredicted))
      .set("reasons", counts_json(totals.reasons, polyhedral::Reason::not_run))
      .set("count_checks", checks_json(totals.counts))
      .set("distance_checks", checks_json(totals.distances))
      .set("disagreements", totals.disagreements)
      .set("regions_not_analysed", totals.regions_not_analysed)
      .set("gcc", gcc_totals_json(totals.gcc_refuted, totals.gcc_never_seen, totals.gcc_seen));
}

Json parameter_json(const format::Parameter& parameter,
                    const std::optional<format::Interval>& range) {
  const auto value = [&](std::int64_t bits) {
    if (parameter.is_base) return Json(fmt::format("{:#x}", static_cast<std::uint64_t>(bits)));
    return parameter.is_unsigned ? Json(static_cast<std::uint64_t>(bits)) : Json(bits);
  };
  return Json::object()
      .set("name", Json::name(parameter.name))
      .set("low", range ? value(range->low) : Json())
      .set("high", range ? value(range->high) : Json());
}

Json gcc_json(const format::GccPair* pair) {
  Json json = Json::object().set("answer", name_of(pair));
  if (pair == nullptr || pair->distances.empty()) return json;
  return json.set("distances", Json::array(pair->distances,
                                           [](const auto& vector) { return Json::array(vector); }));
}

class CompareJson {
 public:
  CompareJson(const graph::Run& run, const analysis::Comparison& comparison)
      : run_(run), program_(run.program()), comparison_(comparison) {}

  void write(std::ostream& out) const {
    JsonDocument document(out);
    document.set("totals", totals_json(comparison_.totals));
    document.start_list("remedies");
    for (const analysis::RemedyGroup& group : analysis::group_remedies(run_, comparison_))
      document.push(remedy_json(group));
    document.start_list("loops");
    for (const analysis::LoopModel& loop : comparison_.loops) document.push(loop_json(loop));
    document.start_list("regions");
    for (const analysis::ComparedRegion& region : comparison_.regions)
      document.push(region_json(region));
    document.start_list("edges");
    for (const analysis::ComparedRegion& region : comparison_.regions) {
      for (const auto& edge : region.edges) document.push(edge_json(region, edge));
    }
    document.finish();
  }

 private:
  std::size_t id_of(const analysis::ComparedRegion& region) const {
    return &region - comparison_.regions.data() + 1;
  }

  Json remedy_json(const analysis::RemedyGroup& group) const {
    return Json::object()
        .set("remedy", analysis::remedy_in_words(program_, group, group.subjects.size()))
        .set("function", program_.function(group.function).name)
        .set("edges", group.edges)
        .set("loops", Json::array(group.loops))
        .set("freed_loops", Json::array(group.freed))
        .set("freed_share", graph::share(group.freed_work, run_.profile().work))
        .set("needs_others", group.needs_others);
  }

  Json loop_json(const analysis::LoopModel& model) const {
    const graph::Loop& loop = program_.loop(model.id);
    Json json = Json::object();
    json.set("id", loop.id)
        .set_position(loop.position)
        .set("function", program_.function(loop.function).name)
        .set("parent", loop.parent)
        .set("model", name_of(model.kind))
        .set("region", model.region ? Json(*model.region + 1) : Json());
    if (model.kind != analysis::ModelKind::unmodelled) return json;
    return json.set("obstacle",
                    Json::object().set_position(model.obstacle).set("reason", model.reason));
  }

  Json reference_json(const analysis::ComparedRegion& region, Index index) const {
    const analysis::EdgeEnd end = analysis::end_of(program_, region, index);
    Json json = report::reference_json(program_, end.function, end.reference, end.position);
    if (!region.linked) return json;
    return json.set("function", program_.function(end.function).name)
        .set("calls", Json::array(end.calls, [](const graph::Frame& call) {
               return Json::object().set_position(call.position.value()).set("callee", call.callee);
             }));
  }

  Json region_json(const analysis::ComparedRegion& region) const {
    const format::Function& function = analysis::notes_of(program_, region);
    const format::Region& notes = function.model.regions[region.region];
    Json parameters = Json::array();
    Json bases = Json::array();
    for (Index index = 0; index < notes.parameters.size(); ++index) {
      std::optional<format::Interval> range;
      if (region.run != nullptr) range = region.run->hull[index];
      (notes.parameters[index].is_base ? bases : parameters)
          .push(parameter_json(notes.parameters[index], range));
    }
    const auto refuted_json = [&](const format::GccPair* pair) {
      return Json::object()
          .set("first", reference_json(region, pair->first))
          .set("second", reference_json(region, pair->second))
          .set("loop", program_.loop_id(region.function, pair->loop))
          .set("gcc", gcc_json(pair));
    };
    return report::region_json(function, region.region, id_of(region))
        .set("linked", region.linked != nullptr)
        .set("analysed", region.is_analysed)
        .set("out_of_time", region.is_out_of_time)
        .set("executions", region.run != nullptr ? region.run->executions : 0)
        .set("expected_gain", region.expected_gain ? Json(*region.expected_gain) : Json())
        .set("parameters", parameters)
        .set("bases", bases)
        .set("assumptions", assumptions_json(region.assumptions))
        .set("gcc",
             gcc_totals_json(region.gcc.refuted.size(), region.gcc.never_seen, region.gcc.seen))
        .set("refuted", Json::array(region.gcc.refuted, refuted_json));
  }

  Json edge_json(const analysis::ComparedRegion& region,
                 const polyhedral::ComparedEdge& edge) const {
    const polyhedral::EdgeName& name = edge.name;
    const format::Function& function = analysis::notes_of(program_, region);
    return Json::object()
        .set("kind", graph::name_of(name.kind))
        .set("variable", Json::name(function.references[name.sink].variable))
        .set("storage", Json::name(analysis::end_of(program_, region, name.sink).storage))
        .set("source",
             reference_json(region, name.source).set("executions", edge.source_executions))
        .set("sink", reference_json(region, name.sink).set("executions", edge.sink_executions))
        .set("region", id_of(region))
        .set("carrier", loop_id_json(program_, region.function, name.carrier))
        .set("status", name_of(edge.status))
        .set("reason", edge.reason ? Json(name_of(*edge.reason)) : Json())
        .set("reason_check", edge.reason_check ? Json(name_of(*edge.reason_check)) : Json())
        .set("condition", Json::name(edge.condition))
        .set("remedy", Json::name(analysis::remedy_in_words(function, edge)))
        .set("relation", Json::name(edge.relation))
        .set("exact", edge.is_exact)
        .set("distance", edge.distance ? Json::array(*edge.distance) : Json())
        .set("count", edge.count)
        .set("predicted_count", edge.predicted_count)
        .set("count_check", name_of(edge.count_check))
        .set("distance_check", name_of(edge.distance_check))
        .set("gcc", gcc_json(edge.gcc));
  }

  const graph::Run& run_;
  const graph::Program& program_;
  const analysis::Comparison& comparison_;
};

}  // namespace

void write_compare_json(const graph::Run& run, const analysis::Comparison& comparison,
                        std::ostream& out) {
  CompareJson(run, comparison).write(out);
}

}  // namespace tbda::report

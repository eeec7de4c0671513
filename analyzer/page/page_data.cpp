#include <algorithm>
#include <map>
#include <set>

#include "analyzer/compare/compare_rows.h"
#include "analyzer/core/frequency.h"
#include "analyzer/core/names.h"
#include "analyzer/page/line_edges.h"
#include "analyzer/page/page.h"
#include "analyzer/render/json.h"
#include "analyzer/render/text.h"
#include "analyzer/verdicts/advice.h"
#include "analyzer/verdicts/ranking.h"
#include "analyzer/verdicts/witness.h"

namespace tbda::report {
namespace {

using format::Index;
using graph::LoopId;

// More would not be read, and would make the page of a large program slow to open.
constexpr std::size_t most_edges = 40;
constexpr std::size_t most_conflicts = 12;
constexpr std::size_t most_bars = 16;
constexpr std::size_t most_rows = 40;
constexpr std::size_t most_parallel = 5;

template <class Item>
std::span<const Item> first(std::size_t most, const std::vector<Item>& items) {
  return {items.data(), std::min(most, items.size())};
}

template <class Speedup>
Json curves_json(Speedup speedup) {
  Json json = Json::object();
  for (const limit::Model model : limit::models) {
    Json curve = Json::array();
    for (std::size_t cores = 0; cores < limit::core_counts.size(); ++cores) {
      curve.push(speedup(model, cores));
    }
    json.set(name_of(model), curve);
  }
  return json;
}

Json distances_json(const analysis::LoopEdges& loop) {
  Json bars = Json::array();
  std::uint64_t others = loop.unlisted_pairs;
  for (std::size_t count = 0; const auto& [distance, pairs] : loop.distances) {
    if (++count <= most_bars) {
      bars.push(Json::array().push(distance).push(pairs));
    } else {
      others += pairs;
    }
  }
  return Json::object().set("bars", bars).set("others", others);
}

Json static_edges_json(const analysis::ComparisonTotals& totals) {
  using polyhedral::Status;
  Json json = Json::array();
  const auto add = [&](Status status, const Json& reason, std::uint64_t count) {
    json.push(Json::object()
                  .set("status", analysis::name_of(status))
                  .set("reason", reason)
                  .set("count", count));
  };
  for (const auto& [status, count] : totals.edges) {
    if (status != Status::never_exercised) add(status, {}, count);
  }
  for (const auto& [reason, count] : totals.reasons) {
    add(Status::never_exercised, analysis::name_of(reason), count);
  }
  return json;
}

/// The last line that holds a statement of the loop, or an access of its test.
std::uint32_t last_line_of(const format::Function& function, Index index) {
  const format::Loop& loop = function.loops[index];
  std::uint32_t last = loop.location.line;
  for (const format::Lines& lines : loop.shape.stretches) last = std::max(last, lines.last);
  for (const format::Reference& reference : function.references) {
    const format::Place& place = reference.place;
    if (place.loop == index && place.inlined_call == format::none &&
        place.location.file == loop.location.file) {
      last = std::max(last, place.location.line);
    }
  }
  return last;
}

class PageData {
 public:
  explicit PageData(const Page& page)
      : page_(page),
        verdicts_(page.study.verdicts()),
        run_(verdicts_.run()),
        edges_(analysis::edges_by_loop(run_, page.scope)) {
    for (const analysis::LoopModel& model : page.comparison.loops) models_[model.id] = &model;
  }

  void write(std::ostream& out) {
    const auto cores_json = [](auto cores) {
      return cores == limit::unlimited ? Json() : Json(cores);
    };
    JsonDocument document(out);
    document.set("name", page_.name);
    document.set("gaps", Json::array(run_.profile().gaps));
    document.set("parallel", Json::array(outermost_parallel_loops()));
    document.set("static_edges", static_edges_json(page_.comparison.totals));
    document.set("cores", Json::array(limit::core_counts, cores_json));
    document.set("speedup", curves_json([&](limit::Model model, std::size_t cores) {
                   return page_.study.program(model, cores).speedup;
                 }));
    document.start_list("loops");
    for (const LoopId id : page_.scope.loops()) document.push(loop_json(id));
    document.start_list("regions");
    for (const auto& region : page_.comparison.regions) document.push(region_json(region));
    document.start_list("files");
    for (const format::SourceFile* file : files_) document.push(file_json(*file));
    document.finish();
  }

 private:
  std::vector<LoopId> outermost_parallel_loops() const {
    std::vector<LoopId> loops = page_.scope.loops();
    std::erase_if(loops,
                  [&](LoopId id) { return verdicts_[id].verdict != analysis::Verdict::parallel; });
    return analysis::most_promising(verdicts_, loops, most_parallel);
  }

  Json place_json(const graph::Position& position) {
    const auto [entry, is_new] = file_numbers_.try_emplace(position.file->path, files_.size());
    if (is_new) files_.push_back(position.file);
    return Json::object().set("file", entry->second).set("line", position.line);
  }

  Json file_json(const format::SourceFile& file) const {
    Json lines = Json::array();
    for (std::uint32_t number = 1; const auto line = page_.sources.line(file, number); ++number) {
      lines.push(*line);
    }
    return Json::object()
        .set("name", printable(file.name))
        .set("system", file.is_system)
        .set("problem", page_.sources.problem_with(file))
        .set("lines", lines);
  }

  Json region_json(const analysis::ComparedRegion& region) const {
    const std::vector<CompareRow> rows = compare_rows(run_.program(), region, false);
    return Json::array(first(most_rows, rows), [](const CompareRow& row) {
      return Json::array(row.cells).push(row.remedy);
    });
  }

  /// The loops that it ran directly within, in its own function or in a caller.
  std::set<LoopId> loops_around(LoopId id) const {
    std::set<LoopId> around;
    for (const Index context : verdicts_.facts()[id].contexts) {
      const std::span<const LoopId> open = run_.open_loops(context);
      if (open.size() > 1) around.insert(open[open.size() - 2]);
    }
    return around;
  }

  Json loop_json(LoopId id) {
    const graph::Loop& loop = run_.program().loop(id);
    const format::Function& function = run_.program().function(loop.function);
    const graph::LoopFacts& facts = verdicts_.facts()[id];
    const auto speedup = [&](auto model, auto cores) {
      return page_.study.speedup(id, model, cores);
    };
    Json json = place_json(loop.position);
    json.set("id", id)
        .set("last_line", last_line_of(function, loop.index))
        .set("function", function_in_words(function.name))
        .set("parent", loop.parent)
        .set("around", Json::array(loops_around(id)))
        .set("work", verdicts_.work_share(id))
        .set("own_work", graph::share(facts.own_work, run_.profile().work))
        .set("iterations", facts.iterations)
        .set("trips", trips_in_words(facts))
        .set("speedup", page_.study.loops().contains(id) ? curves_json(speedup) : Json());
    add_findings(id, json);
    add_edges(edges_[id], json);
    add_model(models_[id], json);
    return json;
  }

  void add_findings(LoopId id, Json& json) {
    const analysis::Findings& findings = verdicts_[id];
    const auto variable_json = [](const analysis::Variable& variable) {
      return Json::array().push(name_in_words(variable)).push(class_in_words(variable));
    };
    const auto end_json = [&](const WitnessEnd& end) {
      return place_json(end.position)
          .set("role", std::string(end.order).append(end.role))
          .set("via", Json::name(end.calls));
    };
    const auto conflict_json = [&](const analysis::Conflict& conflict) {
      return Json::object()
          .set("text", conflict_in_full(verdicts_, id, conflict))
          .set("ends", Json::array(ends_of(run_, conflict), end_json));
    };
    const auto obstacle_json = [&](const analysis::Obstacle& obstacle) {
      return place_json(obstacle.position).set("text", in_words(obstacle));
    };
    const auto conflicts = first(most_conflicts, findings.conflicts);
    json.set("verdict", name_of(findings.verdict))
        .set("verdict_in_words", verdict_in_words(findings))
        .set("summary", summary_of(findings))
        .set("advice", Json::array(advice_for(verdicts_, id)))
        .set("variables", Json::array(findings.variables, variable_json))
        .set("conflicts", Json::array(conflicts, conflict_json))
        .set("more_conflicts", findings.conflicts.size() - conflicts.size())
        .set("obstacles", Json::array(findings.obstacles, obstacle_json));
  }

  void add_edges(const analysis::LoopEdges& loop, Json& json) {
    const auto end_json = [&](Index site) {
      const graph::Access& access = run_.access(site);
      const format::Reference& reference = *access.reference;
      return place_json(access.position)
          .set("access", (reference.is_write ? "write " : "read ") + printable(reference.variable));
    };
    const auto edge_json = [&](const analysis::LineEdge& line) {
      const format::Edge& edge = *line.sample;
      return Json::object()
          .set("kind", graph::name_of(edge.kind))
          .set("variable", Json::name(run_.variable(edge)))
          .set("carried", edge.carrier != format::none)
          .set("source", end_json(edge.source))
          .set("sink", end_json(edge.sink))
          .set("count", line.count);
    };
    const auto shown = first(most_edges, loop.edges);
    json.set("edges", Json::array(shown, edge_json))
        .set("more_edges", loop.edges.size() - shown.size())
        .set("distances", distances_json(loop));
  }

  void add_model(const analysis::LoopModel* model, Json& json) {
    const bool is_unmodelled = model != nullptr && model->kind == analysis::ModelKind::unmodelled;
    json.set("region", model != nullptr ? Json(model->region) : Json())
        .set("unmodelled",
             is_unmodelled ? place_json(model->obstacle).set("reason", model->reason) : Json());
  }

  const Page& page_;
  const analysis::Verdicts& verdicts_;
  const graph::Run& run_;
  std::map<LoopId, analysis::LoopEdges> edges_;
  std::map<LoopId, const analysis::LoopModel*> models_;
  std::vector<const format::SourceFile*> files_;
  std::map<std::string_view, std::size_t> file_numbers_;
};

}  // namespace

void write_page_data(const Page& page, std::ostream& out) { PageData(page).write(out); }

}  // namespace tbda::report

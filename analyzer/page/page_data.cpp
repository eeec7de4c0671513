#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "analyzer/core/frequency.h"
#include "analyzer/core/names.h"
#include "analyzer/core/storage_names.h"
#include "analyzer/limit/study.h"
#include "analyzer/page/edge_groups.h"
#include "analyzer/page/line_edges.h"
#include "analyzer/page/plan_data.h"
#include "analyzer/render/json.h"
#include "analyzer/render/text.h"
#include "analyzer/verdicts/advice.h"
#include "analyzer/verdicts/witness.h"

namespace tbda::report {
namespace {

using format::Index;
using graph::LoopId;

// More would not be read, and would make the page of a large program slow to open.
constexpr std::size_t most_edges = 40;
constexpr std::size_t most_conflicts = 12;
constexpr std::size_t most_bars = 16;
constexpr std::size_t most_rows = 200;  // of one group of static edges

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

Json group_json(const EdgeGroup& group) {
  const auto row_json = [](const CompareRow& row) {
    const auto& [edge, lines, loop, gcc, isl, run] = row.cells;
    return Json::array().push(edge).push(lines).push(gcc).push(isl).push(run);
  };
  const auto rows = first(most_rows, group.rows);
  return Json::object()
      .set("outcome", group.outcome)
      .set("remedy", Json::name(group.remedy))
      .set("edges", group.edges)
      .set("rows", Json::array(rows, row_json))
      .set("more_rows", group.rows.size() - rows.size());
}

/// The options that chose what the page lists, as they were typed.
Json filter_json(const Page& page) {
  const graph::View& view = page.scope.view();
  Json options = Json::array();
  const auto add = [&](bool is_given, std::string_view option, const auto& value) {
    if (is_given) options.push(printable(fmt::format("{} {}", option, value)));
  };
  add(view.loop.has_value(), "--loop", view.loop.value_or(0));
  add(!view.function.empty(), "--function", view.function);
  add(!view.file.empty(), "--file", view.file);
  add(!view.kind.empty(), "--kind", view.kind);
  add(view.least_probability > 0, "--min-probability", view.least_probability);
  add(view.most_probability < 1, "--max-probability", view.most_probability);
  add(!page.verdict.empty(), "--verdict", page.verdict);
  add(!page.evidence.empty(), "--evidence", page.evidence);
  return options;
}

/// Empty if the profile holds all pairs, and not the direct ones.
analysis::Comparison comparison_for(const Page& page) {
  const graph::Run& run = page.verdicts.run();
  if (run.profile().pairs != format::Pairs::direct) return {};
  std::vector<LoopId> loops = page.scope.loops();
  std::erase_if(loops, [&](LoopId id) { return !page.analysed.contains(id); });
  return analysis::compare(run, page.scope.view(), std::move(loops));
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
        verdicts_(page.verdicts),
        run_(verdicts_.run()),
        study_(verdicts_, {}),
        comparison_(comparison_for(page)),
        edges_(analysis::edges_by_loop(run_, page.scope)) {
    for (const analysis::LoopModel& model : comparison_.loops) models_[model.id] = &model;
  }

  void write(std::ostream& out) {
    const auto cores_json = [](auto cores) {
      return cores == limit::unlimited ? Json() : Json(cores);
    };
    JsonDocument document(out);
    document.set("name", std::filesystem::path(page_.profile).filename().string());
    document.set("gaps", Json::array(run_.profile().gaps));
    document.set("plan", page_plan_json(page_));
    document.set("filter", filter_json(page_));
    document.set("all_loops", run_.program().listed_loops().size());
    document.set("cores", Json::array(limit::core_counts, cores_json));
    document.set("speedup", curves_json([&](limit::Model model, std::size_t cores) {
                   return study_.program(model, cores).speedup;
                 }));
    document.start_list("loops");
    for (const LoopId id : page_.scope.loops()) document.push(loop_json(id));
    document.start_list("files");
    for (const format::SourceFile* file : files_) document.push(file_json(*file));
    document.finish();
  }

 private:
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

  /// The loops that it ran directly within, in its own function or in a caller.
  std::set<LoopId> loops_around(LoopId id) const {
    std::set<LoopId> around;
    for (const Index context : verdicts_.facts()[id].contexts) {
      const std::span<const LoopId> open = run_.open_loops(context);
      if (open.size() > 1) around.insert(open[open.size() - 2]);
    }
    return around;
  }

  /// For the filter: the access paths of its variables, also those that only a callee spells.
  std::set<std::string> storage_within(LoopId id) const {
    std::set<std::string> names;
    for (const graph::Liveness& liveness : verdicts_.facts()[id].liveness) {
      Index context = run_.access(liveness.site).context;
      while (run_.loop_at(context) != id) context = run_.context(context).parent;
      names.insert(graph::storage_seen_from(run_, liveness.site, run_.body_of(context)).text());
    }
    for (const analysis::Variable& variable : verdicts_[id].variables)
      names.insert(variable.paths.begin(), variable.paths.end());
    return names;
  }

  Json loop_json(LoopId id) {
    const graph::Loop& loop = run_.program().loop(id);
    const format::Function& function = run_.program().function(loop.function);
    const graph::LoopFacts& facts = verdicts_.facts()[id];
    const auto speedup = [&](auto model, auto cores) { return study_.speedup(id, model, cores); };
    Json json = place_json(loop.position);
    json.set("id", id)
        .set("last_line", last_line_of(function, loop.index))
        .set("function", function_in_words(function.name))
        .set("parent", loop.parent)
        .set("around", Json::array(loops_around(id)))
        .set("work", verdicts_.work_share(id))
        .set("own_work", graph::share(facts.own_work, run_.profile().work))
        .set("iterations", facts.iterations)
        .set("storage", Json::array(storage_within(id)))
        .set("trips", trips_in_words(facts))
        .set("speedup", study_.loops().contains(id) ? curves_json(speedup) : Json());
    json.set("analysed", page_.analysed.contains(id)).set("model", model_json(id));
    add_findings(id, json);
    add_page_advice(page_, id, json);
    add_edges(edges_[id], json);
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
        .set("summary", summary_of(findings))
        .set("variables", Json::array(findings.variables, variable_json))
        .set("conflicts", Json::array(conflicts, conflict_json))
        .set("more_conflicts", findings.conflicts.size() - conflicts.size())
        .set("obstacles", Json::array(findings.obstacles, obstacle_json));
  }

  void add_edges(const analysis::LoopEdges& loop, Json& json) {
    const auto end_json = [&](const format::Edge& edge, Index site) {
      const graph::Access& access = run_.access(site);
      const Index around = edge.carrier != format::none ? edge.carrier : edge.shared;
      const std::string name = graph::storage_seen_from(run_, site, run_.body_of(around)).text();
      return place_json(access.position)
          .set("access", (access.reference->is_write ? "write " : "read ") + printable(name));
    };
    const auto edge_json = [&](const analysis::LineEdge& line) {
      const format::Edge& edge = *line.sample;
      return Json::object()
          .set("kind", graph::name_of(edge.kind))
          .set("variable", Json::name(graph::storage_of(run_, edge)))
          .set("carried", edge.carrier != format::none)
          .set("source", end_json(edge, edge.source))
          .set("sink", end_json(edge, edge.sink))
          .set("count", line.count);
    };
    const auto shown = first(most_edges, loop.edges);
    json.set("edges", Json::array(shown, edge_json))
        .set("more_edges", loop.edges.size() - shown.size())
        .set("distances", distances_json(loop));
  }

  Json model_json(LoopId id) {
    const auto found = models_.find(id);
    if (found == models_.end()) return {};
    const analysis::LoopModel& model = *found->second;
    if (model.kind == analysis::ModelKind::unmodelled)
      return Json::object().set("obstacle", place_json(model.obstacle).set("reason", model.reason));
    const analysis::ComparedRegion& region = comparison_.regions[model.region.value()];
    const graph::Program& program = run_.program();
    return Json::object().set(
        "groups", Json::array(edge_groups(program, region, program.loop(id).index), group_json));
  }

  const Page& page_;
  const analysis::Verdicts& verdicts_;
  const graph::Run& run_;
  const limit::Study study_;
  const analysis::Comparison comparison_;
  std::map<LoopId, analysis::LoopEdges> edges_;
  std::map<LoopId, const analysis::LoopModel*> models_;
  std::vector<const format::SourceFile*> files_;
  std::map<std::string_view, std::size_t> file_numbers_;
};

}  // namespace

void write_page_data(const Page& page, std::ostream& out) { PageData(page).write(out); }

}  // namespace tbda::report

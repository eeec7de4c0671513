#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <map>
#include <ostream>
#include <utility>

#include "analyzer/core/dependence_graph.h"
#include "analyzer/core/names.h"
#include "analyzer/render/colour.h"
#include "analyzer/render/table.h"
#include "analyzer/render/text.h"
#include "analyzer/report/action_words.h"
#include "analyzer/report/graph_report.h"
#include "analyzer/verdicts/advice.h"
#include "analyzer/verdicts/directive_advice.h"
#include "analyzer/verdicts/loop_text.h"

namespace tbda::report {
namespace {

using analysis::Verdict;
using graph::LoopId;

constexpr std::size_t table_rows = 15;
// Without --loop, which shows all.
constexpr std::size_t shown_patch_lines = 8;
constexpr std::size_t longest_shown_test = 300;

void write_counts(const analysis::Verdicts& verdicts, const graph::Scope& scope,
                  std::ostream& out) {
  std::map<Verdict, std::size_t> counts;
  std::map<std::string_view, std::size_t> assurances;
  for (const LoopId id : scope.loops()) {
    ++counts[verdicts[id].verdict];
    if (verdicts[id].verdict == Verdict::parallel) ++assurances[verdicts[id].assurance()];
  }
  std::vector<std::string> kinds;
  for (const std::string_view kind : {"proved", "guarded", "observed", "sampled"}) {
    if (assurances.contains(kind))
      kinds.push_back(fmt::format("{} {}", grouped(assurances[kind]), kind));
  }
  out << counted(scope.loops().size(), "loop");
  for (std::string_view separator = ": "; const auto& [verdict, count] : counts) {
    out << std::exchange(separator, ", ") << grouped(count) << ' '
        << (verdict == Verdict::not_run ? "not run" : name_of(verdict));
    if (verdict == Verdict::parallel) out << fmt::format(" ({})", fmt::join(kinds, ", "));
  }
  out << '\n';
}

/// `loops` are in the plan's order.
void write_loop_table(const analysis::Verdicts& verdicts, const ActionPlan& plan,
                      std::vector<LoopId> loops, bool lists_all, std::ostream& out) {
  const graph::Program& program = verdicts.run().program();
  if (!lists_all) {
    std::erase_if(loops, [&](LoopId id) { return verdicts[id].verdict == Verdict::not_run; });
    loops.resize(std::min(loops.size(), table_rows));
  }
  Table table(">>>>><<<<",
              {"STEP", "SAVES", "LOOP", "WORK", "ITERATIONS", "WHERE", "FUNCTION", "VERDICT", ""});
  for (const LoopId id : loops) {
    const graph::Loop& loop = program.loop(id);
    const std::optional<std::size_t> number = plan.number_of(program, id);
    const bool is_step = number && plan.steps[*number - 1].loop == id;
    table.add({number ? std::to_string(*number) : "",
               is_step ? saving_in_words(plan.steps[*number - 1]) : "", std::to_string(id),
               percent(verdicts.work_share(id)), grouped(verdicts.facts()[id].iterations),
               file_and_line(loop.position),
               shortened(function_in_words(program.function(loop.function).name), 20),
               painted(out, colour_of(verdicts[id].verdict), verdict_in_words(verdicts[id])),
               shortened(needs_in_words(verdicts, plan, id), 48)});
  }
  if (!loops.empty()) table.write(out << '\n');
}

void write_changes(const Step& step, bool shows_all, std::ostream& out) {
  std::size_t left = shows_all ? SIZE_MAX : shown_patch_lines;
  std::size_t hidden = 0;
  for (const auto& [file, lines] : step.changes) {
    if (left > 0) out << "  `tbda parallelize` writes this into " << printable(file) << ":\n";
    for (const auto& [mark, number, text] : lines) {
      if (left == 0) {
        ++hidden;
        continue;
      }
      --left;
      std::string shown = text;
      std::ranges::replace(shown, '\t', ' ');
      shown = shows_all || mark == '+' ? printable(shown) : shortened(printable(shown), 88);
      out << fmt::format("  {:>11} {} {}\n", mark == '+' ? "" : std::to_string(number),
                         mark == ' ' ? '|' : mark, shown);
    }
  }
  if (hidden > 0)
    out << fmt::format("  --loop {} shows {}.\n", step.loop, counted(hidden, "more line"));
}

void write_step(const analysis::Verdicts& verdicts, const ActionPlan& plan, LoopId id,
                bool shows_all, LoopText& text, std::ostream& out) {
  const std::optional<std::size_t> number = plan.number_of(verdicts.run().program(), id);
  text.write_verdict(id, number ? fmt::format("Step {}. ", *number) : "");
  std::vector<std::string> advice = advice_for(verdicts, plan, id);
  const Step* step = number ? &plan.steps[*number - 1] : nullptr;
  if (step != nullptr && step->directive && !step->changes.empty() &&
      step->directive->rewrite != openmp::Rewrite()) {
    advice.pop_back();  // the directive, which should not be copied without the lines around it
  } else if (!shows_all && !advice.empty() && is_directive_line(advice.back()) &&
             advice.back().size() > longest_shown_test) {
    // A part of a directive would be a wrong one.
    advice.back() = fmt::format("Its directive is long; --loop {} shows it.", id);
  } else if (!advice.empty()) {
    const graph::Program& program = verdicts.run().program();
    advice.back() = fit_to_paste(advice.back(), program.function(program.loop(id).function));
    boost::replace_all(advice.back(), "\n", "\n  ");
  }
  text.write_sentences(advice);
  if (step != nullptr) write_changes(*step, shows_all, out);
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
    table.add({std::string(graph::name_of(edge.pairs->kind)), printable(edge.storage),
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

void write_graph_text(const analysis::Verdicts& verdicts, const ActionPlan& plan,
                      const graph::Scope& scope, const TextOptions& options, Sources& sources,
                      std::ostream& out) {
  const std::optional<LoopId> chosen = scope.view().loop;
  for (const std::string& gap : verdicts.run().profile().gaps)
    out << "The profile is partial: " << printable(gap) << '\n';
  std::vector<LoopId> loops = in_order_of(plan, verdicts, scope.loops());
  LoopText text(verdicts, sources, out);
  if (chosen) {
    write_counts(verdicts, scope, out);
    write_step(verdicts, plan, *chosen, true, text, out);
    text.write_details(*chosen);
    if (loops.size() > 1) write_loop_table(verdicts, plan, loops, options.lists_all_loops, out);
  } else {
    // Equal profiles give equal reports, whatever their files are called.
    for (const std::string& sentence : plan_in_words(verdicts, plan, "PROFILE"))
      out << wrapped(sentence, "");
    write_loop_table(verdicts, plan, loops, options.lists_all_loops, out);
    std::erase_if(loops, [&](LoopId id) { return verdicts[id].verdict == Verdict::not_run; });
    loops.resize(std::min(loops.size(), options.top));
    for (const LoopId id : loops) write_step(verdicts, plan, id, false, text, out);
    write_counts(verdicts, scope, out << '\n');
    if (!scope.loops().empty()) {
      out << "--loop N shows one loop in full, --top N advises on more, and --all lists them "
             "all.\n";
    }
  }
  if (options.lists_edges) write_edges(verdicts.run(), scope, out);
}

}  // namespace tbda::report

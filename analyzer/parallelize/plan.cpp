#include "analyzer/parallelize/plan.h"

#include <algorithm>
#include <filesystem>

#include "analyzer/limit/selection.h"
#include "analyzer/limit/study.h"
#include "analyzer/parallelize/loop_source.h"
#include "analyzer/parallelize/speculation.h"
#include "runtime/format/codec.h"
#include "runtime/format/file.h"

namespace tbda::parallelize {
namespace {

using graph::LoopId;

constexpr double usual_fork_cost = 2000;
constexpr double negligible = 0.001;  // of the run's work
constexpr double least_speculative_speedup = 1.3;
constexpr std::uint64_t vector_lanes = 2;  // what any machine can be expected to gain

limit::Settings settings_for(const Machine& machine, double work) {
  // A short run usually stands for a longer one, in which forks weigh less.
  const double fork = machine.fork_cost.value_or(std::min(usual_fork_cost, work * negligible));
  return {{.fork = fork}, machine.cores};
}

class Planner {
 public:
  Planner(const analysis::Verdicts& verdicts, const Machine& machine)
      : verdicts_(verdicts),
        program_(verdicts.run().program()),
        machine_(machine),
        least_gain_(negligible * verdicts.run().profile().work),
        study_(verdicts, settings_for(machine, verdicts.run().profile().work)) {}

  Plan make() && {
    limit::Gains hoped;
    limit::Gains gains;
    for (const auto& [id, tally] : study_.loops()) {
      const bool is_free = verdicts_[id].verdict == analysis::Verdict::parallel;
      const double gain = work_of(id) * (1 - 1 / speedup_of(id));
      if (gain > least_gain_ && (is_free || has_only_dependences(id))) {
        consider(id, is_free ? Construct::parallel_for : Construct::ordered);
      }
      const bool is_rare =
          machine_.speculates && verdicts_[id].verdict == analysis::Verdict::speculative;
      if (machine_.speculates) consider_mark(id);
      if (candidates_.contains(id)) {
        gains[id] = hoped[id] = candidates_[id].gain;
        reasons_.erase(id);
      } else if ((is_free || is_rare) && gain > least_gain_ && reasons_.contains(id)) {
        hoped[id] = gain;
      }
    }
    for (const LoopId id : limit::select_loops(verdicts_, hoped)) {
      if (reasons_.contains(id)) plan_.refusals.push_back({id, reasons_[id]});
    }
    const std::vector<LoopId> threaded = limit::select_loops(verdicts_, gains);
    for (const LoopId id : threaded) take(id);
    for (const auto& [id, tally] : study_.loops()) {
      if (std::ranges::count(threaded, id) == 0) consider_simd(id);
    }
    std::ranges::stable_sort(plan_.directives, std::greater(), &Directive::gain);
    return std::move(plan_);
  }

 private:
  double work_of(LoopId id) const { return verdicts_.facts()[id].work; }
  double speedup_of(LoopId id) const {
    return study_.speedup(id, limit::Model::doacross, limit::Times::chosen_cores);
  }

  /// Edges are all that holds it back, and the run would have shown any other.
  bool has_only_dependences(LoopId id) const {
    const analysis::Findings& findings = verdicts_[id];
    return !findings.conflicts.empty() &&
           std::ranges::all_of(findings.conflicts, &analysis::Conflict::edge) &&
           std::ranges::none_of(findings.obstacles, &analysis::Obstacle::hides_conflicts);
  }

  const SourceText& source_of(const format::SourceFile& file) {
    if (file.is_system) throw Declined("it is in a system header");
    if (const auto known = plan_.sources.find(file.path); known != plan_.sources.end()) {
      return known->second;
    }
    if (std::error_code error; !std::filesystem::is_regular_file(file.path, error)) {
      throw Declined("its source " + file.path + " is not there");
    }
    if (file.checksum != 0 && file.checksum != format::checksum_of_file(file.path)) {
      throw Error(file.path +
                  " has changed since the profiled program was built; build and run it again");
    }
    return plan_.sources.try_emplace(file.path, file.path, format::read_file(file.path))
        .first->second;
  }

  /// One directive serves all instances of a template, so it must be right for each.
  Directive directive_for(LoopId id, Construct construct) {
    const graph::Position& position = program_.loop(id).position;
    const SourceText& source = source_of(*position.file);
    Directive directive = make_directive(verdicts_, id, construct, source);
    for (const LoopId other : program_.listed_loops()) {
      if (other == id || program_.loop(other).position.key() != position.key()) continue;
      if (program_.loop(other).form == format::LoopForm::implicit) continue;
      if (construct == Construct::speculative) break;  // which is right whatever the loop does
      const bool is_alike = construct == Construct::parallel_for
                                ? verdicts_[other].verdict == analysis::Verdict::parallel
                                : has_only_dependences(other);
      if (!is_alike ||
          make_directive(verdicts_, other, construct, source).insertions != directive.insertions) {
        throw Declined("another instance of its function has other findings");
      }
    }
    return directive;
  }

  void consider(LoopId id, Construct construct) {
    candidates_.erase(id);
    try {
      Directive directive = directive_for(id, construct);
      const double speedup = construct == Construct::simd ? vector_lanes : speedup_of(id);
      const double time = (work_of(id) + machine_.sync_cost * directive.synchronisations) /
                          std::min<double>(speedup, directive.width);
      directive.gain = work_of(id) - time;
      if (directive.gain > least_gain_) candidates_[id] = std::move(directive);
    } catch (const Declined& declined) {
      reasons_[id] = declined.what();
    }
  }

  /// The mark takes the place of a directive that gains less, or that other data would make wrong.
  void consider_mark(LoopId id) {
    const double speedup = study_.speedup(id, limit::Model::tls, limit::Times::chosen_cores);
    if (speedup < least_speculative_speedup || work_of(id) * (1 - 1 / speedup) <= least_gain_)
      return;
    try {
      Directive mark = directive_for(id, Construct::speculative);
      // Work counts no arithmetic, so iterations may be far heavier than they seem. If they are
      // not, the runtime goes back to the serial loop, and little is lost.
      const double time = (work_of(id) + machine_.sync_cost * mark.synchronisations) / speedup;
      mark.gain = std::max(work_of(id) - time, negligible * work_of(id));
      const auto rival = candidates_.find(id);
      if (rival == candidates_.end() || rival->second.gain < mark.gain ||
          is_independent_by_luck(verdicts_, id)) {
        candidates_[id] = std::move(mark);
      }
    } catch (const Declined& declined) {
      if (verdicts_[id].verdict != analysis::Verdict::parallel) reasons_[id] = declined.what();
    }
  }

  void consider_simd(LoopId id) {
    const graph::LoopFacts& facts = verdicts_.facts()[id];
    const bool is_innermost = facts.own_work == facts.work;
    if (!is_innermost || !has_only_dependences(id) || verdicts_[id].safe_vector_length < 2U) return;
    consider(id, Construct::simd);
    if (!candidates_.contains(id)) return;
    // What threads have saved of its time, vectors cannot save again.
    for (const Directive& outer : plan_.directives) {
      if (std::ranges::count(verdicts_.run().open_loops(facts.contexts.front()), outer.loop) > 0) {
        if (outer.construct == Construct::speculative) return;  // its chunks run scalar code
        candidates_[id].gain *= 1 - outer.gain / work_of(outer.loop);
      }
    }
    take(id);
  }

  void take(LoopId id) {
    const Directive& directive = candidates_.at(id);
    const auto twin = std::ranges::find_if(plan_.directives, [&](const Directive& other) {
      return program_.loop(other.loop).position.key() == program_.loop(id).position.key();
    });
    if (twin == plan_.directives.end()) {
      plan_.directives.push_back(directive);
    } else {
      twin->gain += directive.gain;
    }
  }

  const analysis::Verdicts& verdicts_;
  const graph::Program& program_;
  const Machine& machine_;
  double least_gain_;
  limit::Study study_;
  std::map<LoopId, Directive> candidates_;
  std::map<LoopId, std::string> reasons_;
  Plan plan_;
};

}  // namespace

Plan make_plan(const analysis::Verdicts& verdicts, const Machine& machine) {
  return Planner(verdicts, machine).make();
}

double predicted_speedup(const analysis::Verdicts& verdicts, const Directives& directives) {
  const double serial = verdicts.run().profile().work;
  double left = serial;
  for (const Directive& directive : directives) left -= directive.gain;
  return limit::ratio(serial, left);
}

std::string_view build_needs(const Directives& directives) {
  const std::size_t marks =
      std::ranges::count(directives, Construct::speculative, &Directive::construct);
  if (marks == 0) return "-fopenmp";
  return marks == directives.size() ? "`tbda cc --speculate`"
                                    : "`tbda cc --speculate` and -fopenmp";
}

std::map<const SourceText*, std::vector<Insertion>> edits_of(const Directives& directives) {
  std::map<const SourceText*, std::vector<Insertion>> edits;
  for (const Directive& directive : directives) {
    std::ranges::copy(directive.insertions, std::back_inserter(edits[directive.source]));
  }
  return edits;
}

void write_patch(const Directives& directives, std::ostream& out) {
  const auto edits = edits_of(directives);
  std::map<std::string, const SourceText*> by_name;
  for (const auto& [source, insertions] : edits) {
    by_name[std::filesystem::proximate(source->path())] = source;
  }
  for (const auto& [name, source] : by_name) source->write_diff(name, edits.at(source), out);
}

}  // namespace tbda::parallelize

#include "analyzer/verdicts/verdicts.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "analyzer/core/frequency.h"
#include "analyzer/core/in_parallel.h"
#include "analyzer/core/storage_names.h"
#include "analyzer/verdicts/classes.h"
#include "analyzer/verdicts/components.h"
#include "analyzer/verdicts/split.h"
#include "analyzer/verdicts/variable_list.h"
#include "runtime/format/selection.h"

namespace tbda::analysis {
namespace {

class Judge {
 public:
  Judge(const graph::Run& run, const graph::GivenDirectives& given, const Exposure& exposure,
        const Extent& extent)
      : run_(run), given_(given), exposure_(exposure), extent_(extent), facts_(extent.facts) {}

  Findings judge(double threshold) && {
    add_form_obstacles();
    if (facts_.invocations == 0) return std::move(findings_);

    const std::vector<Storage> storages = split_storage(extent_);
    VariableList variables(extent_, run_);
    for (const Storage& storage : storages) {
      const std::size_t conflicts_before = findings_.conflicts.size();
      Class kind = classify(storage, extent_, run_, exposure_, findings_.conflicts);
      if (kind == Class::speculative && belongs_to_thread(storage)) {
        findings_.conflicts.resize(conflicts_before);
        kind = Class::private_only;
      }
      needs_later_reads_ |= kind >= Class::private_only && kind <= Class::conditional_lastprivate;
      variables.add(storage, kind);
    }
    findings_.variables = std::move(variables).finish();
    add_effects();
    add_exits();
    add_changed_steps();
    add_blind_spots();
    order();
    findings_.components = find_components(extent_, storages, findings_.conflicts);
    findings_.free_lines = find_free_lines(extent_, storages, findings_);
    findings_.conflict_probability = graph::share(conflict_iterations(), observed_iterations());

    const bool is_blind = std::ranges::any_of(findings_.obstacles, &Obstacle::hides_conflicts);
    if (!findings_.conflicts.empty()) {
      const bool is_rare = facts_.iterations > 0 && findings_.conflict_probability <= threshold;
      findings_.verdict = is_rare ? Verdict::speculative : Verdict::sequential;
      if (!is_blind) findings_.safe_vector_length = shortest_conflict();
    } else if (is_blind) {
      findings_.verdict = Verdict::unknown;
    } else {
      findings_.verdict = Verdict::parallel;
      findings_.safe_vector_length.reset();
    }
    return std::move(findings_);
  }

 private:
  void obstruct(ObstacleKind kind) { findings_.obstacles.push_back({kind, extent_.loop.position}); }

  /// The loop's own directive, if that gave it threads in the run. Otherwise null.
  const graph::GivenDirective* team_directive() const {
    const graph::GivenDirective* own = given_.at(extent_.loop.id);
    return own != nullptr && own->has_threads() && own->run.in_team > 0 ? own : nullptr;
  }

  /// Whether each thread of that team has the storage for itself.
  bool belongs_to_thread(const Storage& storage) const {
    const graph::GivenDirective* own = team_directive();
    if (own == nullptr || !own->breaches.empty()) return false;
    return std::ranges::any_of(storage.members, [&](const Member* member) {
      const format::Site& site = run_.profile().sites[member->site];
      const format::Item reference{run_.context(site.context).function, site.reference};
      return member->role().is_thread_local ||
             std::ranges::binary_search(own->run.own_storage, reference, std::less());
    });
  }

  void add_form_obstacles() {
    const format::LoopShape& shape = extent_.notes().shape;
    if (shape.has_breaks || facts_.early_exits > 0) obstruct(ObstacleKind::early_exit);
    if (!shape.is_canonical) obstruct(ObstacleKind::non_canonical);
  }

  void add_effects() {
    for (const auto& [obstacle, line, iterations] : extent_.effects) {
      if (team_directive() != nullptr && obstacle.name.starts_with("omp_get_")) continue;
      findings_.obstacles.push_back(obstacle);
      if (obstacle.hides_conflicts()) continue;
      const bool is_io = obstacle.kind == ObstacleKind::io;
      findings_.conflicts.push_back({is_io ? ConflictKind::io : ConflictKind::hidden_state,
                                     obstacle.position, obstacle.name, iterations});
    }
  }

  /// Whether the iterations after such an exit run at all depends on those before it.
  void add_exits() {
    const format::LoopShape& shape = extent_.notes().shape;
    const std::uint64_t early = std::min(facts_.early_exits, facts_.invocations);
    const bool are_early_counted = shape.has_breaks && shape.has_counted_breaks;
    const std::uint64_t exits =
        (are_early_counted ? 0 : early) + (shape.has_counted_test ? 0 : facts_.invocations - early);
    if (exits > 0 && facts_.iterations > 0) {
      findings_.conflicts.push_back({ConflictKind::exit, extent_.loop.position, "", exits});
    }
  }

  /// A variable that is stepped by changing amounts passes its value through all iterations.
  void add_changed_steps() {
    for (const Link& link : extent_.links) {
      const format::Reference& read = *extent_.members[link.sink].reference;
      if (!read.role.is_step_amount || read.place.loop != extent_.loop.index ||
          extent_.members[link.sink].callee != none) {
        continue;
      }
      findings_.conflicts.push_back(
          {ConflictKind::overwrite, run_.access(link.edge->source).position, read.variable,
           facts_.iterations, nullptr, graph::storage_of(extent_.function, read)});
    }
  }

  void add_blind_spots() {
    for (const Member& member : extent_.members) {
      const std::string& name = member.reference->variable;
      const auto obstruct_if = [&](bool applies, ObstacleKind kind) {
        if (applies) findings_.obstacles.push_back({kind, run_.access(member.site).position, name});
      };
      obstruct_if(member.reference->is_volatile, ObstacleKind::volatile_access);
      obstruct_if(member.writes_mapping, ObstacleKind::shared_mapping);
      // A dependence may pass through whoever is at its other end.
      obstruct_if(member.role().is_atomic && run_.profile().has_peers, ObstacleKind::atomic_access);
      // What a library sets it to is no write, so that may be an earlier iteration's.
      obstruct_if(member.live_in && member.role().is_thread_local && name == "errno",
                  ObstacleKind::errno_read);
    }
    if (given_.is_divided(extent_.loop.id)) obstruct(ObstacleKind::divided_among_threads);
    if (facts_.most_iterations < 2) obstruct(ObstacleKind::too_few_iterations);
    for (const std::string& gap : run_.profile().gaps) {
      const bool is_by_choice = gap.starts_with(format::selection_gap);
      // Even a run that saw all of the loop may have missed who reads what it leaves.
      const bool saw_all = facts_.unobserved == 0 && gap != format::budget_gap();
      if (is_by_choice && saw_all && !needs_later_reads_) continue;
      findings_.is_sampled |= is_by_choice;
      if (!is_by_choice || facts_.longest_window < 2) obstruct(ObstacleKind::partial_profile);
    }
  }

  /// Under a budget, the counts stand for all iterations already.
  std::uint64_t observed_iterations() const {
    if (facts_.unobserved == 0) return facts_.iterations;
    if (facts_.unwatched > 0) return facts_.iterations - facts_.unwatched;
    // A stored profile may know only the invocations.
    const double observed = 1 - std::min(1.0, graph::share(facts_.unobserved, facts_.invocations));
    return std::max<std::uint64_t>(conflict_iterations(),
                                   std::llround(observed * static_cast<double>(facts_.iterations)));
  }

  /// The best witness is the most frequent conflict that no copy of a variable could remove.
  void order() {
    std::ranges::stable_sort(findings_.conflicts, [](const Conflict& a, const Conflict& b) {
      const auto is_false = [](const Conflict& conflict) {
        return conflict.edge != nullptr && conflict.edge->kind != format::Dependence::flow;
      };
      const auto rank = [&](const Conflict& c) {
        return std::tuple(c.kind != ConflictKind::exit, !is_false(c), c.iterations);
      };
      return rank(a) > rank(b);
    });
    const auto key = [](const Obstacle& obstacle) {
      return std::tuple(obstacle.kind, obstacle.position.key(), obstacle.name);
    };
    std::vector<Obstacle>& obstacles = findings_.obstacles;
    std::ranges::sort(obstacles, {}, key);
    const auto is_same = [&](const Obstacle& a, const Obstacle& b) { return key(a) == key(b); };
    obstacles.erase(std::unique(obstacles.begin(), obstacles.end(), is_same), obstacles.end());
  }

  /// A profile counts the iterations of each edge, but not which they were. So the conflicts of one
  /// line are taken to strike together, and those of different lines or sources apart.
  std::uint64_t conflict_iterations() const {
    using Line = std::tuple<Index, const format::SourceFile*, std::uint32_t>;
    std::map<Line, std::map<std::pair<const void*, format::Dependence>, std::uint64_t>> lines;
    for (const Conflict& conflict : findings_.conflicts) {
      const format::Edge* edge = conflict.edge;
      const graph::Access* sink = edge != nullptr ? &run_.access(edge->sink) : nullptr;
      auto& sinks =
          lines[{sink ? sink->context : none, conflict.position.file, conflict.position.line}];
      if (edge != nullptr) {
        sinks[{sink, edge->kind}] += conflict.iterations;
      } else {
        sinks[{&conflict, {}}] = conflict.iterations;
      }
    }
    std::uint64_t total = 0;
    for (const auto& [line, sinks] : lines) {
      std::uint64_t most = 0;
      for (const auto& [sink, iterations] : sinks) most = std::max(most, iterations);
      total += most;
    }
    return total;
  }

  std::uint64_t shortest_conflict() const {
    std::int64_t shortest = INT64_MAX;
    for (const Conflict& conflict : findings_.conflicts) {
      shortest = std::min(shortest, conflict.edge ? carried_distance(run_, *conflict.edge) : 1);
    }
    return std::max<std::int64_t>(shortest, 1);
  }

  const graph::Run& run_;
  const graph::GivenDirectives& given_;
  const Exposure& exposure_;
  const Extent& extent_;
  const graph::LoopFacts& facts_;
  Findings findings_;
  bool needs_later_reads_ = false;  // to tell private from lastprivate
};

}  // namespace

Verdicts::Verdicts(const graph::Run& run, double threshold,
                   const std::function<bool(LoopId)>& wants_directive)
    : run_(run),
      facts_(run),
      given_(run),
      findings_(run.program().last_loop_id() + 1),
      builder_(run, facts_, findings_) {
  const Extents extents(run, facts_);
  const Exposure exposure(run);
  std::vector<LoopId> unrefuted;
  for (const LoopId id : run.program().listed_loops()) {
    const Extent extent = extents.of(id);
    findings_[id] = Judge(run, given_, exposure, extent).judge(threshold);
    const Verdict verdict = findings_[id].verdict;
    if (std::ranges::any_of(findings_[id].obstacles, &Obstacle::voids_proofs)) continue;
    if (given_.is_around(id)) {
      findings_[id].no_directive = "a directive within it has threads already";
      continue;
    }
    if (verdict == Verdict::parallel && wants_directive && !wants_directive(id)) {
      findings_[id].no_directive = "no proof was tried";
      continue;
    }
    if (verdict == Verdict::parallel || verdict == Verdict::unknown) unrefuted.push_back(id);
  }
  std::vector<std::optional<openmp::Directive>> directives(unrefuted.size());
  std::vector<std::string> reasons(unrefuted.size());
  in_parallel(unrefuted.size(), [&](std::size_t at) {
    try {
      directives[at] = builder_.build(unrefuted[at], openmp::Construct::parallel_for);
    } catch (const openmp::Declined& declined) {
      reasons[at] = declined.what();
    }
  });
  for (std::size_t at = 0; at < unrefuted.size(); ++at) {
    Findings& findings = findings_[unrefuted[at]];
    const bool is_proved = directives[at] && directives[at]->evidence == openmp::Evidence::proved;
    if (findings.verdict == Verdict::unknown && !is_proved) continue;
    findings.verdict = Verdict::parallel;
    findings.directive = std::move(directives[at]);
    findings.no_directive = std::move(reasons[at]);
    findings.safe_vector_length.reset();
  }
}

double Verdicts::work_share(LoopId id) const {
  return graph::share(facts_[id].work, run_.profile().work);
}

std::int64_t carried_distance(const graph::Run& run, const format::Edge& edge) {
  return edge.minimum[run.open_loops(edge.carrier).size() - 1];
}

}  // namespace tbda::analysis

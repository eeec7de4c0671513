// The run has found the races between threads and tasks (runtime/races/). The promises that concern
// one thread's iterations are judged here, by the edges that their loops carry.
#include "analyzer/check/faults.h"

#include <algorithm>
#include <set>

#include "analyzer/core/names.h"
#include "analyzer/core/storage_names.h"
#include "runtime/format/selection.h"

namespace tbda::check {
namespace {

using analysis::Class;
using format::BreachKind;
using format::Dependence;
using format::Operator;
using format::Promise;
using graph::LoopId;

using Distance = std::vector<std::int64_t>;

/// Whether some of the waits, each any number of times, add up to the distance.
bool is_covered(const Distance& distance, const std::vector<Distance>& waits) {
  constexpr std::size_t most_steps = 100'000;
  const Distance zero(distance.size());
  std::set<Distance> seen{distance};
  for (std::vector<Distance> pending{distance}; !pending.empty() && seen.size() < most_steps;) {
    const Distance from = std::move(pending.back());
    pending.pop_back();
    for (Distance rest : waits) {
      rest.resize(from.size());
      std::ranges::transform(from, rest, rest.begin(), std::minus());
      if (rest == zero) return true;
      const auto is_near = [&](std::int64_t entry) {
        return std::abs(entry) <= 64 + std::abs(std::ranges::max(distance, {}, std::labs));
      };
      if (rest > zero && std::ranges::all_of(rest, is_near) && seen.insert(rest).second)
        pending.push_back(rest);
    }
  }
  return false;
}

/// A flag that a loop sets, or one that it clears, may be combined in several ways.
bool can_combine(Operator update, Operator clause) {
  const auto is_among = [](Operator one, std::initializer_list<Operator> all) {
    return std::ranges::count(all, one) != 0;
  };
  if (is_among(update, {Operator::bit_or, Operator::logical_or}))
    return is_among(clause, {Operator::bit_or, Operator::logical_or, Operator::max, Operator::add});
  if (is_among(update, {Operator::bit_and, Operator::logical_and}))
    return is_among(clause,
                    {Operator::bit_and, Operator::logical_and, Operator::min, Operator::multiply});
  return update == clause;
}

class FaultFinder {
 public:
  FaultFinder(const analysis::Verdicts& verdicts, const graph::GivenDirective& given)
      : verdicts_(verdicts), run_(verdicts.run()), given_(given), notes_(*given.notes) {}

  std::vector<Fault> find() && {
    // A run that samples also misses where the lives of objects end.
    const auto is_by_choice = [](const std::string& gap) {
      return gap.starts_with(format::selection_gap);
    };
    if (std::ranges::none_of(run_.profile().gaps, is_by_choice)) {
      for (const format::Breach* breach : given_.breaches) {
        if (!notes_.doacross || breach->kind != BreachKind::units) add_breach(*breach);
      }
    }
    if (notes_.promise == Promise::concurrent) {
      add_concurrent_conflicts();
    } else if (notes_.doacross) {
      for_each_carried(given_.loops.size(), [&](const format::Edge& edge, std::size_t level) {
        check_waits(edge, level);
      });
    } else if (notes_.promise == Promise::lanes && !notes_.is_ordered) {
      for_each_carried(notes_.collapsed, [&](const format::Edge& edge, std::size_t level) {
        check_lanes(edge, level);
      });
    }
    add_wrong_operators();
    add_values_from_other_iterations();

    const auto is_flow = [](const Fault& fault) {
      return fault.source.is_write && !fault.sink.is_write;
    };
    std::ranges::stable_sort(
        faults_, {}, [&](const Fault& fault) { return std::tuple(fault.doubt, !is_flow(fault)); });
    std::set<std::tuple<std::string, std::uint32_t, std::uint32_t>> seen;
    std::erase_if(faults_, [&](const Fault& fault) {
      const auto [low, high] = std::minmax(fault.source.position.line, fault.sink.position.line);
      return !seen.emplace(fault.storage, low, high).second;
    });
    return std::move(faults_);
  }

 private:
  const format::Reference& reference_at(format::Item item) const {
    return run_.program().function(item.function).references[item.index];
  }

  /// A reference in a system header is shown at the user's line that led to it.
  Touch touch_of(format::Item item) const {
    const format::Function& function = run_.program().function(item.function);
    const format::Reference& reference = function.references[item.index];
    Touch touch{graph::shown_position(function, reference.place), reference.is_write, false,
                reference.role.update};
    for (format::Index site = 0; touch.position.is_system() && site < run_.profile().sites.size();
         ++site) {
      if (run_.access(site).reference == &reference) touch.position = run_.access(site).position;
    }
    return touch;
  }

  FaultKind kind_of(BreachKind kind) const {
    switch (kind) {
      case BreachKind::units:
        return notes_.promise == Promise::sections ? FaultKind::sections : FaultKind::iterations;
      case BreachKind::threads:
        return FaultKind::threads;
      case BreachKind::no_barrier:
        return FaultKind::no_barrier;
      case BreachKind::tasks:
        return FaultKind::tasks;
      case BreachKind::no_value:
        return FaultKind::no_value;
      case BreachKind::wrong_operator:
        return FaultKind::wrong_operator;
      case BreachKind::wrong_step:
        return FaultKind::wrong_step;
      case BreachKind::lost_value:
        break;
    }
    return FaultKind::lost_value;
  }

  void add_breach(const format::Breach& breach) {
    Fault fault{.kind = kind_of(breach.kind), .doubt = breach.doubt};
    if (breach.kind >= BreachKind::no_value) {
      const format::DataClause& clause = notes_.clauses[breach.source.index];
      // To leave the original as it was is the purpose of `firstprivate`, unless the loop
      // accumulates.
      const analysis::Variable* variable = variable_in(verdicts_, given_, clause.variable);
      if (clause.kind == format::ClauseKind::firstprivate &&
          (variable == nullptr || variable->kind != Class::reduction))
        return;
      // An iteration that sets a `linear` variable first never sees what the step gives.
      if (breach.kind == BreachKind::wrong_step && variable != nullptr &&
          (variable->kind == Class::private_only || variable->kind == Class::lastprivate))
        return;
      fault.variable = fault.storage = clause.variable;

      fault.source = {graph::position_of(*given_.function, notes_.location)};
      fault.sink = breach.sink.function != format::none
                       ? touch_of(breach.sink)
                       : Touch{graph::position_of(
                             *given_.function, notes_.suspect_reads[breach.sink.index].location)};
      if (clause.update && fault.sink.update && can_combine(*fault.sink.update, *clause.update))
        return;
      return faults_.push_back(std::move(fault));
    }
    fault.source = touch_of(breach.source);
    fault.sink = touch_of(breach.sink);
    fault.source.is_protected = breach.is_source_protected;
    fault.sink.is_protected = breach.is_sink_protected;
    if (!breach.units.empty()) {
      fault.source.iteration = breach.units[0];
      fault.sink.iteration = breach.units[1];
    }
    name_storage(breach, fault);
    faults_.push_back(std::move(fault));
  }

  /// An edge knows the calls that led to the accesses, and so the names that the caller has.
  void name_storage(const format::Breach& breach, Fault& fault) const {
    const format::Function& function = run_.program().function(breach.sink.function);
    const format::Reference& sink = function.references[breach.sink.index];
    fault.variable = sink.variable;
    fault.storage = graph::storage_of(function, sink);
    for (const LoopId id : given_.loops) {
      for (const format::Edge* edge : verdicts_.facts()[id].carried) {
        if (run_.access(edge->sink).reference != &sink) continue;
        fault.variable = run_.variable(*edge);
        fault.storage = graph::storage_of(run_, *edge);
        return;
      }
    }
  }

  Fault fault_of(FaultKind kind, const format::Edge& edge) const {
    const auto touch = [&](format::Index site) {
      const graph::Access& access = run_.access(site);
      return Touch{access.position, access.reference->is_write, false,
                   access.reference->role.update};
    };
    return {kind,
            std::string(run_.variable(edge)),
            graph::storage_of(run_, edge),
            touch(edge.source),
            touch(edge.sink),
            analysis::carried_distance(run_, edge)};
  }

  /// The edges that the outermost so many loops carry, but for those of private copies.
  template <class Visit>
  void for_each_carried(std::size_t loops, Visit visit) const {
    for (std::size_t level = 0; level < std::min(loops, given_.loops.size()); ++level) {
      for (const format::Edge* edge : verdicts_.facts()[given_.loops[level]].carried) {
        const std::string storage = graph::storage_of(run_, *edge);
        const auto is_copied = [&](const format::DataClause& clause) {
          return clause.variable == run_.variable(*edge) || clause.variable == storage;
        };
        const format::Reference& sink = *run_.access(edge->sink).reference;
        const bool is_pointee = sink.role.home == format::Home::pointee &&
                                sink.storage == format::Storage::memory &&
                                given_.function->language != format::Language::fortran &&
                                run_.access(edge->sink).function == given_.function;
        const auto clause = std::ranges::find_if(notes_.clauses, is_copied);
        const bool is_private = clause != notes_.clauses.end() &&
                                (!is_pointee || clause->kind == format::ClauseKind::reduction);
        if (sink.storage != format::Storage::hidden && !is_private) visit(*edge, level);
      }
    }
  }

  /// Vector code keeps a dependence on an earlier statement of the body.
  bool is_lexically_forward(const format::Edge& edge) const {
    const format::Site& source = run_.profile().sites[edge.source];
    const format::Site& sink = run_.profile().sites[edge.sink];
    return source.context == sink.context && source.context == edge.carrier &&
           source.reference < sink.reference;
  }

  void check_lanes(const format::Edge& edge, std::size_t level) {
    const bool is_innermost = level + 1 == notes_.collapsed;
    if (run_.access(edge.sink).reference->storage == format::Storage::scalar) {
      // GCC sees what passes through a register, and `ivdep` does not concern that.
      if (!notes_.is_openmp() || run_.variable(edge).empty()) return;
    } else if (is_lexically_forward(edge)) {
      return;
    }
    const auto distance = static_cast<std::uint64_t>(analysis::carried_distance(run_, edge));
    if (notes_.safe_length && (!is_innermost || distance >= *notes_.safe_length)) return;
    faults_.push_back(fault_of(FaultKind::lanes, edge));
  }

  void check_waits(const format::Edge& edge, std::size_t level) {
    const graph::Access& source = run_.access(edge.source);
    const graph::Access& sink = run_.access(edge.sink);
    // The run knows nothing of the waits, and has reported each pair that needs one.
    const auto is_this_pair = [&](const format::Breach* breach) {
      return breach->kind == BreachKind::units &&
             &reference_at(breach->source) == source.reference &&
             &reference_at(breach->sink) == sink.reference;
    };
    if (level >= notes_.collapsed || std::ranges::none_of(given_.breaches, is_this_pair)) return;
    const format::Doacross& doacross = *notes_.doacross;
    const auto is_own = [&](const graph::Access& access) {
      return access.function == given_.function;
    };
    const bool is_between = (!is_own(sink) || sink.position.line > doacross.wait_line) &&
                            (!is_own(source) || source.position.line < doacross.post_line);
    const std::size_t first = run_.open_loops(edge.carrier).size() - 1 - level;
    const auto is_waited_for = [&](const format::Distance& listed) {
      const std::size_t end = std::min(listed.vector.size(), first + given_.loops.size());
      return is_covered({listed.vector.begin() + first, listed.vector.begin() + end},
                        doacross.waits);
    };
    if (!is_between || !std::ranges::all_of(edge.distances, is_waited_for))
      faults_.push_back(fault_of(FaultKind::unordered, edge));
  }

  /// An iteration may only read what it has defined itself, or what no other defines.
  void add_concurrent_conflicts() {
    const LoopId id = given_.loops[0];
    const auto is_conflict = [&](const format::Edge* edge) {
      return std::ranges::count(verdicts_[id].conflicts, edge, &analysis::Conflict::edge) != 0;
    };
    for (const format::Edge* edge : verdicts_.facts()[id].carried) {
      const bool is_read_late = edge->kind == Dependence::flow;
      const bool is_read_early = edge->kind == Dependence::anti && is_conflict(edge);
      if ((is_read_late || is_read_early) && !run_.variable(*edge).empty() &&
          run_.access(edge->sink).reference->storage != format::Storage::hidden)
        faults_.push_back(fault_of(FaultKind::iterations, *edge));
    }
  }

  /// Under another schedule, an iteration that reads an earlier one's value is its thread's first.
  /// Only a copy with a first value, or code beside the loop, could tell that iteration so.
  void add_values_from_other_iterations() {
    const auto can_tell = [](const format::DataClause& clause) {
      return clause.kind == format::ClauseKind::firstprivate && clause.is_written;
    };
    if (!given_.has_threads() || !notes_.starts_team ||
        std::ranges::any_of(notes_.clauses, can_tell))
      return;
    for (const format::Edge* edge : verdicts_.facts()[given_.loops[0]].carried) {
      const graph::Access& sink = run_.access(edge->sink);
      const auto is_its_copy = [&](const format::DataClause& clause) {
        return clause.kind == format::ClauseKind::private_copy && !clause.is_implicit &&
               clause.variable == sink.reference->variable;
      };
      const auto is_known = [&](const Fault& fault) {
        return fault.variable == sink.reference->variable;
      };
      const bool is_local = sink.reference->storage == format::Storage::scalar ||
                            sink.reference->role.home == format::Home::local;
      if (edge->kind != Dependence::flow || sink.function != given_.function || !is_local ||
          sink.reference->variable.empty() || std::ranges::none_of(notes_.clauses, is_its_copy) ||
          std::ranges::any_of(faults_, is_known))
        continue;
      faults_.push_back(fault_of(FaultKind::stale_value, *edge));
    }
  }

  void add_wrong_operators() {
    for (const format::DataClause& clause : notes_.clauses) {
      const analysis::Variable* variable = variable_in(verdicts_, given_, clause.variable);
      if (!clause.update || variable == nullptr || variable->kind != Class::reduction ||
          !variable->update || can_combine(*variable->update, *clause.update))
        continue;
      const auto is_its_edge = [&](const format::Edge* edge) {
        return run_.variable(*edge) == clause.variable;
      };
      const std::vector<const format::Edge*>& carried = verdicts_.facts()[given_.loops[0]].carried;
      const auto edge = std::ranges::find_if(carried, is_its_edge);
      if (edge == carried.end()) continue;
      Fault& fault = faults_.emplace_back(fault_of(FaultKind::wrong_operator, **edge));
      fault.source = {graph::position_of(*given_.function, notes_.location)};
      fault.sink.update = variable->update;
    }
  }

  const analysis::Verdicts& verdicts_;
  const graph::Run& run_;
  const graph::GivenDirective& given_;
  const format::Directive& notes_;
  std::vector<Fault> faults_;
};

}  // namespace

std::vector<Fault> find_faults(const analysis::Verdicts& verdicts,
                               const graph::GivenDirective& given) {
  return FaultFinder(verdicts, given).find();
}

const analysis::Variable* variable_in(const analysis::Verdicts& verdicts,
                                      const graph::GivenDirective& given, std::string_view name) {
  if (given.loops.empty() || name.empty()) return nullptr;
  const analysis::Variable* found = nullptr;
  for (const analysis::Variable& variable : verdicts[given.loops[0]].variables) {
    if (variable.name == name &&
        (found == nullptr || (found->callee == variable.callee && variable.kind > found->kind)))
      found = &variable;
  }
  return found;
}

std::string_view name_of(FaultKind kind) {
  return graph::pick(kind, "iterations", "sections", "threads", "no-barrier", "tasks", "lanes",
                     "unordered", "stale-value", "no-value", "lost-value", "wrong-operator",
                     "wrong-step");
}

}  // namespace tbda::check

#include "polyhedral/planner/band.h"

#include <isl/options.h>

#include <algorithm>

namespace tbda::polyhedral::planner {
namespace {

// Without bounds on the coefficients, the search for a schedule need not end.
constexpr int greatest_skew = 4;
constexpr int greatest_shift = 20;

isl::set all_iterations(const Task& task) { return task.domain.space().universe_set(); }

bool has_band(const isl::schedule_node& node) {
  return !node.every_descendant(
      [](const isl::schedule_node& one) { return !one.isa<isl::schedule_node_band>(); });
}

/// Nothing unless it is one constant vector.
std::optional<Vector> step_along(const isl::map& values, int row) {
  const isl::set unit = universe(values.ctx(), values.range_tuple_dim());
  isl::multi_val shift = isl::multi_val::zero(unit.space()).set_at(row, 1);
  const isl::map next = unit.space().identity_multi_aff_on_domain().add_constant(shift).as_map();
  const isl::set steps =
      values.apply_range(next).apply_range(values.reverse()).deltas().project_out_all_params();
  if (steps.is_empty() || !steps.is_singleton()) return std::nullopt;
  const isl::multi_val coordinates = steps.sample_point().multi_val();
  Vector step(coordinates.size());
  for (std::size_t depth = 0; depth < step.size(); ++depth)
    step[depth] = integer_of(coordinates.at(depth));
  return step;
}

class BandReader {
 public:
  Band read(isl::schedule_node node, const Tasks& tasks, const isl::union_map& live) {
    Band band{tasks, {}, among(live, tasks)};
    isl::union_map inner = band.live;
    if (node.isa<isl::schedule_node_band>()) {
      const isl::multi_union_pw_aff members = node.as<isl::schedule_node_band>().partial_schedule();
      // A band that is not permutable has a single row.
      for (unsigned member = 0; member < members.size(); ++member) {
        Row row{unconstrained(members.at(member), tasks)};
        row.is_parallel = band.live.is_subset(within_iteration(band.live, row.values));
        inner = within_iteration(inner, row.values);
        band.rows.push_back(std::move(row));
      }
      node = node.child(0);
    }
    for (Row& row : band.rows) path_.push_back(&row);
    if (!has_band(node)) {
      for (const Task* task : tasks) add_steps(*task);
      for (const Tasks& component : components(tasks, band.live)) band.parts.push_back({component});
    } else if (node.isa<isl::schedule_node_band>()) {
      band.children.push_back(read(node, tasks, inner));
    } else {
      for (unsigned child = 0; child < node.n_children(); ++child) {
        const isl::union_set filter = node.child(child).as<isl::schedule_node_filter>().filter();
        Tasks some = tasks;
        std::erase_if(some, [&](const Task* task) { return filter.is_disjoint(task->domain); });
        band.children.push_back(read(node.child(child).child(0), some, inner));
      }
    }
    path_.resize(path_.size() - band.rows.size());
    return band;
  }

 private:
  static isl::union_map unconstrained(const isl::union_pw_aff& row, const Tasks& tasks) {
    const isl::union_set domain = domain_of(tasks);
    return isl::manage(isl_union_map_from_union_pw_aff(row.gist(domain).release()))
        .intersect_domain(domain.universe());
  }

  void add_steps(const Task& task) {
    const std::vector<const Row*> rows(path_.begin(), path_.end());
    const isl::map values = values_of(task, rows).intersect_domain(task.domain.affine_hull());
    for (std::size_t row = 0; row < path_.size(); ++row) {
      if (const std::optional<Vector> step = step_along(values, row))
        path_[row]->steps[&task] = *step;
    }
  }

  std::vector<Row*> path_;
};

}  // namespace

Band find_bands(Body& body, const isl::union_map& dependences, Fusion fusion) {
  isl_ctx* ctx = dependences.ctx().get();
  isl_options_set_schedule_max_coefficient(ctx, greatest_skew);
  isl_options_set_schedule_max_constant_term(ctx, greatest_shift);
  isl_options_set_schedule_maximize_band_depth(ctx, 1);
  isl_options_set_schedule_serialize_sccs(ctx, fusion == Fusion::least ? 1 : 0);
  isl_options_set_schedule_whole_component(ctx, 0);
  isl::union_map proximity = dependences;
  if (fusion == Fusion::most) proximity = proximity.unite(body.shared_reads());
  const isl::schedule schedule = isl::schedule_constraints::on_domain(domain_of(body.tasks()))
                                     .set_context(body.formulas().context())
                                     .set_validity(dependences)
                                     .set_coincidence(dependences)
                                     .set_proximity(proximity)
                                     .compute_schedule();
  return BandReader().read(schedule.root().child(0), body.tasks(), dependences);
}

isl::union_map within_iteration(const isl::union_map& dependences, const isl::union_map& row) {
  return dependences.intersect(row.apply_range(row.reverse()));
}

isl::union_map among(const isl::union_map& dependences, const Tasks& tasks) {
  const isl::union_set all = domain_of(tasks).universe();
  return dependences.intersect_domain(all).intersect_range(all);
}

std::vector<Tasks> components(const Tasks& tasks, const isl::union_map& dependences) {
  const std::size_t count = tasks.size();
  std::vector<std::vector<bool>> reaches(count, std::vector<bool>(count));
  for (std::size_t from = 0; from < count; ++from) {
    for (std::size_t to = 0; to < count; ++to) {
      const isl::space pairs =
          all_pairs(all_iterations(*tasks[from]), all_iterations(*tasks[to])).space();
      reaches[from][to] = from == to || !dependences.extract_map(pairs).is_empty();
    }
  }
  for (std::size_t via = 0; via < count; ++via) {
    for (std::vector<bool>& from : reaches) {
      for (std::size_t to = 0; to < count && from[via]; ++to)
        from[to] = from[to] || reaches[via][to];
    }
  }
  std::vector<Tasks> ordered;
  std::vector<bool> is_placed(count);
  const std::function<void(std::size_t)> place = [&](std::size_t task) {
    Tasks component;
    for (std::size_t other = 0; other < count; ++other) {
      if (is_placed[other] || !reaches[other][task]) continue;
      if (!reaches[task][other]) {
        place(other);
        continue;
      }
      component.push_back(tasks[other]);
      is_placed[other] = true;
    }
    if (!component.empty()) ordered.push_back(component);
  };
  for (std::size_t task = 0; task < count; ++task) place(task);
  return ordered;
}

isl::map values_of(const Task& task, std::span<const Row* const> rows) {
  const isl::set all = all_iterations(task);
  isl::map values = all_pairs(all, universe(all.ctx(), 0));
  for (const Row* row : rows)
    values = concatenate(values,
                         row->values.extract_map(all_pairs(all, universe(all.ctx(), 1)).space()));
  return values;
}

}  // namespace tbda::polyhedral::planner

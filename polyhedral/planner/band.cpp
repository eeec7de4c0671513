// isl's scheduler gives each task a list of rows, with the skews and shifts that make many of them
// interchangeable. We keep the rows and find the bands anew, since isl prefers a deep band around
// all tasks to deep innermost ones. Tasks that no cycle ties together go their own ways; where
// those of a cycle have rows that are not interchangeable, the first becomes a plain loop, and we
// try again.
#include "polyhedral/planner/band.h"

#include <isl/options.h>

#include <algorithm>

#include "polyhedral/planner/scratch.h"

namespace tbda::polyhedral::planner {
namespace {

// Without bounds on the coefficients, the search for a schedule need not end.
constexpr int greatest_skew = 4;
constexpr int greatest_shift = 20;

isl::set all_iterations(const Task& task) { return task.domain.space().universe_set(); }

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

class BandFinder {
 public:
  BandFinder(const isl::schedule& schedule, const Body& body, Fusion fusion)
      : body_(body), fusion_(fusion) {
    collect(schedule.root(), body.tasks(), {});
  }

  Band find(const isl::union_map& dependences) { return arrange(in_order_, dependences, 0); }

 private:
  using Path = std::vector<std::size_t>;  // of numbers of rows

  void collect(const isl::schedule_node& node, Tasks tasks, Path path) {
    if (node.isa<isl::schedule_node_filter>()) {
      const isl::union_set filter = node.as<isl::schedule_node_filter>().filter();
      std::erase_if(tasks, [&](const Task* task) { return filter.is_disjoint(task->domain); });
    } else if (node.isa<isl::schedule_node_band>()) {
      const isl::multi_union_pw_aff members = node.as<isl::schedule_node_band>().partial_schedule();
      for (unsigned member = 0; member < members.size(); ++member) {
        path.push_back(rows_.size());
        rows_.push_back(isl::manage(
            isl_union_map_from_union_pw_aff(members.at(member).gist(domain_of(tasks)).release())));
      }
    } else if (node.isa<isl::schedule_node_leaf>()) {
      for (const Task* task : tasks) paths_[task] = path;
      in_order_.insert(in_order_.end(), tasks.begin(), tasks.end());
    }
    for (unsigned child = 0; child < node.n_children(); ++child)
      collect(node.child(child), tasks, path);
  }

  /// The rows of the tasks' paths before `next` have been used.
  Band arrange(const Tasks& tasks, const isl::union_map& outer_live, std::size_t next) {
    Band band{tasks, {}, among(outer_live, tasks)};
    std::vector<Tasks> groups = components(tasks, band.live);
    if ((groups.size() == 1 || fusion_ == Fusion::most) && take_as_innermost(band, next)) {
      for (const Tasks& group : groups) band.parts.push_back({group});
    } else if (groups.size() > 1) {
      for (const Tasks& group : joined(groups, tasks.size()))
        band.children.push_back(arrange(group, band.live, next));
    } else {
      Row& row = band.rows.emplace_back(row_of(band, paths_.at(tasks.front()).at(next)));
      outer_.push_back(&row);
      if (body_.request().options.uses_threads && std::ranges::none_of(outer_, &Row::is_parallel)) {
        row.scratch =
            find_scratch(body_, tasks, std::vector<const Row*>(outer_.begin(), outer_.end()));
        row.is_parallel = !row.scratch.empty();
        if (!row.is_parallel) make_wavefront(band, next);
      }
      band.children.push_back(arrange(tasks, within_iteration(band.live, row.values), next + 1));
      outer_.pop_back();
    }
    return band;
  }

  /// Neighbours that isl has fused stay together, unless that is all of them again.
  std::vector<Tasks> joined(const std::vector<Tasks>& groups, std::size_t count) const {
    std::vector<Tasks> fewer;
    for (const Tasks& group : groups) {
      if (fusion_ == Fusion::least || fewer.empty() ||
          paths_.at(fewer.back().front()) != paths_.at(group.front()))
        fewer.emplace_back();
      fewer.back().insert(fewer.back().end(), group.begin(), group.end());
    }
    return fewer.front().size() < count ? fewer : groups;
  }

  Row row_of(const Band& band, std::size_t number) const {
    Row row{rows_[number].intersect_domain(domain_of(band.tasks).universe())};
    row.is_parallel = band.live.is_subset(within_iteration(band.live, row.values));
    return row;
  }

  static bool goes_forward(const Band& band, const Row& row) {
    return row.is_parallel || band.live.is_disjoint(isl::manage(isl_union_map_lex_gt_union_map(
                                  row.values.copy(), row.values.copy())));
  }

  /// Of a plain loop and the next, if neither is parallel. Where no dependence goes back in either,
  /// a loop over their sum carries all that they do, and leaves the second to threads.
  void make_wavefront(Band& band, std::size_t position) const {
    Row& first = band.rows.front();
    const Path& path = paths_.at(band.tasks.front());
    const auto has_second = [&](const Task* task) {
      const Path& own = paths_.at(task);
      return own.size() > position + 1 && own[position + 1] == path[position + 1];
    };
    if (path.size() <= position + 1 || !std::ranges::all_of(band.tasks, has_second)) return;
    const Row second = row_of(band, path[position + 1]);
    const isl::union_map left = within_iteration(band.live, first.values);
    const auto is_heavy_and_serial = [&](const Tasks& group) {
      const isl::union_map own = among(left, group);
      return std::ranges::count(group, &heaviest_of(band.tasks)) > 0 &&
             !own.is_subset(within_iteration(own, second.values));
    };
    if (std::ranges::any_of(components(band.tasks, left), is_heavy_and_serial) &&
        goes_forward(band, second))
      first.values = sum_of_rows(first.values, second.values);
  }

  bool take_as_innermost(Band& band, std::size_t next) {
    const Path& path = paths_.at(band.tasks.front());
    if (std::ranges::any_of(band.tasks, [&](const Task* task) { return paths_.at(task) != path; }))
      return false;
    std::vector<Row> rows;
    rows.reserve(path.size());
    std::vector<Row*> all = outer_;
    for (; next < path.size(); ++next) {
      Row row = row_of(band, path[next]);
      if (!goes_forward(band, row)) return false;
      const auto is_settled = [&](const Task* task) {
        return on_hull(*task, all).reverse().apply_range(on_hull(*task, {&row})).is_single_valued();
      };
      if (!row.is_parallel || !std::ranges::all_of(band.tasks, is_settled))
        all.push_back(&rows.emplace_back(std::move(row)));
    }
    for (const Task* task : band.tasks) {
      const isl::map values = on_hull(*task, all);
      for (std::size_t row = 0; row < all.size(); ++row) {
        if (const std::optional<Vector> step = step_along(values, row))
          all[row]->steps[task] = *step;
      }
    }
    band.rows = std::move(rows);
    return true;
  }

  static isl::map on_hull(const Task& task, const std::vector<Row*>& rows) {
    return values_of(task, std::vector<const Row*>(rows.begin(), rows.end()))
        .intersect_domain(task.domain.affine_hull());
  }

  const Body& body_;
  Fusion fusion_;
  std::vector<isl::union_map> rows_;
  std::map<const Task*, Path> paths_;
  Tasks in_order_;
  std::vector<Row*> outer_;
};

}  // namespace

Band find_bands(Body& body, const isl::union_map& dependences, Fusion fusion) {
  isl_ctx* ctx = dependences.ctx().get();
  isl_options_set_schedule_max_coefficient(ctx, greatest_skew);
  isl_options_set_schedule_max_constant_term(ctx, greatest_shift);
  isl_options_set_schedule_serialize_sccs(ctx, fusion == Fusion::least ? 1 : 0);
  auto constraints = isl::schedule_constraints::on_domain(domain_of(body.tasks()))
                         .set_context(body.formulas().context())
                         .set_validity(dependences);
  // Otherwise the simplest rows are the best, since the cost model chooses their order.
  if (fusion == Fusion::most)
    constraints = constraints.set_proximity(dependences.unite(body.shared_reads()));
  if (body.request().options.uses_threads) constraints = constraints.set_coincidence(dependences);
  isl::schedule schedule;
  try {
    schedule = constraints.compute_schedule();
  } catch (const isl::exception_unknown&) {  // it finds none within the bounds
    schedule = body.order_as_written();
  }
  return BandFinder(schedule, body, fusion).find(dependences);
}

isl::union_map within_iteration(const isl::union_map& dependences, const isl::union_map& row) {
  return dependences.intersect(row.apply_range(row.reverse()));
}

isl::union_map side_by_side(const isl::union_map& a, const isl::union_map& b) {
  return isl::manage(isl_union_map_flat_range_product(a.copy(), b.copy()));
}

isl::union_map sum_of_rows(const isl::union_map& a, const isl::union_map& b) {
  const isl::set pair = universe(a.ctx(), 2);
  return side_by_side(a, b).apply_range(dimension_of(pair, 0).add(dimension_of(pair, 1)).as_map());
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

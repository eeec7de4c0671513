#include "polyhedral/planner/sharing.h"

#include <algorithm>

#include "polyhedral/planner/shapes.h"

namespace tbda::polyhedral::planner {
namespace {

constexpr double least_shared_trips = 8;

/// The first that the row changes.
std::optional<std::size_t> divided_subscript(const Row& row, const Task& task,
                                             const Operand& operand) {
  const auto step = row.steps.find(&task);
  if (step == row.steps.end() || !operand.subscripts) return std::nullopt;
  const Vector change = operand.subscripts->moved_by(step->second);
  const auto first = std::ranges::find_if(change, std::identity());
  return first != change.end() ? std::optional(first - change.begin()) : std::nullopt;
}

}  // namespace

bool is_worth_sharing(const Row& row, const Tasks& tasks, const Body& body) {
  return body.request().options.ignores_cost ||
         trips_of(row, heaviest_of(tasks)) >= least_shared_trips;
}

bool can_share(const Band& band, int row, const Body& body) {
  return band.rows[row].is_parallel && is_worth_sharing(band.rows[row], band.tasks, body);
}

bool can_share(const Band& root, const Body& body) {
  if (!body.request().options.uses_threads) return false;
  for (int row = 0; row < std::ssize(root.rows); ++row) {
    if (can_share(root, row, body)) return true;
  }
  return !root.tiles.empty() || std::ranges::any_of(root.children, [&](const Band& child) {
    return can_share(child, body);
  });
}

/// That is so if a step along the row leaves the domain only at the ends of the row.
bool is_even(const Row& row, const Task& task, std::vector<const Row*> outer) {
  const auto step = row.steps.find(&task);
  if (step == row.steps.end()) return false;
  outer.push_back(&row);
  const isl::map counters = values_of(task, outer);
  const isl::set within_ends = task.domain.apply(counters).apply(counters.reverse());
  isl::multi_val shift = isl::multi_val::zero(task.domain.space());
  for (int depth = 0; depth < task.depth(); ++depth)
    shift = shift.set_at(depth, step->second[depth]);
  const isl::map next =
      task.domain.space().identity_multi_aff_on_domain().add_constant(shift).as_map();
  return task.domain.apply(next.unite(next.reverse()))
      .intersect(within_ends)
      .is_subset(task.domain);
}

void Divisions::note(const Row& row, const Task& task) {
  for (const Operand& operand : task.operands) {
    if (const auto subscript = divided_subscript(row, task, operand))
      subscripts_[operand.array] = *subscript;
  }
}

bool Divisions::is_kept_by(const Row& row, const Task& task) const {
  return std::ranges::any_of(task.operands, [&](const Operand& operand) {
    const auto earlier = subscripts_.find(operand.array);
    return operand.is_write && earlier != subscripts_.end() &&
           divided_subscript(row, task, operand) == earlier->second;
  });
}

}  // namespace tbda::polyhedral::planner

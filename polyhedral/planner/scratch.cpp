// An array is **scratch** in a loop if each iteration reads of it only what it has written itself,
// and the last one overwrites all that the others wrote:
//
//     for r:  { for p: sum[p] = f(a[r], p);  for p: a[r][p] = sum[p]; }
//
// The stretch with the last iteration then uses the array itself, and so leaves the right values.
// Each other stretch has a copy. There is room for one for each iteration, since the number of
// stretches is not known; only the pages of those that start a stretch are ever touched.
#include "polyhedral/planner/scratch.h"

#include <algorithm>

namespace tbda::polyhedral::planner {
namespace {

constexpr std::int64_t alignment = 16;  // of malloc, and the most that an element of a copy needs

template <class Predicate>
isl::union_map accesses_of(const Tasks& tasks, Index array, Predicate counts) {
  isl::union_map accesses = isl::union_map::empty(tasks.front()->domain.ctx());
  for (const Task* task : tasks) {
    for (const Operand& operand : task->operands) {
      if (operand.array == array && counts(operand)) accesses = accesses.unite(operand.elements);
    }
  }
  return accesses;
}

bool is_read(const Operand& operand) { return !operand.is_write; }
bool is_write(const Operand& operand) { return operand.is_write; }
bool is_certain_write(const Operand& operand) { return operand.is_write && operand.is_certain; }

isl::union_map counters_of(const Tasks& tasks, std::span<const Row* const> rows) {
  isl::union_map counters = isl::union_map::empty(tasks.front()->domain.ctx());
  for (const Task* task : tasks) counters = counters.unite(values_of(*task, rows));
  return counters;
}

isl::set values_that_write(const Row& row, const Tasks& tasks, Index array) {
  return accesses_of(tasks, array, is_write)
      .domain()
      .apply(row.values)
      .extract_set(universe(row.values.ctx(), 1).space());
}

class ScratchFinder {
 public:
  ScratchFinder(const Body& body, const Tasks& tasks, std::span<const Row* const> rows)
      : body_(body),
        tasks_(tasks),
        row_(*rows.back()),
        invocations_(counters_of(tasks, rows.first(rows.size() - 1))),
        iterations_(counters_of(tasks, rows)) {}

  std::set<Index> find() const {
    std::set<Index> reused;
    for (const Task* task : tasks_) {
      for (const Operand& operand : task->operands) {
        if (!operand.is_write || reused.contains(operand.array) || !is_reused(operand.array))
          continue;
        // Its one type is then narrow enough for a copy to keep it aligned.
        if (!operand.fits_register || !ends_overwritten(operand.array) ||
            !reads_own_writes(operand.array))
          return {};
        reused.insert(operand.array);
      }
    }
    return !reused.empty() && !carries(among(body_.dependences(reused), tasks_))
               ? reused
               : std::set<Index>();
  }

 private:
  isl::union_map possible(const isl::union_map& relation) const {
    return relation.intersect_params(body_.context());
  }

  bool carries(const isl::union_map& pairs) const {
    const isl::union_map within = within_iteration(possible(pairs), invocations_);
    return !within.is_subset(within_iteration(within, row_.values));
  }

  bool is_reused(Index array) const {
    const isl::union_map writes = accesses_of(tasks_, array, is_write);
    return carries(writes.apply_range(writes.reverse()));
  }

  bool ends_overwritten(Index array) const {
    const isl::union_set last =
        row_.values
            .intersect_range(
                values_that_write(row_, tasks_, array).intersect_params(body_.context()).lexmax())
            .domain();
    const isl::union_map at_last =
        accesses_of(tasks_, array, is_certain_write).intersect_domain(last);
    return possible(accesses_of(tasks_, array, is_write).apply_domain(invocations_))
        .is_subset(at_last.apply_domain(invocations_));
  }

  bool reads_own_writes(Index array) const {
    const isl::union_flow flow =
        isl::union_access_info(possible(accesses_of(tasks_, array, is_read)))
            .set_may_source(accesses_of(body_.tasks(), array, is_write))
            .set_must_source(accesses_of(body_.tasks(), array, is_certain_write))
            .set_schedule(body_.order_as_written())
            .compute_flow();
    const isl::union_map flows = flow.may_dependence();
    return flow.may_no_source().is_empty() && flows.is_subset(within_iteration(flows, iterations_));
  }

  const Body& body_;
  const Tasks& tasks_;
  const Row& row_;
  // From the tasks' iterations to the counters around the row, and to those and its own.
  isl::union_map invocations_;
  isl::union_map iterations_;
};

}  // namespace

std::set<Index> find_scratch(const Body& body, const Tasks& tasks,
                             std::span<const Row* const> rows) {
  return ScratchFinder(body, tasks, rows).find();
}

StretchWriter ScratchCopies::add(const Row& row, const Tasks& tasks) {
  std::vector<Copies> own;
  for (const Index array : row.scratch) {
    body_.movable_base(array);
    own.push_back({array, formulas_.range_of(values_that_write(row, tasks, array), 0),
                   formulas_.new_variable(), formulas_.new_variable(), formulas_.new_variable()});
  }
  copies_.insert(copies_.end(), own.begin(), own.end());
  return [this, own](Interval stretch) {
    Steps steps;
    for (const Copies& copies : own) steps.push_back(choice_of(copies, stretch));
    return steps;
  };
}

/// Of the stretches that start ahead of the first write, only one reaches it.
Step ScratchCopies::choice_of(const Copies& copies, Interval stretch) {
  const Value number =
      formulas_.maximum(formulas_.subtract(stretch.low, copies.writing.low), formulas_.constant(0));
  const Value offset =
      formulas_.subtract(formulas_.multiply(number, formulas_.variable(copies.stride)),
                         formulas_.variable(copies.start));
  const Index base = body_.movable_base(copies.array);
  return {Action::branch,
          none,
          {formulas_.less(stretch.high, copies.writing.high)},
          {{Action::set, base, {formulas_.add(formulas_.variable(copies.first), offset)}}},
          {{Action::set, base, {body_.home_of(copies.array)}}}};
}

std::set<Index> ScratchCopies::arrays() const {
  std::set<Index> arrays;
  for (const Copies& copies : copies_) {
    if (!body_.is_scalar(copies.array)) arrays.insert(copies.array);
  }
  return arrays;
}

/// Each element of a copy is aligned as in the array, even if the first is a packed member.
Value ScratchCopies::aligned_start(Index array, Value start) {
  if (body_.is_scalar(array)) return start;
  const Value home = body_.home_of(array);
  const Value units = formulas_.quotient(formulas_.add(home, start), alignment);
  return formulas_.subtract(formulas_.scaled(units, alignment), home);
}

Steps ScratchCopies::allocate(const std::map<Index, Interval>& offsets) {
  const Value zero = formulas_.constant(0);
  std::vector<Room> rooms;
  Steps settings;
  for (const Copies& copies : copies_) {
    const auto [start, end] = body_.is_scalar(copies.array)
                                  ? Interval{zero, body_.bytes_of_scalar(copies.array)}
                                  : offsets.at(copies.array);
    // With a line between two copies, which the threads would otherwise fight over.
    const Value bytes = formulas_.plus(formulas_.maximum(formulas_.subtract(end, start), zero),
                                       alignment + cache_line);
    const Value stride = formulas_.next_multiple(bytes, cache_line);
    const Value count =
        formulas_.maximum(formulas_.subtract(copies.writing.high, copies.writing.low), zero);
    rooms.push_back({copies.first, formulas_.multiply(count, stride)});
    settings.push_back({Action::set, copies.stride, {stride}});
    settings.push_back({Action::set, copies.start, {aligned_start(copies.array, start)}});
    settings.push_back(
        {Action::set, body_.movable_base(copies.array), {body_.home_of(copies.array)}});
  }
  Steps steps = body_.allocate(std::move(rooms));
  steps.insert(steps.end(), settings.begin(), settings.end());
  return steps;
}

}  // namespace tbda::polyhedral::planner

// Unroll-and-jam, with scalar replacement (Callahan, Carr and Kennedy, 1990). For a product, with
// blocks of 2 by 2:
//
//     load a[i][k], a[i][k+1], a[i+1][k], a[i+1][k+1]
//     for j:  load c[i][j], c[i+1][j], b[k][j], b[k+1][j];  four updates;  store both of c
//
// Operands that move together are the same element or not by their constants alone. Others, such as
// a[i][j] and a[k][j] in an LU factorisation, meet at some points. The kernel leaves out those, the
// incomplete blocks at the edges, and the points at which another statement runs. What remains
// falls into a few convex pieces.
#include "polyhedral/planner/kernel.h"

#include <algorithm>

namespace tbda::polyhedral::planner {
namespace {

constexpr std::size_t most_pieces = 6;

isl::set without_existentials(const isl::set& set) {
  return isl::manage(isl_set_remove_divs(set.copy()));
}

/// A piece that fixes the innermost counter is no loop.
bool is_thin(const isl::basic_set& piece) {
  const int innermost = static_cast<int>(piece.tuple_dim()) - 1;
  return isl_basic_set_dim(piece.get(), isl_dim_div) > 0 ||
         std::ranges::any_of(constraints_of(piece).equalities,
                             [&](const auto& row) { return !row[innermost].is_zero(); });
}

class KernelWriter {
 public:
  KernelWriter(const Kernel& kernel, Body& body)
      : kernel_(kernel), task_(*kernel.task), body_(body), formulas_(body.formulas()) {}

  Steps write(bool is_vectorised, std::vector<Value> point, Interval range) {
    // From 0, so that GCC sees what divides the length.
    const Value length = length_of_kernel(kernel_, is_vectorised, range, body_);
    Step loop{Action::loop,
              formulas_.new_variable(),
              {formulas_.constant(0), formulas_.plus(length, -1)}};
    loop.number = 1;
    loop.hint = !is_vectorised           ? LoopHint::scalar
                : kernel_.is_independent ? LoopHint::independent
                                         : LoopHint::none;
    loop.lanes = body_.lanes_for({&task_});
    point.push_back(formulas_.add(range.low, formulas_.variable(loop.target)));
    const std::vector<Value> first = iteration_at(point);
    point.back() = range.low;
    const std::vector<Value> at_start = iteration_at(point);

    for (const Vector& copy : kernel_.copies) {
      Step run = body_.run(task_, moved(first, copy));
      for (Index operand = 0; operand < task_.operands.size(); ++operand) {
        const bool is_invariant = motion_of(task_.operands[operand], kernel_.step) == Motion::none;
        run.registers.push_back(is_invariant ? hold(operand, copy, at_start, before_, after_)
                                             : hold(operand, copy, first, loop.body, stores_));
      }
      loop.body.push_back(std::move(run));
    }
    loop.body.insert(loop.body.end(), stores_.begin(), stores_.end());
    Steps all = std::move(before_);
    all.push_back(std::move(loop));
    all.insert(all.end(), after_.begin(), after_.end());
    return all;
  }

 private:
  std::vector<Value> iteration_at(const std::vector<Value>& point) {
    const isl::multi_id names = formulas_.names(point);
    std::vector<Value> iteration(task_.depth());
    for (int depth = 0; depth < task_.depth(); ++depth)
      iteration[depth] = formulas_.of(kernel_.first_iteration.at(depth).bind_domain(names));
    return iteration;
  }

  std::vector<Value> moved(std::vector<Value> iteration, const Vector& copy) {
    for (std::size_t depth = 0; depth < copy.size(); ++depth)
      iteration[depth] = formulas_.plus(iteration[depth], copy[depth]);
    return iteration;
  }

  /// Returns the element's register.
  Index hold(Index operand, const Vector& copy, const std::vector<Value>& first, Steps& loads,
             Steps& stores) {
    const Element element = element_of(task_, operand, copy);
    const auto [found, is_new] = registers_.try_emplace(element);
    if (is_new) found->second = formulas_.new_variable();
    const bool is_write = task_.operands[operand].is_write;
    if (is_write ? written_.insert(element).second : is_new) {
      Step step{is_write ? Action::store : Action::load,
                task_.number,
                {body_.address(task_.operands[operand], moved(first, copy))}};
      step.number = operand;
      step.registers = {found->second};
      (is_write ? stores : loads).push_back(std::move(step));
    }
    return found->second;
  }

  const Kernel& kernel_;
  const Task& task_;
  Body& body_;
  Formulas& formulas_;
  std::map<Element, Index> registers_;
  std::set<Element> written_;
  Steps before_;  // the loop
  Steps after_;
  Steps stores_;  // at the end of its body
};

}  // namespace

bool suits_kernel(const Task& task) {
  return std::ranges::all_of(task.operands, [](const Operand& operand) {
    return operand.is_certain && operand.fits_register && operand.subscripts;
  });
}

isl::map spread_of(const Sweep& sweep) {
  const isl::set all = universe(sweep.tasks.front()->domain.ctx(), sweep.rows.size());
  isl::multi_aff block = all.space().identity_multi_aff_on_domain();
  for (const Sweep::Loop& loop : sweep.jammed)
    block = block.set_at(loop.row,
                         block.at(loop.row).scale_down(static_cast<long>(loop.trips)).floor());
  return block.as_map().reverse();
}

std::optional<Kernel> find_kernel(const Task& task, const Sweep& sweep, const isl::union_map& live,
                                  const isl::set& context) {
  const isl::map spread = spread_of(sweep);
  const isl::map values = values_of(task, sweep.rows).intersect_domain(task.domain);
  const isl::map iterations = spread.apply_range(values.reverse());
  isl::set fast = without_existentials(iterations.domain()).intersect_params(context);
  const auto exclude = [&](const isl::set& points) {
    fast = fast.subtract(without_existentials(points)).coalesce();
  };

  exclude(spread.intersect_range(values.range().complement()).domain());
  for (const Task* other : sweep.tasks) {
    if (other != &task)
      exclude(other->domain.apply(values_of(*other, sweep.rows)).apply(spread.reverse()));
  }
  for (const Operand& write : task.operands) {
    for (const Operand& other : task.operands) {
      if (write.is_write && other.array == write.array && !other.moves_with(write))
        exclude(iterations.apply_range(write.elements)
                    .intersect(iterations.apply_range(other.elements))
                    .domain());
    }
  }

  const int innermost = static_cast<int>(sweep.rows.size()) - 1;
  isl::multi_aff start = spread.domain().space().identity_multi_aff_on_domain();
  for (const Sweep::Loop& loop : sweep.jammed)
    start = start.set_at(loop.row, start.at(loop.row).scale(static_cast<long>(loop.trips)));
  const isl::map anywhere = values_of(task, sweep.rows).intersect_domain(task.domain.affine_hull());
  Kernel kernel{&task,
                {},
                start.as_map().apply_range(anywhere.reverse()).as_pw_multi_aff(),
                copies_of(sweep, task),
                sweep.rows.back()->steps.at(&task),
                true};
  const isl::map own = live.extract_map(all_pairs(task.domain, task.domain).space());
  const isl::map carried =
      carried_at(iterations.apply_range(own).apply_range(iterations.reverse()), innermost);
  isl::manage(isl_set_make_disjoint(fast.release()))
      .foreach_basic_set([&](const isl::basic_set& piece) {
        if (is_thin(piece)) return;
        kernel.pieces.push_back(piece);
        kernel.is_independent = kernel.is_independent &&
                                carried.intersect_domain(piece).intersect_range(piece).is_empty();
      });
  if (kernel.pieces.empty() || kernel.pieces.size() > most_pieces) return std::nullopt;
  return kernel;
}

Value length_of_kernel(const Kernel& kernel, bool is_vectorised, Interval range, Body& body) {
  Formulas& formulas = body.formulas();
  const Value length = formulas.plus(formulas.subtract(range.high, range.low), 1);
  const std::int64_t lanes = body.lanes_for({kernel.task});
  if (!is_vectorised || !kernel.is_independent || lanes < 2) return length;
  return formulas.scaled(formulas.quotient(length, lanes), lanes);
}

Steps write_kernel(const Kernel& kernel, bool is_vectorised, std::vector<Value> outer,
                   Interval range, Body& body) {
  return KernelWriter(kernel, body).write(is_vectorised, std::move(outer), range);
}

}  // namespace tbda::polyhedral::planner

// An innermost band becomes loops over its tiles, and within those a nest for each part. Before
// each loop of such a nest its tasks are distributed as far as the dependences allow (Allen and
// Kennedy, 1987). A part with kernels has loops over blocks, around code that we write without isl:
//
//     for (from = first; from <= last; from = stop + 1) {
//       start, stop = the next stretch of the innermost row that lies in a piece of a kernel;
//       the iterations of the block from `from` up to `start - 1`, one at a time;
//       the kernel from `start` to `stop`;
//     }
//
// So the edges of a nest share one copy of its code, however many shapes they have.
//
// Where threads are to divide a row that is not the outermost, each takes a **slab**: it runs the
// whole band, for its own stretch of that row. So it does where it needs copies of scratch arrays.
#include "polyhedral/planner/loops.h"

#include <algorithm>
#include <array>

#include "polyhedral/planner/kernel.h"
#include "polyhedral/planner/refusal.h"
#include "polyhedral/planner/shapes.h"
#include "polyhedral/planner/sharing.h"
#include "polyhedral/planner/syntax.h"

namespace tbda::polyhedral::planner {
namespace {

constexpr std::uint32_t arithmetic_per_cycle = 4;
// A slab has a whole number of slices. Each factor of jamming divides their widths.
constexpr std::int64_t even_slice = 16;
constexpr std::int64_t uneven_slice = 64;  // a slab may then have just one
constexpr std::int64_t tiny_slice = 4;

/// In terms of parameters of isl's.
struct Slab {
  const Row* row;
  std::int64_t slice;
  isl::set outer;  // the one point of the loops around the band
  isl::id first;   // the numbers of its slices
  isl::id last;

  /// The points whose counter at this depth lies within it, if that counts `jam` values at a time.
  isl::set part_of(const isl::set& points, int depth, std::int64_t jam) const {
    const isl::set all = points.space().universe_set();
    const auto start_of = [&](const isl::id& number, int later) {
      return all.param_pw_aff_on_domain(number).add_constant(later).scale(slice / jam);
    };
    const isl::pw_aff counter = dimension_of(all, depth);
    return points.intersect(counter.ge_set(start_of(first, 0)))
        .intersect(counter.lt_set(start_of(last, 1)));
  }
};

/// Some tasks, and the loops around them so far.
struct Scope {
  Tasks tasks;
  isl::union_map counters;  // from their iterations
  isl::union_map live;      // no fewer than the dependences that those loops leave
  std::vector<LoopTraits> loops = {};
  std::vector<const Row*> outer = {};  // around the current band
  Vector reach = {};  // by row of that: the most steps that it has left, or 0 for any number
  std::map<int, std::size_t> tile_depths = {};  // likewise
  std::optional<std::size_t> front_depth = {};  // of the loop over its wavefronts
  std::optional<Slab> slab = {};
  bool may_share = false;
  bool is_rare = false;

  Scope narrowed(const Tasks& some) const {
    Scope scope = *this;
    scope.tasks = some;
    scope.counters = counters.intersect_domain(domain_of(some).universe());
    scope.live = among(live, some);
    return scope;
  }
};

isl::union_map in_blocks(const isl::union_map& row, std::int64_t size) {
  if (size == 1) return row;
  return row.apply_range(dimension_of(universe(row.ctx(), 1), 0).scale_down(size).floor().as_map());
}

/// Without the constraints that are known to hold.
isl::basic_set simplified(const isl::basic_set& set, const isl::set& known) {
  const isl::set rest = isl::set(set).gist(known);
  if (rest.n_basic_set() != 1) return set;
  const isl::basic_set only = isl::manage(isl_set_simple_hull(rest.copy()));
  return isl_basic_set_dim(only.get(), isl_dim_div) > 0 ? set : only;
}

/// Told that a loop is independent, GCC may reorder accesses of one iteration that it gathers into
/// a group, as it does with a[2*i] and a[2*i + 1].
bool has_plain_accesses(const Tasks& tasks, const Row& row) {
  std::map<Index, const Operand*> firsts;
  std::set<Index> written;
  std::set<Index> varied;
  bool is_dense = true;
  for (const Task* task : tasks) {
    const auto step = row.steps.find(task);
    if (step == row.steps.end()) return false;
    for (const Operand& operand : task->operands) {
      const Operand* first = firsts.try_emplace(operand.array, &operand).first->second;
      if (operand.is_write) written.insert(operand.array);
      if (!operand.elements.is_equal(first->elements)) varied.insert(operand.array);
      is_dense = is_dense && motion_of(operand, step->second) != Motion::strided;
    }
  }
  return is_dense ||
         std::ranges::none_of(written, [&](Index array) { return varied.contains(array); });
}

class LoopWriter {
 public:
  LoopWriter(Body& body, ScratchCopies& copies)
      : body_(body), copies_(copies), formulas_(body.formulas()), syntax_(formulas_) {}

  Loops write(const Band& root) {
    Scope scope{root.tasks, from_nothing(domain_of(root.tasks)), root.live};
    scope.may_share = body_.request().options.uses_threads;
    Steps steps = syntax_.write(band(root, scope));
    return {std::move(steps), shared_cycles_};
  }

 private:
  using Inner = std::function<isl::schedule(const Scope&)>;

  static isl::union_map from_nothing(const isl::union_set& iterations) {
    return isl::union_map::from_domain_and_range(iterations, universe(iterations.ctx(), 0));
  }

  template <class Range, class Make>
  static isl::schedule in_sequence(const Range& items, Make make) {
    isl::schedule all = make(items.front());
    for (std::size_t i = 1; i < items.size(); ++i) all = sequence(all, make(items[i]));
    return all;
  }

  static isl::schedule loop(Scope scope, const isl::union_map& counter, const LoopTraits& traits,
                            const Inner& inner) {
    const int depth = static_cast<int>(scope.loops.size());
    if (!scope.counters.domain().is_subset(counter.domain()))
      throw Refusal{"isl's schedule leaves out a statement"};
    scope.counters = side_by_side(scope.counters, counter);
    scope.loops.push_back(traits);
    scope.may_share = scope.may_share && traits.work == none;
    return loop_around(inner(scope), depth, false);
  }

  isl::schedule band(const Band& band, Scope scope) {
    scope = scope.narrowed(band.tasks);
    scope.live = band.live;
    scope.reach.assign(band.rows.size(), 0);
    if (scope.may_share && !band.rows.empty() && !band.rows[0].scratch.empty() &&
        can_share(band, 0, body_))
      return slabs(band, 0, scope);
    if (!band.children.empty()) return outer_loops(band, 0, scope);
    std::vector<int> order = heaviest_part(band).shape.order;
    const std::optional<int> shared =
        scope.may_share ? row_to_share(band, order, scope) : std::nullopt;
    if (shared && needs_slabs(band, *shared)) return slabs(band, *shared, scope);
    if (band.tiles.empty()) return parts(band, scope);
    if (shared)
      std::stable_partition(order.begin(), order.end(), [&](int row) { return row == *shared; });
    if (shared || !scope.may_share) return tile_loops(band, order, scope, scope.may_share);

    const isl::union_map fronts =
        sum_of_rows(tile_counter(band, order[0]), tile_counter(band, order[1]));
    // The front and the second row's tile leave one value for the first's.
    scope.reach[order[0]] = band.tiles[order[0]];
    scope.front_depth = scope.loops.size();
    std::swap(order[0], order[1]);
    return loop(scope, fronts, {},
                [&](const Scope& front) { return tile_loops(band, order, front, true); });
  }

  std::optional<int> row_to_share(const Band& band, std::vector<int> order,
                                  const Scope& scope) const {
    std::erase_if(order, [&](int row) { return !can_share(band, row, body_); });
    if (order.empty()) return std::nullopt;
    // Tiles are for data that no cache holds, and without a loop around it a band runs only once.
    if (!band.tiles.empty() || scope.outer.empty()) return order.front();
    const auto kept = std::ranges::find_if(order, [&](int row) {
      return divisions_.is_kept_by(band.rows[row], heaviest_of(band.tasks));
    });
    return kept != order.end() ? *kept : order.front();
  }

  /// An innermost row has long tiles, and too few of them to divide evenly.
  static bool needs_slabs(const Band& band, int row) {
    if (!band.tiles.empty()) return heaviest_part(band).shape.order.back() == row;
    return band.parts.size() > 1 || band.parts.front().shape.order.front() != row;
  }

  isl::schedule slabs(const Band& band, int number, Scope scope) {
    const Row& row = band.rows[number];
    const bool has_equal_slices = is_even(row, heaviest_of(band.tasks), scope.outer);
    const std::int64_t slice = !band.children.empty()                 ? 1
                               : body_.request().options.ignores_cost ? tiny_slice
                               : has_equal_slices                     ? even_slice
                                                                      : uneven_slice;
    scope.reach[number] = slice;
    LoopTraits traits = sharing(band, number, scope);
    traits.is_uneven = !has_equal_slices;
    const StretchWriter choose_copies = copies_.add(row, band.tasks);
    const isl::basic_set hull = hull_of(scope, row);
    return around_lines(hull, scope, [=, this, &band, &row](const std::vector<Value>& outer) {
      const auto [low, high] = formulas_.line_through(hull, outer).range;
      const Interval all{formulas_.quotient(low, slice), formulas_.quotient(high, slice)};
      return Steps{syntax_.share(all, 1, traits, [&](Interval slices) {
        const Slab own{&row, slice, point_at(outer), formulas_.name(slices.low),
                       formulas_.name(slices.high)};
        Steps steps = choose_copies(slices);
        std::ranges::move(LoopWriter(body_, copies_).slab(band, own, scope),
                          std::back_inserter(steps));
        return steps;
      })};
    });
  }

  Steps slab(const Band& band, const Slab& slab, Scope scope) {
    const isl::set values = slab.part_of(universe(slab.outer.ctx(), 1), 0, 1);
    scope.counters = scope.counters.intersect_range(slab.outer)
                         .intersect_domain(slab.row->values.intersect_range(values).domain());
    scope.slab = slab;
    scope.may_share = false;
    isl::schedule schedule = this->band(band, scope);
    for (int depth = std::ssize(scope.loops); depth-- > 0;)
      schedule = loop_around(schedule, depth, false);
    return syntax_.write(schedule);
  }

  /// The one tuple with these coordinates.
  isl::set point_at(std::span<const Value> coordinates) {
    const isl::set all = universe(formulas_.context().ctx(), coordinates.size());
    isl::set point = all;
    for (int at = 0; at < std::ssize(coordinates); ++at)
      point = point.intersect(dimension_of(all, at).eq_set(
          all.param_pw_aff_on_domain(formulas_.name(coordinates[at]))));
    return point;
  }

  isl::set between(Interval range) {
    const isl::set all = universe(formulas_.context().ctx(), 1);
    const isl::pw_aff value = dimension_of(all, 0);
    return value.ge_set(all.param_pw_aff_on_domain(formulas_.name(range.low)))
        .intersect(value.le_set(all.param_pw_aff_on_domain(formulas_.name(range.high))));
  }

  /// Of the counters so far, and then the row's.
  static isl::basic_set hull_of(const Scope& scope, const Row& row) {
    const isl::set all = isl::manage(
        isl_set_from_union_set(side_by_side(scope.counters, row.values).range().release()));
    return isl::manage(
        isl_basic_set_remove_divs(isl_set_bounded_simple_hull(isl_set_remove_divs(all.copy()))));
  }

  /// A leaf for each line along the last dimension. Some may have nothing to run, which does no
  /// harm.
  isl::schedule around_lines(const isl::basic_set& hull, const Scope& scope, Syntax::Writer write) {
    const isl::set outer =
        isl::manage(isl_basic_set_remove_dims(hull.copy(), isl_dim_set, scope.loops.size(), 1));
    if (isl_set_is_bounded(outer.get()) != isl_bool_true)
      throw Refusal{"isl finds no bounds for one of its loops"};
    return syntax_.leaf(outer, scope.loops, std::move(write));
  }

  static const Part& heaviest_part(const Band& band) {
    return *std::ranges::max_element(
        band.parts, {}, [](const Part& part) { return heaviest_of(part.tasks).instances(); });
  }

  static isl::union_map tile_counter(const Band& band, int row) {
    return in_blocks(band.rows[row].values, band.tiles[row]);
  }

  isl::schedule outer_loops(const Band& band, int row, Scope scope) {
    if (row == std::ssize(band.rows)) {
      for (const Row& one : band.rows) scope.outer.push_back(&one);
      return in_sequence(band.children,
                         [&](const Band& child) { return this->band(child, scope); });
    }
    return row_loop(band, row, 1, false, scope,
                    [&](const Scope& inner) { return outer_loops(band, row + 1, inner); });
  }

  isl::schedule tile_loops(const Band& band, std::span<const int> rows, Scope scope, bool shares) {
    if (rows.empty()) return parts(band, scope);
    scope.reach[rows[0]] = band.tiles[rows[0]];
    scope.tile_depths[rows[0]] = scope.loops.size();
    scope.may_share = false;
    const LoopTraits traits = shares ? sharing(band, rows[0], scope) : LoopTraits();
    return loop(scope, tile_counter(band, rows[0]), traits, [&](const Scope& inner) {
      return tile_loops(band, rows.subspan(1), inner, false);
    });
  }

  /// Over a row, `stride` steps at a time.
  isl::schedule row_loop(const Band& band, int number, std::int64_t stride, bool may_vectorise,
                         Scope scope, const Inner& inner) {
    const Row& row = band.rows[number];
    const isl::union_map left = within_iteration(scope.live, row.values);
    const bool is_parallel = (scope.may_share || may_vectorise) && scope.live.is_subset(left);
    scope.reach[number] = stride;
    const bool shares = is_parallel && scope.may_share && is_worth_sharing(row, scope.tasks, body_);
    LoopTraits traits = shares ? sharing(band, number, scope) : LoopTraits();
    if (is_parallel && may_vectorise && has_plain_accesses(scope.tasks, row)) {
      traits.hint = LoopHint::independent;
      traits.lanes = body_.lanes_for(scope.tasks);
    }
    if (body_.are_light(scope.tasks)) traits.hint = LoopHint::scalar;
    if (scope.is_rare) traits.hint = LoopHint::rare;
    if (stride == 1) scope.live = left;
    return loop(scope, in_blocks(row.values, stride), traits, inner);
  }

  Value extent_of(const Row& row, const Task& task) {
    return formulas_.extent_of(task.domain.apply(values_of(task, std::array{&row})), 0);
  }

  LoopTraits sharing(const Band& band, int shared, const Scope& scope) {
    const Task& task = heaviest_of(scope.tasks);
    Value work = formulas_.constant(1 + task.statement->arithmetic / arithmetic_per_cycle);
    bool is_uneven = !is_even(band.rows[shared], task, scope.outer);
    divisions_.note(band.rows[shared], task);
    for (const Band* inner = &band; inner != nullptr;) {
      for (std::size_t number = 0; number < inner->rows.size(); ++number) {
        const Row* row = &inner->rows[number];
        const std::int64_t reach = inner == &band ? scope.reach[number] : 0;
        if (reach == 1 || !row->steps.contains(&task)) continue;
        const Value extent = extent_of(*row, task);
        work = formulas_.multiply(
            work, reach == 0 ? extent : formulas_.minimum(extent, formulas_.constant(reach)));
      }
      is_uneven = is_uneven || !inner->tiles.empty();
      const auto child = std::ranges::find_if(inner->children, [&](const Band& one) {
        return std::ranges::count(one.tasks, &task) > 0;
      });
      inner = child != inner->children.end() ? &*child : nullptr;
    }
    const Value steps = formulas_.plus(extent_of(band.rows[shared], task), -1);
    const Value count = formulas_.plus(formulas_.quotient(steps, scope.reach[shared]), 1);
    shared_cycles_ = formulas_.maximum(shared_cycles_, formulas_.multiply(count, work));
    if (body_.request().options.ignores_cost) work = formulas_.constant(INT32_MAX);
    return {LoopHint::none, work, is_uneven};
  }

  isl::schedule parts(const Band& band, const Scope& scope) {
    return in_sequence(band.parts, [&](const Part& part) {
      const Scope own = scope.narrowed(part.tasks);
      return part.kernels.empty() ? points(band, part.shape, part.shape.order, own)
                                  : blocks(band, part, part.shape.order, own);
    });
  }

  isl::schedule points(const Band& band, const Shape& shape, std::span<const int> rows,
                       const Scope& scope) {
    return in_sequence(components(scope.tasks, scope.live), [&](const Tasks& tasks) {
      const Scope own = scope.narrowed(tasks);
      if (rows.empty()) return statement(own);
      return row_loop(
          band, rows[0], 1, rows.size() == 1 && shape.is_vectorised, own,
          [&](const Scope& inner) { return points(band, shape, rows.subspan(1), inner); });
    });
  }

  isl::schedule statement(const Scope& scope) {
    if (!scope.live.is_empty()) throw Refusal{"isl's schedule leaves a dependence open"};
    const Task& task = *scope.tasks.front();
    const isl::space pairs =
        all_pairs(task.domain, universe(task.domain.ctx(), scope.loops.size())).space();
    const isl::set points = scope.counters.extract_map(pairs).reverse().wrap().flatten();
    return syntax_.leaf(points, scope.loops, [this, &task](const std::vector<Value>& coordinates) {
      return Steps{body_.run(task, std::span(coordinates).last(task.depth()))};
    });
  }

  isl::schedule blocks(const Band& band, const Part& part, std::span<const int> rows,
                       const Scope& scope) {
    if (rows.size() > 1) {
      return row_loop(
          band, rows[0], part.shape.jam[rows[0]], false, scope,
          [&](const Scope& inner) { return blocks(band, part, rows.subspan(1), inner); });
    }
    isl::basic_set hull = within_tiles(band, part.shape, scope, hull_of(scope, band.rows[rows[0]]));
    if (scope.slab) hull = within_slab(band, part, scope, hull);
    return around_lines(hull, scope, [=, this, &band, &part](const std::vector<Value>& counters) {
      return block(band, part, scope, counters, hull);
    });
  }

  /// A hull may reach into the neighbouring tiles, whose blocks must not run twice.
  static isl::basic_set within_tiles(const Band& band, const Shape& shape, const Scope& scope,
                                     isl::basic_set points) {
    const isl::multi_aff counters = points.space().identity_multi_aff_on_domain();
    for (std::size_t at = 0; at < shape.order.size() && !band.tiles.empty(); ++at) {
      const int row = shape.order[at];
      const isl::aff counter = counters.at(counters.size() - shape.order.size() + at);
      const std::int64_t length = band.tiles[row] / shape.jam[row];
      const isl::aff first = counters.at(scope.tile_depths.at(row)).scale(length);
      points = points.intersect(isl::manage(isl_aff_ge_basic_set(counter.copy(), first.copy())))
                   .intersect(isl::manage(
                       isl_aff_lt_basic_set(counter.copy(), first.add_constant(length).release())));
    }
    if (!scope.front_depth) return points;
    const isl::aff sum =
        counters.at(*scope.front_depth + 1).add(counters.at(*scope.front_depth + 2));
    return points.intersect(
        isl::manage(isl_aff_eq_basic_set(counters.at(*scope.front_depth).release(), sum.copy())));
  }

  /// Likewise.
  static isl::basic_set within_slab(const Band& band, const Part& part, const Scope& scope,
                                    const isl::basic_set& points) {
    const Slab& slab = *scope.slab;
    int depth = std::ranges::find(scope.outer, slab.row) - scope.outer.begin();
    std::int64_t jam = 1;
    for (int at = points.tuple_dim() - band.rows.size(); const int row : part.shape.order) {
      if (&band.rows[row] == slab.row) std::tie(depth, jam) = std::pair(at, part.shape.jam[row]);
      ++at;
    }
    const isl::set outer = isl::manage(isl_set_add_dims(
        slab.outer.copy(), isl_dim_set, points.tuple_dim() - slab.outer.tuple_dim()));
    return isl::manage(
        isl_set_simple_hull(slab.part_of(outer.intersect(points), depth, jam).release()));
  }

  Steps block(const Band& band, const Part& part, const Scope& scope, std::vector<Value> point,
              const isl::basic_set& hull) {
    const Interval all = formulas_.line_through(hull, point).range;
    const std::size_t tile_counters = hull.tuple_dim() - scope.outer.size() - band.rows.size();
    point.erase(point.begin() + scope.outer.size(), point.end() - (band.rows.size() - 1));
    const isl::set visited = isl::manage(
        isl_basic_set_remove_dims(hull.copy(), isl_dim_set, scope.outer.size(), tile_counters));

    Steps steps;
    const Value last = formulas_.kept(all.high, steps);
    Step loop{Action::loop, formulas_.new_variable(), {all.low, last}};
    loop.hint = LoopHint::rare;
    const Value from = formulas_.variable(loop.target);
    Value start = formulas_.plus(last, 1);
    Value stop = last;
    Value chosen = formulas_.constant(-1);
    for (std::size_t number = 0; number < part.kernels.size(); ++number) {
      for (const isl::basic_set& piece : part.kernels[number].pieces) {
        const auto [exists, range] =
            formulas_.line_through(simplified(piece, visited), point, {from, last});
        const Value low = range.low;
        const Value length =
            length_of_kernel(part.kernels[number], part.shape.is_vectorised, range, body_);
        const Value high = formulas_.plus(formulas_.add(low, length), -1);
        const Value is_next = formulas_.both(
            exists, formulas_.both(formulas_.at_most(low, high), formulas_.less(low, start)));
        stop = formulas_.choice(is_next, high, stop);
        start = formulas_.choice(is_next, low, start);
        chosen = formulas_.choice(is_next, formulas_.constant(number), chosen);
      }
    }
    start = formulas_.kept(start, loop.body);
    stop = formulas_.kept(stop, loop.body);
    chosen = formulas_.kept(chosen, loop.body);
    loop.body.push_back({Action::branch,
                         none,
                         {formulas_.less(from, start)},
                         LoopWriter(body_, copies_)
                             .edge(band, part, scope, point, {from, formulas_.plus(start, -1)})});
    for (std::size_t number = 0; number < part.kernels.size(); ++number) {
      loop.body.push_back({Action::branch,
                           none,
                           {formulas_.equal(chosen, formulas_.constant(number))},
                           write_kernel(part.kernels[number], part.shape.is_vectorised, point,
                                        {start, stop}, body_)});
    }
    loop.body.push_back({Action::set, loop.target, {formulas_.plus(stop, 1)}});
    steps.push_back(std::move(loop));
    return steps;
  }

  /// The iterations of the blocks at a point, for a range of the innermost row.
  Steps edge(const Band& band, const Part& part, const Scope& around, std::vector<Value> point,
             Interval range) {
    const Sweep sweep = sweep_of(part.tasks, around.outer, band, part.shape);
    const isl::set points =
        isl::manage(isl_set_flat_product(point_at(point).release(), between(range).release()));
    const isl::set values = points.apply(spread_of(sweep));
    isl::union_set iterations = isl::union_set::empty(points.ctx());
    for (const Task* task : part.tasks)
      iterations = iterations.unite(
          task->domain.intersect(values.apply(values_of(*task, sweep.rows).reverse())));

    std::vector<int> rows = part.shape.order;
    std::erase_if(
        rows, [&](int row) { return part.shape.jam[row] == 1 && row != part.shape.order.back(); });
    Scope scope{part.tasks, from_nothing(iterations), around.live};
    scope.reach.resize(band.rows.size());
    scope.is_rare = true;
    return syntax_.write(this->points(band, {}, rows, scope));
  }

  Body& body_;
  ScratchCopies& copies_;
  Divisions divisions_;
  Formulas& formulas_;
  Syntax syntax_;
  Value shared_cycles_ = formulas_.constant(0);
};

}  // namespace

Loops write_loops(const Band& root, Body& body, ScratchCopies& copies) {
  return LoopWriter(body, copies).write(root);
}

}  // namespace tbda::polyhedral::planner

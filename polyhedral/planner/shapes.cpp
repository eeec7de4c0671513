// A band has few rows, so we try all their orders, with a handful of tile sizes and jam factors.
// Only the heavy tasks of a band count: those that run about as often as any.
#include "polyhedral/planner/shapes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <random>

#include "polyhedral/planner/kernel.h"
#include "polyhedral/planner/sharing.h"

namespace tbda::polyhedral::planner {
namespace {

constexpr double heavy_share = 0.1;
constexpr double small_trips = 48;
constexpr double any_trips = 1e18;
constexpr std::size_t most_permuted_rows = 4;  // of a deeper band, the inner ones
constexpr std::size_t most_kernel_attempts = 3;
constexpr std::int64_t most_jammed_arithmetic = 200;
constexpr double least_jammed_trips = 16;
constexpr double code_penalty = 1.03;       // against a tile or a kernel that gains next to nothing
constexpr double most_cheap_operands = 48;  // of all copies in a kernel
constexpr double least_tiles_of_front = 16;
constexpr std::int64_t narrowest_tile = 8;  // each factor of jamming divides it

struct Sizes {
  std::int64_t outer;
  std::int64_t inner;
};
constexpr std::array tile_sizes{Sizes{64, 256}, Sizes{32, 512}, Sizes{16, 256}, Sizes{32, 32}};
constexpr Sizes tile_sizes_for_threads{128, 512};  // where no cache gains by them
constexpr std::array jam_factors{Sizes{1, 1}, Sizes{1, 4}, Sizes{1, 8},
                                 Sizes{2, 4}, Sizes{4, 2}, Sizes{4, 4}};
constexpr std::array tiny_tile_sizes{Sizes{4, 8}};
constexpr std::array tiny_jam_factors{Sizes{1, 1}, Sizes{1, 2}, Sizes{2, 2}};

Tasks heavy_among(Tasks tasks) {
  const double most = heaviest_of(tasks).instances();
  std::erase_if(tasks, [&](const Task* task) { return task->instances() < heavy_share * most; });
  return tasks;
}

/// With no loop that may grow longer than `limit`.
double capped_trips(const Task& task, int depth, double limit) {
  return task.grows[depth] ? std::min(task.trips[depth], limit) : task.trips[depth];
}

double capped_instances(const Task& task, double limit) {
  double instances = 1;
  for (int depth = 0; depth < task.depth(); ++depth) instances *= capped_trips(task, depth, limit);
  return instances;
}

double capped_trips(const Row& row, const Task& task, double limit) {
  const auto step = row.steps.find(&task);
  if (step == row.steps.end()) return 1;
  double trips = any_trips;
  for (int depth = 0; depth < task.depth(); ++depth) {
    if (step->second[depth] != 0) trips = std::min(trips, capped_trips(task, depth, limit));
  }
  return trips;
}

bool carries(const isl::union_map& live, const Row& row) {
  return !live.is_subset(within_iteration(live, row.values));
}

/// A large kernel runs out of registers for its addresses, and GCC takes long over it.
double penalty_of(const Tasks& tasks, const Shape& shape) {
  if (!shape.has_kernels) return 1;
  double operands = 0;
  for (const Task* task : tasks) operands = std::max<double>(operands, task->operands.size());
  for (const std::int64_t factor : shape.jam) operands *= factor;
  return code_penalty * std::max(1.0, operands / most_cheap_operands);
}

/// Tasks that share an innermost loop.
struct Group {
  Tasks tasks;
  bool is_carried;
};

class ShapeChooser {
 public:
  ShapeChooser(Band& band, std::span<const Row* const> outer, Body& body)
      : band_(band),
        outer_(outer),
        body_(body),
        options_(body.request().options),
        heavy_(heavy_among(band.tasks)),
        random_(body.request().region.expressions.size()) {}

  Times choose() {
    std::vector<Choice> choices;
    const Sizes of_fronts = options_.ignores_cost ? tiny_tile_sizes[0] : tile_sizes_for_threads;
    choices.push_back(best_with(has_wavefronts() ? std::optional(of_fronts) : std::nullopt));
    for (const Sizes& sizes :
         options_.ignores_cost ? std::span<const Sizes>(tiny_tile_sizes) : tile_sizes) {
      if (band_.rows.size() > 1) choices.push_back(best_with(sizes));
    }
    choices.front().rank /= code_penalty;
    const Choice best = std::ranges::min(choices, {}, &Choice::rank);
    for (std::size_t number = 0; number < band_.parts.size(); ++number)
      settle(band_.parts[number], best.shapes[number]);
    if (best.sizes) band_.tiles = tiles_for(shapes_of_parts(), *best.sizes);
    if (best.sizes && has_wavefronts() && !options_.ignores_cost) widen_wavefronts();
    return {time_of(shapes_of_parts(), band_.tiles, any_trips),
            time_of(shapes_of_parts(), band_.tiles, small_trips)};
  }

 private:
  struct Choice {
    std::optional<Sizes> sizes;
    std::vector<std::vector<Shape>> shapes;  // by part, the best first
    double rank = 0;
  };

  /// Threads need those, of tiles, if they can have neither a row of this band nor one around it.
  bool has_wavefronts() const {
    for (int row = 0; row < std::ssize(band_.rows); ++row) {
      if (can_share(band_, row, body_)) return false;
    }
    return options_.uses_threads && band_.rows.size() > 1 &&
           std::ranges::none_of(outer_, &Row::is_parallel);
  }

  /// Threads wait for each other at the end of each front, so that should have many tiles. With
  /// only two rows, they would have too little work.
  void widen_wavefronts() {
    const std::vector<int>& order = band_.parts.front().shape.order;
    for (std::size_t at = 0; at < 2 && order.size() > 2; ++at) {
      const double trips = trips_of(band_.rows[order[at]], heaviest_of(band_.tasks));
      const auto size = std::bit_floor(static_cast<std::uint64_t>(trips / least_tiles_of_front));
      band_.tiles[order[at]] =
          std::clamp<std::int64_t>(size, narrowest_tile, band_.tiles[order[at]]);
    }
  }

  double rank(double time) { return options_.ignores_cost ? static_cast<double>(random_()) : time; }

  std::vector<Shape> shapes_of_parts() const {
    std::vector<Shape> shapes;
    shapes.reserve(band_.parts.size());
    for (const Part& part : band_.parts) shapes.push_back(part.shape);
    return shapes;
  }

  Vector tiles_for(const std::vector<Shape>& shapes, Sizes sizes) const {
    Vector tiles(band_.rows.size(), sizes.outer);
    for (const Shape& shape : shapes) tiles[shape.order.back()] = sizes.inner;
    return tiles;
  }

  Choice best_with(std::optional<Sizes> sizes) {
    Choice choice{sizes, {}};
    std::vector<Shape> best;
    for (const Part& part : band_.parts) {
      std::multimap<double, Shape> ranked;
      for (const Shape& shape : shapes_for(part)) {
        const Vector tiles = sizes ? tiles_for({shape}, *sizes) : Vector();
        const Tasks heavy = heavy_among(part.tasks);
        Cycles cycles = cycles_in(part, shape, tiles, any_trips);
        cycles.waiting += far_waiting_of(with_loops(heavy, shape, tiles, any_trips));
        ranked.emplace(rank(cycles.total() * penalty_of(heavy, shape)), shape);
      }
      std::vector<Shape>& shapes = choice.shapes.emplace_back();
      for (const auto& [time, shape] : ranked) shapes.push_back(shape);
      best.push_back(shapes.front());
    }
    choice.rank = rank(time_of(best, sizes ? tiles_for(best, *sizes) : Vector(), any_trips));
    return choice;
  }

  std::vector<Shape> shapes_for(const Part& part) const {
    const std::size_t count = band_.rows.size();
    const Tasks heavy = heavy_among(part.tasks);
    Shape shape{std::vector<int>(count), Vector(count, 1)};
    std::iota(shape.order.begin(), shape.order.end(), 0);
    std::vector<Shape> shapes;
    do {
      shapes.push_back(shape);
      if (body_.are_light(part.tasks)) continue;
      for (const Sizes& factors :
           options_.ignores_cost ? std::span<const Sizes>(tiny_jam_factors) : jam_factors) {
        if (count < (factors.outer > 1 ? 3 : factors.inner > 1 ? 2 : 1)) continue;
        Shape jammed = shape;
        jammed.has_kernels = true;
        if (count > 1) jammed.jam[shape.order[count - 2]] = factors.inner;
        if (count > 2) jammed.jam[shape.order[count - 3]] = factors.outer;
        if (std::ranges::all_of(heavy, [&](const Task* task) { return can_jam(*task, jammed); }))
          shapes.push_back(jammed);
      }
    } while (std::next_permutation(shape.order.end() - std::min(count, most_permuted_rows),
                                   shape.order.end()));
    return shapes;
  }

  bool can_jam(const Task& task, const Shape& shape) const {
    std::int64_t arithmetic = task.statement->arithmetic + 1;
    for (std::size_t row = 0; row < band_.rows.size(); ++row) {
      if (shape.jam[row] == 1 && static_cast<int>(row) != shape.order.back()) continue;
      arithmetic *= shape.jam[row];
      const double least = options_.ignores_cost ? 2 : least_jammed_trips;
      if (trips_of(band_.rows[row], task) < least) return false;
    }
    return suits_kernel(task) && arithmetic <= most_jammed_arithmetic;
  }

  /// Takes the first shape whose kernels are what the cost model has assumed.
  void settle(Part& part, const std::vector<Shape>& shapes) {
    std::size_t attempts = 0;
    for (const Shape& shape : shapes) {
      if (shape.has_kernels && (++attempts > most_kernel_attempts || !find_kernels(part, shape)))
        continue;
      part.shape = shape;
      part.shape.is_vectorised =
          options_.ignores_cost
              ? std::ranges::all_of(
                    part.tasks, [](const Task* task) { return task->statement->is_vectorisable; })
              : cycles_in(part, shape, {}, any_trips).is_vectorised;
      return;
    }
  }

  bool find_kernels(Part& part, const Shape& shape) {
    std::vector<Kernel> kernels;
    const Sweep sweep = with_loops(part.tasks, shape, {}, any_trips);
    for (const Task* task : heavy_among(part.tasks)) {
      std::optional<Kernel> kernel =
          find_kernel(*task, sweep, band_.live, body_.formulas().context());
      if (!kernel ||
          (!kernel->is_independent && !seems_carried(sweep, *task) && !options_.ignores_cost))
        return false;
      kernels.push_back(std::move(*kernel));
    }
    part.kernels = std::move(kernels);
    return true;
  }

  Sweep with_loops(const Tasks& tasks, const Shape& shape, const Vector& tiles,
                   double limit) const {
    Sweep sweep = sweep_of(tasks, outer_, band_, shape);
    std::vector<Sweep::Loop> points;
    for (int row = 0; row < std::ssize(sweep.rows); ++row) {
      double trips = capped_trips(*sweep.rows[row], heaviest_of(tasks), limit);
      if (row < std::ssize(outer_)) {
        sweep.loops.push_back({row, trips});
        continue;
      }
      const int own = shape.order[row - outer_.size()];
      if (!tiles.empty() && trips > tiles[own]) {
        sweep.loops.push_back({row, trips / tiles[own]});
        trips = tiles[own];
      }
      points.push_back({row, std::max(1.0, trips / shape.jam[own])});
    }
    sweep.loops.insert(sweep.loops.end(), points.begin(), points.end());
    return sweep;
  }

  /// What distribution makes of a part's heavy tasks, with this row innermost.
  const std::vector<Group>& groups_of(const Part& part, int innermost) {
    const auto [found, is_new] = groups_.try_emplace({&part, innermost});
    if (!is_new) return found->second;
    isl::union_map live = among(band_.live, part.tasks);
    for (int row = 0; row < std::ssize(band_.rows); ++row) {
      if (row != innermost) live = within_iteration(live, band_.rows[row].values);
    }
    const Tasks heavy = heavy_among(part.tasks);
    for (Tasks tasks : components(part.tasks, live)) {
      const bool is_carried = carries(among(live, tasks), band_.rows[innermost]);
      std::erase_if(tasks, [&](const Task* task) { return std::ranges::count(heavy, task) == 0; });
      if (!tasks.empty()) found->second.push_back({tasks, is_carried});
    }
    return found->second;
  }

  /// Of the sweep's one task. The answer is the same for all tiles.
  bool kernel_seems_carried(const Sweep& sweep, const Shape& shape) {
    const Task* task = sweep.tasks.front();
    const auto [found, is_new] = carrying_kernels_.try_emplace({task, shape.order, shape.jam});
    if (is_new) found->second = seems_carried(sweep, *task);
    return found->second;
  }

  Cycles cycles_in(const Part& part, const Shape& shape, const Vector& tiles, double limit) {
    std::vector<Group> groups;
    if (shape.has_kernels) {
      for (const Task* task : heavy_among(part.tasks)) groups.push_back({{task}, false});
    } else {
      groups = groups_of(part, shape.order.back());
    }
    Cycles total;
    for (const Group& group : groups) {
      Sweep sweep = with_loops(group.tasks, shape, tiles, limit);
      sweep.is_kernel = sweep.holds_invariants = shape.has_kernels;
      sweep.is_carried = shape.has_kernels ? kernel_seems_carried(sweep, shape) : group.is_carried;
      const Cycles cycles = cycles_of(sweep, options_.vector_bytes);
      total = {total.computing + cycles.computing, total.waiting + cycles.waiting,
               total.is_vectorised || cycles.is_vectorised};
    }
    return total;
  }

  /// The parts share what a tile loads from afar.
  double time_of(const std::vector<Shape>& shapes, const Vector& tiles, double limit) {
    Cycles total;
    for (std::size_t number = 0; number < shapes.size(); ++number) {
      const Part& part = band_.parts[number];
      const Task& heaviest = heaviest_of(part.tasks);
      const double instances = capped_instances(heaviest, limit);
      const Cycles cycles = cycles_in(part, shapes[number], tiles, limit);
      total.computing += instances * cycles.computing;
      total.waiting += instances * cycles.waiting;
      if (!tiles.empty() && &heaviest != &heaviest_of(heavy_)) continue;
      total.waiting +=
          instances * far_waiting_of(with_loops(tiles.empty() ? heavy_among(part.tasks) : heavy_,
                                                shapes[number], tiles, limit));
    }
    return total.total();
  }

  Band& band_;
  std::span<const Row* const> outer_;
  Body& body_;
  const format::nest::Options& options_;
  Tasks heavy_;
  std::minstd_rand random_;
  std::map<std::pair<const Part*, int>, std::vector<Group>> groups_;
  std::map<std::tuple<const Task*, std::vector<int>, Vector>, bool> carrying_kernels_;
};

/// Of tasks that have no loop of their own.
Times time_of_straight(const Tasks& tasks) {
  Times times;
  for (const Task* task : tasks) {
    const double cycles = 1.0 + task->statement->arithmetic / 2.0 + task->operands.size() / 2.0;
    times += {cycles * task->instances(), cycles * capped_instances(*task, small_trips)};
  }
  return times;
}

Times choose_within(Band& band, std::vector<const Row*> outer, Body& body) {
  if (band.children.empty())
    return band.rows.empty() ? time_of_straight(band.tasks)
                             : ShapeChooser(band, outer, body).choose();
  for (const Row& row : band.rows) outer.push_back(&row);
  Times times;
  for (Band& child : band.children) times += choose_within(child, outer, body);
  return times;
}

}  // namespace

Times& Times::operator+=(const Times& other) {
  return *this = {large + other.large, small + other.small};
}

double trips_of(const Row& row, const Task& task) { return capped_trips(row, task, any_trips); }

Sweep sweep_of(const Tasks& tasks, std::span<const Row* const> outer, const Band& band,
               const Shape& shape) {
  Sweep sweep{tasks, {outer.begin(), outer.end()}};
  for (const int row : shape.order) {
    if (shape.jam[row] > 1)
      sweep.jammed.push_back({static_cast<int>(sweep.rows.size()), 1.0 * shape.jam[row]});
    sweep.rows.push_back(&band.rows[row]);
  }
  return sweep;
}

Times time_as_written(const Body& body, const isl::union_map& dependences) {
  const Structure& structure = body.scop().structure();
  std::map<Index, Tasks> by_loop;
  for (const Task* task : body.tasks())
    by_loop[structure.region().blocks[task->statement->block].loop].push_back(task);
  Times times;
  for (const auto& [loop, tasks] : by_loop) {
    const Task& first = *tasks.front();
    if (loop == none ||
        std::ranges::count(structure.function().loops, loop, &format::Loop::parent) > 0) {
      times += time_of_straight(tasks);
      continue;
    }
    std::vector<Row> rows;
    isl::union_map live = among(dependences, tasks);
    Sweep sweep{tasks, {}};
    for (int depth = 0; depth < first.depth(); ++depth) {
      Row& row = rows.emplace_back(Row{isl::union_map::empty(live.ctx())});
      for (const Task* task : tasks) {
        row.values = row.values.unite(dimension_of(task->domain, depth).as_map());
        (row.steps[task] = Vector(first.depth()))[depth] = 1;
      }
      sweep.is_carried = carries(live, row);
      live = within_iteration(live, row.values);
    }
    for (const Row& row : rows) sweep.rows.push_back(&row);
    const auto time_with = [&](double limit) {
      sweep.loops.clear();
      for (int depth = 0; depth < first.depth(); ++depth)
        sweep.loops.push_back({depth, capped_trips(first, depth, limit)});
      Cycles cycles = cycles_of(sweep, body.request().options.vector_bytes);
      cycles.waiting += far_waiting_of(sweep);
      return cycles.total() * capped_instances(first, limit);
    };
    times += {time_with(any_trips), time_with(small_trips)};
  }
  return times;
}

Times choose_shapes(Band& root, Body& body) { return choose_within(root, {}, body); }

}  // namespace tbda::polyhedral::planner

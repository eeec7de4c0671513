// The body of an innermost loop takes as long as the slowest of three things: its arithmetic, its
// loads and stores, and the chain of operations that one iteration hands to the next. Jamming saves
// the accesses that its copies share, and runs their chains side by side.
//
// For each cache we find the outermost loop whose iterations fit. That loop loads each of its lines
// once, and so do all its invocations anew. In `c[i][j] += a[i][k] * b[k][j]` with k innermost, a
// column of b overflows the first cache, so each access of b misses; in a tile, one in 500 does.
#include "polyhedral/planner/costs.h"

#include <algorithm>
#include <array>
#include <boost/range/adaptor/reversed.hpp>
#include <cmath>
#include <utility>

namespace tbda::polyhedral::planner {
namespace {

constexpr double line_bytes = 64;
constexpr double operation_cycles = 0.3;
constexpr double load_cycles = 0.5;
constexpr double store_cycles = 1;
constexpr double lane_cycles = 0.25;  // to put an element into a vector, or to take it out
constexpr double addition_latency = 4;
constexpr double forwarding_latency = 5;  // from a store to a load
constexpr double overlap_loss = 0.3;      // what is not the slowest still counts so much
constexpr double iteration_cycles = 0.5;
constexpr double loop_cycles = 15;    // to start and end one
constexpr double kernel_cycles = 60;  // the same
constexpr double spare_registers = 13;
constexpr double unforeseen_miss = 2.5;  // against one that the prefetcher sees coming

struct Cache {
  double bytes;  // that a nest can count on
  double miss_cycles;
};
constexpr Cache first_cache{24e3, 2};
constexpr std::array further_caches{Cache{400e3, 3}, Cache{6e6, 8}};

bool is_zero(const Vector& vector) {
  return std::ranges::all_of(vector, [](std::int64_t entry) { return entry == 0; });
}

Vector step_of(const Row& row, const Task& task) {
  const auto found = row.steps.find(&task);
  return found != row.steps.end() ? found->second : Vector(task.depth());
}

/// The accesses that go through an array together.
struct Stream {
  Index array;
  std::vector<Vector> changes;  // of the subscripts, by row
  std::int64_t size;
  bool is_foreseen;
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied 0 for a pointer
  auto operator<=>(const Stream&) const = default;

  /// That it touches while the rows take so many steps.
  double lines(const std::vector<double>& extents) const {
    const std::size_t rank = changes.front().size();
    std::vector<double> spans(rank, 1);
    double points = 1;
    double dense_run = 1;
    for (std::size_t row = 0; row < changes.size(); ++row) {
      if (is_zero(changes[row])) continue;
      points *= extents[row];
      for (std::size_t k = 0; k < rank; ++k)
        spans[k] += std::abs(changes[row][k]) * (extents[row] - 1);
      const double stride = std::abs(changes[row].back()) * size;
      if (is_zero({changes[row].begin(), changes[row].end() - 1}) && stride < line_bytes)
        dense_run = std::max(dense_run, std::min(extents[row], line_bytes / stride));
    }
    double box = rank == 0 ? 1 : std::max(1.0, spans.back() * size / line_bytes);
    for (std::size_t k = 0; k + 1 < rank; ++k) box *= spans[k];
    return std::min(box, points / dense_run);
  }
};

std::set<Stream> streams_of(const Sweep& sweep) {
  std::set<Stream> streams;
  for (const Task* task : sweep.tasks) {
    const Vector innermost = step_of(*sweep.rows[sweep.loops.back().row], *task);
    for (const Operand& operand : task->operands) {
      Stream stream{
          operand.array, {}, operand.size, motion_of(operand, innermost) != Motion::strided};
      for (const Row* row : sweep.rows) {
        const Vector step = step_of(*row, *task);
        stream.changes.push_back(operand.subscripts ? operand.subscripts->moved_by(step) : step);
      }
      streams.insert(stream);
    }
  }
  return streams;
}

double waiting_for(const Cache& cache, const Sweep& sweep, const std::set<Stream>& streams) {
  std::vector<double> extents(sweep.rows.size(), 1);
  double points = 1;
  const auto widen = [&](const Sweep::Loop& loop) {
    extents[loop.row] *= loop.trips;
    points *= loop.trips;
  };
  std::ranges::for_each(sweep.jammed, widen);
  for (const Sweep::Loop& loop : boost::adaptors::reverse(sweep.loops)) {
    widen(loop);
    double lines = 0;
    double misses = 0;
    for (const Stream& stream : streams) {
      const double own = stream.lines(extents);
      lines += own;
      misses += stream.is_foreseen ? own : unforeseen_miss * own;
    }
    if (lines * line_bytes > cache.bytes) return cache.miss_cycles * misses / points;
  }
  return 0;
}

/// What the body of the innermost loop holds, copies included.
struct Mix {
  double copies = 1;
  double arithmetic = 0;
  double dense_cycles = 0;  // of its loads and stores
  double strided_cycles = 0;
  double strided_accesses = 0;
  double invariants = 0;
  double chain = 0;  // in cycles, if the loop carries one
  std::int64_t widest = 1;
  bool is_vectorisable = true;

  void add(const Sweep& sweep, const Task& task) {
    const Vector step = step_of(*sweep.rows[sweep.loops.back().row], task);
    const std::vector<Vector> block = copies_of(sweep, task);
    std::set<std::pair<Element, bool>> accesses;
    double totals = 0;
    for (Index number = 0; number < task.operands.size(); ++number) {
      const Operand& operand = task.operands[number];
      const Motion motion = motion_of(operand, step);
      widest = std::max(widest, operand.size);
      for (const Vector& copy : block) {
        if (!accesses.emplace(element_of(task, number, copy), operand.is_write).second) continue;
        add_access(motion, operand.is_write);
        if (motion == Motion::none && operand.is_write) ++totals;
      }
    }
    copies = block.size();
    arithmetic += copies * task.statement->arithmetic;
    const double through_memory = totals > 0 && sweep.holds_invariants ? 0 : forwarding_latency;
    chain = std::max(chain, through_memory + (totals > 0 ? addition_latency * copies / totals
                                                         : task.statement->latency));
    is_vectorisable = is_vectorisable && task.statement->is_vectorisable &&
                      (!sweep.is_carried ||
                       (totals > 0 && task.statement->may_reassociate && sweep.holds_invariants));
  }

  void add_access(Motion motion, bool is_write) {
    const double cycles = is_write ? store_cycles : load_cycles;
    if (motion == Motion::none) {
      invariants += is_write ? 0 : 1;
    } else if (motion == Motion::dense) {
      dense_cycles += cycles;
    } else {
      strided_cycles += cycles;
      ++strided_accesses;
    }
  }
};

double overlapped(std::initializer_list<double> times) {
  double sum = 0;
  for (const double time : times) sum += time;
  return std::max(times) + overlap_loss * (sum - std::max(times));
}

}  // namespace

Motion motion_of(const Operand& operand, const Vector& step) {
  if (!operand.subscripts) return is_zero(step) ? Motion::none : Motion::strided;
  Vector change = operand.subscripts->moved_by(step);
  if (is_zero(change)) return Motion::none;
  const std::int64_t last = std::exchange(change.back(), 0);
  return is_zero(change) && std::abs(last) * operand.unit == operand.size ? Motion::dense
                                                                          : Motion::strided;
}

double Cycles::total() const { return overlapped({computing, waiting}); }

Cycles cycles_of(const Sweep& sweep, std::uint32_t vector_bytes) {
  Mix mix;
  for (const Task* task : sweep.tasks) mix.add(sweep, *task);
  const double spilled =
      std::max(0.0, mix.invariants - (sweep.holds_invariants ? spare_registers : 0));
  const double start = (sweep.is_kernel ? kernel_cycles : loop_cycles) + mix.invariants;
  const auto cycles_in = [&](double lanes) {
    const double shuffles = lanes > 1 ? lane_cycles * mix.strided_accesses : 0;
    const double accesses =
        mix.dense_cycles + spilled * load_cycles + lanes * (mix.strided_cycles + shuffles);
    const double body =
        overlapped({operation_cycles * mix.arithmetic, accesses, sweep.is_carried ? mix.chain : 0});
    const double remainder = (lanes - 1) * body / 2;
    return ((body + iteration_cycles) / lanes + (start + remainder) / sweep.loops.back().trips) /
           mix.copies;
  };
  const double lanes =
      mix.is_vectorisable ? std::max<double>(1, 1.0 * vector_bytes / mix.widest) : 1;
  return {std::min(cycles_in(1), cycles_in(lanes)),
          waiting_for(first_cache, sweep, streams_of(sweep)), cycles_in(lanes) < cycles_in(1)};
}

double far_waiting_of(const Sweep& sweep) {
  const std::set<Stream> streams = streams_of(sweep);
  double cycles = 0;
  for (const Cache& cache : further_caches) cycles += waiting_for(cache, sweep, streams);
  return cycles;
}

std::vector<Vector> copies_of(const Sweep& sweep, const Task& task) {
  std::vector<Vector> copies{Vector(task.depth())};
  for (const Sweep::Loop& loop : sweep.jammed) {
    const Vector step = step_of(*sweep.rows[loop.row], task);
    std::vector<Vector> more;
    for (Vector copy : copies) {
      for (int trip = 0; trip < loop.trips; ++trip) {
        more.push_back(copy);
        std::ranges::transform(copy, step, copy.begin(), std::plus());
      }
    }
    copies = std::move(more);
  }
  return copies;
}

bool seems_carried(const Sweep& sweep, const Task& task) {
  constexpr int farthest = 8;
  const Vector step = step_of(*sweep.rows[sweep.loops.back().row], task);
  std::set<Element> touched;
  std::vector<std::pair<Index, Vector>> writes;
  for (Index number = 0; number < task.operands.size(); ++number) {
    for (const Vector& copy : copies_of(sweep, task)) {
      touched.insert(element_of(task, number, copy));
      if (task.operands[number].is_write) writes.emplace_back(number, copy);
    }
  }
  for (const auto& [number, copy] : writes) {
    for (int distance = -farthest; distance <= farthest; ++distance) {
      Vector later = copy;
      for (std::size_t depth = 0; depth < later.size(); ++depth)
        later[depth] += distance * step[depth];
      if (distance != 0 && touched.contains(element_of(task, number, later))) return true;
    }
  }
  return false;
}

Element element_of(const Task& task, Index operand, const Vector& copy) {
  const Operand& own = task.operands[operand];
  if (!own.subscripts) return {operand, copy};
  Vector constants = own.subscripts->moved_by(copy);
  std::ranges::transform(constants, own.subscripts->constants, constants.begin(), std::plus());
  const auto first = std::ranges::find_if(
      task.operands, [&](const Operand& other) { return other.moves_with(own); });
  return {first - task.operands.begin(), constants};
}

}  // namespace tbda::polyhedral::planner

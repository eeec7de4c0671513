// The statements of a nest as isl's sets and maps, and the order that they must keep.
#pragma once

#include "polyhedral/model/scop.h"
#include "polyhedral/planner/formulas.h"

namespace tbda::polyhedral::planner {

inline constexpr std::int64_t cache_line = 64;  // bytes

using Vector = std::vector<std::int64_t>;

/// Subscripts that are affine functions of a statement's iteration, with nothing rounded.
struct Subscripts {
  std::vector<Vector> factors;  // by subscript: of each loop, and then of each parameter
  Vector constants;

  /// How they change when the iteration does.
  Vector moved_by(const Vector& step) const;
};

/// An access to memory, or to a scalar, which counts as an array after those of the model.
struct Operand {
  Index array = 0;
  Index site = none;
  bool is_write = false;
  bool is_certain = true;  // no test of data stands before it
  std::int64_t size = 0;
  std::int64_t unit = 0;      // the bytes of a step of its last subscript
  bool fits_register = true;  // all operands of its array have one type
  isl::map elements = {};
  std::optional<Subscripts> subscripts = {};

  /// Whether the two are always the same distance apart.
  bool moves_with(const Operand& other) const {
    return array == other.array && subscripts && other.subscripts &&
           subscripts->factors == other.subscripts->factors;
  }
};

/// A statement that runs for some parameter values.
struct Task {
  Index number;  // in the request
  const format::nest::Statement* statement;
  isl::set domain;
  std::vector<Operand> operands = {};
  std::vector<double> trips = {};  // by depth, as expected of a large input
  std::vector<bool> grows = {};    // likewise: whether the input decides that

  int depth() const { return static_cast<int>(domain.tuple_dim()); }
  double instances() const;
};

using Tasks = std::vector<const Task*>;

/// Memory that lasts as long as the nest runs.
struct Room {
  Index address;  // a variable
  Value bytes;
};

/// Throws `Refusal` unless the model is exact.
class Body {
 public:
  Body(const Request& request, const Scop& scop);

  const Request& request() const { return request_; }
  const Scop& scop() const { return scop_; }
  Formulas& formulas() { return formulas_; }
  const isl::set& context() const { return formulas_.context(); }
  const Tasks& tasks() const { return all_; }

  isl::schedule order_as_written() const;

  /// Between iterations of tasks. With its transitive closure, it orders all conflicts.
  isl::union_map dependences(const std::set<Index>& ignored_arrays = {}) const;

  /// Between iterations of different heavy tasks that touch one element, which no others of them
  /// do.
  isl::union_map shared_reads() const;

  /// Whether they run so seldom beside the heaviest that their code should rather be small.
  bool are_light(const Tasks& tasks) const;

  /// So many of the tasks' narrowest operands fit into a vector.
  std::uint32_t lanes_for(const Tasks& tasks) const;

  Value address(const Operand& operand, Iteration iteration);
  Step run(const Task& task, Iteration iteration);

  /// The address at which an array or a scalar starts.
  Value home_of(Index array);
  /// A variable that takes the place of that in all addresses from now on. The caller must set it.
  Index movable_base(Index array);

  bool is_scalar(Index array) const { return array >= request_.region.arrays.size(); }
  bool has_expanded_scalars() const;
  Value bytes_of_scalar(Index array);

  /// Steps that find room for the scalars that have become arrays, and for these.
  Steps allocate(std::vector<Room> rooms);

 private:
  /// A scalar has an element for each iteration of the loops from depth `first` up to `end`.
  struct Expansion {
    int first = 0;
    int end = 0;
    Index row_length = none;  // a variable, if there are two
    Tasks users = {};
  };

  void add_task(Index number);
  void expand_scalars();
  Value length_of(const Expansion& expansion, int depth);
  void add_operands(Task& task) const;
  Operand operand_of_site(const Task& task, Index reference) const;
  Operand operand_of_scalar(const Task& task, Index scalar, bool is_write) const;

  const Request& request_;
  const Scop& scop_;
  Formulas formulas_;
  std::vector<Task> tasks_;
  Tasks all_;
  std::vector<Expansion> expansions_;     // by scalar
  std::map<Index, Index> movable_bases_;  // by array
};

bool is_written(const Structure& structure, Index array);

isl::union_set domain_of(const Tasks& tasks);
const Task& heaviest_of(const Tasks& tasks);

}  // namespace tbda::polyhedral::planner

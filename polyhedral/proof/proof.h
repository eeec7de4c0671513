// Proves a directive right for every input, given the conditions that it finds on the way.
#pragma once

#include <optional>
#include <set>

#include "polyhedral/proof/formula.h"
#include "runtime/format/profile.h"

namespace tbda::polyhedral {

using format::Index;

/// Which iterations may run at the same time.
enum class Concurrency : std::uint8_t {
  all,
  ordered,  // those that need not wait for another at a constant distance
  vector,   // those less than `vector_length` apart
};

/// A run never makes a proof. It only chooses among the conditions, so that they are likely to
/// hold.
struct Hints {
  std::uint64_t iterations = 2;   // the most in one invocation
  std::uint64_t work = 1;         // of an iteration
  std::set<Index> executed = {};  // references
  std::set<Index> carrying = {};  // those at an end of an edge that the loop carried
};

struct Question {
  Concurrency concurrency = Concurrency::all;
  int ordered_loops = 1;
  std::uint64_t vector_length = 0;
  bool needs_static_schedule = false;
  bool may_use_atomics = true;
  bool may_inspect = true;
  bool may_sum_copies = true;
  bool may_write_back = true;     // the elements of an array that the serial loop leaves alone
  bool may_rewrite = false;       // a patch can put statements around the loop
  std::uint64_t stack_bytes = 0;  // that copies of arrays may take
  Hints hints = {};
};

enum class Treatment : std::uint8_t {
  shared,
  scalar_clause,  // as its variable's `Use` says
  private_copy,
  first_copy,  // it also needs the values from before the loop
  first_and_last_copy,
  section_copy,  // the same, of what a pointer leads to
  reduction,
  section_reduction,
  sum_of_copies,  // each thread adds to zeros on the heap
  atomic,
  inspected,  // shared, if an inspection passes; or read by that
  unproved,
};

struct ArrayProof {
  Treatment treatment = Treatment::shared;
  format::Operator update = format::Operator::add;
  Formula first = {};  // of a section, in elements
  Formula length = {};
  format::ScalarType type = format::ScalarType::any;  // of the terms of a sum of copies
  bool is_on_heap = false;  // its copies are, as they would not fit on a stack
};

/// A loop ahead of the real one, which finds where each iteration will touch an array. Its own
/// counter, `inspected_iteration`, runs from 0.
struct Inspection {
  /// An integer or a pointer that the iteration reads.
  struct Element {
    std::string variable;  // by which the formulas know it
    Index array;
    std::string table;  // in Fortran, the source for that
    Formula place;      // there its subscript, and otherwise its address
    int bytes = 4;
    bool is_unsigned = false;
    bool operator==(const Element&) const = default;
  };
  enum class Kind : std::uint8_t {
    distinct,  // its only element must have another value in each iteration
    apart,     // the stretches from `low` up to `high` must not overlap
  };
  Kind kind = Kind::distinct;
  std::string name = {};
  Formula count = {};  // above 0, wherever the conditions hold
  std::vector<Element> elements = {};
  Formula low = {};
  Formula high = {};
  bool operator==(const Inspection&) const = default;
};

inline constexpr std::string_view inspected_iteration = "tbda_k";

struct Condition {
  enum class Kind : std::uint8_t {
    order,    // where it fails, the directive is still right on one thread
    clauses,  // where it fails, only the loop without any clause is right
    form,     // the same, and no run shows whether it holds
  };
  Kind kind = Kind::order;
  Formula test = truth(true);
};

struct Proof {
  std::vector<ArrayProof> arrays = {};  // for those of the loop's model
  std::vector<Condition> conditions = {};
  std::vector<Inspection> inspections = {};
  // What neither the proof nor a test can show, each to follow "that". No directive can assume
  // the `objection`.
  std::vector<std::string> gaps = {};
  std::string objection = {};
  std::string barrier = {};  // the reason of one that may be reached, which voids the proof
  bool always_iterates = false;
  std::optional<Formula> trip_count = {};  // safe to evaluate, and only as exact as a cost needs
  bool overflows_static_schedule = false;  // GCC's inline code may miscount the iterations
  std::set<format::DistanceVector> waits = {};
  std::uint64_t stack_bytes_left = 0;
  std::uint64_t copied_bytes = 0;  // of arrays, as far as that is constant
};

/// The loop must be free of a `no_directive`.
Proof prove(const format::Function& function, Index loop, const Question& question);

}  // namespace tbda::polyhedral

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
  std::uint64_t iterations = 2;        // the most in one invocation
  std::uint64_t work = 1;              // of an iteration
  std::set<Index> executed = {};       // references
  std::set<Index> carrying = {};       // those at an end of an edge that the loop carried
  std::uint64_t inner_iterations = 0;  // the most of any loop in its text
};

/// When a sum gets copies that grow, as it can have none of a known size.
enum class GrowingCopies : std::uint8_t { never, where_atomics_fail, instead_of_atomics };

struct Question {
  Concurrency concurrency = Concurrency::all;
  int ordered_loops = 1;
  std::uint64_t vector_length = 0;
  bool needs_static_schedule = false;
  bool may_use_atomics = true;
  bool may_inspect = true;
  bool may_sum_copies = true;
  GrowingCopies growing_copies = GrowingCopies::never;
  bool may_write_back = true;     // memory that the serial loop leaves alone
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
  heap_copy,  // one of those three, for an array with a handle
  reduction,
  section_reduction,
  growing_sum,    // as the next, with copies that grow as the updates need it
  sum_of_copies,  // each thread adds to zeros on the heap
  atomic,
  inspected,  // shared, if an inspection passes; or read by that
  unproved,
};

/// The same bytes of each element of an array.
struct Members {
  std::int64_t begin = 0;
  std::int64_t end = 0;
  bool operator==(const Members&) const = default;
};

/// The name by which a formula calls `malloc_usable_size`.
inline constexpr std::string_view usable_size = "tbda_usable_size";

/// The variable in which a patch keeps how far the growing copies of a Fortran array have come.
inline std::string last_length_of(const std::string& array) { return "tbda_length_" + array; }

/// What each thread gets on the heap, in place of an array with a handle.
struct ThreadCopy {
  Formula bytes = {};
  bool has_contents = false;  // it starts with those of the original
  // Of scratch storage, the bytes that the last iteration leaves in the original.
  std::int64_t first_kept = 0;
  Formula kept_bytes = {};
  // Of a sum, the type of its terms, and where they lie unless that is everywhere.
  format::ScalarType type = format::ScalarType::any;
  std::vector<Members> summed = {};
};

struct ArrayProof {
  Treatment treatment = Treatment::shared;
  format::Operator update = format::Operator::add;
  Formula first = {};  // of a section, in elements
  Formula length = {};
  ThreadCopy copy = {};
  std::vector<Index> updates = {};  // the references that are atomic, or go to a growing copy
  bool is_on_heap = false;          // in Fortran: its clause is for an allocatable stand-in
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
  std::uint64_t summed_bytes = 0;  // of the others that are sums: a guess, for each iteration
};

/// The loop must be free of a `no_directive`.
Proof prove(const format::Function& function, Index loop, const Question& question);

}  // namespace tbda::polyhedral

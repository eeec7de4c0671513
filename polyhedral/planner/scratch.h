// Lets a loop go to threads although its iterations share scratch storage.
#pragma once

#include "polyhedral/planner/band.h"
#include "polyhedral/planner/syntax.h"

namespace tbda::polyhedral::planner {

/// The arrays and scalars whose copies would make the last of the rows parallel within the others.
/// None if copies would not do that.
std::set<Index> find_scratch(const Body& body, const Tasks& tasks,
                             std::span<const Row* const> rows);

/// The copies of all loops of a nest.
class ScratchCopies {
 public:
  explicit ScratchCopies(Body& body) : body_(body), formulas_(body.formulas()) {}

  /// Gives the steps with which a thread starts a stretch of the row's values.
  StretchWriter add(const Row& row, const Tasks& tasks);

  bool is_empty() const { return copies_.empty(); }
  /// Those that are no scalars.
  std::set<Index> arrays() const;

  /// Steps that come by all the memory that the nest needs. `offsets` are those of `arrays()`.
  Steps allocate(const std::map<Index, Interval>& offsets);

 private:
  struct Copies {
    Index array;
    Interval writing;  // the values of the row that touch it
    // Variables:
    Index first;   // the address of the first copy
    Index stride;  // from one to the next
    Index start;   // the offset with which each begins
  };

  Step choice_of(const Copies& copies, Interval stretch);
  Value aligned_start(Index array, Value start);

  Body& body_;
  Formulas& formulas_;
  std::vector<Copies> copies_;
};

}  // namespace tbda::polyhedral::planner

// Decides which loops go to threads.
#pragma once

#include "polyhedral/planner/band.h"

namespace tbda::polyhedral::planner {

bool is_worth_sharing(const Row& row, const Tasks& tasks, const Body& body);

/// Whether that holds for the row, and it is parallel.
bool can_share(const Band& band, int row, const Body& body);

/// Whether some loop would go to threads.
bool can_share(const Band& root, const Body& body);

/// Whether each value of the row has the same work, while the outer rows stand still.
bool is_even(const Row& row, const Task& task, std::vector<const Row*> outer);

/// Along which subscript the latest loop on threads has divided each array. Where the next loop
/// divides it alike, each thread finds its part in its own cache.
class Divisions {
 public:
  void note(const Row& row, const Task& task);

  /// Whether the row divides what the task writes as that has been divided.
  bool is_kept_by(const Row& row, const Task& task) const;

 private:
  std::map<Index, std::size_t> subscripts_;  // by array
};

}  // namespace tbda::polyhedral::planner

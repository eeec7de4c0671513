// Splits what a loop touches into the pieces of storage that each get a class.
#pragma once

#include <vector>

#include "analyzer/verdicts/extent.h"

namespace tbda::analysis {

struct Storage {
  std::vector<const Member*> members;
  std::vector<const Link*> links;
  std::optional<format::Operator> update;  // if it is a reduction
  bool is_part = false;                    // the loop also touches other parts of its variables
};

/// A reduction is a set of updates with one operator that meet only each other, whatever their
/// names. Other members belong together if they touch the same bytes or the same variable.
std::vector<Storage> split_storage(const Extent& extent);

/// Whether the member touches a single value, the same one in every iteration.
bool is_scalar(const Member& member);

}  // namespace tbda::analysis

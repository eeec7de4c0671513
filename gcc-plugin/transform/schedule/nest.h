// A loop nest, taken apart: a request for the planner, and the GIMPLE that its numbers stand for.
#pragma once

#include "gcc-plugin/analysis/operations.h"
#include "gcc-plugin/transform/schedule/branches.h"
#include "runtime/format/nest.h"

namespace tbda::plugin::schedule {

/// What a `format::nest::Statement` does. Its vectors match those of that.
struct Recipe {
  basic_block block = nullptr;
  std::vector<tree> computed = {};  // the names that get its values
  std::vector<tree> read = {};      // from scalars
  std::vector<gimple*> accesses = {};
  std::vector<tree> written = {};   // to scalars: names or constants
  std::vector<gimple*> steps = {};  // in order; a test stands for its whole branch
};

/// How to come by a parameter: as a copy of `definition`, or else by evaluating `source`.
struct FetchRecipe {
  tree source = NULL_TREE;
  gimple* definition = nullptr;
  std::vector<tree> computed = {};  // the names that get its values; a load has just its address
};

struct ScalarLink {
  Index scalar;
  tree value;
};

struct Nest {
  format::nest::Request request;
  location_t location = UNKNOWN_LOCATION;
  edge entry = nullptr;
  std::vector<basic_block> blocks;  // the last is empty, and lies behind all loops
  std::map<basic_block, Arms> arms;
  std::vector<FetchRecipe> fetches;  // by parameter
  std::vector<Recipe> recipes;       // by statement
  std::vector<tree> scalar_types;
  std::vector<ScalarLink> inputs;   // what scalars start with
  std::vector<ScalarLink> results;  // the names that later code uses
  bool sets_errno = false;          // by its calls
};

/// Of neighbouring loops. It leaves the request's options and iterations to the caller, but for
/// `uses_threads`, which it sets if the nest allows that. Throws `Declined`.
Nest take_apart(const LoopTree& loops, std::span<const Index> run);

/// Only the model, which need not be exact, and the ways to its parameters. Throws `Declined`.
Nest model_only(const LoopTree& loops, const Extent& extent, const Operations& operations);

}  // namespace tbda::plugin::schedule

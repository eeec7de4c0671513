// The iterations in which each block of a region runs.
#pragma once

#include "polyhedral/model/evaluator.h"

namespace tbda::polyhedral {

struct Domain {
  isl::set iterations;
  bool is_exact = true;  // otherwise data decides in which of them
};

struct Domains {
  // Both by block, in the evaluator's space.
  std::vector<Domain> blocks;
  std::vector<isl::set> ending;  // where the loops around it come to an end

  std::set<Index> data_bounded;  // the loops in which data decides whether to go on
  std::set<Index> data_guarded;  // those in which it decides whether a block runs
};

Domains find_domains(const Structure& structure, Evaluator& evaluator);

}  // namespace tbda::polyhedral

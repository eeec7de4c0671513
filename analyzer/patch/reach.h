// How much of the limit study's bound a patch reaches.
#pragma once

#include "analyzer/limit/study.h"

namespace tbda::parallelize {

/// On the study's chosen cores.
struct Reach {
  limit::Outcome outcome;        // of the loops that get threads, by the study's own model
  double share_of_bound = 1;     // of the program's speedup under DOACROSS
  double predicted_speedup = 1;  // what `tbda parallelize` says, with real costs and sizes
};

struct Reaches {
  Reach by_default;
  Reach with_observed;
};

/// It reads no source.
Reaches reach_of_patches(const limit::Study& study);

}  // namespace tbda::parallelize

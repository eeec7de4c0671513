#include "analyzer/verdicts/findings.h"

#include "analyzer/core/names.h"

namespace tbda::analysis {

using graph::pick;

std::string_view name_of(Class kind) {
  return pick(kind, "read-only", "shared", "induction", "private", "firstprivate", "lastprivate",
              "firstprivate-lastprivate", "conditional-lastprivate", "reduction", "speculative");
}

std::string_view name_of(ConflictKind kind) {
  return pick(kind, "dependence", "overwrite", "io", "hidden-state", "exit");
}

std::string_view name_of(ObstacleKind kind) {
  return pick(kind, "early-exit", "non-canonical", "io", "hidden-state", "opaque-call", "volatile",
              "shared-mapping", "atomic", "errno", "divided-among-threads", "too-few-iterations",
              "partial-profile");
}

std::string_view name_of(Verdict verdict) {
  return pick(verdict, "parallel", "speculative", "sequential", "unknown", "not-run");
}

std::string_view name_of(format::Operator update) {
  return pick(update, "+", "*", "min", "max", "&", "|", "^", "&&", "||");
}

}  // namespace tbda::analysis

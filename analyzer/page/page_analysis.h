// All that a page knows of a run. Proofs and static edges take milliseconds even for a small loop,
// and everything else microseconds, so in a large program only the hottest loops get them.
#pragma once

#include <vector>

#include "analyzer/compare/comparison.h"
#include "analyzer/limit/study.h"
#include "analyzer/page/page.h"

namespace tbda::report {

class PageAnalysis {
 public:
  explicit PageAnalysis(const Page& page);

  const analysis::Verdicts& verdicts() const { return verdicts_; }
  const limit::Study& study() const { return study_; }

  /// Empty if the profile holds all pairs, and not the direct ones.
  const analysis::Comparison& comparison() const { return comparison_; }

  /// Whether a listed loop was analysed statically. Its verdict is the same either way.
  bool is_analysed(graph::LoopId id) const { return std::ranges::binary_search(analysed_, id); }

 private:
  std::vector<graph::LoopId> analysed_;
  analysis::Verdicts verdicts_;
  limit::Study study_;
  analysis::Comparison comparison_;
};

}  // namespace tbda::report

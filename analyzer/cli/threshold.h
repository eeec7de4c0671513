#pragma once

#include "analyzer/cli/command.h"
#include "analyzer/verdicts/verdicts.h"

namespace tbda::cli {

/// `--threshold`, for every command that gives verdicts.
inline void declare_threshold(Options& options, double& threshold) {
  threshold = analysis::default_threshold;
  options.real("--threshold", "SHARE", threshold, 0, 1,
               "Call a loop speculative up to this share of conflicting iterations (0.05)");
}

}  // namespace tbda::cli

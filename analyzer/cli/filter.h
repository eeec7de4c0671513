// The options that narrow a report. They choose what is listed, and change no finding.
#pragma once

#include "analyzer/cli/command.h"
#include "analyzer/core/view.h"

namespace tbda::cli {

/// `--file`, `--function`, `--loop` and `--kind`.
inline void declare_static_filter(Options& options, graph::View& view) {
  options.text("--file", "PATTERN", view.file, "Only files whose path ends so; * and ? match");
  options.text("--function", "NAME", view.function, "Look from this function");
  options.number("--loop", "ID", view.loop, "Look from this loop");
  options.choice("--kind", {"flow", "anti", "output"}, view.kind, "Only dependences of this kind");
}

/// Those, and bounds on the probability.
inline void declare_filter(Options& options, graph::View& view) {
  declare_static_filter(options, view);
  options.real("--min-probability", "SHARE", view.least_probability, 0, 1,
               "Only dependences with at least this probability");
  options.real("--max-probability", "SHARE", view.most_probability, 0, 1,
               "Only dependences with at most this probability");
}

}  // namespace tbda::cli

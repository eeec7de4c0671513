#pragma once

#include <iosfwd>

#include "analyzer/render/sources.h"
#include "analyzer/verdicts/verdicts.h"

namespace tbda::report {

/// Writes about one loop at a time.
class LoopText {
 public:
  LoopText(const analysis::Verdicts& verdicts, Sources& sources, std::ostream& out)
      : verdicts_(verdicts), run_(verdicts.run()), out_(out), sources_(sources) {}

  /// The loop's line, its verdict with the witness, and what to do.
  void write_advice(graph::LoopId id);

  /// The two parts of that. `prefix` starts the heading.
  void write_verdict(graph::LoopId id, std::string_view prefix = "");
  void write_sentences(const std::vector<std::string>& advice);

  /// Its variables, conflicts, obstacles, assumptions and components.
  void write_details(graph::LoopId id);

 private:
  void write_witness(const analysis::Conflict& conflict, const graph::Loop& loop);
  void quote(const graph::Position& position, const graph::Loop& loop, std::string_view label);

  const analysis::Verdicts& verdicts_;
  const graph::Run& run_;
  std::ostream& out_;
  Sources& sources_;
};

}  // namespace tbda::report

// From the findings on a loop to the text that makes it run in parallel.
#pragma once

#include <string>
#include <vector>

#include "analyzer/analysis/verdicts.h"
#include "analyzer/parallelize/source_text.h"

namespace tbda::parallelize {

enum class Construct : std::uint8_t {
  parallel_for,
  ordered,
  simd,
  speculative,
  last = speculative
};

struct Directive {
  graph::LoopId loop = 0;
  Construct construct = Construct::parallel_for;
  const SourceText* source = nullptr;
  std::string text = {};  // after `omp` or `tbda`
  std::vector<Insertion> insertions = {};
  bool is_proved = false;
  bool has_reduction = false;
  std::uint64_t synchronisations = 0;  // atomic or buffered accesses, or iterations that wait
  std::uint64_t width = UINT64_MAX;    // the most iterations that it lets run at once
  double gain = 0;                     // the work that it is predicted to save
};

/// Throws `Declined`.
Directive make_directive(const analysis::Verdicts& verdicts, graph::LoopId id, Construct construct,
                         const SourceText& source);

std::string_view name_of(Construct construct);

}  // namespace tbda::parallelize

#include "analyzer/core/frequency.h"

#include <algorithm>
#include <map>

namespace tbda::graph {

double share(std::uint64_t part, std::uint64_t whole) {
  if (whole == 0) return 0;
  return static_cast<double>(std::min(part, whole)) / static_cast<double>(whole);
}

Frequency frequency_of(const Run& run, std::span<const format::Edge* const> edges) {
  std::map<Index, Frequency> by_context;
  for (const format::Edge* edge : edges) {
    Frequency& frequency = by_context[edge->carrier];
    frequency.least = std::max(frequency.least, edge->carrier_iterations);
    frequency.most += edge->carrier_iterations;
  }
  Frequency total;
  for (const auto& [carrier, frequency] : by_context) {
    const std::uint64_t iterations = run.context(carrier).iterations;
    total.least += std::min(frequency.least, iterations);
    total.most += std::min(frequency.most, iterations);
  }
  return total;
}

}  // namespace tbda::graph

#include "analyzer/verdicts/witness.h"

#include <fmt/format.h>

#include "analyzer/core/frequency.h"
#include "analyzer/render/text.h"
#include "analyzer/verdicts/advice.h"

namespace tbda::report {
namespace {

WitnessEnd end_at(const graph::Run& run, format::Index site, format::Index carrier,
                  std::string_view order) {
  const graph::Access& access = run.access(site);
  std::vector<std::string> calls;
  const std::vector<graph::Frame> frames = run.frames(access);
  for (std::size_t at = run.frames(carrier).size(); at < frames.size(); ++at) {
    const graph::Frame& frame = frames[at];
    if (frame.position && frame.position->is_system()) continue;
    calls.push_back(function_in_words(frame.callee) +
                    (frame.position ? " (" + file_and_line(*frame.position) + ")" : ""));
  }
  return {access.position, access.reference->is_write ? "write" : "read", order,
          fmt::to_string(fmt::join(calls, " > "))};
}

}  // namespace

std::string conflict_in_full(const analysis::Verdicts& verdicts, graph::LoopId id,
                             const analysis::Conflict& conflict) {
  const format::Edge* edge = conflict.edge;
  return fmt::format(
      "{}{}, in {} of the iterations", in_words(conflict),
      edge != nullptr ? " at distance " + distance_in_words(verdicts.run(), *edge) : "",
      percent(graph::share(conflict.iterations, verdicts.facts()[id].iterations)));
}

std::vector<WitnessEnd> ends_of(const graph::Run& run, const analysis::Conflict& conflict) {
  if (const format::Edge* edge = conflict.edge) {
    return {end_at(run, edge->source, edge->carrier, "earlier "),
            end_at(run, edge->sink, edge->carrier, "later ")};
  }
  if (conflict.kind == analysis::ConflictKind::exit) return {};
  const bool is_write = conflict.kind == analysis::ConflictKind::overwrite;
  return {{conflict.position, is_write ? "write" : "call", "", ""}};
}

std::string trips_in_words(const graph::LoopFacts& facts) {
  if (facts.invocations <= 1) return counted(facts.iterations, "iteration");
  const bool is_even = facts.iterations == facts.invocations * facts.most_iterations;
  return fmt::format("{} of {}{}", counted(facts.invocations, "run"), is_even ? "" : "up to ",
                     counted(facts.most_iterations, "iteration"));
}

}  // namespace tbda::report

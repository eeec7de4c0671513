#include "analyzer/core/given_directives.h"

#include <algorithm>

namespace tbda::graph {

bool is_changed_firstprivate_array(const format::DataClause& clause) {
  return clause.kind == format::ClauseKind::firstprivate && clause.is_array && clause.is_written &&
         !clause.is_implicit;
}

GivenDirectives::GivenDirectives(const Run& run) {
  add_directives(run);
  for (const auto [function, loop] : run.profile().divided_loops)
    divided_.insert(run.program().loop_id(function, loop));
  for (const GivenDirective& given : all_) {
    if (given.has_threads() && given.run.in_team > 0 &&
        std::ranges::any_of(given.notes->clauses, is_changed_firstprivate_array))
      divided_.insert(given.loops.begin(), given.loops.end());
  }
  if (!all_.empty()) add_nesting(run);
}

const GivenDirective* GivenDirectives::at(LoopId id) const {
  const auto found = by_loop_.find(id);
  return found != by_loop_.end() ? &all_[found->second] : nullptr;
}

void GivenDirectives::add_directives(const Run& run) {
  const format::Profile& profile = run.profile();
  std::vector<std::size_t> firsts;  // by function
  for (Index index = 0; const format::Function& function : profile.functions) {
    firsts.push_back(all_.size());
    for (Index number = 0; const format::Directive& notes : function.directives) {
      GivenDirective given{&function, &notes, position_of(function, notes.location), {}};
      given.run.directive = {index, number++};
      for (const Index loop : notes.loops)
        given.loops.push_back(run.program().loop_id(index, loop));
      if (!given.loops.empty()) given.position = run.program().loop(given.loops[0]).position;
      for (const LoopId id : given.loops) {
        if (notes.is_openmp()) by_loop_[id] = all_.size();
        if (!notes.unchecked.empty() && notes.clauses.empty()) divided_.insert(id);
      }
      all_.push_back(std::move(given));
    }
    ++index;
  }
  const auto given = [&](format::Item item) -> GivenDirective& {
    return all_[firsts[item.function] + item.index];
  };
  for (const format::DirectiveRun& counts : profile.directive_runs)
    given(counts.directive).run = counts;
  for (const format::Breach& breach : profile.breaches)
    given(breach.directive).breaches.push_back(&breach);
}

void GivenDirectives::add_nesting(const Run& run) {
  std::multimap<format::Item, const GivenDirective*> by_outer_loop;
  for (const GivenDirective& given : all_) {
    if (given.notes->promise < format::Promise::lanes)
      by_outer_loop.emplace(format::Item{given.run.directive.function, given.notes->outer_loop},
                            &given);
  }
  const auto has_threads = [&](LoopId id) { return at(id) != nullptr && at(id)->has_threads(); };
  for (Index index = 0; const format::Context& context : run.profile().contexts) {
    const std::span<const LoopId> open = run.open_loops(index++);
    if (context.is_loop() && std::ranges::any_of(open.first(open.size() - 1), has_threads))
      within_.insert(open.back());
    for (auto [entry, end] = by_outer_loop.equal_range({context.function, context.loop});
         entry != end; ++entry) {
      around_.insert(open.begin(), open.end());
      if (entry->second->run.is_personal) divided_.insert(open.begin(), open.end());
    }
  }
}

}  // namespace tbda::graph

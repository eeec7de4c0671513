#include "analyzer/compare/remedies.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analyzer/render/text.h"

namespace tbda::analysis {
namespace {

using RemedyKind = polyhedral::Remedy::Kind;

std::string spell_remedy(format::Language language, RemedyKind kind,
                         std::vector<std::string> subjects, std::size_t most) {
  if (kind == RemedyKind::rule_out)
    return fmt::format("rule out {}", fmt::join(subjects, "; and "));
  for (std::string& subject : subjects) subject = fmt::format("`{}`", subject);
  const bool is_one = subjects.size() == 1;
  const char* keyword = language == format::Language::c ? "restrict" : "__restrict__";
  const std::string names = report::listed(subjects, most);
  if (kind == RemedyKind::restrict_parameter)
    return fmt::format("add {} to the parameter{} {}", keyword, is_one ? "" : "s", names);
  return fmt::format("move the loop into a function that takes the data of {} as {}{} pointer{}",
                     names, is_one ? "a " : "", keyword, is_one ? "" : "s");
}

/// Finds the work of sets of loops.
class LoopWork {
 public:
  explicit LoopWork(const graph::Run& run) : run_(run) {
    for (format::Index context = 0; context < run.profile().contexts.size(); ++context) {
      if (const auto loop = run.loop_at(context)) contexts_[*loop].push_back(context);
    }
  }

  bool has_run(graph::LoopId loop) const { return contexts_.contains(loop); }

  std::uint64_t of(const std::set<graph::LoopId>& loops) const {
    const auto is_counted = [&](graph::LoopId loop) { return loops.contains(loop); };
    std::uint64_t work = 0;
    for (const graph::LoopId loop : loops) {
      for (const format::Index index : contexts_.at(loop)) {
        const format::Context& context = run_.context(index);
        if (std::ranges::none_of(run_.open_loops(context.parent), is_counted)) work += context.work;
      }
    }
    return work;
  }

 private:
  const graph::Run& run_;
  std::map<graph::LoopId, std::vector<format::Index>> contexts_;
};

}  // namespace

std::vector<RemedyGroup> group_remedies(const graph::Run& run, const Comparison& comparison) {
  const LoopWork work(run);
  std::map<std::pair<format::Index, RemedyKind>, RemedyGroup> groups;
  std::map<graph::LoopId, std::set<RemedyKind>> needed;
  std::set<graph::LoopId> held;  // by an edge that ran, or that has no remedy
  for (const ComparedRegion& region : comparison.regions) {
    for (const polyhedral::ComparedEdge& edge : region.edges) {
      if (edge.name.carrier == format::none) continue;
      const graph::LoopId loop = run.program().loop_id(region.function, edge.name.carrier);
      if (!edge.remedy) held.insert(loop);
      if (!edge.remedy || !work.has_run(loop)) continue;
      const RemedyKind kind = edge.remedy->kind;
      RemedyGroup& group =
          groups.try_emplace({region.function, kind}, RemedyGroup{region.function, kind})
              .first->second;
      group.subjects.insert(edge.remedy->subject);
      group.loops.insert(loop);
      ++group.edges;
      needed[loop].insert(kind);
    }
  }
  std::vector<RemedyGroup> ranked;
  for (auto& [key, group] : groups) {
    for (const graph::LoopId loop : group.loops) {
      if (held.contains(loop)) continue;
      group.freed.insert(loop);
      group.needs_others |= needed[loop].size() > 1;
    }
    group.work = work.of(group.loops);
    group.freed_work = work.of(group.freed);
    ranked.push_back(std::move(group));
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const RemedyGroup& group) {
    return std::pair(group.freed_work, group.work);
  });
  return ranked;
}

std::string remedy_in_words(const graph::Program& program, const RemedyGroup& group,
                            std::size_t most) {
  return spell_remedy(program.function(group.function).language, group.kind,
                      {group.subjects.begin(), group.subjects.end()}, most);
}

std::string remedy_in_words(const format::Function& function,
                            const polyhedral::ComparedEdge& edge) {
  if (!edge.remedy) return "";
  return spell_remedy(function.language, edge.remedy->kind, {edge.remedy->subject}, 1);
}

}  // namespace tbda::analysis

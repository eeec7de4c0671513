#include "analyzer/compare/linked_comparison.h"

#include <algorithm>

#include "analyzer/compare/linked_trust.h"
#include "polyhedral/cross_check/cross_check.h"
#include "polyhedral/model/structure.h"

namespace tbda::analysis {
namespace {

using format::Index;
using format::none;
using Life = link::LinkedRegion::Life;

// As in any region: the number of edges grows with its square.
constexpr std::size_t max_linked_references = 400;

/// A callee is analysed again in each loop around its calls, so these get less than other regions.
std::uint64_t budget_for(const LinkedRun& run, const format::Profile& profile) {
  return run.work > profile.work / 20 ? 2'000'000 : 500'000;
}

bool is_constant_in(const format::Region& model, Index expression) {
  return model.expressions[expression].op == format::Opcode::sum &&
         model.expressions[expression].operands.empty();
}

/// Drops the accesses that have no edges and cannot make the model approximate.
void drop_idle_accesses(link::LinkedRegion& region) {
  format::Region& model = region.model();
  for (format::Block& block : model.blocks) {
    std::erase_if(block.accesses, [&](const format::Access& access) {
      return (access.reference != none && region.originals[access.reference].body == none) ||
             (region.lives[access.array] == Life::stack && is_constant_in(model, access.offset) &&
              is_constant_in(model, access.size));
    });
    for (format::Access& access : block.accesses) access.is_trusted = false;
  }
}

void require_few_references(const link::LinkedRegion& region) {
  const format::Region& model = region.model();
  std::vector<std::size_t> accesses(model.arrays.size());
  std::vector<bool> is_written(model.arrays.size());
  for (const format::Block& block : model.blocks) {
    for (const format::Access& access : block.accesses) {
      if (access.reference == none) continue;
      ++accesses[access.array];
      if (region.function.references[access.reference].is_write) is_written[access.array] = true;
    }
  }
  std::size_t total = 0;
  for (Index array = 0; array < accesses.size(); ++array) {
    if ((is_written[array] && region.lives[array] == Life::outer) ||
        !model.arrays[array].overlaps.empty())
      total += accesses[array];
  }
  if (total > max_linked_references) throw link::Unmodelled("is too large, with all that it calls");
}

/// The edges of the scalars in registers, whose references have no place in a linked model. One
/// that the loop may pass on, but never did, gets an edge from its last write to its first read.
std::set<polyhedral::EdgeName> find_register_edges(const link::LinkedRegion& region,
                                                   const LinkedRun& run) {
  const std::vector<format::Reference>& references = region.function.references;
  const auto may_be_passed_on = [&](const format::Reference& reference) {
    return reference.storage == format::Storage::scalar && !reference.is_step &&
           link::is_within_loop(region.function, reference.place.loop, region.loop) &&
           std::ranges::any_of(region.function.loops[region.loop].openmp.variables,
                               [&](const format::LoopVariable& variable) {
                                 return variable.name == reference.variable &&
                                        (variable.use == format::Use::updated ||
                                         variable.use == format::Use::passed_on);
                               });
  };
  std::map<Index, polyhedral::EdgeName> unseen;  // by slot
  for (Index index = 0; index < references.size(); ++index) {
    if (!may_be_passed_on(references[index])) continue;
    const polyhedral::EdgeName open{none, none, format::Dependence::flow, region.loop};
    polyhedral::EdgeName& name = unseen.try_emplace(references[index].slot, open).first->second;
    if (references[index].is_write) {
      name.source = index;
    } else {
      name.sink = std::min(name.sink, index);
    }
  }
  std::set<polyhedral::EdgeName> edges;
  for (const auto& [name, pairs] : run.edges) {
    if (name.carrier != region.loop || references[name.sink].storage != format::Storage::scalar)
      continue;
    edges.insert(name);
    unseen.erase(references[name.sink].slot);
  }
  for (const auto& [slot, name] : unseen) {
    if (name.source != none && name.sink != none) edges.insert(name);
  }
  return edges;
}

/// Each goes into the first block of its loop, which runs at least as often.
void add_registers(const std::set<polyhedral::EdgeName>& edges, link::LinkedRegion& region) {
  std::set<Index> ends;
  for (const polyhedral::EdgeName& name : edges) ends.insert({name.source, name.sink});
  format::Region& model = region.model();
  const Index one = model.expressions.size();
  model.expressions.push_back({.value = 1});
  for (const Index end : ends) {
    const format::Reference& reference = region.function.references[end];
    auto block = model.blocks.end();
    for (Index loop = reference.place.loop; block == model.blocks.end();
         loop = region.function.loops[loop].parent)
      block = std::ranges::find(model.blocks, loop, &format::Block::loop);
    block->accesses.push_back({end, Index(model.arrays.size()), {}, one, one});
    model.arrays.push_back({.name = reference.variable, .overlaps = {}});
    region.lives.push_back(Life::outer);
  }
}

/// Which edges a linked region has.
class EdgeChoice {
 public:
  EdgeChoice(const format::Profile& profile, const link::LinkedRegion& region)
      : region_(region), structure_(region.function, region.model()) {
    for (const polyhedral::Site& site : structure_.sites()) {
      if (site.reference != nullptr) sites_[site.access->reference] = &site;
    }
    for (const link::LinkedRegion::Body& body : region.bodies) {
      for (Index index = 0; const auto& inner : profile.functions[body.function].model.regions) {
        for (const format::Block& block : inner.blocks) {
          for (const format::Access& access : block.accesses)
            inner_regions_[{body.function, access.reference}] = index;
        }
        ++index;
      }
    }
  }

  bool has_ends(const polyhedral::EdgeName& name) const {
    return sites_.contains(name.source) && sites_.contains(name.sink);
  }

  int shared_loops(const polyhedral::EdgeName& name) const {
    return structure_.common_depth(sites_.at(name.source)->block, sites_.at(name.sink)->block);
  }

  bool has(const polyhedral::EdgeName& name) const {
    if (name.carrier != region_.loop && name.carrier != none) return false;
    const Life source = region_.lives[sites_.at(name.source)->access->array];
    const Life sink = region_.lives[sites_.at(name.sink)->access->array];
    if (source == Life::stack || sink == Life::stack || (source == Life::heap && sink == source))
      return false;
    return name.carrier != none || (shared_loops(name) == 1 && !is_in_inner_region(name));
  }

 private:
  bool is_in_inner_region(const polyhedral::EdgeName& name) const {
    const auto [body, source] = region_.originals[name.source];
    const auto [other_body, sink] = region_.originals[name.sink];
    const auto first = inner_regions_.find({region_.bodies[body].function, source});
    const auto second = inner_regions_.find({region_.bodies[body].function, sink});
    return body == other_body && first != inner_regions_.end() && second != inner_regions_.end() &&
           first->second == second->second;
  }

  const link::LinkedRegion& region_;
  polyhedral::Structure structure_;
  std::map<Index, const polyhedral::Site*> sites_;          // by reference
  std::map<std::pair<Index, Index>, Index> inner_regions_;  // by function and reference
};

/// Where a region has no parameters, all their values are known.
format::RegionRun run_without_values(const format::Region& model, std::uint64_t executions) {
  format::RegionRun run{.executions = executions, .tuples = {}, .hull = {}};
  run.hull.resize(model.parameters.size());
  if (std::ranges::all_of(model.parameters, &format::Parameter::is_base))
    run.tuples.push_back({{}, executions});
  return run;
}

void add_seen_edges(LinkedRun& run, const EdgeChoice& choice,
                    polyhedral::Observation& observation) {
  for (auto& [name, all] : run.edges) {
    if (!choice.has_ends(name)) continue;
    for (LinkedRun::Pairs& pairs : all) {
      pairs.edge.region_count = pairs.edge.count;
      // A run also counts a loop that cannot repeat. Then its distances do not fit the model's.
      if (pairs.shared_loops != choice.shared_loops(name)) pairs.edge.minimum.clear();
      observation.edges[name].push_back(&pairs.edge);
    }
  }
}

}  // namespace

LinkedFindings LinkedComparer::compare(Index function, Index loop,
                                       const std::set<Index>& restrictable) const try {
  const auto notes =
      std::make_shared<LinkedNotes>(LinkedNotes{link::link_region(program_, function, loop)});
  link::LinkedRegion& region = notes->region;
  require_few_references(region);
  LinkedRun run = runs_.of(region);
  require_trusted_loads(region, run);
  drop_idle_accesses(region);
  const std::set<polyhedral::EdgeName> registers = find_register_edges(region, run);
  add_registers(registers, region);
  notes->run = run_without_values(region.model(), run.invocations);

  const EdgeChoice choice(profile_, region);
  polyhedral::Observation observation{
      .function = function,
      .run = run.invocations > 0 ? &notes->run : nullptr,
      .is_partial = !profile_.gaps.empty() || run.is_cut_short,
      .executions = run.executions,
      .restrictable = restrictable,
      .linking = polyhedral::Linking{std::bind_front(&EdgeChoice::has, &choice), registers,
                                     run.most_iterations, budget_for(run, profile_)}};
  add_seen_edges(run, choice, observation);
  return {notes, polyhedral::cross_check(region.function, observation), ""};
} catch (const link::Unmodelled& reason) {
  return {nullptr, {}, reason.what()};
}

}  // namespace tbda::analysis

#include "analyzer/census/census.h"

#include <algorithm>
#include <map>

#include "analyzer/core/frequency.h"

namespace tbda::analysis {
namespace {

using format::Home;

template <class Visit>
void for_each_loop_around(const format::Function& function, const format::Place& place,
                          Visit visit) {
  for (Index loop = place.loop; loop != none; loop = function.loops[loop].parent) visit(loop);
}

void add_reference(const format::Function& function, const format::Reference& reference,
                   std::vector<Traits>& traits) {
  const format::ReferenceRole& role = reference.role;
  const bool is_hidden = reference.storage == format::Storage::hidden;
  bool is_declared_within = false;
  for_each_loop_around(function, reference.place, [&](Index loop) {
    is_declared_within |= role.home == Home::local && role.scope == loop;
    if (is_hidden && reference.variable == format::io_state) traits[loop].set(io);
    if (!is_hidden && role.home == Home::pointee && !role.is_named_whole)
      traits[loop].set(pointers);
    if (reference.is_write && !reference.is_step && !is_declared_within) {
      traits[loop].reset(private_only);
    }
  });
}

/// Each instance of a template has the same lines.
std::uint64_t lines_of(const graph::Program& program) {
  std::map<graph::Position::Key, std::uint32_t> lines;
  for (const Index index : program.listed_functions()) {
    const format::Function& function = program.function(index);
    const graph::Position position = graph::position_of(function, function.location);
    if (position.is_system()) continue;
    std::uint32_t& most = lines[position.key()];
    most = std::max(most, function.code_lines);
  }
  std::uint64_t total = 0;
  for (const auto& [function, count] : lines) total += count;
  return total;
}

}  // namespace

std::vector<Traits> traits_of(const format::Function& function) {
  std::vector<Traits> traits;
  traits.reserve(function.loops.size());
  for (const format::Loop& loop : function.loops) {
    traits.push_back(Traits().set(classical, loop.shape.is_classical).set(private_only));
  }
  for (const format::Reference& reference : function.references) {
    add_reference(function, reference, traits);
  }
  for (const format::Call& call : function.calls) {
    if (call.is_const) continue;
    for_each_loop_around(function, call.place,
                         [&](Index loop) { traits[loop].reset(private_only); });
  }
  for (const format::Place& place : function.memory_calls) {
    for_each_loop_around(function, place, [&](Index loop) { traits[loop].set(memory); });
  }
  return traits;
}

Census take_census(std::string program_name, const Verdicts& verdicts) {
  const graph::Program& program = verdicts.run().program();
  Census census{std::move(program_name), lines_of(program)};
  std::map<LoopId, Traits> for_loops;
  std::uint64_t all_work = 0;
  for (const Index index : program.listed_functions()) {
    const std::vector<Traits> traits = traits_of(program.function(index));
    for (Index at = 0; at < traits.size(); ++at) {
      const graph::Loop& loop = program.loop(program.loop_id(index, at));
      if (loop.position.is_system()) continue;
      ++census.loops;
      if (loop.form != format::LoopForm::for_loop) continue;
      for_loops[loop.id] = traits[at];
      all_work += verdicts.facts()[loop.id].own_work;
    }
  }
  census.for_loops = for_loops.size();

  const bool has_run = !verdicts.run().profile().contexts.empty();
  const auto portion = [&](std::string_view name, auto has) {
    Portion result{name};
    std::uint64_t work = 0;
    for (const auto& loop : for_loops) {
      const LoopId id = loop.first;
      if (!has(id)) continue;
      ++result.loops;
      work += verdicts.facts()[id].own_work;
    }
    result.share = graph::share(result.loops, census.for_loops);
    if (has_run) result.work_share = graph::share(work, all_work);
    return result;
  };
  for (std::size_t trait = 0; trait < trait_count; ++trait) {
    census.traits.push_back(
        portion(trait_names[trait], [&](LoopId id) { return for_loops[id].test(trait); }));
  }
  for (int number = 0; has_run && number <= static_cast<int>(Verdict::last); ++number) {
    const auto verdict = static_cast<Verdict>(number);
    census.verdicts.push_back(
        portion(name_of(verdict), [&](LoopId id) { return verdicts[id].verdict == verdict; }));
  }
  return census;
}

}  // namespace tbda::analysis

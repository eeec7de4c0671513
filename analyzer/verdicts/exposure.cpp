#include "analyzer/verdicts/exposure.h"

#include <algorithm>

namespace tbda::analysis {

using format::Home;

namespace {

/// False also if no reference of the function tells.
bool is_local(const format::Function& function, std::string_view name) {
  bool is_named = false;
  for (const format::Reference& reference : function.references) {
    if (reference.variable != name) continue;
    if (reference.role.home != Home::local) return false;
    is_named = true;
  }
  return is_named;
}

}  // namespace

Exposure::Exposure(const graph::Run& run) : run_(run) {
  for (const format::CallSite& site : run.profile().call_sites) {
    const format::Call& call = run.function_of(site.context).calls[site.call];
    const format::Reach& reach = call.reach;
    const bool reaches_any = !reach.is_system || reach.has_pointers || !reach.variables.empty();
    if (site.opaque_executions > 0 && !call.is_const && reaches_any) {
      calls_.push_back(&site);
      const auto is_own = [&](const std::string& name) {
        return is_local(run.function_of(site.context), name);
      };
      if (std::ranges::all_of(reach.variables, is_own)) given_only_locals_.insert(&site);
    }
    if (!site.recursions.empty()) recursive_calls_.push_back(site.context);
  }
  for (const format::Function& function : run.profile().functions) {
    for (const format::Reference& reference : function.references) {
      if (reference.role.home == Home::program && reference.role.is_address_taken) {
        addressed_globals_.insert(reference.variable);
      }
    }
  }
}

bool Exposure::is_exposed(const Member& member, const Extent& extent) const {
  return std::ranges::any_of(calls_, [&](const format::CallSite* site) {
    const auto follows = [&](Index context) { return !ran_before(*site, context); };
    return can_reach(*site, member, extent) && std::ranges::any_of(extent.facts.contexts, follows);
  });
}

bool Exposure::can_reach(const format::CallSite& site, const Member& member,
                         const Extent& extent) const {
  const format::Reach& reach = run_.function_of(site.context).calls[site.call].reach;
  format::ReferenceRole role = member.role();
  // A callee's pointer that is known to lead into a variable stands for that variable.
  const auto [argument, is_direct] = member.origin;
  const bool is_resolved = argument != nullptr && is_direct && argument->home != Home::pointee;
  if (is_resolved) role.home = argument->home;
  const std::string& name = is_resolved ? argument->variable : member.reference->variable;
  const bool takes_pointers = reach.has_pointers || !reach.is_system;
  const bool is_named = std::ranges::count(reach.variables, name) > 0;
  switch (role.home) {
    case Home::pointee:
      // The pointer may lead into any variable that the call is given, but for a mere scalar.
      return takes_pointers ||
             ((reach.has_aggregates || (role.is_one_value && !reach.variables.empty())) &&
              !gets_only_younger_locals(site, extent));
    case Home::local:
      return role.is_address_taken && (is_named || takes_pointers) &&
             runs_within(site.context, extent.loop.function);
    case Home::unit:
      return is_named || (takes_pointers && role.is_address_taken);
    case Home::program:
      return is_named || !reach.is_system ||
             (takes_pointers && (is_resolved || addressed_globals_.contains(name)));
  }
  return true;
}

/// What outlives the loop is no local of a function that was not running around it, as the
/// `timeval` in a function that reads the clock.
bool Exposure::gets_only_younger_locals(const format::CallSite& site, const Extent& extent) const {
  if (!given_only_locals_.contains(&site)) return false;
  const Index caller = run_.context(site.context).function;
  const auto is_under_caller = [&](Index context) { return runs_within(context, caller); };
  return std::ranges::none_of(extent.facts.contexts, is_under_caller) &&
         std::ranges::none_of(recursive_calls_, is_under_caller);
}

/// Sure only where the paths to both part in a function that ran once, outside of its loops.
bool Exposure::ran_before(const format::CallSite& site, Index loop_context) const {
  const auto path_to = [&](Index context) {
    std::vector<Index> path;
    for (; context != none; context = run_.context(context).parent) path.push_back(context);
    std::ranges::reverse(path);
    return path;
  };
  const std::vector<Index> to_call = path_to(site.context);
  const std::vector<Index> to_loop = path_to(loop_context);
  const auto [call_side, loop_side] = std::ranges::mismatch(to_call, to_loop);
  if (call_side == to_call.begin() || loop_side == to_loop.end()) return false;
  const Index fork = *(call_side - 1);
  if (!run_.open_loops(fork).empty() || run_.context(fork).invocations != 1) return false;

  const format::Function& function = run_.function_of(fork);
  const auto line_of = [&](Index child) -> std::optional<std::uint32_t> {
    const format::Context& context = run_.context(child);
    if (context.is_loop()) return function.loops[context.loop].location.line;
    if (context.call == none) return std::nullopt;
    return own_line(function, function.calls[context.call].place);
  };
  const std::optional<std::uint32_t> call_line =
      call_side == to_call.end() ? own_line(function, function.calls[site.call].place)
                                 : line_of(*call_side);
  return call_line && call_line < line_of(*loop_side);
}

bool Exposure::runs_within(Index context, Index function) const {
  while (context != none && run_.context(context).function != function) {
    context = run_.context(context).parent;
  }
  return context != none;
}

}  // namespace tbda::analysis

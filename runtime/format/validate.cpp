#include "runtime/format/validate.h"

#include <algorithm>

namespace tbda::format {
namespace {

bool is_none_or_below(Index index, std::size_t size) { return index == none || index < size; }

bool holds(const Function& function, const Location& location) {
  return location.file < function.files.size();
}

bool holds(const Function& function, const Place& place) {
  return holds(function, place.location) && is_none_or_below(place.loop, function.loops.size()) &&
         is_none_or_below(place.inlined_call, function.inlined_calls.size());
}

void validate_directive(const Function& function, const Directive& directive) {
  const std::size_t loops = function.loops.size();
  require(holds(function, directive.location) && is_none_or_below(directive.outer_loop, loops) &&
              std::ranges::all_of(directive.loops, [&](Index loop) { return loop < loops; }) &&
              directive.collapsed > 0 &&
              (directive.loops.empty() || directive.collapsed <= directive.loops.size()),
          "directive");
  for (const SuspectRead& read : directive.suspect_reads)
    require(holds(function, read.location) && read.clause < directive.clauses.size(), "clause");
}

void validate_function(const Function& function) {
  require(!function.symbols.empty() && holds(function, function.location) &&
              function.scalar_slots <= function.references.size(),
          "function");
  for (Index index = 0; const InlinedCall& call : function.inlined_calls) {
    require(holds(function, call.location) && is_none_or_below(call.parent, index++), "call");
  }
  for (Index index = 0; const Loop& loop : function.loops) {
    require(holds(function, loop.location) && is_none_or_below(loop.parent, index++), "loop");
  }
  for (const Reference& reference : function.references) {
    require(holds(function, reference.place) &&
                is_none_or_below(reference.role.scope, function.loops.size()),
            "reference");
    require(reference.storage != Storage::scalar || reference.slot < function.scalar_slots,
            "scalar");
  }
  for (const Call& call : function.calls) {
    require(holds(function, call.place), "call");
    for (const Argument& argument : call.reach.arguments) {
      require(is_none_or_below(argument.scope, function.loops.size()), "argument");
    }
  }
  for (const Place& call : function.memory_calls) require(holds(function, call), "call");
  for (const Directive& directive : function.directives) validate_directive(function, directive);
  validate_model(function);
}

class ProfileValidator {
 public:
  explicit ProfileValidator(const Profile& profile) : profile_(profile) {}

  void run() {
    for (const Function& function : profile_.functions) validate_function(function);
    for (const Context& context : profile_.contexts) check(context);
    for (const CallSite& site : profile_.call_sites) check(site);
    for (const Site& site : profile_.sites) check(site);
    for (const Edge& edge : profile_.edges) check(edge);
    for (const RegionRun& run : profile_.region_runs) check(run);
    for (const DirectiveRun& run : profile_.directive_runs) check(run);
    for (const Breach& breach : profile_.breaches) check(breach);
    for (const Item loop : profile_.divided_loops) find(loop, &Function::loops);
  }

 private:
  /// Only for a context that has been checked.
  const Function& function_of(Index context) const {
    require(context < loop_depths_.size(), "context");
    return profile_.functions[profile_.contexts[context].function];
  }

  bool is_loop(Index context) const {
    return context < profile_.contexts.size() && profile_.contexts[context].is_loop();
  }

  bool encloses(Index outer, Index inner) const {
    while (inner != none && inner != outer) inner = profile_.contexts[inner].parent;
    return inner == outer;
  }

  void check(const Context& context) {
    require(context.function < profile_.functions.size(), "context");
    if (context.parent == none) {
      require(!context.is_loop() && context.call == none, "context");
      loop_depths_.push_back(0);
      return;
    }
    const Function& outer = function_of(context.parent);
    const Context& parent = profile_.contexts[context.parent];
    require(is_none_or_below(context.call, outer.calls.size()), "context");
    if (context.is_loop()) {
      require(context.function == parent.function && context.loop < outer.loops.size() &&
                  outer.loops[context.loop].parent == parent.loop,
              "context");
    }
    loop_depths_.push_back(loop_depths_[context.parent] + (context.is_loop() ? 1 : 0));
  }

  void check(const CallSite& site) const {
    require(site.call < function_of(site.context).calls.size(), "call site");
    for (const Index target : site.recursions) require(target < loop_depths_.size(), "recursion");
  }

  void check(const Site& site) const {
    require(site.reference < function_of(site.context).references.size(), "site");
  }

  void check(const Edge& edge) const {
    require(edge.source < profile_.sites.size() && edge.sink < profile_.sites.size(), "edge");
    require(edge.shared == none || is_loop(edge.shared), "edge");
    require(edge.carrier == none || (is_loop(edge.carrier) && encloses(edge.carrier, edge.shared)),
            "carrier");
    const std::size_t length = edge.shared == none ? 0 : loop_depths_[edge.shared];
    const auto fits = [&](const Distance& distance) { return distance.vector.size() == length; };
    require(edge.minimum.size() == length && edge.maximum.size() == length &&
                !edge.distances.empty() && edge.distances.size() <= max_distances &&
                std::all_of(edge.distances.begin(), edge.distances.end(), fits),
            "distance");
  }

  void check(const RegionRun& run) const {
    require(run.function < profile_.functions.size(), "region");
    const std::vector<Region>& regions = profile_.functions[run.function].model.regions;
    require(run.region < regions.size(), "region");
    const std::size_t parameters = regions[run.region].parameters.size();
    require(run.hull.size() == parameters, "region");
    for (const ParameterTuple& tuple : run.tuples) {
      require(tuple.values.size() == parameters, "region");
    }
  }

  template <class Record>
  const Record& find(Item item, std::vector<Record> Function::*list) const {
    require(item.function < profile_.functions.size() &&
                item.index < (profile_.functions[item.function].*list).size(),
            "index");
    return (profile_.functions[item.function].*list)[item.index];
  }

  void check(const DirectiveRun& run) const {
    find(run.directive, &Function::directives);
    for (const Item reference : run.own_storage) find(reference, &Function::references);
    for (const Item call : run.opaque_calls) find(call, &Function::calls);
  }

  void check(const Breach& breach) const {
    const Directive& directive = find(breach.directive, &Function::directives);
    require(breach.units.empty() || breach.units.size() == 2, "breach");
    if (breach.kind < BreachKind::no_value) {
      find(breach.source, &Function::references);
    } else {
      require(breach.source.function == none && breach.source.index < directive.clauses.size(),
              "breach");
    }
    if (breach.kind < BreachKind::no_value || breach.sink.function != none) {
      find(breach.sink, &Function::references);
    } else {
      require(breach.sink.index < directive.suspect_reads.size(), "breach");
    }
  }

  const Profile& profile_;
  std::vector<std::size_t> loop_depths_;  // of the contexts checked so far
};

}  // namespace

void validate(const Unit& unit) {
  for (const Function& function : unit.functions) validate_function(function);
}

void validate(const Profile& profile) { ProfileValidator(profile).run(); }

}  // namespace tbda::format

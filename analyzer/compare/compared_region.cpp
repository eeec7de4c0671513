#include "analyzer/compare/compared_region.h"
#include "analyzer/core/storage_names.h"

namespace tbda::analysis {

const format::Function& notes_of(const graph::Program& program, const ComparedRegion& region) {
  return region.linked ? region.linked->region.function : program.function(region.function);
}

EdgeEnd end_of(const graph::Program& program, const ComparedRegion& region,
               format::Index reference) {
  if (!region.linked) {
    const format::Function& own = program.function(region.function);
    return {region.function,
            reference,
            graph::shown_position(own, own.references[reference].place),
            {},
            graph::storage_of(own, own.references[reference])};
  }
  const std::vector<link::LinkedRegion::Body>& bodies = region.linked->region.bodies;
  const auto [body, original] = region.linked->region.originals[reference];
  const format::Function& home = program.function(bodies[body].function);
  EdgeEnd end{bodies[body].function,
              original,
              graph::shown_position(home, home.references[original].place),
              {},
              {}};
  graph::StorageName name(home, home.references[original]);
  bool is_passed = true;
  for (format::Index at = body; at != 0; at = bodies[at].caller) {
    const format::Function& caller = program.function(bodies[bodies[at].caller].function);
    const graph::Position call = graph::shown_position(caller, caller.calls[bodies[at].call].place);
    end.calls.insert(end.calls.begin(), {call, program.function(bodies[at].function).name});
    if (end.position.is_system()) end.position = call;
    is_passed = is_passed && name.pass_to(caller, caller.calls[bodies[at].call]);
  }
  end.storage = name.text();
  return end;
}

}  // namespace tbda::analysis

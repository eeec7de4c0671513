#include "analyzer/compare/model_json.h"

#include "analyzer/compare/comparison.h"
#include "analyzer/core/storage_names.h"

namespace tbda::report {

using format::Index;

Json region_json(const format::Function& function, Index region, std::size_t id) {
  return Json::object()
      .set("id", id)
      .set("function", function.name)
      .set_position(analysis::region_position(function, region));
}

Json reference_json(const graph::Program& program, Index function, Index reference) {
  const format::Function& notes = program.function(function);
  return reference_json(program, function, reference,
                        graph::shown_position(notes, notes.references[reference].place));
}

Json reference_json(const graph::Program& program, Index function, Index reference,
                    const graph::Position& shown) {
  const format::Function& notes = program.function(function);
  return Json::object()
      .set("id", program.reference_id(function, reference))
      .set_position(shown)
      .set("variable", Json::name(notes.references[reference].variable))
      .set("storage", Json::name(graph::storage_of(notes, notes.references[reference])));
}

Json loop_id_json(const graph::Program& program, Index function, Index loop) {
  return loop != format::none ? Json(program.loop_id(function, loop)) : Json();
}

Json assumptions_json(const std::vector<polyhedral::CheckedAssumption>& assumptions) {
  return Json::array(assumptions, [](const polyhedral::CheckedAssumption& assumption) {
    return Json::object()
        .set("text", assumption.text)
        .set("check", analysis::name_of(assumption.outcome));
  });
}

}  // namespace tbda::report

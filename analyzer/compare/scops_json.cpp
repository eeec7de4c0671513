#include "analyzer/compare/model_json.h"
#include "analyzer/compare/scops_report.h"
#include "analyzer/core/names.h"

namespace tbda::report {
namespace {

using format::Index;

Json rows_json(const polyhedral::Matrix::Rows& rows) {
  return Json::array(rows, [](const auto& row) { return Json::array(row, Json::integer); });
}

Json polyhedra_json(const polyhedral::Polyhedra& polyhedra) {
  const auto piece_json = [](const polyhedral::Matrix& matrix) {
    return Json::object()
        .set("columns", Json::array(matrix.columns))
        .set("equalities", rows_json(matrix.equalities))
        .set("inequalities", rows_json(matrix.inequalities));
  };
  return Json::object()
      .set("isl", polyhedra.text)
      .set("matrices", Json::array(polyhedra.pieces, piece_json));
}

Json nest_json(const polyhedral::Nest& nest) {
  const auto line_json = [](const polyhedral::Nest::Line& line) {
    return Json::object()
        .set("code", line.code)
        .set("marks", Json::name(line.marks))
        .set("statement", Json::name(line.statement));
  };
  return Json::object()
      .set("lines", Json::array(nest.lines, line_json))
      .set("obstacle", Json::name(nest.obstacle));
}

class ScopJson {
 public:
  ScopJson(const graph::Program& program, const polyhedral::Description& scop)
      : program_(program), scop_(scop), function_(program.function(scop.function)) {}

  Json json(std::size_t id) const {
    Json json = region_json(function_, scop_.region, id)
                    .set("analysed", scop_.is_analysed)
                    .set("out_of_time", scop_.is_out_of_time);
    if (!scop_.is_analysed) return json;
    const auto parameter_json = [](const polyhedral::DescribedParameter& parameter) {
      return Json::object().set("name", parameter.name).set("source", parameter.source);
    };
    json.set("parameters", Json::array(scop_.parameters, parameter_json))
        .set("context", polyhedra_json(scop_.context))
        .set("assumptions", assumptions_json(scop_.assumptions))
        .set("statements", Json::array(scop_.statements, [&](auto& s) { return statement(s); }))
        .set("dependences", Json::array(scop_.dependences, [&](auto& d) { return dependence(d); }));
    if (scop_.cautious_nest) json.set("nest_under_all", nest_json(*scop_.cautious_nest));
    if (scop_.hopeful_nest) json.set("nest_under_exercised", nest_json(*scop_.hopeful_nest));
    return json;
  }

 private:
  Json reference(Index index) const { return reference_json(program_, scop_.function, index); }
  Json loop(Index index) const { return loop_id_json(program_, scop_.function, index); }

  Json statement(const polyhedral::DescribedStatement& statement) const {
    const auto access_json = [&](const polyhedral::DescribedAccess& access) {
      return reference(access.reference)
          .set("kind", function_.references[access.reference].is_write ? "write" : "read")
          .set("element_size", access.unit)
          .set("exact", access.is_exact)
          .set("relation", polyhedra_json(access.elements));
    };
    return Json::object()
        .set("name", statement.name)
        .set("loops", Json::array(statement.loops, [&](Index index) { return loop(index); }))
        .set("exact", statement.is_exact)
        .set("domain", polyhedra_json(statement.domain))
        .set("schedule", polyhedra_json(statement.schedule))
        .set("accesses", Json::array(statement.accesses, access_json));
  }

  Json dependence(const polyhedral::DescribedDependence& dependence) const {
    return Json::object()
        .set("kind", graph::name_of(dependence.name.kind))
        .set("source", reference(dependence.name.source))
        .set("sink", reference(dependence.name.sink))
        .set("carrier", loop(dependence.name.carrier))
        .set("exact", dependence.is_exact)
        .set("needs_overlap", dependence.needs_overlap)
        .set("relation", polyhedra_json(dependence.relation));
  }

  const graph::Program& program_;
  const polyhedral::Description& scop_;
  const format::Function& function_;
};

}  // namespace

void write_scops_json(const graph::Program& program, const analysis::Scops& scops,
                      std::ostream& out) {
  JsonDocument document(out);
  document.start_list("regions");
  for (std::size_t index = 0; index < scops.size(); ++index) {
    document.push(ScopJson(program, scops[index]).json(index + 1));
  }
  document.finish();
}

}  // namespace tbda::report

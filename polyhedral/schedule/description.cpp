#include "polyhedral/schedule/description.h"

#include <algorithm>

#include "polyhedral/cross_check/analysis.h"
#include "polyhedral/schedule/reschedule.h"

namespace tbda::polyhedral {
namespace {

Matrix::Rows as_text(const std::vector<std::vector<isl::val>>& rows) {
  Matrix::Rows text;
  for (const std::vector<isl::val>& row : rows) {
    std::ranges::transform(row, std::back_inserter(text.emplace_back()),
                           [](const isl::val& number) { return to_text(number); });
  }
  return text;
}

/// The first `inputs` dimensions are called i0, i1 and so on, and the others o0, o1.
std::vector<Matrix> matrices_of(const isl::set& set, int inputs) {
  std::vector<Matrix> matrices;
  const isl::set lean = isl::manage(isl_set_drop_unused_params(set.flatten().release()));
  lean.foreach_basic_set([&](const isl::basic_set& piece) {
    Matrix& matrix = matrices.emplace_back();
    const auto add_columns = [&](const char* stem, int count) {
      for (int k = 0; k < count; ++k) matrix.columns.push_back(stem + std::to_string(k));
    };
    add_columns("i", inputs);
    add_columns("o", static_cast<int>(piece.tuple_dim()) - inputs);
    add_columns("e", isl_basic_set_dim(piece.get(), isl_dim_div));
    for (int k = 0; k < isl_basic_set_dim(piece.get(), isl_dim_param); ++k) {
      matrix.columns.emplace_back(isl_basic_set_get_dim_name(piece.get(), isl_dim_param, k));
    }
    matrix.columns.emplace_back("1");
    const Constraints constraints = constraints_of(piece);
    matrix.equalities = as_text(constraints.equalities);
    matrix.inequalities = as_text(constraints.inequalities);
  });
  return matrices;
}

Polyhedra written(const isl::set& set) {
  return {to_text(set), matrices_of(set, static_cast<int>(set.tuple_dim()))};
}

Polyhedra written(const isl::map& map) {
  return {to_text(map), matrices_of(map.wrap(), static_cast<int>(map.domain_tuple_dim()))};
}

class Describer {
 public:
  explicit Describer(const Analysis& analysis)
      : analysis_(analysis), scop_(analysis.scop()), structure_(analysis.structure()) {
    Names names;
    for (const format::Array& array : structure_.region().arrays) {
      arrays_.push_back(names.take(array.name));
    }
  }

  void fill(Description& description) const {
    for (const auto& [name, source] : scop_.symbols().source_names()) {
      description.parameters.push_back({name, source});
    }
    description.context = written(scop_.symbols().type_ranges());
    description.assumptions = analysis_.assumptions();
    for (const Index block : structure_.statements()) {
      description.statements.push_back(statement(block));
    }
    for (const StaticEdge& edge : analysis_.edges()) {
      description.dependences.push_back({analysis_.name_of(edge),
                                         written(between_statements(structure_, edge)),
                                         edge.is_exact && !edge.aliased, !edge.direct});
    }
  }

 private:
  DescribedStatement statement(Index block) const {
    const Domain& domain = scop_.domain(block);
    const std::string name = statement_name(block);
    const isl::set iterations = named(domain.iterations, name);
    DescribedStatement described{name,
                                 structure_.loops_around(block),
                                 written(iterations),
                                 domain.is_exact,
                                 written(time_of(block, iterations.space())),
                                 {}};
    for (const format::Access& access : structure_.region().blocks[block].accesses) {
      if (access.reference == none) continue;
      const Index site = analysis_.site_of(access.reference);
      const Footprint& footprint = scop_.footprint(site);
      isl::map elements = footprint.elements.gist_domain(domain.iterations);
      if (structure_.sites()[site].is_scalar()) {
        elements = all_pairs(domain.iterations.space().universe_set(), universe(elements.ctx(), 0));
      }
      described.accesses.push_back(
          {access.reference,
           written(elements.set_domain_tuple(name).set_range_tuple(arrays_[access.array])),
           scop_.unit(access.array), footprint.is_exact});
    }
    return described;
  }

  /// Places in the text alternate with iterations. A loop has the place of its first block.
  isl::map time_of(Index block, const isl::space& space) const {
    const isl::set iterations = space.universe_set();
    isl::map time = all_pairs(iterations, universe(space.ctx(), 0));
    const auto add = [&](const isl::pw_aff& entry) { time = concatenate(time, entry.as_map()); };
    const auto add_constant = [&](Index value) {
      add(constant_on(iterations, isl::val(space.ctx(), value)));
    };
    for (int depth = 0; depth < structure_.depth(block); ++depth) {
      Index first = block;
      while (first > 0 && structure_.common_depth(first - 1, block) > depth) --first;
      add_constant(first);
      add(dimension_of(iterations, depth));
    }
    add_constant(block);
    for (int k = 2 * structure_.depth(block); k < 2 * structure_.max_depth(); ++k) add_constant(0);
    return time;
  }

  const Analysis& analysis_;
  const Scop& scop_;
  const Structure& structure_;
  std::vector<std::string> arrays_;
};

}  // namespace

Description describe(const format::Function& function, const Observation& observation,
                     bool reschedules) {
  Description bare{observation.function, observation.region, observation.run != nullptr};
  Analysis analysis(function, observation);
  Description description = bare;
  description.is_analysed =
      analysis.is_complete() &&
      analysis.workspace().within(10 * step_budget, [&] { Describer(analysis).fill(description); });
  if (!description.is_analysed) description = bare;
  if (description.is_analysed && reschedules) reschedule(analysis, observation, description);
  description.is_out_of_time = analysis.workspace().has_timed_out();
  return description;
}

}  // namespace tbda::polyhedral

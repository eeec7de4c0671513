// GCC's test takes a nest in which no loop has two children. Each pair is put to it once, in the
// outermost such nest that holds both ends.
#include "gcc-plugin/analysis/model/gcc_pairs.h"

// clang-format off
#include <tree-data-ref.h>
#include <tree-ssa-loop-niter.h>
// clang-format on

namespace tbda::plugin {
namespace {

constexpr std::size_t max_asked_references = 64;

format::GccPair test_pair(data_reference* a, data_reference* b, const vec<loop_p>& nest) {
  const std::unique_ptr<data_dependence_relation, decltype(&free_dependence_relation)> relation(
      initialize_data_dependence_relation(a, b, nest), free_dependence_relation);
  compute_affine_dependence(relation.get(), nest[0]);
  format::GccPair pair;
  if (DDR_ARE_DEPENDENT(relation) == chrec_known) {
    pair.answer = format::GccAnswer::independent;
  } else if (DDR_ARE_DEPENDENT(relation) == NULL_TREE && DDR_NUM_DIST_VECTS(relation) > 0) {
    pair.answer = format::GccAnswer::distance;
    for (lambda_vector distance : DDR_DIST_VECTS(relation)) {
      pair.distances.emplace_back(distance, distance + nest.length());
    }
  }
  return pair;
}

bool is_testable(const Reference& reference) {
  return !reference.is_scalar() && reference.operand != NULL_TREE &&
         is_gimple_assign(reference.statement);
}

/// False if GCC does not take the loop's nest.
bool test_nest(const Extent& extent, Index loop, const Operations& operations,
               format::Region& region) {
  class loop* natural = extent.natural(loop);
  auto_vec<loop_p> nest;
  if (!find_loop_nest(natural, &nest)) return false;
  std::vector<Index> indices;
  for (Index index = 0; index < operations.references.size(); ++index) {
    const Reference& reference = operations.references[index];
    if (is_testable(reference) && flow_bb_inside_loop_p(natural, gimple_bb(reference.statement))) {
      indices.push_back(index);
    }
  }
  if (indices.size() > max_asked_references) return false;

  std::vector<std::unique_ptr<data_reference, decltype(&free_data_ref)>> made;
  for (const Index index : indices) {
    const Reference& reference = operations.references[index];
    made.emplace_back(
        create_data_ref(loop_preheader_edge(natural), loop_containing_stmt(reference.statement),
                        reference.operand, reference.statement, !reference.is_write, false),
        free_data_ref);
  }
  for (std::size_t a = 0; a < made.size(); ++a) {
    for (std::size_t b = a; b < made.size(); ++b) {
      if (DR_IS_READ(made[a]) && DR_IS_READ(made[b])) continue;
      format::GccPair& pair =
          region.gcc_pairs.emplace_back(test_pair(made[a].get(), made[b].get(), nest));
      pair.first = indices[a];
      pair.second = indices[b];
      pair.loop = loop;
    }
  }
  return true;
}

}  // namespace

void ask_gcc(const std::vector<Extent>& extents, const Operations& operations,
             format::Model& model) {
  if (extents.empty()) return;
  const Override use_types = aliasing_as_optimised();
  scev_initialize();
  for (Index index = 0; index < extents.size(); ++index) {
    const Extent& extent = extents[index];
    Index tested = none;
    for (auto [block, loop] : extent.members()) {
      if (!extent.is_header(block) || (tested != none && extent.encloses(tested, block))) continue;
      if (test_nest(extent, loop, operations, model.regions[index])) tested = loop;
    }
  }
  free_numbers_of_iterations_estimates(cfun);
  scev_finalize();
}

}  // namespace tbda::plugin

#include "gcc-plugin/analysis/openmp/summary.h"

#include "gcc-plugin/analysis/openmp/body.h"
#include "gcc-plugin/analysis/openmp/fortran_arrays.h"
#include "gcc-plugin/analysis/openmp/links.h"
#include "gcc-plugin/analysis/openmp/spelling.h"
#include "gcc-plugin/analysis/openmp/stack_use.h"
#include "gcc-plugin/analysis/values.h"
#include "gcc-plugin/analysis/variables.h"
#include "gcc-plugin/frontend/source_text.h"

namespace tbda::plugin::openmp {
namespace {

/// Each value is followed back to the function's arguments, and to the memory that it starts with.
class EntryTerms final : public SourceTerms {
 public:
  bool is_parameter(tree name) const override {
    return may_differ_with_openmp() && is_users_variable(SSA_NAME_VAR(name)) &&
           TREE_CODE(copied_value(name)) == INTEGER_CST;
  }
  bool is_variable(tree place) const override { return is_member_variable(place); }
  std::string row_size(tree /*base*/, tree /*row*/) const override { return ""; }
  tree stand_in(tree name) const override { return uncorrected_stride(name); }
  tree memory_at_entry() const override {
    return get_or_create_ssa_default_def(cfun, gimple_vop(cfun));
  }
};

/// One name must stand for one variable, in every thread and in every unit.
std::string objection_to_globals(const Extent& extent) {
  std::string objection;
  for (const Extent::Member& member : extent.members()) {
    for (gimple* statement : statements_of(member.block)) {
      for_each_variable(statement, [&](tree decl) {
        if (!VAR_P(decl) || !is_global_var(decl)) return;
        const std::string name(name_of(decl));
        if (DECL_THREAD_LOCAL_P(decl)) objection = "uses the thread-local " + name;
        if (DECL_HARD_REGISTER(decl)) objection = "uses the register that holds " + name;
        if (!lang_GNU_Fortran() && !TREE_PUBLIC(decl) && !TREE_READONLY(decl) &&
            std::string_view(DECL_SOURCE_FILE(decl)) != main_input_filename)
          objection = "uses " + name + ", of which each file has its own";
      });
    }
  }
  return objection;
}

void add_returns(const Extent& extent, Modeller& modeller, format::Summary& summary) {
  std::set<Value> results;
  for (edge jump : EXIT_BLOCK_PTR_FOR_FN(cfun)->preds) {
    auto* exit = safe_dyn_cast<greturn*>(last_statement(jump->src));
    if (!extent.contains(jump->src)) continue;
    tree value = exit != nullptr ? gimple_return_retval(exit) : NULL_TREE;
    results.insert(value != NULL_TREE && is_gimple_val(value) && is_countable_type(TREE_TYPE(value))
                       ? modeller.values.of(value, exit)
                       : none);
  }
  if (results.size() == 1 && !may_differ_with_openmp()) summary.result = *results.begin();
}

}  // namespace

format::Summary summarise_function(const Analyses& function) {
  const Body body = body_of_function(function.loops, function.operations);
  format::Summary summary{body.no_model};
  body.describe(summary.links);
  if (cfun->calls_setjmp || cfun->has_nonlocal_label) summary.no_model = "calls setjmp";
  if (!summary.no_model.empty() || body.members.empty()) return summary;
  const Extent extent(function.loops, body.members, body.ignored);
  summary.no_model = objection_to_globals(extent);
  if (!summary.no_model.empty()) return summary;

  const EntryTerms terms;
  Modeller modeller(extent, function.operations, terms, summary.model);
  Linker linker(function, modeller, summary.links);
  add_returns(extent, modeller, summary);
  summary.model.blocks = linker.describe_blocks();
  summary.returns = linker.returning_blocks();
  // Which of them overlap depends on the caller.
  summary.model.arrays = modeller.accesses.arrays_alone();
  for (format::Array& array : summary.model.arrays) array.base = none;
  for (format::Block& block : summary.model.blocks) block.inputs.clear();
  modeller.exporter.export_blocks();
  if (summary.result != none) summary.result = modeller.exporter.export_value(summary.result);
  linker.export_links();
  for (Index index = 0; const Value parameter : modeller.exporter.parameters()) {
    tree source = modeller.values.provenance(parameter).source;
    // The loop may read the same descriptor or host's frame, and both must split an offset alike.
    const bool is_member = source != NULL_TREE && TREE_CODE(source) == COMPONENT_REF;
    summary.model.parameters[index++].layout =
        is_member ? layout_role_of(source) : format::LayoutRole::other;
  }
  summary.frame_bytes = stack_bytes_of_function();
  return summary;
}

}  // namespace tbda::plugin::openmp

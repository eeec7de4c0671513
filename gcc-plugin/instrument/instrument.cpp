#include "gcc-plugin/instrument/instrument.h"

#include "gcc-plugin/analysis/cost.h"
#include "gcc-plugin/analysis/fixed_counts.h"
#include "gcc-plugin/analysis/inductions.h"
#include "gcc-plugin/analysis/loop_tree.h"
#include "gcc-plugin/analysis/model/model.h"
#include "gcc-plugin/analysis/openmp/openmp.h"
#include "gcc-plugin/analysis/openmp/unit.h"
#include "gcc-plugin/analysis/operations.h"
#include "gcc-plugin/analysis/places.h"
#include "gcc-plugin/analysis/roles/roles.h"
#include "gcc-plugin/frontend/parsed_loops.h"
#include "gcc-plugin/instrument/accessors.h"
#include "gcc-plugin/instrument/control_events.h"
#include "gcc-plugin/instrument/emitter.h"
#include "gcc-plugin/instrument/lifetimes.h"
#include "gcc-plugin/instrument/operation_events.h"
#include "gcc-plugin/instrument/ranges/scripts.h"
#include "gcc-plugin/instrument/ranges/sweeps.h"
#include "gcc-plugin/instrument/selection.h"
#include "gcc-plugin/instrument/teams/calls.h"
#include "gcc-plugin/instrument/teams/constructs.h"
#include "gcc-plugin/instrument/thread_count.h"
#include "gcc-plugin/instrument/unit_object.h"

namespace tbda::plugin {
namespace {

format::Language unit_language() {
  if (lang_GNU_Fortran()) return format::Language::fortran;
  return lang_GNU_CXX() ? format::Language::cxx : format::Language::c;
}

void describe_symbols(cgraph_node* node, format::Function& notes) {
  notes.symbols.push_back(symbol_name(node->decl));
  for (cgraph_edge* call = node->callers; call != nullptr; call = call->next_caller) {
    notes.has_thunks |= call->caller->thunk;
  }
  ipa_ref* alias = nullptr;
  FOR_EACH_ALIAS(node, alias) describe_symbols(dyn_cast<cgraph_node*>(alias->referring), notes);
}

void describe_function(cgraph_node* node, Places& places, format::Function& notes) {
  notes.name = function_name(node->decl);
  notes.language = unit_language();
  notes.location = places.location(DECL_SOURCE_LOCATION(node->decl));
  describe_symbols(node, notes);
}

void describe_loops(const LoopTree& loops, const Inductions& inductions, Places& places,
                    format::Function& notes) {
  for (const SourceLoop& loop : loops.loops()) {
    notes.loops.push_back({places.keyword(loop), loop.outside.loop, loop.form, {}});
  }
  for (const Induction& induction : inductions.all()) {
    if (!induction.name.empty()) notes.loops[induction.loop].inductions.push_back(induction.name);
  }
}

/// After a callee has lost `const` or `pure`, or hooks have been added.
void update_memory_operands() {
  for (gimple* statement : all_statements()) {
    if (is_gimple_call(statement)) update_stmt(statement);
  }
  mark_virtual_operands_for_renaming(cfun);
  update_ssa(TODO_update_ssa);
}

/// At every level as at -O2, which tells the members of a Fortran array descriptor apart.
void compute_points_to_sets() {
  const Override by_member(param_max_fields_for_field_sensitive, 100);
  compute_may_aliases();
}

/// The hooks let addresses escape, so what was computed without them no longer holds.
void forget_points_to_sets() {
  pt_solution_reset(&cfun->gimple_df->escaped);
  for (gimple* statement : all_statements()) {
    if (auto* call = dyn_cast<gcall*>(statement)) gimple_call_reset_alias_info(call);
  }
}

format::Function instrument_function(cgraph_node* node, Index number, Appender& appender,
                                     const PlainFunctions& plain, const Roles& roles,
                                     const Options& options, bool speaks_for_unit) {
  const InFunction scope(node);
  assume_several_threads();
  const LoopTree loops;
  teams::Constructs constructs(loops);
  if (!loops.loops().empty()) compute_points_to_sets();
  const Inductions inductions(loops);
  const Operations operations = find_operations(loops, inductions);

  format::Function notes;
  Places places(loops, notes);
  describe_function(node, places, notes);
  describe_loops(loops, inductions, places, notes);
  constructs.describe(places, notes);
  describe(operations, loops, places, notes);
  roles.note(loops, inductions, operations, places, notes);
  note_arithmetic(loops, inductions, operations, notes);
  note_fixed_counts(loops, notes);

  const Regions regions = find_regions(loops, operations);
  note_openmp(loops, inductions, operations, notes);
  constructs.withhold_loops(notes);
  if (speaks_for_unit) note_unit(notes.openmp);

  Emitter emitter;
  tree token =
      emit_arrivals(number, loops, operations.calls, plain, constructs.needs_token(), emitter);
  emit_lifetimes(
      loops, [&](tree local) { return constructs.fork_of(local); }, emitter);
  teams::emit_polls(loops, inductions, operations, notes, emitter);
  emit_operations(operations, emitter);
  notes.model = model_function(loops, operations, regions, places, emitter);
  emit_transitions(loops, emitter);
  constructs.watch_reads(operations, places, notes);
  constructs.announce(number, token, emitter);
  emitter.commit();
  constructs.complete(notes);
  teams::redirect_library_calls();
  if (!options.per_access) summarise_loops(loops);
  update_memory_operands();
  write_scripts(!options.per_access, appender);

  loop_optimizer_finalize();
  forget_points_to_sets();
  update_memory_operands();
  constructs.outline_regions();
  cgraph_edge::rebuild_edges();
  notes.identity = format::identity_of(notes);
  return notes;
}

std::vector<cgraph_node*> functions_with_bodies() {
  std::vector<cgraph_node*> nodes;
  cgraph_node* node = nullptr;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node) nodes.push_back(node);
  std::sort(nodes.begin(), nodes.end(), [](auto* a, auto* b) { return a->order < b->order; });
  return nodes;
}

/// The optimiser would merge or drop the calls of such functions, and their events with them.
void revoke_purity(const std::vector<cgraph_node*>& nodes) {
  bool any = false;
  for (cgraph_node* node : nodes) {
    if (!is_instrumented(node)) continue;
    any |= node->set_const_flag(false, false);
    any |= node->set_pure_flag(false, false);
  }
  if (!any) return;
  for (cgraph_node* node : nodes) {
    const InFunction scope(node);
    update_memory_operands();
  }
}

}  // namespace

void instrument_unit(const Options& options) {
  inline_accessors();
  const std::vector<cgraph_node*> nodes = functions_with_bodies();
  std::ranges::for_each(nodes, note_surviving_loops);
  revoke_purity(nodes);
  const PlainFunctions plain = find_plain_functions();
  const Roles roles(nodes);

  // What is known of the unit goes into the notes of a function that no other unit has.
  const auto is_unique = [](cgraph_node* node) {
    tree decl = node->decl;
    return is_instrumented(node) && !DECL_COMDAT(decl) && !DECL_EXTERNAL(decl) &&
           !DECL_WEAK(decl) &&
           (TREE_PUBLIC(decl) || std::string_view(DECL_SOURCE_FILE(decl)) == main_input_filename);
  };
  const auto unique = std::ranges::find_if(nodes, is_unique);
  cgraph_node* speaker = unique != nodes.end() ? *unique : nullptr;

  tree object = declare_unit_object();
  Appender appender(object);
  format::Unit unit;
  for (cgraph_node* node : nodes) {
    if (!is_instrumented(node)) continue;
    unit.functions.push_back(instrument_function(node, unit.functions.size(), appender, plain,
                                                 roles, options, node == speaker));
  }
  if (speaker == nullptr) {
    if (std::optional<format::Function> data = describe_data_of_unit(unit_language()))
      unit.functions.push_back(std::move(*data));
  }
  if (!unit.functions.empty()) define_unit_object(object, unit, appender.scripts());
}

}  // namespace tbda::plugin

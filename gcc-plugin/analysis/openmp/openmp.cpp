#include "gcc-plugin/analysis/openmp/openmp.h"

#include "gcc-plugin/analysis/openmp/fortran_block.h"
#include "gcc-plugin/analysis/openmp/loop_model.h"
#include "gcc-plugin/analysis/openmp/selections.h"
#include "gcc-plugin/analysis/openmp/stack_use.h"
#include "gcc-plugin/analysis/openmp/summary.h"
#include "gcc-plugin/analysis/openmp/thread_state.h"
#include "gcc-plugin/analysis/values.h"
#include "gcc-plugin/analysis/variables.h"
#include "gcc-plugin/analysis/walks.h"
#include "gcc-plugin/compat/renamed.h"
#include "gcc-plugin/frontend/fortran_unit.h"
#include "gcc-plugin/frontend/macros.h"
#include "gcc-plugin/frontend/parsed_loops.h"
#include "gcc-plugin/frontend/source_text.h"

namespace tbda::plugin {
namespace openmp {
namespace {

using format::TextPosition;

constexpr const char* form_refused = "it is not in OpenMP's canonical form";

TextPosition position_in_text(const expanded_location& at) {
  return {static_cast<std::uint32_t>(at.line), static_cast<std::uint32_t>(at.column)};
}

bool is_in_file(const expanded_location& at, const char* file) {
  return at.file != nullptr && file != nullptr && at.line > 0 && std::string_view(at.file) == file;
}

/// The class of a lambda, or null for any other function.
tree closure_of(tree function) {
  tree owner = DECL_CONTEXT(function);
  const bool is_lambda = lang_GNU_CXX() && owner != NULL_TREE && TREE_CODE(owner) == RECORD_TYPE &&
                         name_of(function) == "operator()" && TYPE_IDENTIFIER(owner) != NULL_TREE &&
                         IDENTIFIER_ANON_P(TYPE_IDENTIFIER(owner));
  return is_lambda ? owner : NULL_TREE;
}

/// As `[n = 100]` does, or the copy of a `constexpr` variable.
bool may_capture_constant(tree capture) {
  return !DECL_NORMAL_CAPTURE_P(capture) ||
         (TYPE_READONLY(strip_array_types(TREE_TYPE(capture))) && name_of(capture) != "__this");
}

/// g++ cannot parse a directive in the default value of a member, or of a member's argument.
bool is_in_default_value(tree function) {
  for (; function != NULL_TREE; function = decl_function_context(function)) {
    tree closure = closure_of(function);
    if (closure != NULL_TREE && TYPE_CONTEXT(closure) != NULL_TREE && TYPE_P(TYPE_CONTEXT(closure)))
      return true;
  }
  return false;
}

/// A lambda is `constexpr` wherever it can be, but only one that needs nothing from a run is
/// evaluated by the compiler.
bool may_run_in_compiler(tree function) {
  if (!lang_GNU_CXX() || function == NULL_TREE || !DECL_DECLARED_CONSTEXPR_P(function))
    return false;
  tree owner = closure_of(function);
  const expanded_location at = expand_location(DECL_SOURCE_LOCATION(function));
  if (owner == NULL_TREE || SourceText::of(at.file).c().is_declared_constexpr(position_in_text(at)))
    return true;
  for (tree member = TYPE_FIELDS(owner); member != NULL_TREE; member = DECL_CHAIN(member)) {
    if (TREE_CODE(member) == FIELD_DECL && is_capture(member) && !may_capture_constant(member)) {
      return may_run_in_compiler(decl_function_context(TYPE_NAME(owner)));
    }
  }
  return true;
}

std::string objection_to_place(location_t loop) {
  const std::string_view name = name_of(current_function_decl);
  if (may_run_in_compiler(DECL_ORIGIN(current_function_decl))) return "its function is constexpr";
  if (is_in_default_value(DECL_ORIGIN(current_function_decl)))
    return "g++ takes no directive in a default value within a class";
  if (cfun->coroutine_component) return "it is in a coroutine";
  if (cfun->calls_setjmp || cfun->has_nonlocal_label) return "a `longjmp` could leave it";
  if (text::contains(name, "._omp_")) return "it lies within a directive already";
  if (lang_GNU_Fortran() && name.starts_with("master.")) return "its procedure has an ENTRY";
  if (has_dropped_instance(loop))
    return "its template has an unused instance, which may need another directive";
  if (follows_default_clause(loop))
    return "it may lie within a directive with a `default` clause, as only a profile with -fopenmp "
           "can tell";
  if (!lang_GNU_Fortran()) return "";  // the analyzer holds its macros against the patch's text
  std::string_view macro = macro_among(
      loop, {"omp",        "parallel", "private(",  "firstprivate(", "lastprivate(", "conditional",
             "reduction(", "linear(",  "schedule(", "dynamic",       "guided",       "static",
             "atomic",     "ordered(", "depend(",   "sink",          "source",       "simd",
             "safelen(",   "min",      "max",       "collapse(",     "nowait",       "critical",
             "copyin(",    "shared(",  "if(",       "else"});
  if (macro.empty())
    macro = macro_among(loop, {"do", "end", "then", "and", "or", "not", "neqv", "true", "false"});
  return macro.empty() ? "" : "the macro " + std::string(macro) + " would change a directive";
}

std::string objection_to_form(const SourceLoop& loop, const format::LoopShape& shape) {
  if (loop.form == format::LoopForm::implicit)
    return "it has no loop statement for a directive to stand on";
  if (loop.is_openmp) return "it has a directive already";
  const bool repeats = loop.natural != nullptr && loop.natural->latch != nullptr;
  if (loop.marked != none &&
      (scope_of_loop(loop.marked).has_jump || shape.has_breaks || !repeats)) {
    return "a jump can leave it";
  }
  if (loop.marked == none ||
      (!shape.is_canonical && (lang_GNU_Fortran() || !shape.has_counted_test)))
    return form_refused;
  return scope_of_loop(loop.marked).has_variable_size
             ? lang_GNU_Fortran()
                   ? "gfortran would let the threads share the size of a variable that it declares"
                   : "it declares an array that may not fit on the stack of a thread"
             : "";
}

/// Whether the compiler, too, has the loop's statements and no others in this stretch of text.
bool is_extent_of(const LoopTree& loops, Index loop, TextPosition body, TextPosition end) {
  const char* file = LOCATION_FILE(loops[loop].location);
  return std::ranges::all_of(all_statements(), [&](gimple* statement) {
    const expanded_location at = written_at(statement);
    if (!is_in_file(at, file) || gimple_clobber_p(statement) ||
        gimple_code(statement) == GIMPLE_PREDICT || gimple_code(statement) == GIMPLE_RESX) {
      return true;
    }
    const TextPosition position = position_in_text(at);
    if (loops.contains(loop, gimple_bb(statement))) return position.stored() < end.stored();
    // gfortran gives some statements of a procedure's start the place of any variable's mention.
    return lang_GNU_Fortran() || position.stored() < body.stored() ||
           position.stored() >= end.stored();
  });
}

/// By the names that the source has for them.
std::vector<text::ConcurrentIndex> indices_of(const ConcurrentNest* nest) {
  std::vector<text::ConcurrentIndex> indices;
  for (std::size_t level = 0; nest != nullptr && level < nest->indices.size(); ++level) {
    const std::string& numbered = nest->indices[level];
    indices.push_back({numbered.substr(0, numbered.find('.')), nest->kinds[level]});
  }
  return indices;
}

text::LoopReading read_text(const Analyses& function, Index index, const Header& header) {
  const LoopTree& loops = function.loops;
  const auto keyword_of = [&](Index loop) {
    const format::Location& at = function.notes.loops[loop].location;
    return TextPosition{at.line, at.column};
  };
  const expanded_location keyword = expand_location(loops[index].location);
  const SourceText& source = SourceText::of(keyword.file);
  if (source.is_empty()) {
    const std::string reason = "its source could not be read when it was compiled";
    return {{.no_pragma = reason}, reason};
  }
  text::LoopClues clues{
      keyword_of(index),
      {},
      header.counter != nullptr ? header.counter->name : "",
      [&](TextPosition body, TextPosition end) { return is_extent_of(loops, index, body, end); },
      [&](std::string_view name) { return macro_at(loops[index].location, name); },
      may_fold_to_real,
      indices_of(header.nest)};
  for (Index outer = loops.parent(index); outer != none; outer = loops.parent(outer)) {
    clues.outer_keywords.push_back(keyword_of(outer));
  }
  if (!lang_GNU_Fortran()) return source.c().read_loop(clues);
  const expanded_location procedure = expand_location(DECL_SOURCE_LOCATION(current_function_decl));
  if (!is_in_file(procedure, keyword.file))
    return {{.no_pragma = ""}, "it is in a file that its procedure includes"};
  text::LoopReading reading = source.fortran().read_loop(clues, procedure.line);
  if (reading.objection.empty() && may_have_jump_in_macro(keyword.file, keyword.line))
    reading.objection = "a macro in it may hide a jump";
  return reading;
}

/// gfortran's optimiser declares it in a BLOCK that takes the place of the statement.
bool is_optimisers_variable(tree decl) {
  return lang_GNU_Fortran() && name_of(decl).starts_with("__var_");
}

/// Where it has done so for arithmetic on a constant array, which it does under `atomic` too.
/// If it has not run, it may yet do so wherever a statement computes with arrays.
std::set<int> lines_with_expanded_arrays(const LoopTree& loops) {
  std::set<int> lines;
  if (!lang_GNU_Fortran()) return lines;
  for (gimple* statement : all_statements()) {
    if (flag_frontend_optimize == 0 && is_in_array_statement(loops, statement))
      lines.insert(written_at(statement).line);
    for_each_variable(statement, [&](tree decl) {
      if (is_optimisers_variable(decl) && name_of(decl).ends_with("_constr"))
        lines.insert(written_at(statement).line);
    });
  }
  return lines;
}

/// `atomic` takes none. By default the test for its allocation keeps it from being an update.
bool may_be_allocatable_scalar(tree place) {
  if (!lang_GNU_Fortran() || flag_realloc_lhs != 0 || TREE_CODE(place) != MEM_REF) return false;
  tree pointer = TREE_OPERAND(place, 0);
  if (TREE_CODE(pointer) != SSA_NAME || SSA_NAME_IS_DEFAULT_DEF(pointer) ||
      TREE_CODE(TREE_TYPE(pointer)) != POINTER_TYPE)
    return false;
  gimple* definition = SSA_NAME_DEF_STMT(pointer);
  return !is_gimple_assign(definition) || gimple_assign_rhs_code(definition) != POINTER_PLUS_EXPR;
}

/// Under `atomic` GCC evaluates the sides of `h[k++] += k` in another order. What they do to memory
/// shows only with their callees, in the analyzer.
bool sides_share_register(gimple* write, TextPosition begin) {
  const TextPosition operation = position_in_text(written_at(write));
  std::multimap<tree, int> sides;  // 0 at the operator, which may stand for either
  std::vector<std::pair<tree, int>> set;
  const auto note = [&](gimple* statement) {
    const TextPosition at = position_in_text(written_at(statement));
    if (at.line == 0) return true;
    if (at.stored() < begin.stored()) return false;
    const int side =
        (at.stored() > operation.stored() ? 1 : 0) - (at.stored() < operation.stored() ? 1 : 0);
    for (tree name : operand_names(statement, SSA_OP_USE | SSA_OP_DEF)) {
      if (variable_name(SSA_NAME_VAR(name)).empty()) continue;
      sides.emplace(SSA_NAME_VAR(name), side);
      if (SSA_NAME_DEF_STMT(name) == statement) set.emplace_back(SSA_NAME_VAR(name), side);
    }
    return true;
  };
  std::unordered_set<basic_block> visited{gimple_bb(write)};
  for (std::vector pending{gsi_for_stmt(write)}; !pending.empty();) {
    gimple_stmt_iterator at = pending.back();
    pending.pop_back();
    while (!gsi_end_p(at) && note(gsi_stmt(at))) gsi_prev(&at);
    if (!gsi_end_p(at) || gsi_bb(at)->loop_father->header == gsi_bb(at)) continue;
    for (edge jump : gsi_bb(at)->preds) {
      if (jump->src->index != ENTRY_BLOCK && visited.insert(jump->src).second)
        pending.push_back(gsi_last_bb(jump->src));
    }
  }
  return std::ranges::any_of(set, [&](const std::pair<tree, int>& store) {
    const auto [first, end] = sides.equal_range(store.first);
    return std::any_of(first, end, [&](const auto& use) { return use.second != store.second; });
  });
}

/// Among these references, which stand in the file.
std::vector<format::AtomicUpdate> atomic_updates(const Analyses& function,
                                                 std::span<const Index> references,
                                                 const char* file) {
  std::vector<format::AtomicUpdate> updates;
  const SourceText& source = SourceText::of(file);
  const std::set<int> expanded_lines = lines_with_expanded_arrays(function.loops);
  std::map<std::uint32_t, int> writes_on_line;
  for (const Index index : references) {
    const Reference& write = function.operations.references[index];
    if (write.is_write) ++writes_on_line[written_at(write.statement).line];
  }
  for (const Index index : references) {
    const Reference& write = function.operations.references[index];
    const expanded_location at = expand_location(gimple_location(write.statement));
    if (!write.is_write || !function.notes.references[index].role.update || !is_in_file(at, file) ||
        inlined_from(write.statement) != NULL_TREE ||
        is_in_array_statement(function.loops, write.statement) ||
        expanded_lines.contains(at.line) || may_be_allocatable_scalar(write.operand))
      continue;
    // Under `atomic` g++ converts no object.
    if (converts_object(gimple_location(write.statement))) continue;
    tree type = TREE_TYPE(write.operand);
    const bool is_number = TREE_CODE(type) == INTEGER_TYPE || TREE_CODE(type) == REAL_TYPE;
    if (!is_number || int_size_in_bytes(type) > 8 ||
        contains_bitfld_component_ref_p(write.operand) ||
        reverse_storage_order_for_component_p(write.operand) ||
        get_object_alignment(write.operand) < TYPE_ALIGN(TYPE_MAIN_VARIANT(type))) {
      continue;
    }
    const auto macros = [&](std::string_view name) {
      return macro_at(gimple_location(write.statement), name);
    };
    const TextPosition begin = lang_GNU_Fortran()
                                   ? source.fortran().start_of_update(at.line)
                                   : source.c().start_of_update(position_in_text(at), macros);
    if (begin && (lang_GNU_Fortran() ? writes_on_line[at.line] == 1
                                     : !sides_share_register(write.statement, begin)))
      updates.push_back({index, begin});
  }
  return updates;
}

/// Those that a directive of a caller may make atomic.
std::vector<format::AtomicUpdate> atomic_updates_of_function(const Analyses& function) {
  tree decl = DECL_ORIGIN(current_function_decl);
  const location_t location = DECL_SOURCE_LOCATION(decl);
  const char* file = LOCATION_FILE(location);
  std::vector<Index> references;
  bool has_update = false;
  for (Index index = 0; const format::Reference& reference : function.notes.references) {
    if (reference.storage == format::Storage::memory) references.push_back(index);
    has_update |= reference.storage == format::Storage::memory && reference.role.update;
    ++index;
  }
  // A header's text may also be that of functions with other types.
  if (!has_update || file == nullptr || std::string_view(file) != main_input_filename ||
      is_in_default_value(decl) || SourceText::of(file).is_empty() || is_in_template() ||
      may_run_in_compiler(decl) ||
      (lang_GNU_Fortran() && SourceText::of(file).fortran().is_pure(LOCATION_LINE(location))))
    return {};
  std::vector<format::AtomicUpdate> updates = atomic_updates(function, references, file);
  std::erase_if(updates, [&](const format::AtomicUpdate& update) {
    const location_t at =
        gimple_location(function.operations.references[update.reference].statement);
    return !macro_among(at, {"omp", "atomic"}).empty();
  });
  return updates;
}

std::string objection_to_variable(tree decl) {
  const std::string name(name_of(decl));
  if (VAR_P(decl) && DECL_THREAD_LOCAL_P(decl))
    return "other threads would not see the thread-local " + name;
  if (VAR_P(decl) && DECL_HARD_REGISTER(decl))
    return "other threads would not see the register that holds " + name;
  tree text = POINTER_TYPE_P(TREE_TYPE(decl)) ? TREE_TYPE(TREE_TYPE(decl)) : void_type_node;
  const bool has_deferred_length = lang_GNU_Fortran() && VAR_P(decl) && is_users_variable(decl) &&
                                   TREE_CODE(text) == ARRAY_TYPE && TYPE_STRING_FLAG(text) &&
                                   int_size_in_bytes(text) < 0;
  if (has_deferred_length)
    return "gfortran cannot share the string " + name + ", whose length varies";
  // GCC passes a pointer that the region leaves alone by value, and gfortran copies what it owns.
  const bool is_copied = lang_GNU_Fortran() && VAR_P(decl) && !variable_name(decl).empty() &&
                         POINTER_TYPE_P(TREE_TYPE(decl)) && is_gimple_reg(decl) &&
                         may_be_allocatable(decl);
  return is_copied ? "gfortran would give each thread a copy of the allocatable scalar " +
                         variable_name(decl)
                   : "";
}

std::string objection_to_reference(const Reference& reference) {
  if (reference.variable == "errno") return "each thread has an errno of its own";
  for (tree part = reference.operand;
       !lang_GNU_Fortran() && part != NULL_TREE && handled_component_p(part);
       part = TREE_OPERAND(part, 0)) {
    tree size = TYPE_SIZE(TREE_TYPE(TREE_OPERAND(part, 0)));
    if (TREE_CODE(part) == COMPONENT_REF && size != NULL_TREE && !TREE_CONSTANT(size))
      return "GCC cannot share a structure whose size varies";
  }
  return "";
}

/// Each thread evaluates the header too.
std::string objection_to_variables(const Candidate& loop, const Header& header) {
  std::string objection;
  std::map<tree, tree> globals;  // by symbol
  const auto check = [&](tree decl) {
    if (objection.empty()) objection = objection_to_variable(decl);
    if (lang_GNU_CXX() && VAR_P(decl) && TREE_PUBLIC(decl) &&
        globals.try_emplace(DECL_ASSEMBLER_NAME(decl), decl).first->second != decl)
      objection =
          "GCC takes the two declarations of " + std::string(name_of(decl)) + " for two variables";
  };
  for (gimple* statement : loop.statements()) {
    for_each_variable(statement, check);
    for (const std::string_view name :
         {"va_start", "va_arg_pack", "return_address", "frame_address"}) {
      if (callee_name(statement) == name)
        return "OpenMP would move its " + std::string(name) + " into another function";
    }
  }
  for (gimple* statement : header.statements) for_each_variable(statement, check);
  for (tree bound : {header.first, header.limit}) for_each_variable(bound, check);
  for (const Index index : loop.references()) {
    if (objection.empty()) objection = objection_to_reference(loop.reference(index));
  }
  return objection;
}

/// gfortran's optimiser merges equal calls in a bound, and the directive then stands on no DO.
bool has_calls_to_merge(const Candidate& loop, const Header& header,
                        const text::LoopReading& reading) {
  bool are_merged = false;
  const auto check = [&](tree decl) { are_merged |= is_optimisers_variable(decl); };
  for (gimple* statement : header.statements) for_each_variable(statement, check);
  for (tree bound : {header.first, header.limit}) for_each_variable(bound, check);
  // Where it has not run, it may yet do so in the build of the patched program.
  if (flag_frontend_optimize != 0 || (TREE_CONSTANT(header.first) && TREE_CONSTANT(header.limit)))
    return are_merged;
  return std::ranges::any_of(reading.repeated_in_bounds, [&](const std::string& name) {
    return std::ranges::count(loop.function().operations.references, name, &Reference::variable) ==
           0;
  });
}

/// gfortran makes the counter of an inner `do` private even if it then folds that loop away.
std::string objection_to_inner_counters(const Candidate& loop, const Sharing& sharing,
                                        std::vector<std::string> counters) {
  for (const Induction& induction : loop.function().inductions.all()) {
    if (loop.function().loops.contains(loop.index(),
                                       loop.function().loops[induction.loop].natural->header))
      std::erase(counters, induction.name);
  }
  // The proof knows the inductions, and may leave any other variable shared.
  for (const format::LoopVariable& variable : sharing.variables) {
    if (variable.use == format::Use::always_set ||
        (variable.use == format::Use::partly_set && !variable.is_live_out))
      std::erase(counters, variable.name);
  }
  std::set<std::string> used;
  for (const Index index : loop.references()) used.insert(loop.reference(index).variable);
  for (gimple* statement : loop.statements())
    for_each_variable(statement, [&](tree decl) {
      if (!loop.is_local(decl)) used.insert(variable_name(decl));
    });
  const auto found = std::ranges::find_first_of(counters, used);
  return found == counters.end()
             ? ""
             : "OpenMP would make " + *found + " private, as the counter of an inner loop";
}

void note_state(const Candidate& loop, const Header& header, format::OpenMpLoop& note) {
  for (gimple* statement : loop.statements()) {
    // GCC predicts each `continue` and `goto` of C. In Fortran any branch may be a `cycle`.
    note.may_skip_end |=
        gimple_code(statement) == GIMPLE_PREDICT ||
        (lang_GNU_Fortran() &&
         (is_a<gswitch*>(statement) ||
          (is_a<gcond*>(statement) &&
           loop.function().loops.position(gimple_bb(statement)).phase == Phase::body)));
  }
  // Each thread evaluates the header too.
  std::vector<gimple*> statements = loop.statements();
  std::ranges::remove_copy_if(header.statements, std::back_inserter(statements),
                              [](gimple* one) { return is_a<gphi*>(one); });
  for (gimple* statement : statements) {
    note.calls_library |= may_use_library_state(statement);
    for (tree name : operand_names(statement, SSA_OP_USE | SSA_OP_DEF)) {
      note.has_floating_point |= FLOAT_TYPE_P(TREE_TYPE(name));
    }
    for_each_variable(statement, [&](tree decl) {
      note.names_globals |= is_global_var(decl) && !DECL_ARTIFICIAL(decl);
      note.names_globals |= lang_GNU_Fortran() && is_global_var(decl);
    });
  }
  note.has_floating_point |= note.calls_library;
  note.local_bytes = stack_bytes_of(loop);
  note.may_reenter = loop_outer(loop_outer(loop.natural())) != nullptr ||
                     (loop.natural()->header->flags & BB_IRREDUCIBLE_LOOP) != 0 ||
                     (loop.entry()->flags & EDGE_IRREDUCIBLE_LOOP) != 0;
}

/// Without a model, nothing shows whether a callee or a pointer reads the original.
bool may_be_seen_elsewhere(const Candidate& loop, const Object& counter) {
  if (counter.pointer == NULL_TREE) return false;
  const bool is_shared = counter.is_permanent() || TREE_CODE(counter.decl) == FIELD_DECL;
  return !lang_GNU_Fortran() || (is_shared && !loop.calls().empty());
}

/// `header` is as if its first part stood ahead. It becomes the one that a directive would stand
/// on.
std::string settle_c_header(Candidate& loop, const text::LoopReading& reading, Header& header) {
  const format::NewHeader& other = reading.text.new_header;
  const text::HeaderChanges& changes = reading.changes;
  if (changes.moves_first_part) {
    loop.move_first_part(reading.header_end, header.variable);
  } else if (header = find_header(loop, FirstPart::in_header); !header.objection.empty()) {
    return header.objection;
  }
  const bool is_same_loop =
      changes.moves_first_part || changes.moves_steps
          ? keeps_steps(loop, header, other.dropped.size() > 1 ? &other.dropped.back() : nullptr)
          : loop.function().notes.loops[loop.index()].shape.is_canonical;
  if (!is_same_loop) return form_refused;
  if (lang_GNU_CXX() && test_converts_twice(loop.source().location, header.counter->name))
    return "g++ takes no directive whose test promotes the counter and then converts it again";
  // GCC folds the comparison of reals only where no value of the counter is rounded.
  const bool has_real_limit = changes.casts_limit ? TREE_CODE(header.limit) != INTEGER_CST
                                                  : has_real_test(loop.source().location);
  return has_real_limit ? text::real_limit : "";
}

/// To a run these are still local, so it cannot vouch for what the code leaves open.
std::string objection_to_moved_variables(const Candidate& loop, const Sharing& sharing) {
  for (std::size_t at = 0; at < sharing.objects.size(); ++at) {
    const format::LoopVariable& variable = sharing.variables[at];
    if (loop.is_declared_in_first_part(sharing.objects[at].decl) &&
        (!variable.is_scalar || variable.use == format::Use::elements))
      return "its header declares " + variable.name + ", which its iterations may change";
  }
  return "";
}

/// The copy of a lambda has statics of its own, and so has a template that is given its type.
bool calls_function_with_static(const Candidate& loop) {
  varpool_node* variable = nullptr;
  FOR_EACH_VARIABLE(variable) {
    tree decl = variable->decl;
    if (decl_function_context(decl) != NULL_TREE && !TREE_READONLY(decl) &&
        is_named_by_callee(loop.scope(), decl))
      return true;
  }
  return false;
}

/// The new labels of a copy are only known to differ from those of its own file.
bool includes_labels(std::string_view file) {
  return lang_GNU_Fortran() && std::ranges::any_of(files_of_unit(), [&](const std::string& other) {
           return other != file && SourceText::of(other.c_str()).fortran().has_labels();
         });
}

/// Returns the objection to any directive.
std::string note_loop(const Analyses& function, Index index, format::OpenMpLoop& note) {
  const SourceLoop& source = function.loops[index];
  if (in_system_header_at(expansion_point_location_if_in_system_header(source.location))) {
    return note.text.no_pragma = "it is in a system header";
  }
  std::string objection = objection_to_form(source, function.notes.loops[index].shape);
  std::optional<Candidate> loop;
  Header header;
  if (objection.empty()) {
    header = find_header(loop.emplace(function, index), FirstPart::ahead);
    objection = header.objection;
  }
  // No patch touches a loop that has its directive, so only the proof is wanted, and not the text.
  const bool is_given =
      std::ranges::any_of(function.notes.directives, [&](const format::Directive& given) {
        return given.is_openmp() && !given.loops.empty() && given.loops[0] == index;
      });
  text::LoopReading reading = is_given ? text::LoopReading() : read_text(function, index, header);
  note.text = reading.text;
  if (objection.empty() && !lang_GNU_Fortran() && !is_given)
    objection = settle_c_header(*loop, reading, header);
  for (const std::string& reason : {reading.text.no_pragma, objection, reading.objection,
                                    objection_to_place(source.location)}) {
    if (!reason.empty() && source.form != format::LoopForm::implicit) return reason;
  }
  if (!objection.empty() || !(objection = objection_to_variables(*loop, header)).empty())
    return objection;
  if (has_side_effect(*loop, header,
                      reading.changes.moves_steps ? TextPosition() : reading.header_end))
    return "its header has a side effect, which OpenMP would repeat or leave out";
  if (lang_GNU_Fortran() && has_calls_to_merge(*loop, header, reading))
    return "gfortran would crash on its directive, as a bound has the same call twice";
  note_state(*loop, header, note);
  if ((loop->scope().has_label && !lang_GNU_Fortran()) || !loop->scope().statics.empty() ||
      (reading.may_have_lambda && calls_function_with_static(*loop)) ||
      (!note.text.renamings.empty() && includes_labels(LOCATION_FILE(source.location))))
    note.text.end = {};
  const bool has_new_header = !note.text.new_header.lines.empty();
  if (has_new_header && !note.text.end) return form_refused;

  Body body =
      body_of_loop(function.loops, function.operations, index, header.test, loop->reallocations());
  note.no_model = body.no_model.empty() ? "" : "it " + body.no_model;
  for (gimple* statement : header.statements) body.add_if_library_call(statement);
  body.describe(note.links);
  const Extent extent = extent_of(*loop, body);
  const Stores stores(extent, function.operations);
  const Speller speller(*loop, stores,
                        reading.changes.moves_first_part ? NULL_TREE : header.variable);
  Sharing sharing = find_sharing(*loop, header, speller);
  sharing.fits_in_block = lang_GNU_Fortran() && fits_in_block(*loop, header, speller);
  if (lang_GNU_Fortran() && !sharing.fits_in_block) {
    if (has_new_header) return "a BLOCK for its indices might change what a name means";
    for (format::LoopVariable& variable : sharing.variables) {
      variable.type_keyword.clear();
      variable.members.clear();
    }
  }
  reading.needs_declared_arrays |= lang_GNU_Fortran() && may_need_temporary(*loop);
  for (format::LoopVariable& variable : sharing.variables) {
    if (variable.rank > 0 &&
        (reading.needs_declared_arrays || may_be_read_only(*loop, variable.name)))
      variable.type_keyword.clear();
  }
  find_selections(*loop, sharing);
  for (const std::string& reason :
       {sharing.objection, objection_to_moved_variables(*loop, sharing),
        objection_to_inner_counters(*loop, sharing, reading.inner_counters)}) {
    if (!reason.empty()) return reason;
  }
  if (sharing.counter != none && may_be_seen_elsewhere(*loop, sharing.objects[sharing.counter])) {
    note.no_observed =
        "a callee or a pointer may read its counter, and would not see a thread's copy";
  }
  note.variables = sharing.variables;
  if (is_in_template()) note.idle = idle_variables(*loop, header, speller);
  note.header = header.note;
  note.header.counter = sharing.counter;
  note.header.name = header.counter->name;
  note_model(*loop, extent, header, sharing, reading, speller, note);
  note.updates = atomic_updates(function, loop->references(), LOCATION_FILE(source.location));
  if (lang_GNU_Fortran()) {
    for (const char* name : {"max", "min", "iand", "ior", "ieor", "merge", "modulo"}) {
      if (!speller.has_intrinsics({name})) note.hidden_intrinsics.emplace_back(name);
    }
  }
  return "";
}

}  // namespace
}  // namespace openmp

void note_openmp(const LoopTree& loops, const Inductions& inductions, const Operations& operations,
                 format::Function& notes) {
  notes.openmp = openmp::describe_function(operations);
  PointerFlow pointers(operations, notes.openmp.pointers);
  const openmp::Analyses analyses{loops, inductions, operations, pointers, notes};
  notes.openmp.summary = openmp::summarise_function(analyses);
  notes.openmp.updates = openmp::atomic_updates_of_function(analyses);
  for (Index index = 0; index < notes.loops.size(); ++index) {
    format::OpenMpLoop note;
    note.no_directive = openmp::note_loop(analyses, index, note);
    notes.loops[index].openmp = std::move(note);
  }
}

}  // namespace tbda::plugin

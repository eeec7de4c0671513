#include "gcc-plugin/frontend/scopes.h"

#include "gcc-plugin/frontend/fortran_unit.h"
#include "gcc-plugin/frontend/markers.h"

namespace tbda::plugin {
namespace {

struct Scope {
  Index parent = none;
  std::map<std::string, unsigned, std::less<>> names = {};
};

// All of the whole unit.
std::vector<Scope> scopes;
std::map<Index, LoopScope> loop_scopes;
std::set<std::string, std::less<>> namelist_members;
std::set<unsigned> random_access_iterators;
std::map<unsigned, std::set<unsigned>> symbols_of_functions;  // the globals and functions they name

/// The clones of a constructor count as one.
unsigned symbol_uid(tree decl) { return DECL_UID(DECL_ORIGIN(decl)); }

bool is_within(Index loop, Index inner) {
  while (inner != loop && inner != none) inner = marked_loop(inner).outside.loop;
  return inner == loop;
}

/// gfortran keeps the bounds and the length of a BLOCK's variable in the procedure's scope.
bool has_shared_bounds(tree decl) {
  if (!lang_GNU_Fortran() || DECL_ARTIFICIAL(decl)) return false;
  tree type = TREE_TYPE(decl);
  tree name = TREE_CODE(type) == RECORD_TYPE ? TYPE_IDENTIFIER(type) : NULL_TREE;
  return name != NULL_TREE ? std::string_view(IDENTIFIER_POINTER(name)).find("_character(") !=
                                 std::string_view::npos
                           : variably_modified_type_p(type, NULL_TREE);
}

bool is_variable_default(tree value) {
  return value != NULL_TREE && !CONSTANT_CLASS_P(tree_strip_any_location_wrapper(value)) &&
         !TREE_CONSTANT(value);
}

/// Of a function's arguments, or of a variable's members.
bool has_variable_defaults(tree decl) {
  tree type = strip_array_types(TREE_TYPE(decl));
  if (!lang_GNU_CXX() || DECL_IN_SYSTEM_HEADER(decl)) return false;
  for (tree argument = FUNC_OR_METHOD_TYPE_P(type) ? TYPE_ARG_TYPES(type) : NULL_TREE;
       argument != NULL_TREE; argument = TREE_CHAIN(argument)) {
    if (is_variable_default(TREE_PURPOSE(argument))) return true;
  }
  for (tree member = RECORD_OR_UNION_TYPE_P(type) ? TYPE_FIELDS(type) : NULL_TREE;
       member != NULL_TREE; member = DECL_CHAIN(member)) {
    if (TREE_CODE(member) == FIELD_DECL &&
        (is_variable_default(DECL_INITIAL(member)) || has_variable_defaults(member)))
      return true;
  }
  return false;
}

/// The type of the elements, if the function returns the place of a pointer or of a vector.
tree elements_reached_by(tree function) {
  tree result = TREE_TYPE(TREE_TYPE(function));
  tree owner = DECL_CONTEXT(function);
  if (!POINTER_TYPE_P(result) ||
      (owner != NULL_TREE && (has_random_access(owner) || is_library_class(owner, "vector"))))
    return NULL_TREE;
  tree place = TREE_TYPE(result);
  if (is_library_class(place, "vector"))
    return TREE_VEC_ELT(CLASSTYPE_TI_ARGS(TYPE_MAIN_VARIANT(place)), 0);
  return POINTER_TYPE_P(place) ? TREE_TYPE(place) : NULL_TREE;
}

std::span<const tree> copied_operands(gimple* statement) {
  if (is_gimple_call(statement) && gimple_call_num_args(statement) > 0)
    return {gimple_call_arg_ptr(statement, 0), gimple_call_num_args(statement)};
  if (gimple_assign_load_p(statement)) return {gimple_assign_rhs1_ptr(statement), 1};
  return {};
}

class ScopeRecorder {
 public:
  void record(gimple_seq body) {
    open(DECL_ARGUMENTS(current_function_decl));
    walk(body);
    for (const auto& [from, label] : jumps_) check_jump(from, labels_[label]);
  }

 private:
  /// Calls `visit` with each loop around the current statement, and the phase in which that lies.
  template <class Visit>
  void for_open_loops(Visit visit) const {
    for (Position at = position_; at.loop != none; at = marked_loop(at.loop).outside) {
      visit(loop_scopes[at.loop], at.phase);
    }
  }

  void open(tree declarations) {
    scopes.push_back({scope_});
    scope_ = scopes.size() - 1;
    for (tree decl = declarations; decl != NULL_TREE; decl = DECL_CHAIN(decl)) declare(decl);
  }

  void declare(tree decl) {
    if (TREE_CODE(decl) == NAMELIST_DECL) {
      for (const constructor_elt& member : *CONSTRUCTOR_ELTS(NAMELIST_DECL_ASSOCIATED_DECL(decl))) {
        if (member.value != NULL_TREE) namelist_members.emplace(name_of(member.value));
      }
    }
    scopes[scope_].names.emplace(name_of(decl), DECL_UID(decl));
    if (!VAR_P(decl)) return;
    if (has_random_access(TREE_TYPE(decl))) random_access_iterators.insert(DECL_UID(decl));
    for_open_loops([&](LoopScope& loop, Phase phase) {
      if (is_global_var(decl)) {
        if (!DECL_ARTIFICIAL(decl)) loop.statics.emplace(name_of(decl));
      } else if (phase == Phase::body) {
        loop.locals.insert(DECL_UID(decl));
        loop.local_names.emplace(name_of(decl));
        loop.has_default_values |= has_variable_defaults(decl);
        const bool is_fixed = tree_fits_uhwi_p(DECL_SIZE_UNIT(decl));
        loop.local_bytes += is_fixed ? tree_to_uhwi(DECL_SIZE_UNIT(decl)) : 0;
        loop.has_variable_size |= !is_fixed || has_shared_bounds(decl);
      }
    });
  }

  void walk(gimple_seq statements) {
    walk_stmt_info info{};
    info.info = this;
    walk_gimple_seq(statements, visit_statement, visit_operand, &info);
  }

  static tree visit_statement(gimple_stmt_iterator* at, bool* is_handled, walk_stmt_info* info) {
    auto& self = *static_cast<ScopeRecorder*>(info->info);
    if (auto* bind = dyn_cast<gbind*>(gsi_stmt(*at))) {
      const Index outer = self.scope_;
      self.open(gimple_bind_vars(bind));
      self.walk(gimple_bind_body(bind));
      self.scope_ = outer;
      *is_handled = true;
    } else {
      self.note(gsi_stmt(*at));
      *is_handled = is_gimple_debug(gsi_stmt(*at));
    }
    return NULL_TREE;
  }

  static tree visit_operand(tree* node, int* /*walk_subtrees*/, void* data) {
    auto& self = *static_cast<ScopeRecorder*>(static_cast<walk_stmt_info*>(data)->info);
    tree decl = *node;
    if (TREE_CODE(decl) == ADDR_EXPR) self.note_indirect_write(TREE_OPERAND(decl, 0));
    if (VAR_OR_FUNCTION_DECL_P(decl)) self.note_symbol(decl);
    if (!SSA_VAR_P(decl) || TREE_CODE(decl) == SSA_NAME) return NULL_TREE;
    self.for_open_loops([&](LoopScope& loop, Phase) {
      loop.mentioned.insert(DECL_UID(decl));
      loop.has_binding |=
          lang_GNU_CXX() && DECL_DECOMPOSITION_P(decl) && !loop.locals.contains(DECL_UID(decl));
    });
    return NULL_TREE;
  }

  void note_symbol(tree decl) const {
    if (VAR_P(decl) && !is_global_var(decl)) return;
    symbols_of_functions[symbol_uid(current_function_decl)].insert(symbol_uid(decl));
    if (VAR_P(decl)) return;
    for_open_loops([&](LoopScope& loop, Phase) {
      loop.callees.insert(symbol_uid(decl));
      loop.has_default_values |= has_variable_defaults(decl);
      if (tree element = elements_reached_by(decl))
        loop.reached_elements.insert(TYPE_UID(TYPE_MAIN_VARIANT(element)));
    });
  }

  /// With the structures within it.
  void note_copy(tree type) const {
    type = TYPE_MAIN_VARIANT(strip_array_types(type));
    if (!RECORD_OR_UNION_TYPE_P(type)) return;
    for_open_loops([&](LoopScope& loop, Phase) { loop.copied_types.insert(TYPE_UID(type)); });
    for (tree member = TYPE_FIELDS(type); member != NULL_TREE; member = DECL_CHAIN(member)) {
      if (TREE_CODE(member) == FIELD_DECL) note_copy(TREE_TYPE(member));
    }
  }

  void note(gimple* statement) {
    for (tree operand : copied_operands(statement)) note_copy(TREE_TYPE(operand));
    if (is_marker(statement)) return arrive(marked_position(statement).value_or(position_));
    if (auto* label = dyn_cast<glabel*>(statement)) {
      unplaced_labels_.push_back(gimple_label_label(label));
    } else if (auto* test = dyn_cast<gcond*>(statement)) {
      jumps_.emplace_back(position_, gimple_cond_true_label(test));
      jumps_.emplace_back(position_, gimple_cond_false_label(test));
    } else if (auto* choice = dyn_cast<gswitch*>(statement)) {
      for (unsigned i = 0; i < gimple_switch_num_labels(choice); ++i) {
        jumps_.emplace_back(position_, CASE_LABEL(gimple_switch_label(choice, i)));
      }
    } else if (is_a<ggoto*>(statement)) {
      jumps_.emplace_back(position_, gimple_goto_dest(statement));
    } else if (is_a<greturn*>(statement)) {
      jumps_.emplace_back(position_, NULL_TREE);
    } else if (tree result = is_gimple_call(statement) ? gimple_call_lhs(statement) : NULL_TREE) {
      note_indirect_write(result);
    }
  }

  void note_indirect_write(tree place) const {
    if (!DECL_P(place)) return;
    for_open_loops([&](LoopScope& loop, Phase) { loop.set_indirectly.insert(DECL_UID(place)); });
  }

  /// A label lies where the marker after it says.
  void arrive(Position position) {
    position_ = position;
    if (position.loop != none && loop_scopes[position.loop].scope == none) {
      loop_scopes[position.loop].scope = scope_;
    }
    for (tree label : std::exchange(unplaced_labels_, {})) {
      labels_[label] = position;
      for_open_loops([&](LoopScope& loop, Phase) {
        loop.has_label |= !DECL_ARTIFICIAL(label);
        loop.has_jump |= FORCED_LABEL(label) || DECL_NONLOCAL(label);
      });
    }
  }

  /// A jump with no label leads out of all loops.
  static void check_jump(Position from, Position to) {
    for (Position at = from; !is_within(at.loop, to.loop); at = marked_loop(at.loop).outside) {
      loop_scopes[at.loop].has_jump |= at.phase == Phase::body;
    }
    for (Position at = to; !is_within(at.loop, from.loop); at = marked_loop(at.loop).outside) {
      loop_scopes[at.loop].has_jump = true;
    }
  }

  Index scope_ = none;
  Position position_;
  std::vector<tree> unplaced_labels_;
  std::unordered_map<tree, Position> labels_;
  std::vector<std::pair<Position, tree>> jumps_;
};

}  // namespace

void record_scopes(gimple_seq body) { ScopeRecorder().record(body); }

const LoopScope& scope_of_loop(Index loop) { return loop_scopes[loop]; }

std::optional<unsigned> look_up(const LoopScope& loop, std::string_view name) {
  for (Index scope = loop.scope; scope != none; scope = scopes[scope].parent) {
    const auto found = scopes[scope].names.find(name);
    if (found != scopes[scope].names.end()) return found->second;
  }
  return std::nullopt;
}

bool is_named_by_callee(const LoopScope& loop, tree global) {
  std::set<unsigned> reached;
  for (std::vector<unsigned> pending(loop.callees.begin(), loop.callees.end()); !pending.empty();) {
    const auto found = symbols_of_functions.find(pending.back());
    const bool is_new = reached.insert(pending.back()).second;
    pending.pop_back();
    if (is_new && found != symbols_of_functions.end())
      pending.insert(pending.end(), found->second.begin(), found->second.end());
  }
  return reached.contains(symbol_uid(global));
}

bool has_random_access(tree type) {
  return TREE_CODE(type) == POINTER_TYPE || is_library_class(type, "__normal_iterator");
}

bool has_random_access_range(const LoopScope& loop) {
  // GCC drops the blank from the name for debuggers.
  const std::optional<unsigned> begin = look_up(loop, "__for_begin");
  return random_access_iterators.contains(
      begin.value_or(look_up(loop, "__for_begin ").value_or(0)));
}

bool is_in_namelist(std::string_view name) {
  // The scopes lack those of a host and of its other procedures, and the text those of a module.
  return namelist_members.contains(name) || is_in_namelist_statement(name);
}

}  // namespace tbda::plugin

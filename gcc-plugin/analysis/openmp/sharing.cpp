// A clause gives each thread a variable of its own, by name. So a scalar's use follows from the
// paths through one iteration, whatever the input:
//
//   t = a[i]; b[i] = t;         always set, and private
//   if (a[i] < 0) last = i;     partly set
//   if (c) t = 1; b[i] = t;     passed on, even if `c` has always been true
//
// Which elements of an array an iteration touches is left to the model.
#include "gcc-plugin/analysis/openmp/sharing.h"

#include "gcc-plugin/analysis/openmp/escapes.h"
#include "gcc-plugin/analysis/openmp/liveness.h"
#include "gcc-plugin/analysis/openmp/members.h"
#include "gcc-plugin/analysis/values.h"
#include "gcc-plugin/analysis/variables.h"
#include "gcc-plugin/analysis/walks.h"
#include "gcc-plugin/frontend/source_text.h"

namespace tbda::plugin::openmp {
namespace {

using format::LoopVariable;
using format::Operator;
using format::Use;

Use use_from(const Flow& flow) {
  return flow.is_exposed ? Use::passed_on : flow.is_always_set ? Use::always_set : Use::partly_set;
}

void forbid(LoopVariable& variable, const std::string& reason) {
  variable.no_copy = variable.no_reduction = reason;
}

bool is_undefined(tree value) {
  return TREE_CODE(value) == SSA_NAME && SSA_NAME_IS_DEFAULT_DEF(value) &&
         (SSA_NAME_VAR(value) == NULL_TREE || VAR_P(SSA_NAME_VAR(value)));
}

/// Whether each way gives it a value, other than the NaN with which -finit-real marks it as unset.
bool is_set(tree value) {
  bool is_always = true;
  std::set<tree> visited;
  const auto merged = [](tree one) {
    std::vector<tree> choices;
    gimple* definition = TREE_CODE(one) == SSA_NAME ? SSA_NAME_DEF_STMT(one) : nullptr;
    auto* phi = safe_dyn_cast<gphi*>(definition);
    for (unsigned i = 0; phi != nullptr && i < gimple_phi_num_args(phi); ++i)
      choices.push_back(copied_value(gimple_phi_arg_def(phi, i)));
    return choices;
  };
  flood(copied_value(value), merged, [&](tree one) {
    tree part = TREE_CODE(one) == COMPLEX_CST ? TREE_REALPART(one) : one;
    is_always &=
        !is_undefined(one) && !(TREE_CODE(part) == REAL_CST && real_isnan(TREE_REAL_CST_PTR(part)));
    return visited.insert(one).second;
  });
  return is_always;
}

/// A reduction or a search computes with its first value, even where the serial loop does not.
void doubt_first_value(LoopVariable& variable) {
  if (variable.is_real && variable.is_scalar && traps_on_reals())
    variable.doubt = variable.name + " has a value before the loop, as -ffpe-trap needs";
}

bool has_bit_fields(tree type) {
  type = strip_array_types(type);
  for (tree member = RECORD_OR_UNION_TYPE_P(type) ? TYPE_FIELDS(type) : NULL_TREE;
       member != NULL_TREE; member = DECL_CHAIN(member)) {
    if (TREE_CODE(member) == FIELD_DECL &&
        (DECL_BIT_FIELD_TYPE(member) != NULL_TREE || has_bit_fields(TREE_TYPE(member))))
      return true;
  }
  return false;
}

class SharingFinder {
 public:
  SharingFinder(const Candidate& loop, const Header& header, const Speller& speller)
      : loop_(loop), header_(header), speller_(speller) {}

  Sharing find() && {
    add_registers();
    add_memory();
    find_escapes();
    const bool is_counter_local = header_.variable == NULL_TREE || loop_.is_local(header_.variable);
    if (sharing_.counter == none && !is_counter_local)
      sharing_.objection = "its counter is no plain variable";
    for (Index index = 0; index < sharing_.variables.size(); ++index) {
      LoopVariable& variable = sharing_.variables[index];
      const Object& object = sharing_.objects[index];
      if (std::ranges::count(sharing_.escaping, object) > 0) {
        forbid(variable, "the address of " + variable.name + " would be that of a thread's copy");
      }
      if (variable.is_structure && variable.use != Use::counter) add_members(object, variable);
      if (!is_in_header(object, variable.use == Use::counter)) continue;
      forbid(variable, "its header reads " + variable.name + ", which the loop writes");
      if (variable.use == Use::counter) sharing_.objection = variable.no_copy;
    }
    return std::move(sharing_);
  }

 private:
  /// Returns the variable, and whether it is new.
  std::pair<LoopVariable&, bool> add(const Object& object) {
    const Index index = std::ranges::find(sharing_.objects, object) - sharing_.objects.begin();
    const bool is_new = index == sharing_.objects.size();
    if (is_new) {
      sharing_.objects.push_back(object);
      sharing_.variables.push_back(describe_object(loop_, speller_, object));
    }
    return {sharing_.variables[index], is_new};
  }

  void make_counter(LoopVariable& variable) {
    variable.use = Use::counter;
    sharing_.counter = &variable - sharing_.variables.data();
  }

  const Induction* induction_of(tree variable) const {
    for (const Induction& induction : loop_.function().inductions.all()) {
      if (induction.loop == loop_.index() && TREE_CODE(induction.variable) == SSA_NAME &&
          SSA_NAME_VAR(induction.variable) == variable) {
        return &induction;
      }
    }
    return nullptr;
  }

  gphi* header_phi_of(tree variable) const {
    for (gphi* phi : phis_of(loop_.natural()->header)) {
      if (SSA_NAME_VAR(gimple_phi_result(phi)) == variable) return phi;
    }
    return nullptr;
  }

  static bool is_named(tree variable) { return !variable_name(variable).empty(); }

  void add_registers() {
    std::map<unsigned, tree> written;
    for (gimple* statement : loop_.statements()) {
      if (!flow_bb_inside_loop_p(loop_.natural(), gimple_bb(statement))) continue;
      for (tree name : operand_names(statement, SSA_OP_DEF)) {
        tree variable = SSA_NAME_VAR(name);
        if (!is_named(variable)) {
          if (is_used_outside(loop_, name)) object_to_temporary();
        } else if (!loop_.is_local(variable) && !gimple_clobber_p(statement)) {
          written.emplace(DECL_UID(variable), variable);
          if (inlined_from(statement) != NULL_TREE) set_by_accessors_.insert(variable);
        }
      }
    }
    for (gphi* phi : phis_of(loop_.natural()->header)) {
      tree name = gimple_phi_result(phi);
      const bool is_control = name == header_.counter->variable || stem_of(name) == "countm1";
      if (!is_named(SSA_NAME_VAR(name)) && !is_control &&
          !is_undefined(PHI_ARG_DEF_FROM_EDGE(phi, loop_.entry()))) {
        object_to_temporary();
      }
    }
    for (const auto& [uid, variable] : written) add_register(variable);
  }

  void object_to_temporary() {
    sharing_.objection = "its iterations pass on a value that has no name in its text";
  }

  /// A structure has a register for each member.
  void add_register(tree variable) {
    const Flow flow = register_flow(loop_, variable);
    const auto [note, is_new] = add({Object::Kind::variable, whole_of(variable)});
    note.is_live_out |= flow.is_live_out;
    note.use = std::max(note.use, use_from(flow));
    if (set_by_accessors_.contains(variable)) {
      note.no_conditional =
          "GCC's lastprivate(conditional:) would miss the call that sets " + note.name;
    }
    if (variable == header_.variable) return make_counter(note);
    if (!flow.is_exposed || !note.is_scalar) return;
    if (const Induction* induction = induction_of(variable)) return try_step(*induction, note);
    gphi* first = header_phi_of(variable);
    if (first == nullptr || !is_set(PHI_ARG_DEF_FROM_EDGE(first, loop_.entry())))
      doubt_first_value(note);
    for (const format::Accumulator& sum :
         loop_.function().notes.loops[loop_.index()].shape.accumulators) {
      if (sum.name != register_variable(gimple_phi_result(header_phi_of(variable)))) continue;
      tree initial = copied_value(PHI_ARG_DEF_FROM_EDGE(header_phi_of(variable), loop_.entry()));
      make_updated(note, TREE_TYPE(variable), sum.update, sum.hazard, initial);
    }
  }

  void try_step(const Induction& induction, LoopVariable& note) const {
    tree type = TREE_TYPE(induction.variable);
    const std::int64_t unit = POINTER_TYPE_P(type) ? int_size_in_bytes(TREE_TYPE(type)) : 1;
    if (unit <= 0 || TREE_CODE(type) == ENUMERAL_TYPE ||
        (lang_GNU_Fortran() && POINTER_TYPE_P(type)))
      return;
    if (const std::optional<std::int64_t> step = induction.constant_step()) {
      const char* kind =
          lang_GNU_Fortran() && (*step > INT32_MAX || *step < -INT32_MAX) ? "_8" : "";
      if (*step != 0 && *step % unit == 0) note.step = std::to_string(*step / unit) + kind;
    } else if (!POINTER_TYPE_P(type)) {
      note.step = spell_step(induction.step, type);
    }
    if (!note.step.empty()) note.use = Use::stepped;
  }

  /// Only a variable of the stepped one's type, which needs no load, or its negative.
  std::string spell_step(tree step, tree type) const {
    const bool is_negated = TREE_CODE(step) == NEGATE_EXPR;
    if (is_negated) step = TREE_OPERAND(step, 0);
    while (CONVERT_EXPR_P(step)) step = TREE_OPERAND(step, 0);
    const bool is_variable =
        TREE_CODE(step) == SSA_NAME && !loop_.contains(SSA_NAME_DEF_STMT(step)) &&
        is_users_variable(SSA_NAME_VAR(step)) && types_compatible_p(TREE_TYPE(step), type);
    const std::optional<Spelled> spelled = is_variable ? speller_.value(step) : std::nullopt;
    return spelled ? (is_negated ? "-" : "") + spelled->text : "";
  }

  /// OpenMP starts each thread with the operator's identity, and combines that with `initial`.
  void make_updated(LoopVariable& note, tree type, Operator update, format::UpdateHazard hazard,
                    tree initial) const {
    note.use = Use::updated;
    note.update = update;
    const std::string& item = note.item;
    const bool is_extremum = update == Operator::min || update == Operator::max;
    const bool is_logic = update == Operator::logical_and || update == Operator::logical_or;
    if (is_extremum && HONOR_NANS(type) &&
        !(TREE_CODE(initial) == REAL_CST && real_isfinite(TREE_REAL_CST_PTR(initial)))) {
      // gfortran's identities are finite.
      const std::string bound = (update == Operator::max ? " >= -huge(" : " <= huge(") + item + ")";
      note.precondition = item + (lang_GNU_Fortran() ? bound : " == " + item);
      if (lang_GNU_Fortran() && !speller_.has_intrinsics({"huge"}))
        hazard = format::UpdateHazard::not_a_number;
    } else if (is_logic && TREE_CODE(type) != BOOLEAN_TYPE && !integer_zerop(initial) &&
               !integer_onep(initial)) {
      note.precondition = "(" + item + " == 0 || " + item + " == 1)";
    }
    if (hazard == format::UpdateHazard::not_a_number) {
      note.doubt = "no NaN takes part in the extremum " + note.name;
    } else if (hazard == format::UpdateHazard::skipped_operand) {
      note.doubt = "what is combined with " + note.name + " can be evaluated in every iteration";
    }
  }

  void add_members(const Object& object, LoopVariable& note) const {
    if (TREE_CODE(object.type()) != RECORD_TYPE || is_passed(object) ||
        (note.may_be_constant && !always_writes(object)))
      return;
    for (auto [place, update, hazard] : find_member_updates(loop_, object)) {
      const std::optional<Spelled> spelled = speller_.value(place);
      if (!spelled || spelled->may_trap || !spelled->text.starts_with(note.item) ||
          TYPE_READONLY(spelled->type))
        return note.members.clear();
      LoopVariable member{.name = spelled->text,
                          .item = spelled->text,
                          .is_scalar = true,
                          .is_real = FLOAT_TYPE_P(TREE_TYPE(place))};
      doubt_first_value(member);
      make_updated(member, TREE_TYPE(place), update, hazard, void_node);
      note.members.push_back({member.item, update, member.precondition, member.doubt,
                              type_keyword_of(TREE_TYPE(place)), member.is_real});
    }
  }

  bool is_passed(const Object& object) const { return std::ranges::count(passed_, object) > 0; }

  bool always_writes(const Object& object) const {
    return std::ranges::any_of(loop_.references(), [&](Index at) {
      const Reference& reference = loop_.reference(at);
      return reference.is_write && object_of(loop_, reference) == object &&
             dominated_by_p(CDI_DOMINATORS, loop_.natural()->latch, gimple_bb(reference.statement));
    });
  }

  void add_memory() {
    std::vector<std::pair<Object, std::vector<Index>>> accesses;
    const auto entry = [&](const Object& object) -> std::vector<Index>& {
      const auto found = std::ranges::find(accesses, object, [](auto& pair) { return pair.first; });
      return found != accesses.end() ? found->second
                                     : accesses.emplace_back(object, std::vector<Index>()).second;
    };
    for (const Index index : loop_.references()) {
      entry(object_of(loop_, loop_.reference(index))).push_back(index);
    }
    for (gimple* call : loop_.calls()) {
      for (unsigned i = 0; is_gimple_call(call) && i < gimple_call_num_args(call); ++i) {
        entry(passed_.emplace_back(object_at(loop_, gimple_call_arg(call, i))));
      }
    }
    for (const auto& [object, references] : accesses) {
      const bool is_written =
          std::ranges::any_of(references, [&](Index at) { return loop_.reference(at).is_write; });
      if (!object.is_named() || (!is_written && !is_passed(object))) continue;
      if (object.kind == Object::Kind::variable && loop_.is_local(object.decl)) continue;
      if (!is_written && TREE_CODE(object.decl) != FIELD_DECL && !is_named(object.decl)) continue;
      add_in_memory(object, references, is_written);
    }
  }

  void add_in_memory(const Object& object, const std::vector<Index>& references, bool is_written) {
    const auto [note, is_new] = add(object);
    const Flow flow = memory_flow(loop_, object);
    note.is_live_out |= flow.is_live_out;
    if (!is_new) return forbid(note, "the parts of " + note.name + " need different clauses");
    if (may_be_constant(object, note.name)) {
      note.may_be_constant = true;
      note.may_stay_constant = !flow.is_always_set && !always_writes(object);
      if (note.no_reduction.empty() && note.may_stay_constant && note.rank == 0) {
        note.no_reduction = "a reduction would write " + note.name + ", which may be a constant" +
                            (lang_GNU_Fortran() ? " as it has no intent(inout)" : "");
      }
      // A stand-in is compared with it to tell what to write back, and some elements may be unset.
      if (note.may_stay_constant && note.rank > 0 && note.is_real && traps_on_reals())
        note.type_keyword.clear();
    }
    const auto is_whole = [&](Index at) {
      const Reference& reference = loop_.reference(at);
      return reference.operand != NULL_TREE && is_gimple_assign(reference.statement) &&
             types_compatible_p(TREE_TYPE(reference.operand), object.type());
    };
    const auto is_by_name_in_callee = [&](Index at) {
      const Reference& reference = loop_.reference(at);
      return reference.is_by_symbol ||
             (object.is_permanent() && object.kind == Object::Kind::variable &&
              is_from_users_accessor(reference.statement));
    };
    if (std::ranges::any_of(references, is_by_name_in_callee)) {
      forbid(note, "a callee names " + note.name + ", which a clause would not change");
    }
    check_layout(object, references, note);
    const auto gives_value = [](gimple* write) {
      return !gimple_assign_single_p(write) || is_set(gimple_assign_rhs1(write));
    };
    if (std::ranges::none_of(writes_ahead(note.name), gives_value)) doubt_first_value(note);
    const bool is_plain = note.is_scalar && is_written && std::ranges::all_of(references, is_whole);
    if (is_passed(object) || !is_plain ||
        !std::ranges::all_of(references, [&](Index at) { return is_own_assignment(at); })) {
      note.no_conditional =
          "no clause can give " + note.name + " the value that it was set to last";
    }
    if (!is_plain) return;
    note.use = use_from(flow);
    if (header_.variable != NULL_TREE && !is_gimple_reg(header_.variable) &&
        object == object_at(loop_, build_fold_addr_expr(header_.variable))) {
      return make_counter(note);
    }
    const format::ReferenceRole& first = loop_.role(
        *std::ranges::find_if(references, [&](Index at) { return loop_.reference(at).is_write; }));
    format::UpdateHazard hazard = format::UpdateHazard::nothing;
    for (const Index at : references) {
      if (!loop_.role(at).is_reread && loop_.role(at).update != first.update) return;
      hazard = std::max(hazard, loop_.role(at).hazard);
    }
    if (first.update && !is_passed(object))
      make_updated(note, object.type(), *first.update, hazard, void_node);
  }

  void check_layout(const Object& object, const std::vector<Index>& references,
                    LoopVariable& note) const {
    // To the model, a store to a bit-field sets its neighbours too.
    bool sets_bits = is_passed(object) && has_bit_fields(object.type());
    for (const Index at : references) {
      tree operand = loop_.reference(at).operand;
      if (operand == NULL_TREE) continue;
      sets_bits |= loop_.role(at).sets_bit_field;
      if (object.kind == Object::Kind::referent && !lang_GNU_Fortran() &&
          TYPE_ALIGN(TREE_TYPE(operand)) > TYPE_ALIGN(object.type()))
        forbid(note, "a copy of " + note.name + " would not be aligned as the loop needs");
    }
    if (sets_bits) note.no_copy = "the bit-fields of " + note.name + " may pass on values";
  }

  /// The stores to the variable that are sure to have run when the loop starts.
  std::vector<gimple*> writes_ahead(const std::string& name) const {
    std::vector<gimple*> writes;
    for (const Reference& reference : loop_.function().operations.references) {
      if (reference.is_write && reference.operand != NULL_TREE && !reference.is_scalar() &&
          reference.variable == name &&
          dominated_by_p(CDI_DOMINATORS, loop_.entry()->src, gimple_bb(reference.statement)))
        writes.push_back(reference.statement);
    }
    return writes;
  }

  /// A dummy argument or a reference may stand for a constant, as long as nothing writes it.
  bool may_be_constant(const Object& object, const std::string& name) const {
    if (object.kind != Object::Kind::referent &&
        (object.kind != Object::Kind::described || TREE_CODE(object.decl) != PARM_DECL))
      return false;
    const expanded_location at = expand_location(loop_.source().location);
    return writes_ahead(name).empty() &&
           !(lang_GNU_Fortran() && SourceText::of(at.file).fortran().has_intent_out(
                                       DECL_SOURCE_LINE(current_function_decl), at.line, name));
  }

  /// True of a read too.
  bool is_own_assignment(Index index) const {
    const Reference& reference = loop_.reference(index);
    return !reference.is_write ||
           (inlined_from(reference.statement) == NULL_TREE && DECL_P(reference.operand));
  }

  void find_escapes() {
    const Escapes escapes(loop_.function().operations,
                          [&](gimple* statement) { return loop_.contains(statement); });
    std::vector<tree>& pointers = sharing_.escaping_pointers;
    const auto add_choices = [&](tree pointer) {
      std::ranges::copy(escapes.choices_for(pointer), std::back_inserter(pointers));
    };
    std::vector<gimple*> statements = loop_.statements();
    std::ranges::copy(header_.statements, std::back_inserter(statements));
    for (gimple* statement : statements) {
      std::ranges::copy(escapes.kept_by(statement), std::back_inserter(pointers));
      const auto [one, other] = compared_pointers(statement);
      if (other != NULL_TREE && object_at(loop_, one) != object_at(loop_, other)) {
        add_choices(one);
        add_choices(other);
      }
      tree result = is_gimple_assign(statement) ? gimple_assign_lhs(statement) : void_node;
      if (TREE_CODE(result) == SSA_NAME && POINTER_TYPE_P(TREE_TYPE(result)) &&
          is_live_pointer(result))
        add_choices(result);
    }
    for (tree pointer : pointers) sharing_.escaping.push_back(object_at(loop_, pointer));
  }

  bool is_live_pointer(tree name) const {
    if (SSA_NAME_VAR(name) == NULL_TREE) return false;
    const auto found = std::ranges::find(
        sharing_.objects, Object{Object::Kind::variable, whole_of(SSA_NAME_VAR(name))});
    return found != sharing_.objects.end() &&
           sharing_.variables[found - sharing_.objects.begin()].is_live_out;
  }

  /// The counter's own test does not count, nor does setting it.
  bool is_in_header(const Object& object, bool is_counter) const {
    return std::ranges::any_of(header_.statements, [&](gimple* statement) {
      if (is_counter && loop_.contains(statement)) return false;
      bool is_read = false;
      for (unsigned i = is_gimple_assign(statement) ? 1 : 0; i < gimple_num_ops(statement); ++i) {
        tree operand = gimple_op(statement, i);
        if (operand == NULL_TREE) continue;
        if (TREE_CODE(operand) == SSA_NAME && SSA_NAME_VAR(operand) != NULL_TREE) {
          is_read |= whole_of(SSA_NAME_VAR(operand)) == object.decl && !is_header_value(operand);
        } else if (TREE_CODE(operand) == ADDR_EXPR || DECL_P(operand) ||
                   REFERENCE_CLASS_P(operand)) {
          is_read |=
              object_at(loop_,
                        TREE_CODE(operand) == ADDR_EXPR ? operand : build_fold_addr_expr(operand))
                      .decl == object.decl &&
              (object.kind != Object::Kind::described || !is_bound(operand));
        }
      }
      return is_read && !gimple_clobber_p(statement);
    });
  }

  /// Each copy of an array has the same bounds.
  static bool is_bound(tree operand) {
    return TREE_CODE(operand) == COMPONENT_REF &&
           name_of(TREE_OPERAND(operand, 1)).ends_with("bound");
  }

  bool is_header_value(tree name) const { return header_.holds(SSA_NAME_DEF_STMT(name)); }

  const Candidate& loop_;
  const Header& header_;
  const Speller& speller_;
  Sharing sharing_;
  std::vector<Object> passed_;  // to callees
  std::unordered_set<tree> set_by_accessors_;
};

}  // namespace

std::vector<std::string> idle_variables(const Candidate& loop, const Header& header,
                                        const Speller& speller) {
  std::set<tree> used;
  const auto note_use = [&](tree decl) { used.insert(decl); };
  for (gimple* statement : loop.statements()) for_each_variable(statement, note_use);
  for (gimple* statement : header.statements) for_each_variable(statement, note_use);
  for (tree bound : {header.first, header.limit}) for_each_variable(bound, note_use);
  for (basic_block block : loop.blocks()) {
    for (gphi* phi : phis_of(block)) {
      for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i)
        for_each_variable(gimple_phi_arg_def(phi, i), note_use);
    }
  }
  std::vector<std::string> idle;
  unsigned position = 0;
  tree decl = NULL_TREE;
  FOR_EACH_LOCAL_DECL(cfun, position, decl) {
    const tree_code code = TREE_CODE(TREE_TYPE(decl));
    if (!VAR_P(decl) || (code != INTEGER_TYPE && code != REAL_TYPE) || !is_gimple_reg(decl) ||
        TYPE_READONLY(TREE_TYPE(decl)) || used.contains(decl) || loop.is_local(decl))
      continue;
    if (const std::string name = speller.name(decl); !name.empty()) idle.push_back(name);
  }
  return idle;
}

Sharing find_sharing(const Candidate& loop, const Header& header, const Speller& speller) {
  return SharingFinder(loop, header, speller).find();
}

}  // namespace tbda::plugin::openmp

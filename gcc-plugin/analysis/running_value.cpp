#include "gcc-plugin/analysis/running_value.h"

#include "gcc-plugin/analysis/library/library.h"
#include "gcc-plugin/analysis/variables.h"

namespace tbda::plugin {
namespace {

bool is_extremum(Operator op) { return op == Operator::min || op == Operator::max; }
bool is_logical(Operator op) { return op == Operator::logical_and || op == Operator::logical_or; }
bool is_boolean(tree value) { return TREE_CODE(TREE_TYPE(value)) == BOOLEAN_TYPE; }

/// Subtracting is adding, and dividing reals is multiplying, if the running value comes first.
std::optional<Operator> operator_of(tree_code code, tree value, bool is_first) {
  const bool is_logic = lang_GNU_Fortran() && is_boolean(value);
  switch (code) {
    case MINUS_EXPR:
      if (!is_first) return {};
      [[fallthrough]];
    case PLUS_EXPR:
      return Operator::add;
    case RDIV_EXPR:
      if (!is_first) return {};
      [[fallthrough]];
    case MULT_EXPR:
      return Operator::multiply;
    case MIN_EXPR:
      return Operator::min;
    case MAX_EXPR:
      return Operator::max;
    case BIT_AND_EXPR:
      return is_logic ? Operator::logical_and : Operator::bit_and;
    case BIT_IOR_EXPR:
      return is_logic ? Operator::logical_or : Operator::bit_or;
    case BIT_XOR_EXPR:
      return Operator::bit_xor;
    default:
      return {};
  }
}

std::optional<Operator> operator_of(gcall* call, unsigned position) {
  // GCC goes on calling it a builtin where the program defines it.
  if (gimple_call_builtin_p(call, BUILT_IN_NORMAL) && known_effects(call)) {
    switch (DECL_FUNCTION_CODE(gimple_call_fndecl(call))) {
      CASE_FLT_FN(BUILT_IN_FMIN) : return Operator::min;
      CASE_FLT_FN(BUILT_IN_FMAX) : return Operator::max;
      CASE_FLT_FN(BUILT_IN_FMA)
          : return position == 2
          ? std::optional(Operator::add)
          : std::nullopt;
      default:
        return {};
    }
  }
  return {};
}

/// Looks through copies. Null unless there is exactly one.
gimple* only_user_of(tree name) {
  const std::vector<gimple*> users = users_of(name);
  if (users.size() != 1) return nullptr;
  gimple* user = users.front();
  return gimple_assign_ssa_name_copy_p(user) ? only_user_of(gimple_assign_lhs(user)) : user;
}

/// The load that is all that becomes of a pointer, or null.
gimple* only_load_through(tree pointer) {
  gimple* user = only_user_of(pointer);
  if (user == nullptr || !gimple_assign_load_p(user) || !only_computes(user)) return nullptr;
  tree place = gimple_assign_rhs1(user);
  return TREE_CODE(place) == MEM_REF && integer_zerop(TREE_OPERAND(place, 1)) ? user : nullptr;
}

}  // namespace

RunningValue::RunningValue(tree start, const Combiners& combiners, const IsEnd& is_end)
    : combiners_(combiners), start_(start) {
  for (add(start); is_valid_ && !pending_.empty();) {
    tree value = pending_.back();
    pending_.pop_back();
    for (gimple* user : users_of(value)) {
      is_valid_ = is_valid_ && (is_end(user, value) || follow(user, value));
    }
  }
  if (!update()) return;
  is_valid_ = std::all_of(names_.begin(), names_.end(), [&](tree name) {
    return has_sound_type(name) && (name == start_ || has_sound_inputs(name));
  });
}

bool RunningValue::follow(gimple* user, tree value) {
  if (auto* phi = dyn_cast<gphi*>(user)) return add(gimple_phi_result(phi));
  if (auto* call = dyn_cast<gcall*>(user)) return follow_call(call, value);
  if (auto* test = dyn_cast<gcond*>(user)) {
    return follow_test(test, gimple_cond_code(test), gimple_cond_lhs(test), gimple_cond_rhs(test),
                       value);
  }
  return only_computes(user) && follow_assignment(user, value);
}

bool RunningValue::follow_assignment(gimple* assignment, tree value) {
  const tree_code code = gimple_assign_rhs_code(assignment);
  tree result = gimple_assign_lhs(assignment);
  tree first = gimple_assign_rhs1(assignment);
  tree second = gimple_assign_rhs2(assignment);
  if (code == SSA_NAME || code == PAREN_EXPR || CONVERT_EXPR_CODE_P(code)) return add(result);
  if (code == NE_EXPR && integer_zerop(second)) {
    tests_truth_ = true;
    return add(result);
  }
  if (TREE_CODE_CLASS(code) == tcc_comparison) {
    auto* test = safe_dyn_cast<gcond*>(only_user_of(result));
    return test != nullptr && gimple_cond_code(test) == NE_EXPR &&
           integer_zerop(gimple_cond_rhs(test)) && follow_test(test, code, first, second, value);
  }
  const std::optional<Operator> op = operator_of(code, value, first == value);
  if (op && is_extremum(*op) && !fits({first == value ? second : first})) return false;
  // Which operand MIN_EXPR and MAX_EXPR give for a NaN is not defined.
  if (op && is_extremum(*op) && HONOR_NANS(value)) hazard_ = format::UpdateHazard::not_a_number;
  return op && combine(*op) && add(result);
}

bool RunningValue::follow_call(gcall* call, tree value) {
  for (unsigned i = 0; i < gimple_call_num_args(call); ++i) {
    if (gimple_call_arg(call, i) != value) continue;
    std::optional<Operator> op = operator_of(call, i);
    tree callee = gimple_call_fndecl(call);
    if (const auto own = combiners_.find({callee != NULL_TREE ? DECL_UID(callee) : 0, i});
        own != combiners_.end()) {
      op = own->second.first;
      hazard_ = std::max(hazard_, own->second.second);
    }
    return op && combine(*op) && add(gimple_call_lhs(call)) &&
           (!is_extremum(*op) || keeps_order_of(TREE_TYPE(value)));
  }
  return false;
}

bool RunningValue::follow_test(gcond* condition, tree_code code, tree left, tree right,
                               tree value) {
  const std::optional<Branch> branch = Branch::of(condition);
  if (!branch || left == right) return false;
  tree other = left == value ? right : left;
  // An extremum's branch only reads again what it has compared, unless it tests more.
  const bool is_logic = code == NE_EXPR || code == EQ_EXPR;
  // Fortran may evaluate both operands of `.and.`, whose result is a temporary, but obeys an `if`.
  const bool is_fortran_operator = lang_GNU_Fortran() && branch->merge() != nullptr &&
                                   register_variable(gimple_phi_result(branch->merge())).empty();
  if (branch->may_trap() && (is_logic ? !is_fortran_operator : branch->has_conditions())) {
    hazard_ = format::UpdateHazard::skipped_operand;
  }
  switch (code) {
    case GT_EXPR:
    case GE_EXPR:
      return follow_extremum(*branch, other == left, value, other);
    case LT_EXPR:
    case LE_EXPR:
      return follow_extremum(*branch, other == right, value, other);
    case NE_EXPR:
    case EQ_EXPR:
      return integer_zerop(other) && follow_logic(*branch, code == NE_EXPR);
    default:
      return false;
  }
}

/// `other` may replace the running value after one outcome of their comparison only.
bool RunningValue::follow_extremum(const Branch& branch, bool is_greater_if_true, tree value,
                                   tree other) {
  compared_.push_back(other);
  const auto takes = [&](Term term, auto place) {
    const bool if_true = branch.requires_outcome(place, true);
    if (!(if_true || branch.requires_outcome(place, false)) || !fits(term) ||
        !is_taken_from(term, other)) {
      return false;
    }
    // A comparison with a NaN is false.
    if (!if_true && HONOR_NANS(value)) hazard_ = format::UpdateHazard::not_a_number;
    return combine(if_true == is_greater_if_true ? Operator::max : Operator::min);
  };
  if (gimple* store = branch.store()) {
    guarded_stores_.push_back(store);
    return takes({gimple_assign_rhs1(store), store}, gimple_bb(store));
  }

  gphi* phi = branch.merge();
  tree result = gimple_phi_result(phi);
  // `std::max` chooses between two addresses.
  gimple* load = POINTER_TYPE_P(TREE_TYPE(result)) ? only_load_through(result) : nullptr;
  if (load != nullptr) rereads_.push_back(load);
  for (const auto& [merge, arrival] : branch.choices()) {
    Term term{PHI_ARG_DEF_FROM_EDGE(merge, arrival)};
    if (load != nullptr) {
      tree place = gimple_assign_rhs1(load);
      term = {build2(MEM_REF, TREE_TYPE(place), term.operand, TREE_OPERAND(place, 1)), load};
    }
    if (is_same_value(term, {value})) {
      // `x = y < x ? y : x` loads `x` twice.
      gimple* again = origin_of(term).reader;
      if (load == nullptr && again != nullptr && gimple_assign_load_p(again) &&
          again != origin_of({value}).reader && only_user_of(gimple_assign_lhs(again)) == merge) {
        rereads_.push_back(again);
      }
    } else if (!takes(term, arrival)) {
      if (load != nullptr || merge != phi || branch.controls(arrival)) return false;
      continue;
    }
    chosen_.emplace(merge, arrival);
    if (merge != phi && !add(gimple_phi_result(merge))) return false;
  }
  return add(load != nullptr ? gimple_assign_lhs(load) : result);
}

/// In `x && y` a false `x` stays false, and anything else is a truth value that needs a true `x`.
bool RunningValue::follow_logic(const Branch& branch, bool outcome_if_true) {
  gphi* phi = branch.merge();
  if (phi == nullptr) return false;
  for (const bool is_and : {true, false}) {
    const auto is_sound = [&](const Branch::Choice& choice) {
      const auto [merge, arrival] = choice;
      tree value = PHI_ARG_DEF_FROM_EDGE(merge, arrival);
      if (names_.contains(value)) return true;
      value = origin_of({value}).operand;
      if (is_and ? integer_zerop(value) : integer_onep(value)) return true;
      return (integer_zerop(value) || integer_onep(value)) &&
             branch.requires_outcome(arrival, outcome_if_true == is_and);
    };
    const std::vector<Branch::Choice> choices = branch.choices();
    if (!std::all_of(choices.begin(), choices.end(), is_sound)) continue;
    chosen_.insert(choices.begin(), choices.end());
    for (const auto& [merge, arrival] : choices) add(gimple_phi_result(merge));
    add(gimple_phi_result(phi));
    return combine(is_and ? Operator::logical_and : Operator::logical_or);
  }
  return false;
}

bool RunningValue::add(tree name) {
  if (name == NULL_TREE || TREE_CODE(name) != SSA_NAME) return false;
  if (names_.insert(name).second) pending_.push_back(name);
  return true;
}

bool RunningValue::combine(Operator with) {
  return std::exchange(operator_, with).value_or(with) == with;
}

/// An extremum that is truncated afterwards depends on the order.
bool RunningValue::fits(Term term) const {
  tree value = origin_of(term).operand;
  if (TREE_CODE(value) == INTEGER_CST) return int_fits_type_p(value, TREE_TYPE(start_));
  return keeps_order_of(TREE_TYPE(value));
}

/// Whether its values keep their order in the running value's type, as real numbers do when
/// rounded.
bool RunningValue::keeps_order_of(tree type) const {
  return holds_values_of(TREE_TYPE(start_), type) ||
         (SCALAR_FLOAT_TYPE_P(TREE_TYPE(start_)) && SCALAR_FLOAT_TYPE_P(type));
}

/// It may be rounded on the way, but only as the running value's own type demands.
bool RunningValue::is_taken_from(Term taken, tree compared) const {
  if (is_same_value(taken, {compared})) return true;
  tree value = origin_of(taken).operand;
  gimple* rounding = TREE_CODE(value) == SSA_NAME ? SSA_NAME_DEF_STMT(value) : nullptr;
  return rounding != nullptr && gimple_assign_cast_p(rounding) &&
         SCALAR_FLOAT_TYPE_P(TREE_TYPE(value)) &&
         holds_values_of(TREE_TYPE(value), TREE_TYPE(start_)) &&
         is_same_value({gimple_assign_rhs1(rounding), rounding}, {compared});
}

/// The running value enters an operation once, and a merge on every path.
bool RunningValue::has_sound_inputs(tree name) const {
  gimple* definition = SSA_NAME_DEF_STMT(name);
  if (auto* phi = dyn_cast<gphi*>(definition)) {
    vec<edge, va_gc>& arrivals = *gimple_bb(phi)->preds;
    return std::all_of(arrivals.begin(), arrivals.end(), [&](edge arrival) {
      return names_.contains(PHI_ARG_DEF_FROM_EDGE(phi, arrival)) ||
             chosen_.contains({phi, arrival});
    });
  }
  const std::vector<tree> inputs = operand_names(definition, SSA_OP_USE);
  return std::count_if(inputs.begin(), inputs.end(),
                       [&](tree input) { return names_.contains(input); }) <= 1;
}

bool RunningValue::has_sound_type(tree name) const {
  tree own = TREE_TYPE(start_);
  tree type = TREE_TYPE(name);
  const Operator op = operator_.value();
  if (is_extremum(op)) {
    const auto is_running = [&](tree other) { return names_.contains(other); };
    return !tests_truth_ && holds_values_of(type, own) &&
           std::none_of(compared_.begin(), compared_.end(), is_running);
  }
  if (!INTEGRAL_TYPE_P(own) || !INTEGRAL_TYPE_P(type)) {
    return FLOAT_TYPE_P(own) && TREE_CODE(type) == TREE_CODE(own);
  }
  if (is_logical(op)) return is_boolean(name) || TYPE_PRECISION(type) >= TYPE_PRECISION(own);
  // A sum that is reduced to true or false is no longer a sum.
  if (tests_truth_)
    return is_boolean(start_) && (op == Operator::bit_and || op == Operator::bit_or);
  return TYPE_PRECISION(type) >= TYPE_PRECISION(own);
}

}  // namespace tbda::plugin

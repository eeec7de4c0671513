//   if (v[i] < best) { best = v[i]; at = i; }
//
// If the loop mentions `best` and `at` nowhere else, each thread can search a stretch of its own.
// The same test then picks among their results, in the order of the stretches. It must be strict,
// so that the first of equal values wins either way.
#include "gcc-plugin/analysis/openmp/selections.h"

#include "gcc-plugin/analysis/values.h"
#include "gcc-plugin/analysis/variables.h"

namespace tbda::plugin::openmp {
namespace {

/// The edge into the block's successor by which its test avoids it, doing nothing else. Or null.
edge way_around(basic_block block) {
  basic_block fork = single_pred(block);
  edge way = EDGE_SUCC(fork, EDGE_SUCC(fork, 0)->dest == block ? 1 : 0);
  if (way->dest != single_succ(block) && single_pred_p(way->dest) && single_succ_p(way->dest) &&
      statements_of(way->dest).empty())
    way = single_succ_edge(way->dest);
  return way->dest == single_succ(block) ? way : nullptr;
}

class SelectionFinder {
 public:
  SelectionFinder(const Candidate& loop, Sharing& sharing) : loop_(loop), sharing_(sharing) {
    for (gimple* statement : loop.statements()) {
      for (tree name : operand_names(statement, SSA_OP_USE)) add_mention(name, statement, reads_);
      for (tree name : operand_names(statement, SSA_OP_DEF)) add_mention(name, statement, writes_);
    }
    for (const Index index : loop.references()) {
      const Reference& reference = loop.reference(index);
      (reference.is_write ? writes_ : reads_)
          .emplace(variable_of(object_of(loop, reference)), reference.statement);
    }
    for (gimple* call : loop.calls()) {
      for (unsigned i = 0; is_gimple_call(call) && i < gimple_call_num_args(call); ++i)
        reads_.emplace(variable_of(object_at(loop, gimple_call_arg(call, i))), call);
    }
  }

  void try_extremum(Index extremum) {
    if (reads_.count(extremum) != 1 || !is_plain(extremum) ||
        !sharing_.variables[extremum].doubt.empty())
      return;
    gimple* reader = reads_.find(extremum)->second;
    gimple* writer = writes_.find(extremum)->second;
    basic_block taken = gimple_bb(writer);
    auto* test = single_pred_p(taken) && single_succ_p(taken)
                     ? safe_dyn_cast<gcond*>(last_statement(single_pred(taken)))
                     : nullptr;
    if (test == nullptr || (single_pred_edge(taken)->flags & EDGE_TRUE_VALUE) == 0 ||
        way_around(taken) == nullptr || !gimple_assign_single_p(writer))
      return;
    const tree_code code = gimple_cond_code(test);
    const auto is_running_value = [&](tree operand) {
      if (TREE_CODE(operand) != SSA_NAME) return false;
      return reader == test
                 ? variable_of(operand) == extremum
                 : SSA_NAME_DEF_STMT(operand) == reader && gimple_assign_load_p(reader) &&
                       users_of(operand).size() == 1 && gimple_bb(reader) == gimple_bb(test);
    };
    const bool is_on_right = is_running_value(gimple_cond_rhs(test));
    tree candidate = is_on_right ? gimple_cond_lhs(test) : gimple_cond_rhs(test);
    if ((code != LT_EXPR && code != GT_EXPR) ||
        is_on_right == is_running_value(gimple_cond_lhs(test)) ||
        !types_compatible_p(TREE_TYPE(candidate), sharing_.objects[extremum].type()) ||
        !is_same_value({candidate, test}, {gimple_assign_rhs1(writer), writer}))
      return;
    const std::optional<std::vector<Index>> set = variables_set_in(taken, extremum);
    if (!set) return;
    for (const Index variable : *set) sharing_.variables[variable].extremum = extremum;
    sharing_.variables[extremum].update =
        (code == LT_EXPR) == is_on_right ? format::Operator::min : format::Operator::max;
  }

 private:
  using Mentions = std::multimap<Index, gimple*>;

  Index variable_of(const Object& object) const {
    const auto found = std::ranges::find(sharing_.objects, object);
    return found != sharing_.objects.end() ? found - sharing_.objects.begin() : none;
  }

  Index variable_of(tree name) const {
    return SSA_NAME_VAR(name) != NULL_TREE
               ? variable_of({Object::Kind::variable, whole_of(SSA_NAME_VAR(name))})
               : none;
  }

  void add_mention(tree name, gimple* statement, Mentions& mentions) const {
    mentions.emplace(variable_of(name), statement);
  }

  bool is_plain(Index index) const {
    const format::LoopVariable& variable = sharing_.variables[index];
    return variable.is_scalar && variable.no_copy.empty() && !variable.may_be_constant &&
           variable.use >= format::Use::partly_set && writes_.count(index) == 1 &&
           (!lang_GNU_Fortran() || !variable.type_keyword.empty());
  }

  /// A thread runs the block for values that the serial loop would have passed over.
  bool is_always_safe(gimple* statement) const {
    if (!is_gimple_assign(statement)) return false;
    if (!may_trap(statement)) return true;
    const auto has_loaded_it = [&](gimple* earlier) {
      return gimple_assign_load_p(earlier) && gimple_bb(earlier) != gimple_bb(statement) &&
             dominated_by_p(CDI_DOMINATORS, gimple_bb(statement), gimple_bb(earlier)) &&
             is_same_memory(gimple_assign_rhs1(earlier), gimple_assign_rhs1(statement));
    };
    return gimple_assign_load_p(statement) &&
           std::ranges::any_of(loop_.statements(), has_loaded_it);
  }

  /// Nothing if the block has any other effect.
  std::optional<std::vector<Index>> variables_set_in(basic_block block, Index extremum) const {
    std::vector<Index> set;
    for (const auto& [variable, writer] : writes_) {
      if (gimple_bb(writer) != block) continue;
      tree result = gimple_get_lhs(writer);
      const auto is_within = [&](gimple* user) { return gimple_bb(user) == block; };
      if (variable == none && result != NULL_TREE && TREE_CODE(result) == SSA_NAME &&
          std::ranges::all_of(users_of(result), is_within))
        continue;
      if (variable == none || !is_plain(variable) ||
          (variable != extremum && reads_.contains(variable)))
        return std::nullopt;
      set.push_back(variable);
    }
    const auto is_set = [&](gphi* phi) {
      return std::ranges::count(set, variable_of(gimple_phi_result(phi))) > 0;
    };
    const bool has_no_effect =
        std::ranges::all_of(statements_of(block),
                            [&](gimple* one) { return is_always_safe(one); }) &&
        std::ranges::all_of(phis_of(single_succ(block)), [&](gphi* phi) {
          return is_set(phi) || PHI_ARG_DEF_FROM_EDGE(phi, single_succ_edge(block)) ==
                                    PHI_ARG_DEF_FROM_EDGE(phi, way_around(block));
        });
    return has_no_effect ? std::optional(set) : std::nullopt;
  }

  const Candidate& loop_;
  Sharing& sharing_;
  Mentions reads_;  // by variable
  Mentions writes_;
};

}  // namespace

void find_selections(const Candidate& loop, Sharing& sharing) {
  SelectionFinder finder(loop, sharing);
  for (Index index = 0; index < sharing.variables.size(); ++index) {
    if (sharing.variables[index].use == format::Use::passed_on) finder.try_extremum(index);
  }
}

}  // namespace tbda::plugin::openmp

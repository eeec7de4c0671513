#include "gcc-plugin/analysis/openmp/members.h"

#include "gcc-plugin/analysis/variables.h"
#include "gcc-plugin/analysis/walks.h"

namespace tbda::plugin::openmp {
namespace {

using format::Operator;
using format::UpdateHazard;

/// A run takes `count++` for an induction variable, whether or not the loop looks at it.
bool is_only_counted(const Candidate& loop, gphi* phi) {
  const auto only_user = [&](tree name) {
    std::vector<gimple*> users = users_of(name);
    std::erase_if(users, [&](gimple* user) { return !loop.contains(user); });
    return users.size() == 1 ? users[0] : nullptr;
  };
  for (gimple* user = only_user(gimple_phi_result(phi)); user != phi;
       user = only_user(gimple_assign_lhs(user))) {
    if (user == nullptr || !is_gimple_assign(user) ||
        TREE_CODE(gimple_assign_lhs(user)) != SSA_NAME ||
        !(gimple_assign_ssa_name_copy_p(user) ||
          (gimple_assign_rhs_code(user) == PLUS_EXPR &&
           TREE_CODE(gimple_assign_rhs2(user)) == INTEGER_CST)))
      return false;
  }
  return true;
}

std::optional<MemberUpdate> update_in_register(const Candidate& loop, tree variable) {
  const std::vector<Reference>& references = loop.function().operations.references;
  for (const format::Accumulator& sum :
       loop.function().notes.loops[loop.index()].shape.accumulators) {
    const auto is_it = [&](const Reference& one) {
      return one.is_scalar() && one.slot == sum.slot && SSA_NAME_VAR(one.operand) == variable;
    };
    if (std::ranges::any_of(references, is_it))
      return MemberUpdate{DECL_DEBUG_EXPR(variable), sum.update, sum.hazard};
  }
  for (gphi* phi : phis_of(loop.natural()->header)) {
    if (SSA_NAME_VAR(gimple_phi_result(phi)) == variable && is_only_counted(loop, phi))
      return MemberUpdate{DECL_DEBUG_EXPR(variable), Operator::add, UpdateHazard::nothing};
  }
  return std::nullopt;
}

bool add_registers(const Candidate& loop, tree structure, std::vector<MemberUpdate>& updates) {
  std::set<tree> seen;
  for (gimple* statement : loop.statements()) {
    for (tree name : operand_names(statement, SSA_OP_DEF)) {
      tree variable = SSA_NAME_VAR(name);
      if (variable == NULL_TREE || whole_of(variable) != structure || !seen.insert(variable).second)
        continue;
      const std::optional<MemberUpdate> update = update_in_register(loop, variable);
      if (!update) return false;
      updates.push_back(*update);
    }
  }
  return true;
}

bool add_memory(const Candidate& loop, const Object& structure,
                std::vector<MemberUpdate>& updates) {
  std::vector<Index> accesses;
  std::ranges::copy_if(loop.references(), std::back_inserter(accesses),
                       [&](Index at) { return object_of(loop, loop.reference(at)) == structure; });
  for (const Index write : accesses) {
    tree place = loop.reference(write).operand;
    if (!loop.reference(write).is_write) continue;
    const std::optional<Operator> update = loop.role(write).update;
    if (place == NULL_TREE || !update || !byte_range_of(place) ||
        contains_bitfld_component_ref_p(place))
      return false;
    MemberUpdate member{place, *update, UpdateHazard::nothing};
    for (const Index other : accesses) {
      tree operand = loop.reference(other).operand;
      if (operand != NULL_TREE && !refs_may_alias_p(place, operand, false)) continue;
      if (operand == NULL_TREE || !is_same_place(place, operand) ||
          !types_compatible_p(TREE_TYPE(place), TREE_TYPE(operand)) ||
          (!loop.role(other).is_reread && loop.role(other).update != update))
        return false;
      member.hazard = std::max(member.hazard, loop.role(other).hazard);
    }
    const auto is_known = [&](const MemberUpdate& known) {
      return is_same_place(known.place, place);
    };
    if (std::ranges::none_of(updates, is_known)) updates.push_back(member);
  }
  return true;
}

}  // namespace

std::vector<MemberUpdate> find_member_updates(const Candidate& loop, const Object& structure) {
  std::vector<MemberUpdate> updates;
  const auto has_reduction = [](const MemberUpdate& one) {
    tree type = TREE_TYPE(one.place);
    return (TREE_CODE(type) == INTEGER_TYPE || TREE_CODE(type) == REAL_TYPE) &&
           !traps_on_overflow(type) &&
           (one.update == Operator::add || one.update == Operator::multiply ||
            one.update == Operator::min || one.update == Operator::max);
  };
  const bool is_found =
      add_registers(loop, structure.decl, updates) && add_memory(loop, structure, updates);
  return is_found && std::ranges::all_of(updates, has_reduction) ? updates
                                                                 : std::vector<MemberUpdate>();
}

}  // namespace tbda::plugin::openmp

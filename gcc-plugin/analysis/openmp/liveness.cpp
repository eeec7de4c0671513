// Registers and memory are asked the same three questions about paths, with their own notions of
// what reads and what sets. Nothing has been propagated yet, so each use of an SSA name is a read
// of its variable in the source, and each definition a write.
#include "gcc-plugin/analysis/openmp/liveness.h"

#include "gcc-plugin/analysis/values.h"
#include "gcc-plugin/analysis/variables.h"
#include "gcc-plugin/analysis/walks.h"

namespace tbda::plugin::openmp {
namespace {

using Test = std::function<bool(gimple*)>;

/// Whether a path leads from the start of one of the blocks to a statement that `is_goal`, or to
/// the end of the block `last`, without passing a statement that `sets`.
bool has_path(std::vector<basic_block> pending, const Test& is_goal, const Test& sets,
              const std::function<bool(edge)>& may_take, basic_block last = nullptr) {
  for (std::unordered_set<basic_block> visited; !pending.empty();) {
    basic_block block = pending.back();
    pending.pop_back();
    if (block->index == EXIT_BLOCK || !visited.insert(block).second) continue;
    const std::vector<gimple*> statements = statements_of(block);
    const auto first = std::ranges::find_if(
        statements, [&](gimple* statement) { return is_goal(statement) || sets(statement); });
    if (first != statements.end()) {
      if (is_goal(*first)) return true;
      continue;
    }
    if (block == last) return true;
    for (edge jump : block->succs) {
      if (may_take(jump)) pending.push_back(jump->dest);
    }
  }
  return false;
}

Flow flow_of(const Candidate& loop, tree decl, const Test& reads_within, const Test& reads_later,
             const Test& sets) {
  class loop* natural = loop.natural();
  const auto stays = [&](edge jump) { return loop.contains(jump->dest); };
  std::vector<basic_block> exits;
  for (basic_block block : loop.blocks()) {
    for (edge jump : block->succs) {
      if (!stays(jump)) exits.push_back(jump->dest);
    }
  }
  const auto never = [](gimple*) { return false; };
  // A later invocation of the loop itself reads and sets only its threads' copies, unless its
  // counter goes on from where it is.
  const auto reads_original = [&](gimple* statement) {
    return loop.contains(statement) ? loop.resumes(decl) : reads_later(statement);
  };
  const auto sets_original = [&](gimple* statement) {
    return !loop.contains(statement) && sets(statement);
  };
  return {has_path({natural->header}, reads_within, sets, stays),
          !has_path({natural->header}, never, sets, stays, natural->latch),
          has_path(exits, reads_original, sets_original, [](edge) { return true; })};
}

/// Whether the statement gives the elements of a Fortran array to another descriptor, as
/// MOVE_ALLOC does. A later invocation of the loop may then read them under that name.
bool hands_on_elements(const Candidate& loop, gimple* statement, const Object& array) {
  if (array.kind != Object::Kind::described || !gimple_assign_load_p(statement)) return false;
  tree place = gimple_assign_rhs1(statement);
  if (object_at(loop, build_fold_addr_expr(place)).decl != array.decl) return false;
  tree result = gimple_assign_lhs(statement);
  if (TREE_CODE(result) != SSA_NAME) return true;

  // The other descriptor may have been split into registers.
  bool is_kept = false;
  const auto copies_of = [&](tree name) {
    std::vector<tree> copies;
    for (gimple* user : users_of(name)) {
      is_kept |=
          gimple_assign_single_p(user) && gimple_store_p(user) && gimple_assign_rhs1(user) == name;
      if (gimple_assign_ssa_name_copy_p(user) || gimple_assign_cast_p(user))
        copies.push_back(gimple_assign_lhs(user));
    }
    return copies;
  };
  flood(result, copies_of, [&](tree name) {
    const bool is_pointer = POINTER_TYPE_P(TREE_TYPE(name));
    is_kept |= is_pointer && is_users_variable(SSA_NAME_VAR(name));
    return is_pointer;
  });
  return is_kept;
}

}  // namespace

Flow register_flow(const Candidate& loop, tree variable) {
  const auto has_operand = [&](int role) {
    return [=](gimple* statement) {
      return std::ranges::any_of(operand_names(statement, role),
                                 [&](tree name) { return SSA_NAME_VAR(name) == variable; });
    };
  };
  Flow flow = flow_of(loop, whole_of(variable), has_operand(SSA_OP_USE), has_operand(SSA_OP_USE),
                      has_operand(SSA_OP_DEF));
  // Merging blocks may have left a use in a PHI node of another variable.
  for (basic_block block : all_blocks()) {
    for (gphi* phi : phis_of(block)) {
      if (SSA_NAME_VAR(gimple_phi_result(phi)) == variable) continue;
      for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i) {
        tree value = gimple_phi_arg_def(phi, i);
        if (TREE_CODE(value) != SSA_NAME || SSA_NAME_VAR(value) != variable) continue;
        (loop.contains(block) ? flow.is_exposed : flow.is_live_out) = true;
      }
    }
  }
  return flow;
}

Flow memory_flow(const Candidate& loop, const Object& object) {
  const bool has_place = TREE_CODE(object.pointer) == ADDR_EXPR;
  ao_ref memory;
  if (has_place) {
    ao_ref_init(&memory, TREE_OPERAND(object.pointer, 0));
  } else {
    ao_ref_init_from_ptr_and_size(&memory, object.pointer, NULL_TREE);
  }
  const auto is_object = [&](tree address) { return object_at(loop, address) == object; };
  const auto reads_within = [&](gimple* statement) {
    if (gimple_assign_load_p(statement)) {
      return is_object(build_fold_addr_expr(gimple_assign_rhs1(statement)));
    }
    for (unsigned i = 0; is_gimple_call(statement) && i < gimple_call_num_args(statement); ++i) {
      if (is_object(gimple_call_arg(statement, i))) return true;
    }
    return false;
  };
  const auto sets = [&](gimple* statement) {
    if (!gimple_assign_single_p(statement) || !gimple_store_p(statement)) return false;
    tree place = gimple_assign_lhs(statement);
    return object.kind != Object::Kind::described && is_object(build_fold_addr_expr(place)) &&
           int_size_in_bytes(TREE_TYPE(place)) == int_size_in_bytes(object.type()) &&
           int_size_in_bytes(object.type()) > 0;
  };
  const auto reads_later = [&](gimple* statement) {
    return gimple_vuse(statement) != NULL_TREE && !gimple_clobber_p(statement) &&
           (is_a<gasm*>(statement) || ref_maybe_used_by_stmt_p(statement, &memory, false) ||
            hands_on_elements(loop, statement, object));
  };
  Flow flow = flow_of(loop, object.decl, reads_within, reads_later, sets);
  flow.is_live_out |= object.is_permanent();
  return flow;
}

bool is_used_outside(const Candidate& loop, tree name) {
  return std::ranges::any_of(users_of(name), [&](gimple* user) { return loop.is_beyond(user); });
}

}  // namespace tbda::plugin::openmp

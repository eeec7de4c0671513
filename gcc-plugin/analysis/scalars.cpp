// Nothing has been propagated yet, so each use of an SSA name is a read in the source, each
// definition a write, and the names that PHI nodes join are one variable and never live at once.
#include "gcc-plugin/analysis/scalars.h"

#include "gcc-plugin/analysis/variables.h"
#include "gcc-plugin/analysis/walks.h"

namespace tbda::plugin {
namespace {

/// The arguments of the PHI node that defines `name`, if one does.
std::vector<tree> merged_into(tree name) {
  std::vector<tree> names;
  auto* phi = dyn_cast<gphi*>(SSA_NAME_DEF_STMT(name));
  for (unsigned i = 0; phi != nullptr && i < gimple_phi_num_args(phi); ++i) {
    tree argument = gimple_phi_arg_def(phi, i);
    if (TREE_CODE(argument) == SSA_NAME) names.push_back(argument);
  }
  return names;
}

/// The results of the PHI nodes that `name` is an argument of.
std::vector<tree> merges_of(tree name) {
  std::vector<tree> names;
  for (gimple* user : users_of(name)) {
    if (auto* phi = dyn_cast<gphi*>(user)) names.push_back(gimple_phi_result(phi));
  }
  return names;
}

}  // namespace

Scalars::Scalars(const LoopTree& loops, const Inductions& inductions)
    : loops_(loops), inductions_(inductions) {
  if (loops.loops().empty()) return;
  for (basic_block block : all_blocks()) {
    for (gphi* phi : phis_of(block)) {
      const std::vector<tree> arguments = merged_into(gimple_phi_result(phi));
      const auto leaves = [&](tree name) { return leaves_loop(name, block); };
      if (may_carry(phi) || std::any_of(arguments.begin(), arguments.end(), leaves)) watch(phi);
    }
  }
  for (gimple* statement : all_statements()) {
    for (tree name : watched_uses(statement)) follow(name);
  }
}

std::vector<Reference> Scalars::reads(gimple* statement) const {
  std::vector<Reference> references;
  for (tree name : watched_uses(statement)) references.push_back(reference(statement, name, false));
  return references;
}

std::vector<Reference> Scalars::writes(gimple* statement) const {
  std::vector<Reference> references;
  for (tree name : operand_names(statement, SSA_OP_DEF)) {
    if (reaching_.contains(name)) references.push_back(reference(statement, name, true));
  }
  return references;
}

bool Scalars::may_carry(gphi* phi) const {
  if (inductions_.is_stepped(gimple_phi_result(phi))) return false;
  // Where a jump enters a loop in the middle, the iterations' values can meet anywhere in it.
  basic_block block = gimple_bb(phi);
  return loops_.loop_of(phi) != none &&
         (block->loop_father->header == block || (block->flags & BB_IRREDUCIBLE_LOOP) != 0);
}

bool Scalars::leaves_loop(tree name, basic_block use) const {
  if (SSA_NAME_IS_DEFAULT_DEF(name) || !is_users_variable(SSA_NAME_VAR(name))) return false;
  Index loop = loops_.loop_of(SSA_NAME_DEF_STMT(name));
  // The final value of an induction variable needs no run to be known.
  if (inductions_.is_stepped(name)) loop = loops_.parent(loop);
  return !loops_.contains(loop, use);
}

void Scalars::watch(gphi* phi) {
  flood(gimple_phi_result(phi), merges_of, [&](tree name) { return watched_.insert(name).second; });
}

std::vector<tree> Scalars::watched_uses(gimple* statement) const {
  if (gimple_clobber_p(statement)) return {};
  std::vector<tree> names = operand_names(statement, SSA_OP_USE);
  std::erase_if(names, [&](tree name) {
    return !watched_.contains(name) && !leaves_loop(name, gimple_bb(statement));
  });
  return names;
}

void Scalars::follow(tree name) {
  flood(name, merged_into, [&](tree source) { return reaching_.insert(source).second; });
  if (slots_.contains(name)) return;
  const auto versions = [](tree version) {
    std::vector<tree> names = merged_into(version);
    for (tree merge : merges_of(version)) names.push_back(merge);
    return names;
  };
  flood(name, versions, [&](tree version) { return slots_.emplace(version, slot_count_).second; });
  ++slot_count_;
}

Reference Scalars::reference(gimple* statement, tree name, bool is_write) const {
  tree result = is_gimple_assign(statement) ? gimple_assign_lhs(statement) : NULL_TREE;
  return {.statement = statement,
          .is_write = is_write,
          .operand = name,
          .size = TYPE_SIZE_UNIT(TREE_TYPE(name)),
          .variable = register_variable(name),
          .slot = slots_.at(name),
          .is_step = inductions_.is_stepped(name) && inductions_.is_stepped(result) &&
                     loops_.loop_of(statement) == loops_.loop_of(SSA_NAME_DEF_STMT(name)),
          .is_after = is_write && is_gimple_call(statement)};
}

}  // namespace tbda::plugin

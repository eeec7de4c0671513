// A loop may use a pointer only under a condition, and elsewhere it may be unset or freed. A patch
// can look at it ahead of the loop if the function has done so already:
//
//   for (i = 0; i < n; i++) s->force[i] = 0;             a sighting of s->force, if 0 < n
//   sort_into_cells(s);                                  which holds unless this frees it
//   for (...) if (r < cutoff) s->force[j] -= f;
#include "gcc-plugin/analysis/openmp/sightings.h"

#include "gcc-plugin/analysis/memory.h"
#include "gcc-plugin/analysis/program/pointer_flow.h"
#include "gcc-plugin/analysis/values.h"
#include "gcc-plugin/analysis/variables.h"
#include "gcc-plugin/analysis/walks.h"

namespace tbda::plugin::openmp {
namespace {

using format::Sighting;

/// With what may run between the statement and the loop. A null statement is the function's entry.
Sighting sighting_at(const Candidate& loop, gimple* seen, basic_block start) {
  const Operations& operations = loop.function().operations;
  std::unordered_set<gimple*> between;
  std::unordered_set<basic_block> visited;
  for (std::vector<basic_block> pending{loop.entry()->src}; !pending.empty();) {
    basic_block block = pending.back();
    pending.pop_back();
    if (block->index == ENTRY_BLOCK || !visited.insert(block).second) continue;
    const std::vector<gimple*> statements = statements_of(block);
    const auto own = std::ranges::find(statements, seen);
    between.insert(own != statements.end() ? own + 1 : statements.begin(), statements.end());
    if (block == start) continue;
    for (edge jump : block->preds) pending.push_back(jump->src);
  }
  Sighting sighting;
  for (Index index = 0; index < operations.calls.size(); ++index) {
    if (between.contains(operations.calls[index])) sighting.calls.push_back(index);
  }
  for (Index index = 0; index < operations.references.size(); ++index) {
    const Reference& reference = operations.references[index];
    if (reference.is_release && between.contains(reference.statement))
      sighting.releases.push_back(index);
  }
  // These take memory away too.
  sighting.may_move = std::ranges::any_of(between, [](gimple* statement) {
    const std::string_view callee = callee_name(statement);
    return callee.starts_with("realloc") || callee == "munmap" || callee == "mremap" ||
           callee == "mprotect";
  });
  return sighting;
}

bool dominates_loop(basic_block block, const Candidate& loop) {
  return dominated_by_p(CDI_DOMINATORS, loop.entry()->src, block);
}

bool may_change(class loop* earlier, tree place) {
  const Override use_types = aliasing_as_optimised();
  return std::ranges::any_of(statements_of_loop(earlier), [&](gimple* statement) {
    return gimple_vdef(statement) != NULL_TREE && stmt_may_clobber_ref_p(statement, place, true);
  });
}

/// Whether it is the same in each iteration, and so is still that after the last.
bool is_invariant_in(class loop* earlier, tree value) {
  if (TREE_CODE(value) != SSA_NAME || !is_defined_in(earlier, value)) return true;
  gimple* definition = SSA_NAME_DEF_STMT(value);
  return is_gimple_assign(definition) &&
         !(gimple_assign_load_p(definition) &&
           may_change(earlier, gimple_assign_rhs1(definition))) &&
         std::ranges::all_of(operand_names(definition, SSA_OP_USE),
                             [&](tree name) { return is_invariant_in(earlier, name); });
}

/// Source for the test by which an earlier loop starts its first iteration.
std::optional<std::string> test_for_entering(class loop* earlier, const Speller& speller) {
  auto* test = safe_dyn_cast<gcond*>(last_statement(earlier->header));
  edge exit = single_exit(earlier);
  if (test == nullptr || exit == nullptr || exit->src != earlier->header ||
      (exit->flags & EDGE_FALSE_VALUE) == 0 || gimple_cond_code(test) != LT_EXPR)
    return std::nullopt;
  auto* counter = TREE_CODE(gimple_cond_lhs(test)) == SSA_NAME
                      ? dyn_cast<gphi*>(SSA_NAME_DEF_STMT(gimple_cond_lhs(test)))
                      : nullptr;
  if (counter == nullptr || gimple_bb(counter) != earlier->header ||
      !integer_zerop(copied_value(PHI_ARG_DEF_FROM_EDGE(counter, loop_preheader_edge(earlier)))))
    return std::nullopt;
  tree limit = gimple_cond_rhs(test);
  if (TREE_CODE(limit) == INTEGER_CST)
    return tree_int_cst_sgn(limit) > 0 ? std::optional("") : std::nullopt;
  const std::optional<Spelled> spelled =
      is_invariant_in(earlier, limit) ? speller.value(limit) : std::nullopt;
  return spelled ? std::optional(spelled->text + " > 0") : std::nullopt;
}

bool may_precede(gimple* statement, const Candidate& loop) {
  basic_block block = gimple_bb(statement);
  return block == loop.natural()->header || dominates_loop(block, loop) ||
         (loop_outer(block->loop_father) != nullptr &&
          dominates_loop(block->loop_father->header, loop));
}

/// Of a load that is sure to have run when the loop starts, or is in each iteration of an earlier
/// loop. The header's own test counts too.
std::optional<Sighting> sighting_of_load(const Candidate& loop, const Speller& speller,
                                         gimple* load) {
  basic_block block = gimple_bb(load);
  if (block == loop.natural()->header && !lang_GNU_Fortran()) return Sighting();
  if (loop.contains(block)) return std::nullopt;
  if (dominates_loop(block, loop)) return sighting_at(loop, load, block);
  class loop* earlier = block->loop_father;
  if (earlier->latch == nullptr || loop_outer(earlier) == nullptr ||
      flow_bb_inside_loop_p(earlier, loop.natural()->header) ||
      !dominates_loop(earlier->header, loop) ||
      !dominated_by_p(CDI_DOMINATORS, earlier->latch, block))
    return std::nullopt;
  const std::optional<std::string> test = test_for_entering(earlier, speller);
  if (!test || !is_invariant_in(earlier, gimple_assign_lhs(load))) return std::nullopt;
  Sighting sighting = sighting_at(loop, nullptr, loop_preheader_edge(earlier)->src);
  sighting.test = *test;
  return sighting;
}

bool is_in_librarys_destructor(gimple* statement) {
  const std::vector<tree> callees = inlined_functions(statement);
  return !callees.empty() && DECL_CXX_DESTRUCTOR_P(callees.back()) &&
         DECL_IN_SYSTEM_HEADER(callees.back());
}

}  // namespace

std::optional<Sighting> Sightings::of_variable(tree pointer) const {
  if (TREE_CODE(pointer) != SSA_NAME) return std::nullopt;
  if (SSA_NAME_IS_DEFAULT_DEF(pointer)) {
    if (TREE_CODE(SSA_NAME_VAR(pointer)) != PARM_DECL) return std::nullopt;
    return sighting_at(loop_, nullptr, nullptr);
  }
  gimple* definition = SSA_NAME_DEF_STMT(pointer);
  if (is_a<gphi*>(definition)) return std::nullopt;
  return sighting_at(loop_, definition, gimple_bb(definition));
}

const std::vector<Sightings::Load>& Sightings::earlier_loads() {
  if (earlier_loads_) return *earlier_loads_;
  std::vector<Load> loads;
  for (gimple* statement : all_statements()) {
    if (!gimple_assign_load_p(statement) || !may_precede(statement, loop_)) continue;
    if (const std::optional<Spelled> place = speller_.value(gimple_assign_rhs1(statement)))
      loads.push_back({statement, place->container.empty() ? place->text : place->container});
  }
  return earlier_loads_.emplace(std::move(loads));
}

std::optional<Sighting> Sightings::best_of(const std::function<bool(const Load&)>& is_wanted) {
  const auto burden = [](const Sighting& one) {
    return std::tuple(one.may_move, one.calls.size() + one.releases.size(), one.test.size());
  };
  std::optional<Sighting> best;
  // The later ones have less behind them.
  for (auto load = earlier_loads().rbegin(); load != earlier_loads().rend() && best != Sighting();
       ++load) {
    const std::optional<Sighting> own =
        is_wanted(*load) ? sighting_of_load(loop_, speller_, load->statement) : std::nullopt;
    if (own && (!best || burden(*own) < burden(*best))) best = own;
  }
  return best;
}

std::optional<Sighting> Sightings::of_path(const std::string& path) {
  return best_of([&](const Load& load) {
    return load.place == path && speller_.is_unchanged(load.statement);
  });
}

std::optional<std::string> Sightings::test_for_reading(const std::string& path) {
  const std::string_view mark = lang_GNU_Fortran() ? "%" : "->";
  const std::size_t last = path.rfind(mark);
  if (last == std::string::npos || path.find_first_of("*[") != std::string::npos)
    return std::nullopt;
  const std::string holder = path.substr(0, last + mark.size());
  const auto [found, is_new] = tests_.try_emplace(holder);
  if (!is_new) return found->second;
  const std::optional<Sighting> sighting =
      best_of([&](const Load& load) { return load.place.starts_with(holder); });
  if (sighting && *sighting == Sighting{sighting->test}) found->second = sighting->test;
  return found->second;
}

bool is_only_freed_outside(const Candidate& loop, tree pointer) {
  tree allocated = copied_value(pointer);
  if (TREE_CODE(allocated) != SSA_NAME || !is_malloc(SSA_NAME_DEF_STMT(allocated)) ||
      callee_name(SSA_NAME_DEF_STMT(allocated)).starts_with("realloc"))
    return false;
  const auto releases = [&](gimple* statement) {
    return std::ranges::any_of(loop.function().operations.references, [&](const Reference& one) {
      return one.statement == statement && one.is_release;
    });
  };
  bool is_kept = false;
  const auto copies_of = [&](tree name) {
    std::vector<tree> copies;
    for (gimple* user : users_of(name)) {
      if (loop.contains(user) || is_a<gcond*>(user) || releases(user)) continue;
      const bool is_copy =
          gimple_assign_ssa_name_copy_p(user) ||
          (gimple_assign_cast_p(user) && POINTER_TYPE_P(TREE_TYPE(gimple_assign_lhs(user))));
      is_kept |= !is_copy;
      if (is_copy) copies.push_back(gimple_assign_lhs(user));
    }
    return copies;
  };
  // Another variable with the same value would be another array to the loop.
  flood(allocated, copies_of, [&](tree name) {
    is_kept |= name != pointer && std::ranges::any_of(users_of(name), [&](gimple* user) {
                 return loop.contains(user);
               });
    return true;
  });
  return !is_kept;
}

bool is_only_sized_outside(const Candidate& loop, tree vector) {
  const auto keeps_to_itself = [](tree method) {
    const std::string_view name = name_of(method);
    return DECL_IN_SYSTEM_HEADER(method) &&
           (DECL_CXX_CONSTRUCTOR_P(method) || DECL_CXX_DESTRUCTOR_P(method) || name == "resize" ||
            name == "reserve" || name == "assign");
  };
  return !is_global_var(vector) && std::ranges::all_of(all_statements(), [&](gimple* statement) {
    int mentions = 0;
    for_each_variable(statement, [&](tree decl) { mentions += decl == vector ? 1 : 0; });
    if (mentions == 0 || loop.contains(statement) || gimple_clobber_p(statement) ||
        is_in_librarys_destructor(statement))
      return true;
    if (!is_gimple_call(statement))
      return gimple_store_p(statement) && integer_zerop(gimple_assign_rhs1(statement));
    tree method = gimple_call_fndecl(statement);
    if (method == NULL_TREE || mentions > 1 || !keeps_to_itself(method) ||
        target_of(gimple_call_arg(statement, 0)) != vector)
      return false;
    // A vector that is moved from brings elements to which pointers may lead.
    return std::ranges::none_of(
        std::span(gimple_call_arg_ptr(statement, 0), gimple_call_num_args(statement)).subspan(1),
        [](tree argument) {
          tree type = TREE_TYPE(argument);
          return POINTER_TYPE_P(type) && is_library_class(TREE_TYPE(type), "vector");
        });
  });
}

}  // namespace tbda::plugin::openmp

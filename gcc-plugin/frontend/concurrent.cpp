#include "gcc-plugin/frontend/concurrent.h"

namespace tbda::plugin {
namespace {

std::map<location_t, ConcurrentNest> concurrent_nests;  // of the whole unit

/// gfortran's name for the count of an ordinary loop, which passes no value between iterations.
void name_as_count(tree variable) {
  DECL_NAME(variable) = get_identifier(("countm1." + std::to_string(DECL_UID(variable))).c_str());
}

}  // namespace

bool is_concurrent(tree loop) {
  tree test = expr_first(LOOP_EXPR_BODY(loop));
  return test != NULL_TREE && TREE_CODE(test) == COND_EXPR &&
         TREE_CODE(COND_EXPR_COND(test)) == ANNOTATE_EXPR;
}

void note_concurrent_nest(location_t construct, const std::vector<tree>& loops) {
  ConcurrentNest nest;
  for (tree loop : loops) {
    // From the end: the count, perhaps the place in the mask, and the index.
    tree_stmt_iterator at = tsi_last(LOOP_EXPR_BODY(loop));
    const auto stepped = [&] {
      const bool is_step = !tsi_end_p(at) && TREE_CODE(tsi_stmt(at)) == MODIFY_EXPR;
      return is_step && VAR_P(TREE_OPERAND(tsi_stmt(at), 0)) ? TREE_OPERAND(tsi_stmt(at), 0)
                                                             : NULL_TREE;
    };
    tree count = stepped();
    if (count == NULL_TREE) return;
    tsi_prev(&at);
    tree index = stepped();
    if (index == NULL_TREE) return;
    tsi_prev(&at);
    // An index of the user's may have that name too.
    if (tree before = stepped();
        before != NULL_TREE && DECL_ARTIFICIAL(before) && name_of(index).starts_with("mi.")) {
      name_as_count(std::exchange(index, before));
    }
    name_as_count(count);
    if (nest.indices.empty()) nest.count = name_of(count);
    nest.indices.emplace_back(name_of(index));
    nest.kinds.push_back(int_size_in_bytes(TREE_TYPE(index)));
  }
  concurrent_nests[get_pure_location(construct)] = std::move(nest);
}

const ConcurrentNest* concurrent_nest_at(location_t loop) {
  const auto found = concurrent_nests.find(get_pure_location(loop));
  return found != concurrent_nests.end() ? &found->second : nullptr;
}

bool is_count(tree variable) {
  return VAR_P(variable) &&
         (name_of(variable).starts_with("count.") || name_of(variable).starts_with("countm1."));
}

}  // namespace tbda::plugin

#include "gcc-plugin/transform/schedule/distribution.h"

namespace tbda::plugin::schedule {
namespace {

constexpr const char* new_code_mark = "tbda new code";  // no source can spell it

int distributes_otherwise = 0;

/// By what the generator has told GCC of it, which also survives inlining.
bool is_generated(class loop* loop) {
  return loop->safelen == 1 || (loop->safelen == INT_MAX && loop->unroll == 1);
}

}  // namespace

void mark_as_new_code(tree function) {
  DECL_ATTRIBUTES(function) =
      tree_cons(get_identifier(new_code_mark), NULL_TREE, DECL_ATTRIBUTES(function));
}

void suspend_distribution() {
  distributes_otherwise = flag_tree_loop_distribution;
  if (lookup_attribute(new_code_mark, DECL_ATTRIBUTES(current_function_decl)) != NULL_TREE ||
      std::ranges::any_of(innermost_loops(), is_generated))
    flag_tree_loop_distribution = 0;
}

void resume_distribution() { flag_tree_loop_distribution = distributes_otherwise; }

}  // namespace tbda::plugin::schedule

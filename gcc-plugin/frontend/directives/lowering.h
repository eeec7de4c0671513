// Lowers the constructs of one function, the inner ones first. A construct's code then names the
// originals of its own variables, which the construct around it may replace by copies in turn.
#pragma once

#include "gcc-plugin/frontend/directives/environment.h"
#include "gcc-plugin/frontend/directives/nest.h"
#include "gcc-plugin/frontend/directives/syntax.h"

namespace tbda::plugin::directives {

class Lowering {
 public:
  void lower_within(tree* code) { walk_tree(code, visit, this, &seen_); }

 private:
  /// What the outer parts of a combined directive hand to the next.
  struct Outer {
    Index directive = none;
    std::vector<tree> clauses = {};
    std::optional<tree_code> division = {};  // the part that divides the loop
  };

  /// The construct that is being lowered.
  struct Part {
    tree construct;
    Index directive;
    std::vector<tree> clauses;  // with those that were handed down
    std::optional<tree_code> division;
    bool is_combined;  // another part follows
    Block block;

    tree_code code() const { return TREE_CODE(construct); }
    format::Directive& note() const { return directive_at(directive).note; }
    bool has(omp_clause_code code) const { return find_clause(clauses, code) != NULL_TREE; }
  };

  // lowering.cpp
  static tree visit(tree* node, int* goes_below, void* lowering);
  static tree lower_call(tree code);
  tree lower(tree construct);
  Part begin_part(tree construct);
  tree lowered_body(const Part& part, tree_code as);

  // teams.cpp
  void lower_team(Part& part);
  void hand_down(Part& part, bool is_all);
  static bool is_real_league(const std::vector<tree>& clauses);
  bool has_league() const;
  static tree threads_of(const Part& part);

  // work_sharing.cpp
  static void begin_share(const Part& part, Block& block, tree count, tree total, tree chunk,
                          abi::Word flags);
  static void end_share(Part& part, const Copies& copies, bool has_barrier);
  void lower_shared_block(Part& part);
  std::optional<tree_code> division_by(const Part& part) const;
  void lower_loop(Part& part);
  static Mentions mentions_of(const Part& part, tree body);
  static void add_counters(Part& part, const Nest& nest);
  static void keep_last_values_in_order(const Part& part, const Nest& nest);
  static void share_out(Part& part, Nest& nest);
  static tree known_total(const Part& part, const Nest& nest);
  static void finish_alone(Part& part, const Nest& nest, const Copies& copies);

  // tasks.cpp
  void note_shared_stand_in(Part& part, tree body) const;
  static tree in_task_group(const Part& part, tree code);
  static tree between(abi::Step begin, tree code, abi::Step end, location_t location);
  void lower_task_loop(Part& part, Nest& nest, tree body);
  static tree task_flags(const Part& part);
  void lower_task(Part& part);
  static tree add_task(const Part& part, const std::vector<tree>& clauses, tree body, tree flags,
                       Block& block);
  static tree dependence(const Part& part, tree clause, Block& block);

  // blocks.cpp
  tree lower_block(tree construct);
  void lower_ordered(tree construct, Block& block);
  std::optional<std::int64_t> distance_of(tree entry, int level) const;

  Environment environment_;
  Outer outer_;
  std::vector<const Nest*> nests_;
  hash_set<tree> seen_;
};

}  // namespace tbda::plugin::directives

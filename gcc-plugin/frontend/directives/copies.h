// The private copies that a construct's data-sharing clauses ask for.
#pragma once

#include "gcc-plugin/frontend/directives/trees.h"

namespace tbda::plugin::directives {

/// The variable of a data-sharing clause, also where that names a section of it. Null for another
/// clause.
tree variable_of(tree clause);

/// Whether the clause gives the construct a variable of its own.
bool makes_copy(tree clause);

/// `reduction(task, …)`
bool is_task_reduction(tree clause);

/// Whether the construct's code and its tasks use one variable for all the copies of this clause.
bool has_stand_in(tree clause);

/// Ends a `taskgroup` with these clauses.
void end_task_reductions(const std::vector<tree>& clauses, Block& block);

/// One that the source does not spell out.
tree implicit_clause(omp_clause_code code, tree variable);

/// Where the variable's value is, behind a reference or a dummy argument.
tree storage_of(tree variable);

class Copies {
 public:
  /// Adds their declarations and initialisation to the block, and the clauses to the directive's
  /// note. `code` is what will use them.
  Copies(const std::vector<tree>& clauses, Index directive, const Mentions& code, Block& block);

  /// The code with copies in the place of the originals.
  tree apply(tree code) const { return substitute(code, replacements_); }

  /// Whether some thread could write an original before another has read it.
  bool needs_barrier() const { return needs_barrier_; }
  bool has_reductions() const;
  bool has_last_values() const;

  /// Lets the tasks of one thread use the same copies.
  void share_among_tasks(Block& block);

  // In this order.
  /// After a loop with so many logical iterations, or null if that is not known.
  void test_steps(Block& block, tree total) const;
  void copy_out(Block& block, tree is_last) const;
  void combine(Block& block, bool is_shared) const;
  void destroy(Block& block) const;

 private:
  struct Copy {
    tree variable;
    tree start = NULL_TREE;  // the clauses that give it its first value, and take its last
    tree finish = NULL_TREE;
    tree original = NULL_TREE;
    tree storage = NULL_TREE;
    tree is_present = NULL_TREE;  // of an optional argument
    Index clause = 0;             // in the note
    bool is_in_memory = false;
    bool is_watched = false;
    bool loses_value = false;  // the construct writes it, and the original stays as it was
  };

  /// Of a clause that needs no copy.
  struct Original {
    tree clause;
    Index number;                  // in the note
    tree first_value = NULL_TREE;  // of a `linear` variable
    tree step = NULL_TREE;
  };

  format::Directive& noted() const { return directive_at(directive_).note; }

  void add_clause(tree clause, const Mentions& code, Block& block);
  void use_original(Original original, const Mentions& code, Block& block);
  void stand_in(tree place, abi::StandIn purpose, Block& block);
  void note_shared_heap_storage(tree variable) const;
  bool watches_updates(tree clause, tree place) const;
  tree watch_note(tree place, tree size, Index clause) const;
  void declare(Copy& copy, Block& block);
  void declare_section(Copy& copy, Block& block);
  void initialise(const Copy& copy, Block& block);
  void watch(Copy& copy, const Mentions& code, Block& block) const;

  /// Calls `visit(own, original)` for the copy, or for each element of a section.
  static void for_each_part(const Copy& copy, Block& block,
                            const std::function<void(tree, tree)>& visit);
  tree declared_step(const Copy& copy, tree step, tree own, tree original) const;

  Index directive_;
  std::vector<Copy> copies_;
  std::vector<Original> originals_;
  std::size_t stand_ins_ = 0;
  Replacements replacements_;
  bool needs_barrier_ = false;
};

/// Gives each thread's variables in these clauses the values of the first thread's.
void broadcast(const std::vector<tree>& clauses, omp_clause_code code, Index directive,
               Block& block);

}  // namespace tbda::plugin::directives

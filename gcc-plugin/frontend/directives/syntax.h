// Reading constructs and their clauses.
#pragma once

#include "gcc-plugin/frontend/directives/copies.h"

namespace tbda::plugin::directives {

bool is_loop_construct(tree node);
bool is_construct(tree node);

/// The front ends have made calls of libgomp for `barrier`, `taskwait` and cancellation.
bool is_directive_call(tree node);

/// The next part of a combined directive, or null.
tree inner_part_of(tree construct);

/// The variables whose originals the inner parts of a combined directive need.
std::unordered_set<tree> named_within(tree construct);

/// Null if the construct has no such clause.
tree operand_of(const std::vector<tree>& clauses, omp_clause_code code);
std::optional<std::uint64_t> constant_in(tree value);
tree choose(tree condition, tree if_true, tree if_false);
void append(std::vector<tree>& clauses, const std::vector<tree>& more);

/// Removes those clauses, and returns them.
std::vector<tree> take_if(std::vector<tree>& clauses, const std::function<bool(tree)>& is_taken);

}  // namespace tbda::plugin::directives

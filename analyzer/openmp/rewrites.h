// The statements around a loop for what no clause can do.
#pragma once

#include <span>

#include "analyzer/openmp/directive.h"
#include "polyhedral/proof/proof.h"

namespace tbda::openmp {

inline bool may_rewrite(const format::OpenMpLoop& loop, Construct construct) {
  return construct == Construct::parallel_for && loop.text.end;
}

void append(Words& lines, const Words& more);

/// Of a new variable like another. A Fortran array is a TARGET, in case the other is.
std::string declaration(const format::LoopVariable& model, const std::string& model_name,
                        const std::string& name, bool is_fortran);

/// The name of such a variable.
std::string stand_in(const std::string& name);

/// Declines if the rewrite has declared that name already, as it may for `a::at` and `b::at`.
void check_new_name(const std::string& name, const std::string& original, const Rewrite& rewrite);

/// Those that the clauses of a loop's `do` copy. Its team must share them, or gfortran would make
/// one that counts an inner or an implied `do` private to the whole team.
std::set<std::string> copied_scalars(const format::OpenMpLoop& loop, const Words& clauses);

/// None without an item.
Words shared_clause(const std::set<std::string>& items);

/// Gives each thread a copy of the structure, and reduces the members that the loop updates.
void reduce_members(const format::LoopVariable& structure, Directive& directive);

/// Lets the threads start with the first one's values of what is `threadprivate`.
void copy_in(const link::ThreadGlobal& global, Directive& directive);

/// Gives the first thread what the last iteration has left in a variable that is `threadprivate`.
void copy_out(const format::LoopVariable& variable, format::Language language,
              Directive& directive);

/// Lets each thread find an extremum and its place, and then picks among those.
void select_in_order(const format::OpenMpLoop& loop, format::Index extremum, Directive& directive);

/// Makes the directive's tests, and that the inspections pass, its only test.
void inspect_indices(std::span<const polyhedral::Inspection> all, Directive& directive);

}  // namespace tbda::openmp

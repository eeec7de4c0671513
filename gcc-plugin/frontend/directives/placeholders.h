// What the lowering of directives leaves in the code for the instrumentation to complete.
#pragma once

#include "gcc-plugin/compat/gcc.h"
#include "runtime/abi/openmp.h"

namespace tbda::plugin::directives {

struct SourceDirective {
  format::Directive note;  // without its places
  location_t location = UNKNOWN_LOCATION;
  bool is_promise = true;  // unlike `target` alone
};

/// Directives are numbered through the unit.
Index add_directive(location_t location);
SourceDirective& directive_at(Index number);
Index directive_count();

/// A call of the runtime's `__tbda_omp_NAME`, with the directive's number and then the arguments as
/// words. Until it is completed it touches no memory, so analyses see the serial form. These names
/// are not the runtime's:
///
///   fork(threads, flags), join()   bracket a parallel region
///   shared(address)                keeps a variable in memory, and outside of the region
///   body()                         starts an iteration of each loop that a directive governs
///   blank(clause)                  a private copy has no value yet
///   lost(clause)                   the original has not got the copy's last value
tree call(std::string_view name, Index directive, std::vector<tree> arguments = {});
tree note(abi::Step step, Index directive, std::vector<tree> operands = {});

struct Placeholder {
  gcall* call;
  std::string_view name;
  Index directive;
};

std::optional<Placeholder> as_placeholder(gimple* statement);

/// The name of a variable that is set once, to its value in the serial form. The instrumentation
/// has the runtime compute it instead.
std::string name_of_own(abi::Own what);
std::optional<abi::Own> own_value_in(tree value);

/// A private copy, or its original, knows of the clauses that name it.
struct ClauseTag {
  Index directive;
  Index clause;
  bool is_original;
  bool operator==(const ClauseTag&) const = default;
};

void add_tag(tree variable, ClauseTag tag);
std::vector<ClauseTag> tags_of(tree variable);

}  // namespace tbda::plugin::directives

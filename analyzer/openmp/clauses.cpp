#include "analyzer/openmp/clauses.h"

#include <fmt/format.h>

#include <algorithm>

#include "analyzer/link/linked_region.h"
#include "analyzer/openmp/formula_text.h"
#include "analyzer/openmp/growing_copies.h"
#include "analyzer/openmp/heap_copies.h"
#include "analyzer/openmp/rewrites.h"

namespace tbda::openmp {
namespace {

using analysis::Class;
using format::Index;
using format::LoopVariable;
using format::none;
using format::Operator;
using format::Use;
using polyhedral::Treatment;
using Kind = polyhedral::Condition::Kind;

void decline_if(const std::string& reason) {
  if (!reason.empty()) throw Declined(reason);
}

std::string operator_in_clause(Operator update, bool is_fortran, bool is_logical) {
  static const std::map<std::string_view, std::string_view> fortran{
      {"&", "iand"}, {"|", "ior"}, {"^", "ieor"}, {"&&", ".and."}, {"||", ".or."}};
  if (is_logical && update == Operator::bit_xor) return ".neqv.";
  const std::string_view name = analysis::name_of(update);
  return std::string(is_fortran && fortran.contains(name) ? fortran.at(name) : name);
}

/// Two colons in a row would be one token.
std::string after_colon(const std::string& text) {
  return text.starts_with(':') ? " " + text : text;
}

/// Whether it may differ between two iterations of the outermost loop.
bool moves_with_loop(const format::Region& model, Index expression) {
  const format::Expression& node = model.expressions[expression];
  return (node.op == format::Opcode::iteration && node.value == 0) ||
         (node.op == format::Opcode::data && node.value > 0) ||
         std::ranges::any_of(node.operands,
                             [&](Index operand) { return moves_with_loop(model, operand); });
}

}  // namespace

Clauses::Clauses(const format::Function& function, Index loop, const analysis::Findings& findings,
                 polyhedral::Proof& proof, Directive& directive)
    : function_(function),
      index_(loop),
      loop_(function.loops[loop].openmp),
      findings_(findings),
      proof_(proof),
      directive_(directive),
      may_rewrite_(may_rewrite(loop_, directive.construct)) {
  for (Index variable = 0; variable < loop_.variables.size(); ++variable) add_variable(variable);
  for (Index array = 0; array < loop_.arrays.size(); ++array) {
    if (loop_.arrays[array].variable == none) add_array(array, nullptr);
  }
  check_prefaces(directive_.rewrite);
  // With a proof the run has nothing to add. A guard, though, may be one that it has refuted.
  if (!proof_.gaps.empty() || !proof_.conditions.empty()) check_against_run();
}

const analysis::Variable* Clauses::observed(const LoopVariable& variable) const {
  const analysis::Variable* found = nullptr;
  for (const analysis::Variable& other : findings_.variables) {
    if (other.name != variable.name || other.is_local || other.callee != nullptr) continue;
    if (found == nullptr || other.kind > found->kind) found = &other;
  }
  return found;
}

void Clauses::add_variable(Index index) {
  const LoopVariable& variable = loop_.variables[index];
  const auto first = std::ranges::find(loop_.arrays, index, &format::LoopArray::variable);
  if (variable.is_threadprivate) return add_threadprivate(variable, first - loop_.arrays.begin());
  const bool is_whole =
      first == loop_.arrays.end() ||
      proof_.arrays[first - loop_.arrays.begin()].treatment == Treatment::scalar_clause;
  if (!variable.members.empty() && variable.no_copy.empty() && may_rewrite_ &&
      loop_.no_model.empty() && is_whole)
    return add_members(variable);
  if (first == loop_.arrays.end()) return add_scalar(variable);
  // Only the members that are in registers give an aggregate a use of its own.
  const bool has_registers = !variable.is_scalar && variable.use != Use::elements;
  if (has_registers) add_scalar(variable);
  for (Index array = 0; array < loop_.arrays.size(); ++array) {
    if (loop_.arrays[array].variable != index) continue;
    const bool has_parts =
        has_registers || std::ranges::count(loop_.arrays, index, &format::LoopArray::variable) > 1;
    if (has_parts && proof_.arrays[array].treatment != Treatment::shared) {
      throw Declined(fmt::format("the parts of {} need different clauses", variable.name));
    }
    add_array(array, &variable);
  }
}

void Clauses::add_array(Index array, const LoopVariable* variable) {
  const polyhedral::ArrayProof& proved = proof_.arrays[array];
  if (proved.treatment == Treatment::shared) return;
  if (proved.treatment == Treatment::unproved)
    return variable != nullptr && !variable->moved_local ? add_as_observed(*variable) : void();
  covered_.merge(names_of(array));
  const std::set<Index> writes(proved.updates.begin(), proved.updates.end());
  if (proved.treatment == Treatment::growing_sum) return add_growing_sum(array, variable, writes);
  for (const format::Block& block : loop_.model.blocks) {
    for (const format::Access& access : block.accesses) {
      if (access.array != array || access.reference == none) continue;
      directive_.atomics_collide |= writes.contains(access.reference) && access.row.empty() &&
                                    !moves_with_loop(loop_.model, access.offset);
    }
  }
  if (proved.treatment == Treatment::inspected) return;
  const format::Handle& handle = loop_.arrays[array].handle;
  if (proved.treatment == Treatment::sum_of_copies)
    return sum_copies(handle, proved.copy, directive_);
  if (proved.treatment == Treatment::heap_copy)
    return copy_scratch(handle, proved.copy, directive_);
  if (variable != nullptr && variable->moved_local) {
    if (std::ranges::count(directive_.unsaved, *variable->moved_local) > 0) return;
    directive_.remarks.push_back(fmt::format("its callee's {} must not be saved", variable->name));
    return directive_.unsaved.push_back(*variable->moved_local);
  }
  if (proved.is_on_heap) move_to_heap(*variable, handle, proved.treatment, directive_);
  if (proved.treatment == Treatment::atomic) return add_atomics(writes);
  if (proved.treatment == Treatment::section_reduction) {
    return add_reduced_item(
        fmt::format("{}[{}:{}]", loop_.arrays[array].pointer, spell_number(proved.first, false),
                    after_colon(spell_number(proved.length, false))),
        proved.update, false);
  }
  if (proved.treatment == Treatment::scalar_clause) return add_scalar(*variable);
  format::LoopVariable copied = *variable;
  if (proved.is_on_heap) copied.copy_precondition.clear();
  if (proved.treatment == Treatment::reduction) return add_reduction(copied, proved.update);
  add_copy(copied, proved.treatment != Treatment::private_copy,
           proved.treatment == Treatment::first_and_last_copy);
}

void Clauses::add_members(const LoopVariable& structure) {
  reserve(structure);
  for (const format::UpdatedMember& member : structure.members) {
    require(member.precondition);
    if (!member.doubt.empty()) proof_.gaps.push_back(member.doubt);
    if (member.update == Operator::min || member.update == Operator::max)
      check_intrinsic(std::string(analysis::name_of(member.update)));
  }
  reduce_members(structure, directive_);
  covered_.insert(structure.name);
}

void Clauses::add_threadprivate(const LoopVariable& variable, Index array) {
  decline_if(variable.no_copy);
  const Treatment treatment = proof_.arrays[array].treatment;
  const bool has_name =
      !variable.item.empty() && (!directive_.is_fortran || !variable.type_keyword.empty());
  const std::set<std::string_view> names = names_of(array);
  bool is_reused = false;
  for (const analysis::Variable& seen : findings_.variables) {
    // A callee's name for it may also be the loop's name for something else.
    if (seen.callee != nullptr ? !names.contains(seen.name) : seen.name != variable.name) continue;
    private_to_threads_.insert(&seen);
    if (treatment != Treatment::unproved || (seen.callee != nullptr && has_name)) continue;
    is_reused = seen.kind == Class::private_only || (has_name && seen.kind > Class::private_only &&
                                                     seen.kind <= Class::firstprivate_lastprivate);
    if (!is_reused) break;
  }
  if (treatment == Treatment::unproved && !is_reused)
    throw Declined(
        fmt::format("{} would have to be threadprivate, which would change what is read from it",
                    variable.name));
  if (has_name && variable.is_live_out) copy_out(variable, function_.language, directive_);
}

std::set<std::string_view> Clauses::names_of(Index array) const {
  std::set<std::string_view> names;
  for (const format::Block& block : loop_.model.blocks) {
    for (const format::Access& access : block.accesses) {
      if (access.array == array && access.reference != none)
        names.insert(function_.references[access.reference].variable);
    }
  }
  return names;
}

void Clauses::add_scalar(const LoopVariable& variable) {
  if (variable.use == Use::elements) return add_as_observed(variable);
  if (variable.extremum != none && may_rewrite_ && loop_.no_model.empty()) {
    decline_if(variable.no_copy);
    covered_.insert(variable.name);
    if (&variable == &loop_.variables[variable.extremum])
      select_in_order(loop_, variable.extremum, directive_);
    return;
  }
  if (variable.use == Use::passed_on) {
    proof_.gaps.push_back(fmt::format("no iteration reads the {} of another", variable.name));
    return add_as_observed(variable);
  }
  const analysis::Variable* seen = observed(variable);
  // In the run a sum of constants is an induction variable, whoever reads it.
  if (!loop_.no_model.empty() && seen != nullptr && !variable.is_structure &&
      (seen->kind == Class::induction ? variable.use == Use::updated : !seen->fits_clause)) {
    throw Declined(fmt::format("a callee or a pointer reaches {}, which a clause would not change",
                               variable.name));
  }
  reserve(variable);
  switch (variable.use) {
    case Use::counter:
      decline_if(variable.no_copy);
      if (variable.is_live_out && variable.is_structure)
        throw Declined("its iterator is read afterwards");
      if (variable.is_live_out) items_["lastprivate("].push_back(variable.item);
      break;
    case Use::stepped:
      decline_if(directive_.construct == Construct::ordered
                     ? "`ordered` cannot step " + variable.name
                     : variable.no_copy);
      linear_.push_back(fmt::format("linear({}:{})", variable.item, after_colon(variable.step)));
      break;
    case Use::updated:
      return add_reduction(variable, variable.update.value());
    case Use::always_set:
      // After no iteration, GCC may copy a thread's variable back all the same.
      return add_copy(variable, variable.is_live_out && !proof_.always_iterates,
                      variable.is_live_out);
    default:
      return add_partly_set(variable);
  }
  covered_.insert(variable.name);
}

void Clauses::add_partly_set(const LoopVariable& variable) {
  const bool is_first = variable.use == Use::passed_on;
  if (!variable.is_live_out) return add_copy(variable, is_first, false);
  if (directive_.construct == Construct::simd) {
    throw Declined(
        fmt::format("GCC's `simd` may lose the value that {} was set to last", variable.name));
  }
  if (variable.no_conditional.empty()) {
    decline_if(variable.no_copy);
    if (is_first) add_copy(variable, true, false);
    items_["lastprivate(conditional:"].push_back(variable.item);
    covered_.insert(variable.name);
    return;
  }
  const analysis::Variable* seen = observed(variable);
  if (seen != nullptr && seen->kind >= Class::conditional_lastprivate)
    throw Declined(variable.no_conditional);
  if (seen == nullptr || seen->kind <= Class::shared) {
    proof_.gaps.push_back(fmt::format("no two iterations set {}", variable.name));
    return;
  }
  proof_.gaps.push_back(
      fmt::format("the last iteration sets {}, or nothing reads it afterwards", variable.name));
  add_copy(variable, true, true);
}

bool Clauses::is_reached_only_by_name(const LoopVariable& variable) const {
  const Index index = &variable - loop_.variables.data();
  const auto array = std::ranges::find(loop_.arrays, index, &format::LoopArray::variable);
  return array != loop_.arrays.end() && variable.no_copy.empty() && loop_.links.barriers.empty() &&
         loop_.model.arrays[array - loop_.arrays.begin()].overlaps.empty();
}

void Clauses::add_as_observed(const LoopVariable& variable) {
  const analysis::Variable* seen = observed(variable);
  const Class kind = seen != nullptr ? seen->kind : Class::read_only;
  const bool fits = seen == nullptr || seen->fits_clause || is_reached_only_by_name(variable);
  if (kind == Class::speculative && !variable.is_scalar) return;  // `safelen` deals with it
  if (kind == Class::speculative || kind == Class::induction) {
    throw Declined(
        fmt::format("its iterations pass on {}, and `linear` cannot step it", variable.name));
  }
  if (kind == Class::reduction) {
    if (!fits || !variable.no_reduction.empty() || variable.may_stay_constant ||
        variable.bytes > proof_.stack_bytes_left)
      return;
    reserve(variable);
    return add_reduction(variable, seen->update.value());
  }
  const bool is_set_by_name = variable.is_scalar && variable.use == Use::passed_on;
  if (!fits || (kind <= Class::shared && !(is_set_by_name && variable.no_copy.empty()))) return;
  reserve(variable);
  if (variable.is_scalar && (is_set_by_name || kind == Class::conditional_lastprivate))
    return add_partly_set(variable);
  const bool is_last = variable.is_live_out || kind >= Class::lastprivate;
  add_copy(variable, is_last || kind == Class::firstprivate, is_last);
}

void Clauses::reserve(const LoopVariable& variable) {
  if (variable.bytes > proof_.stack_bytes_left) {
    throw Declined(
        fmt::format("a copy of {} would not fit on the stack of a thread", variable.name));
  }
  proof_.stack_bytes_left -= variable.bytes;
  if (!variable.is_scalar) proof_.copied_bytes += variable.bytes;
  if (variable.size.empty()) return;
  proof_.stack_bytes_left /= 2;
  const polyhedral::Formula size = polyhedral::source(variable.size, polyhedral::address_bits);
  proof_.conditions.push_back(
      {Kind::form, at_most(size, polyhedral::number(proof_.stack_bytes_left))});
}

void Clauses::require(const std::string& test) {
  if (!test.empty()) proof_.conditions.push_back({Kind::form, polyhedral::source(test)});
}

void Clauses::add_copy(const LoopVariable& variable, bool is_first, bool is_last) {
  decline_if(variable.no_copy);
  require(variable.copy_precondition);
  // A structure may have no default constructor, or members that the loop only reads.
  // So may an array that is split into registers.
  is_first |= variable.is_structure || (!variable.is_scalar && variable.use != Use::elements);
  if (is_first && directive_.construct == Construct::simd) {
    throw Declined(fmt::format("`simd` has no firstprivate clause for {}", variable.name));
  }
  if (is_first || is_last) require(variable.precondition);
  if (is_first) items_["firstprivate("].push_back(variable.item);
  if (is_last) items_["lastprivate("].push_back(variable.item);
  if (!is_first && !is_last) items_["private("].push_back(variable.item);
  covered_.insert(variable.name);
}

void Clauses::add_reduction(const LoopVariable& variable, Operator update) {
  decline_if(variable.no_reduction);
  if (!variable.doubt.empty()) proof_.gaps.push_back(variable.doubt);
  require(variable.precondition);
  require(variable.copy_precondition);
  add_reduced_item(variable.item, update, variable.is_logical);
  directive_.reassociates |= variable.is_real && update <= Operator::multiply;
  covered_.insert(variable.name);
}

void Clauses::check_intrinsic(const std::string& word) const {
  if (std::ranges::count(loop_.hidden_intrinsics, word) > 0)
    throw Declined(
        fmt::format("the name {} may not be the intrinsic that a reduction needs", word));
}

void Clauses::add_reduced_item(const std::string& item, Operator update, bool is_logical) {
  const std::string word = operator_in_clause(update, directive_.is_fortran, is_logical);
  check_intrinsic(word);
  directive_.reassociates |= item.ends_with(']') && loop_.has_floating_point;
  items_["reduction(" + word + ":"].push_back(item);
}

std::vector<format::AtomicUpdate> Clauses::statements_of(const std::set<Index>& writes) const {
  std::vector<format::AtomicUpdate> statements;
  std::ranges::copy_if(
      loop_.updates, std::back_inserter(statements),
      [&](const format::AtomicUpdate& update) { return writes.contains(update.reference); });
  return statements;
}

void Clauses::add_growing_sum(Index array, const LoopVariable* variable,
                              const std::set<Index>& writes) {
  directive_.growing_updates.insert(writes.begin(), writes.end());
  if (directive_.is_fortran) {
    sum_in_allocatable(*variable, loop_.arrays[array].handle, directive_);
  } else {
    sum_in_window(function_, statements_of(writes), directive_);
  }
}

void Clauses::add_atomics(const std::set<Index>& writes) {
  std::ranges::copy(statements_of(writes), std::back_inserter(directive_.atomics));
  directive_.reassociates |= loop_.has_floating_point;
}

void Clauses::check_against_run() {
  const bool has_threads = directive_.construct != Construct::simd;
  for (const analysis::Variable& seen : findings_.variables) {
    if (has_threads && seen.is_thread_local && seen.kind != Class::private_only) {
      throw Declined(fmt::format("other threads would not see the thread-local {}", seen.name));
    }
    if (!seen.needs_clause() || seen.kind == Class::induction ||
        private_to_threads_.contains(&seen))
      continue;
    // An array can be a reduction in the run by one name, and a copy in the proof by another.
    if (covered_.contains(seen.name) &&
        (loop_.no_model.empty() ? seen.callee == nullptr || proof_.gaps.empty()
                                : seen.callee == nullptr && seen.fits_clause))
      continue;
    std::set<Index> writes;
    for (Index index = 0; const format::Reference& reference : function_.references) {
      if (reference.is_write && reference.variable == seen.name &&
          link::is_within_loop(function_, reference.place.loop, index_))
        writes.insert(index);
      ++index;
    }
    const auto can_be_atomic = [&](Index write) {
      return std::ranges::count(loop_.updates, write, &format::AtomicUpdate::reference) > 0;
    };
    if (has_threads && !proof_.gaps.empty() && seen.kind == Class::reduction && seen.is_direct &&
        !writes.empty() && std::ranges::all_of(writes, can_be_atomic)) {
      add_atomics(writes);
      continue;
    }
    const auto variable = std::ranges::find(loop_.variables, seen.name, &LoopVariable::name);
    if (variable != loop_.variables.end() && seen.callee == nullptr &&
        (seen.fits_clause || variable->item.empty())) {
      decline_if(seen.kind == Class::reduction ? variable->no_reduction : variable->no_copy);
      reserve(*variable);
    }
    throw Declined(fmt::format(
        "no clause can make {}{} {}{}: {}", seen.name.empty() ? "unnamed storage" : seen.name,
        seen.callee != nullptr ? " of " + seen.callee->name : "",
        seen.kind == Class::reduction ? "a " : "", name_of(seen.kind),
        !loop_.no_model.empty()               ? "the loop has no model, as " + loop_.no_model
        : seen.is_structure && seen.is_direct ? "it is a structure"
                                              : "it is reached through a pointer or in a callee"));
  }
}

Words Clauses::list() const {
  Words clauses = linear_;
  for (auto [opening, items] : items_) {
    std::ranges::sort(items);
    if (opening.ends_with(':')) items.front() = after_colon(items.front());
    clauses.push_back(fmt::format("{}{})", opening, fmt::join(items, ", ")));
  }
  return clauses;
}

}  // namespace tbda::openmp

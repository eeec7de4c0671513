#include "analyzer/verdicts/variable_list.h"
#include "analyzer/core/storage_names.h"

#include <algorithm>

namespace tbda::analysis {
namespace {

using format::Home;

bool needs_nothing(Class kind) { return kind <= Class::shared; }

bool is_copied(Class kind) {
  return kind >= Class::private_only && kind <= Class::conditional_lastprivate;
}

std::string_view own_name(const Storage& storage) {
  const auto own = std::ranges::find(storage.members, none, &Member::callee);
  return own != storage.members.end() ? std::string_view((*own)->reference->variable) : "";
}

template <class Test>
bool is_all(const Storage& storage, Test test) {
  return !storage.is_part && !own_name(storage).empty() &&
         std::ranges::all_of(storage.members, test);
}

bool is_direct(const Storage& storage) {
  return is_all(storage, [name = own_name(storage)](const Member* member) {
    return member->callee == none && member->reference->place.inlined_call == none &&
           member->reference->variable == name;
  });
}

/// A clause changes what the name means in the loop's text, and for a callee that the loop gives
/// its address; but not for one that names it itself, nor for a pointer.
bool fits_clause(const Storage& storage) {
  return is_all(storage, [&, name = own_name(storage)](const Member* member) {
    const format::Reference& reference = *member->reference;
    if (member->callee != none) {
      return reference.role.home == Home::pointee && member->call != nullptr &&
             std::ranges::count(member->call->reach.variables, name) > 0;
    }
    // OpenMP reduces built-in arrays, which have no accessors.
    const bool is_hidden =
        reference.role.home >= Home::unit || (storage.update && !is_scalar(*member));
    return reference.role.is_named_whole && reference.variable == name &&
           (reference.place.inlined_call == none || !is_hidden);
  });
}

/// It neither combines structures nor copies a thread's own variables.
bool openmp_takes(const Variable& variable) {
  const bool needs_scalars =
      variable.kind == Class::reduction || variable.kind == Class::conditional_lastprivate;
  return !variable.is_thread_local && !(variable.is_structure && needs_scalars);
}

/// Whether `next` adds nothing to an entry of the same name that asks at least as much.
bool is_covered(const Variable& next, const Variable& kept) {
  if (next.is_thread_local != kept.is_thread_local) return false;
  if (needs_nothing(next.kind) || kept.kind == Class::speculative) return true;
  if (next.kind == kept.kind && next.update == kept.update) {
    return next.kind == Class::induction || next.fits_clause == kept.fits_clause;
  }
  const bool is_same_scalar =
      next.is_scalar && kept.is_scalar && next.fits_clause && kept.fits_clause;
  return is_same_scalar && (next.kind == Class::private_only || next.kind == Class::induction);
}

}  // namespace

VariableList::VariableList(const Extent& extent, const graph::Run& run)
    : extent_(extent), run_(run) {
  const format::Loop& loop = extent.notes();
  const auto add_register = [&](std::string_view name, Class kind, bool is_local) {
    variables_.push_back({name, nullptr, kind, {}, is_local, true, true, true});
    variables_.back().is_structure = std::ranges::any_of(
        loop.shape.registers, [&](auto& one) { return one.name == name && one.is_structure; });
  };
  for (const format::Register& scalar : loop.shape.registers) {
    if (std::ranges::count(loop.inductions, scalar.name) > 0) {
      add_register(scalar.name, Class::induction, scalar.is_local);
      variables_.back().is_used_afterwards = scalar.is_used_afterwards;
    } else {
      add_register(scalar.name, scalar.is_scratch ? Class::private_only : Class::read_only,
                   scalar.is_local);
    }
  }
  for (const format::Accumulator& accumulator : loop.shape.accumulators) {
    if (accumulator.name.empty()) continue;
    add_register(accumulator.name, Class::reduction, false);
    variables_.back().update = accumulator.update;
  }
}

void VariableList::add(const Storage& storage, Class kind) {
  const bool fits = fits_clause(storage);
  const bool direct = is_direct(storage);
  const bool is_one_value = std::ranges::all_of(storage.members, [&](const Member* member) {
    return is_scalar(*member) || (fits && member->callee != none);
  });
  // A step has no edges, so none tells whether a counter in memory is read afterwards.
  const bool is_exposed_step =
      kind == Class::induction &&
      storage.members.front()->reference->storage == format::Storage::memory;
  const std::size_t before = variables_.size();
  const auto add_names = [&](bool of_callees) {
    for (const Member* member : storage.members) {
      const format::ReferenceRole& role = member->role();
      const bool is_callees = member->callee != none && role.home < Home::unit;
      if (is_callees != of_callees || member->reference->variable.empty()) continue;
      const bool is_local = !is_callees && role.home == Home::local &&
                            extent_.encloses(role.scope) &&
                            !std::ranges::any_of(storage.links, &Link::is_carried);
      variables_.push_back(
          {member->reference->variable, is_callees ? &run_.function_of(member->callee) : nullptr,
           is_local && kind == Class::shared ? Class::private_only : kind, storage.update, is_local,
           is_one_value, fits, direct, is_exposed_step, role.is_structure, role.is_thread_local,
           role.home >= Home::unit && role.is_named_whole});
      add_path(*member, variables_.back());
    }
  };
  add_names(false);
  const bool is_named = variables_.size() > before;
  add_arguments(storage, kind);
  if (is_named || needs_nothing(kind) || kind == Class::induction) return;

  add_names(true);
  const bool is_temporary = storage.members.front()->role().home == Home::local && is_copied(kind);
  if (variables_.size() == before && !is_temporary) {
    variables_.push_back({"", nullptr, kind, storage.update});
  }
}

/// What a callee writes through an argument is not read-only. Where more than sharing it is asked
/// for, the callee's own name says so.
void VariableList::add_arguments(const Storage& storage, Class kind) {
  for (const Member* member : storage.members) {
    const format::Argument* argument = member->origin.argument;
    if (argument == nullptr || argument->variable.empty() || !member->reference->is_write) continue;
    written_by_callees_.insert(argument->variable);
    if (kind != Class::shared) continue;
    const bool is_local = argument->home == Home::local && extent_.encloses(argument->scope);
    variables_.push_back(
        {argument->variable, nullptr, is_local ? Class::private_only : kind, {}, is_local});
    add_path(*member, variables_.back());
  }
}

/// A name that only a callee knows is none of the loop's. Nor does the pointer that is read on the
/// way to an array have the array's class.
void VariableList::add_path(const Member& member, Variable& variable) const {
  if (variable.kind != Class::read_only && !member.reference->is_write) return;
  graph::Index body = run_.body_of(run_.access(member.site).context);
  while (member.callee != none && run_.context(body).parent != none &&
         run_.context(body).function != extent_.loop.function)
    body = run_.body_of(run_.context(body).parent);
  const graph::StorageName name = graph::storage_seen_from(run_, member.site, body);
  if (variable.callee == nullptr || &name.owner() == &run_.function_of(body))
    variable.paths.push_back(name.text());
}

std::vector<Variable> VariableList::finish() && {
  std::erase_if(variables_, [&](const Variable& variable) {
    return variable.kind == Class::read_only && written_by_callees_.contains(variable.name);
  });
  const auto owner = [](const Variable& variable) {
    return std::pair(variable.callee ? std::string_view(variable.callee->name) : "", variable.name);
  };
  std::ranges::stable_sort(variables_, [&](const Variable& a, const Variable& b) {
    return std::tuple(owner(a), b.kind, a.is_local) < std::tuple(owner(b), a.kind, b.is_local);
  });
  for (Variable& variable : variables_) variable.fits_clause &= openmp_takes(variable);
  std::vector<Variable> kept;
  std::size_t first_of_name = 0;
  for (const Variable& next : variables_) {
    if (!kept.empty() && owner(kept.back()) != owner(next)) first_of_name = kept.size();
    const auto cover = std::find_if(kept.begin() + first_of_name, kept.end(),
                                    [&](const Variable& other) { return is_covered(next, other); });
    if (cover == kept.end()) {
      kept.push_back(next);
    } else if (cover->kind == next.kind && cover->update == next.update) {
      cover->paths.insert(cover->paths.end(), next.paths.begin(), next.paths.end());
    }
  }
  for (Variable& variable : kept) {
    std::vector<std::string>& paths = variable.paths;
    std::ranges::sort(paths);
    paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  }
  return kept;
}

}  // namespace tbda::analysis

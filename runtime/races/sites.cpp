#include "runtime/races/sites.h"

#include <algorithm>
#include <new>
#include <utility>

#include "runtime/format/validate.h"

namespace tbda::races {
namespace {

constexpr std::size_t most_sites = std::size_t{1} << 24;  // that a stamp can name
constexpr std::size_t most_lock_sets = std::size_t{1} << 16;

constexpr std::uint32_t only_atomic = 1;  // the number of that set

bool is_stand_in(Word lock) {
  return lock >= copies_of_tasks && lock < copies_of_threads + marks_of_threads;
}

bool is_lock(Word lock) {
  return lock != before_ordered_end && lock != after_ordered_start && !is_stand_in(lock);
}

}  // namespace

Sites::Sites(engine::FunctionLookup lookup) : lookup_(std::move(lookup)) {
  number_of({});
  number_of({atomic_lock});
}

const Function& Sites::add_function(std::uint32_t number) {
  const format::Function* notes = lookup_(number);
  format::require(notes != nullptr, "function");
  if (sites_.size() + notes->references.size() > most_sites) throw std::bad_alloc();
  Function& function = functions_[number] = {number, notes};
  for (Index index = 0; const format::Reference& reference : notes->references) {
    function.references.push_back({.site = static_cast<std::uint32_t>(sites_.size()),
                                   .size = static_cast<std::uint32_t>(reference.size),
                                   .is_write = reference.is_write,
                                   .is_ignored = reference.storage != format::Storage::memory,
                                   // Before `atomic read`, programs signalled through `volatile`.
                                   .is_atomic = reference.role.is_atomic || reference.is_volatile,
                                   .is_real = reference.type == format::ScalarType::real_32 ||
                                              reference.type == format::ScalarType::real_64,
                                   .is_pointer = reference.type == format::ScalarType::pointer ||
                                                 reference.type == format::ScalarType::descriptor});
    sites_.push_back({{number, index++}, &reference, 0});
  }
  by_number_.resize(std::max<std::size_t>(by_number_.size(), number + 1));
  return *(by_number_[number] = &function);
}

std::uint32_t Sites::number_of(const Locks& locks) {
  if (const auto known = numbers_.find(locks); known != numbers_.end()) return known->second;
  const auto [entry, is_new] = numbers_.try_emplace(
      lock_sets_.size() < most_lock_sets ? locks : Locks{some_lock}, lock_sets_.size());
  if (is_new) lock_sets_.push_back(&entry->first);
  return entry->second;
}

std::uint32_t Sites::with_lock(std::uint32_t locks, Word lock) {
  if (locks == 0 && lock == atomic_lock) return only_atomic;
  Locks more = *lock_sets_[locks];
  more.insert(std::ranges::lower_bound(more, lock), lock);
  return number_of(more);
}

bool Sites::only_reads(std::uint32_t site) const {
  const auto [number, index] = item(site);
  const Function& function = *by_number_[number];
  const std::vector<format::Reference>& all = function.notes->references;
  const bool is_update =
      index + 1 < all.size() && all[index + 1].is_write && all[index + 1].place == all[index].place;
  return function.references[index].is_atomic && !is_update;
}

bool Sites::is_in_open_ended_loop(std::uint32_t site) const {
  const Index loop = notes(site).place.loop;
  return loop != none && by_number_[item(site).function]->notes->loops[loop].inductions.empty();
}

std::uint32_t Sites::with_locks(std::uint32_t site, std::uint32_t locks) {
  const auto [entry, is_new] =
      protected_sites_.try_emplace(std::uint64_t{site} << 32 | locks, sites_.size());
  if (is_new) {
    if (sites_.size() == most_sites) throw std::bad_alloc();
    sites_.push_back({sites_[site].reference, sites_[site].notes, locks});
  }
  return entry->second;
}

bool Sites::holds(std::uint32_t site, Word lock) const {
  return std::ranges::binary_search(*lock_sets_[sites_[site].locks], lock);
}

bool Sites::share_stand_in(std::uint32_t a, std::uint32_t b) const {
  return std::ranges::any_of(*lock_sets_[sites_[b].locks],
                             [&](Word lock) { return is_stand_in(lock) && holds(a, lock); });
}

bool Sites::share_lock(std::uint32_t a, std::uint32_t b) const {
  if (holds(b, some_lock)) std::swap(a, b);
  const bool is_any = holds(a, some_lock);
  return std::ranges::any_of(*lock_sets_[sites_[b].locks], [&](Word lock) {
    return is_lock(lock) && (is_any || holds(a, lock));
  });
}

}  // namespace tbda::races

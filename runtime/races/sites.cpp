#include "runtime/races/sites.h"

#include <algorithm>
#include <new>
#include <utility>

#include "runtime/format/validate.h"

namespace tbda::races {
namespace {

constexpr std::size_t most_sites = std::size_t{1} << 23;  // that a stamp can name
constexpr std::size_t most_lock_sets = std::size_t{1} << 16;
constexpr std::size_t most_locks_in_sets = std::size_t{1} << 23;  // roughly

// The numbers of those sets.
constexpr std::uint32_t only_atomic = 1;
constexpr std::uint32_t only_volatile = 2;

bool is_stand_in(Word lock) {
  return lock >= copies_of_tasks && lock < copies_of_threads + marks_of_threads;
}

bool is_lock(Word lock) {
  return lock != before_ordered_end && lock != after_ordered_start && lock != volatile_mark &&
         !is_stand_in(lock);
}

/// The C library guards its streams and `rand`, but not these.
bool is_unguarded_state(const format::Reference& reference) {
  return reference.storage == format::Storage::hidden &&
         (reference.variable == "strtok()" || reference.variable == "drand48()");
}

bool may_be_in_wait(const format::Function& function, const format::Reference& reference) {
  for (Index at = reference.place.loop; at != none; at = function.loops[at].parent) {
    const format::Loop& loop = function.loops[at];
    if (loop.inductions.empty() || !loop.shape.has_counted_test || loop.shape.has_breaks)
      return true;
  }
  return reference.place.loop == none && function.directives.empty();
}

Word guard_of(const format::Function& function, const format::Reference& reference) {
  if (reference.role.is_atomic) return atomic_lock;
  const bool may_signal =
      reference.is_volatile && (reference.is_write || may_be_in_wait(function, reference));
  return may_signal ? volatile_mark : 0;
}

Reference summary_of(const format::Function& function, const format::Reference& reference,
                     std::uint32_t site) {
  using format::ScalarType;
  const ScalarType type = reference.type;
  const bool is_real = type == ScalarType::real_32 || type == ScalarType::real_64;
  return {
      .site = site,
      .size = static_cast<std::uint32_t>(reference.size),
      .is_write = reference.is_write,
      .is_ignored = reference.storage != format::Storage::memory && !is_unguarded_state(reference),
      .guard = static_cast<std::uint8_t>(guard_of(function, reference)),
      .may_choose = type == ScalarType::pointer || type == ScalarType::descriptor ||
                    (reference.is_write && !is_real),
      // Of any size, since a pointer may be copied in pieces.
      .may_store_address = reference.is_write && !is_real};
}

}  // namespace

Sites::Sites(engine::FunctionLookup lookup) : lookup_(std::move(lookup)) {
  number_of({});
  number_of({atomic_lock});
  number_of({volatile_mark});
  static const format::Reference listed_read{};
  sites_.push_back({{}, &listed_read, 0});
}

const Function& Sites::add_function(std::uint32_t number) {
  const format::Function* notes = lookup_(number);
  format::require(notes != nullptr, "function");
  if (sites_.size() + notes->references.size() > most_sites) throw std::bad_alloc();
  Function& function = functions_[number] = {number, notes};
  for (Index index = 0; const format::Reference& reference : notes->references) {
    function.references.push_back(summary_of(*notes, reference, sites_.size()));
    sites_.push_back({{number, index++}, &reference, 0});
  }
  by_number_.resize(std::max<std::size_t>(by_number_.size(), number + 1));
  return *(by_number_[number] = &function);
}

std::uint32_t Sites::number_of(const Locks& locks) {
  if (const auto known = numbers_.find(locks); known != numbers_.end()) return known->second;
  const bool has_room =
      lock_sets_.size() < most_lock_sets && lock_sets_.size() * locks.size() < most_locks_in_sets;
  const auto [entry, is_new] =
      numbers_.try_emplace(has_room ? locks : Locks{some_lock}, lock_sets_.size());
  if (is_new) lock_sets_.push_back(&entry->first);
  return entry->second;
}

std::uint32_t Sites::with_lock(std::uint32_t locks, Word lock) {
  if (locks == 0 && lock == atomic_lock) return only_atomic;
  if (locks == 0 && lock == volatile_mark) return only_volatile;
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
  return function.references[index].guard != 0 && !is_update;
}

bool Sites::may_wait(std::uint32_t site) const {
  return may_be_in_wait(*by_number_[item(site).function]->notes, notes(site));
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
  if (holds(b, volatile_mark)) std::swap(a, b);
  if (holds(a, volatile_mark) && (holds(b, volatile_mark) || holds(b, atomic_lock)) &&
      !(notes(a).is_write && notes(b).is_write))
    return true;
  if (holds(b, some_lock)) std::swap(a, b);
  const bool is_any = holds(a, some_lock);
  return std::ranges::any_of(*lock_sets_[sites_[b].locks], [&](Word lock) {
    return is_lock(lock) && (is_any || holds(a, lock));
  });
}

}  // namespace tbda::races

// A site is a reference together with the locks that are held at it.
#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>
#include <vector>

#include "runtime/engine/engine.h"

namespace tbda::races {

using abi::Word;
using format::Index;
using format::Item;
using format::none;

/// Addresses of locks and hashes of names, ascending, and these.
using Locks = std::vector<Word>;
inline constexpr Word atomic_lock = 1;
inline constexpr Word before_ordered_end = 2;  // in an iteration of an `ordered` loop
inline constexpr Word after_ordered_start = 3;
inline constexpr Word some_lock = 4;  // there were too many to tell apart
// Before `atomic read`, programs signalled through `volatile`. That protects no write from another.
inline constexpr Word volatile_mark = 5;
// The marks of a `StandIn`. Work-sharing constructs take theirs in turn.
inline constexpr Word copies_of_tasks = 6;
inline constexpr Word copies_of_threads = 7;
inline constexpr Word marks_of_threads = 64;

/// What the checker needs of a reference at each access.
struct Reference {
  std::uint32_t site = 0;  // with no lock
  std::uint32_t size = 0;
  bool is_write = false;
  bool is_ignored = false;  // a library's state, which it guards itself
  std::uint8_t guard = 0;   // `atomic_lock` or `volatile_mark`, if it holds one of itself
  bool may_choose = false;  // see `Checker::use_thread_local`
  bool may_store_address = false;

  bool is_plain() const { return !is_ignored && guard == 0; }
};

struct Function {
  Index number = none;
  const format::Function* notes = nullptr;
  std::vector<Reference> references = {};
};

class Sites {
 public:
  explicit Sites(engine::FunctionLookup lookup);

  /// Throws `Damaged` if there is none.
  const Function& function(std::uint32_t number) {
    const Function* known = number < by_number_.size() ? by_number_[number] : nullptr;
    return known != nullptr ? *known : add_function(number);
  }
  const std::map<Index, Function>& functions() const { return functions_; }

  /// 0 is the empty set.
  std::uint32_t number_of(const Locks& locks);
  std::uint32_t with_lock(std::uint32_t locks, Word lock);
  std::uint32_t with_locks(std::uint32_t site, std::uint32_t locks);
  std::uint32_t without_locks(std::uint32_t site) const {
    return by_number_[item(site).function]->references[item(site).index].site;
  }

  /// The function is given by its number.
  Item item(std::uint32_t site) const { return sites_[site].reference; }
  const format::Reference& notes(std::uint32_t site) const { return *sites_[site].notes; }
  /// Whether it is an atomic load, rather than a part of an atomic update.
  bool only_reads(std::uint32_t site) const;
  /// Whether a loop that no counter ends may lie around it. That may be a caller's.
  bool may_wait(std::uint32_t site) const;
  /// Whether its innermost loop has no counter, and so may be one that waits.
  bool is_in_open_ended_loop(std::uint32_t site) const;
  bool is_protected(std::uint32_t site) const { return sites_[site].locks != 0; }
  bool have_same_locks(std::uint32_t a, std::uint32_t b) const {
    return sites_[a].locks == sites_[b].locks;
  }
  bool share_lock(std::uint32_t a, std::uint32_t b) const;
  /// Whether both are accesses of private copies, for which one variable stands in.
  bool share_stand_in(std::uint32_t a, std::uint32_t b) const;
  bool holds(std::uint32_t site, Word lock) const;
  /// Other than the marks of `ordered`, of stand-ins and of a volatile write.
  bool holds_lock(std::uint32_t site) const { return share_lock(site, site); }

 private:
  struct Site {
    Item reference;
    const format::Reference* notes;
    std::uint32_t locks;
  };

  const Function& add_function(std::uint32_t number);

  engine::FunctionLookup lookup_;
  std::map<Index, Function> functions_;
  std::vector<const Function*> by_number_;
  std::vector<Site> sites_;
  std::unordered_map<std::uint64_t, std::uint32_t> protected_sites_;
  std::map<Locks, std::uint32_t> numbers_;
  std::vector<const Locks*> lock_sets_;
};

}  // namespace tbda::races

// Whether two accesses are a race, and which directive is to blame.
#include <algorithm>
#include <iterator>
#include <utility>

#include "runtime/format/renumbering.h"
#include "runtime/races/checker.h"

namespace tbda::races {
namespace {

using format::BreachKind;
using format::Doubt;

/// No thread can have chosen such a variable for itself.
bool is_plain_scalar(const format::Reference& reference) {
  return reference.role.is_one_value && reference.role.is_named_whole &&
         reference.role.home != format::Home::pointee && !reference.role.is_thread_local;
}

/// The entry of a map from addresses that starts at this one or last before it, or null.
template <class Value>
const std::pair<const Word, Value>* entry_before(const std::map<Word, Value>& map, Word address) {
  const auto after = map.upper_bound(address);
  return after == map.begin() ? nullptr : &*std::prev(after);
}

}  // namespace

bool Checker::is_really_before(Stamp earlier) {
  return earlier.time >= open_strand_ || thread().tasks.knows(earlier.time);
}

bool Checker::is_exempt(Word address) const {
  const auto* entry = entry_before(exempt_, address);
  return entry != nullptr && address - entry->first < entry->second;
}

bool Checker::is_own_storage(const Membership& member, Word address) {
  if (address >= thread().stack_bottom && address < member.stack_top) return true;
  const auto* object = entry_before(heap_, address);
  return object != nullptr && address - object->first < object->second.size &&
         object->second.thread == running_ && object->second.birth >= member.start;
}

void Checker::note_own_storage(const Membership& member, std::uint32_t site) {
  if (!member.is_in_unit) return;
  if (site >= owners_.size()) owners_.resize(site + 1);
  if (std::exchange(owners_[site], member.share.directive) == member.share.directive) return;
  std::vector<Item>& own = run_of(member.share.directive).own_storage;
  if (std::ranges::count(own, sites_.item(site)) == 0) own.push_back(sites_.item(site));
}

/// Whether another thread has had this pair too. Then the doubts about it go.
bool Checker::is_in_each_thread(Stamp earlier, Stamp now) {
  std::optional<unsigned>& first =
      lone_pairs_.try_emplace(std::uint64_t{earlier.site()} << 32 | now.site(), running_)
          .first->second;
  if (first == running_) return false;
  if (!std::exchange(first, std::nullopt)) return true;
  std::erase_if(breaches_, [&](const auto& entry) {
    const format::Breach& breach = entry.second;
    return breach.doubt == Doubt::own_storage && breach.source == sites_.item(earlier.site()) &&
           breach.sink == sites_.item(now.site());
  });
  return true;
}

[[gnu::noinline]] void Checker::judge(Stamp earlier, Stamp now, Word address) {
  Thread& self = thread();
  const bool is_own_thread = earlier.thread() == running_;
  const bool is_before = is_really_before(earlier);
  if (is_before && !is_own_thread) return;
  if (sites_.is_protected(earlier.site()) && sites_.share_lock(earlier.site(), now.site())) return;

  // The innermost team that both accesses lie in.
  const auto within = [&](const Membership& member) {
    return is_own_thread ? member.start <= earlier.time : member.size > 1;
  };
  const auto found = std::find_if(self.teams.rbegin(), self.teams.rend(), within);
  const Membership& member = found != self.teams.rend() ? *found : self.teams[0];
  const bool is_scalar = is_plain_scalar(sites_.notes(now.site()));
  // A task may have chosen the storage by its thread.
  bool may_be_own = is_own_thread && self.tasks.has_asked() && !is_scalar;
  if (is_before) {
    if (earlier.time >= member.unit_start || earlier.time < member.barrier ||
        (member.is_in_unit && earlier.time <= member.unit_signal))
      return;
    if (is_own_storage(member, address)) return note_own_storage(member, now.site());
    // In a loop, a thread that knows its number may be the only one to run the access.
    may_be_own = (member.is_personal || used_thread_local_) &&
                 (!is_scalar || (self.tasks.has_asked() && unit_loop_ != none));
    if (may_be_own && is_in_each_thread(earlier, now)) return note_own_storage(member, now.site());
  }
  if (is_exempt(address)) return;

  const Thread& other = threads_[earlier.thread()];
  const Unit first = (is_own_thread ? member : other.main_team()).units.at(earlier.time);
  const Unit second = member.units.at(now_);
  const Item first_task = other.task_at(earlier.time);
  const Item second_task = self.task_at(now_);
  const bool is_of_tasks =
      !is_before && (is_own_thread || first_task.function != none || second_task.function != none);
  const bool is_one_share =
      first.is_shared_out() && second.is_shared_out() && first.share.number == second.share.number;

  format::Breach breach{.directive = member.region,
                        .kind = BreachKind::threads,
                        .source = sites_.item(earlier.site()),
                        .sink = sites_.item(now.site()),
                        .doubt = (member.flags & abi::TeamFlags::alone) != 0 ? Doubt::alone
                                 : earlier.time <= self.weak_signal          ? Doubt::signalled
                                 : may_be_own                                ? Doubt::own_storage
                                                                             : Doubt::no_doubt,
                        .is_source_protected = sites_.holds_lock(earlier.site()),
                        .is_sink_protected = sites_.holds_lock(now.site())};
  if (is_of_tasks) {
    breach.kind = BreachKind::tasks;
    breach.directive = first_task.function != none ? first_task : second_task;
    if (breach.directive.function == none) return;
  } else if (have_one_thread(first, second) ||
             (is_own_thread && running_ == 0 && is_first_of_static(first, second))) {
    return;
  } else if (is_one_share) {
    if (sites_.holds(earlier.site(), before_ordered_end) &&
        sites_.holds(now.site(), after_ordered_start))
      return;
    breach.kind = BreachKind::units;
    breach.directive = first.share.directive;
    breach.units = {first.number, second.number};
  } else if (first.is_shared_out() || second.is_shared_out()) {
    breach.kind = BreachKind::no_barrier;
    breach.directive = (first.is_shared_out() ? first : second).share.directive;
  }
  if (breach.kind != BreachKind::threads || !is_own_thread) report(std::move(breach));
}

void Checker::report(format::Breach breach) {
  const auto [entry, is_new] =
      breaches_.try_emplace({breach.directive, breach.kind, breach.source, breach.sink}, breach);
  entry->second.doubt = std::min(entry->second.doubt, breach.doubt);
}

format::Profile Checker::profile() const {
  format::Profile profile;
  format::Renumbering to;
  for (const auto& [number, function] : sites_.functions()) {
    to.functions.resize(number + 1);
    to.functions[number] = profile.functions.size();
    profile.functions.push_back(*function.notes);
  }
  for (const auto& [directive, run] : runs_) to.apply(profile.directive_runs.emplace_back(run));
  for (const auto& [key, breach] : breaches_) to.apply(profile.breaches.emplace_back(breach));
  for (const Item loop : divided_loops_) to.apply(profile.divided_loops.emplace_back(loop));
  return profile;
}

}  // namespace tbda::races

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

bool Checker::is_really_before(Time earlier) {
  return earlier >= open_strand_ || thread().tasks.knows(earlier);
}

bool Checker::is_flag(Word address) const {
  const auto* entry = entry_before(flags_, address);
  return entry != nullptr && address - entry->first < entry->second;
}

bool Checker::is_own_storage(const Membership& member, Word address) {
  if (address >= thread().stack_bottom && address < member.stack_top) return true;
  const auto* object = entry_before(heap_, address);
  return object != nullptr && address - object->first < object->second.size &&
         object->second.thread == running_ && object->second.birth >= member.start &&
         !object->second.is_for_team;
}

void Checker::note_own_storage(const Membership& member, std::uint32_t site) {
  if (!member.is_in_unit) return;
  if (site >= owners_.size()) owners_.resize(site + 1);
  if (std::exchange(owners_[site], member.share.directive) == member.share.directive) return;
  std::vector<Item>& own = run_of(member.share.directive).own_storage;
  if (std::ranges::count(own, sites_.item(site)) == 0) own.push_back(sites_.item(site));
}

Checker::RecentPair& Checker::recent_pair(Stamp earlier, Stamp now) {
  return recent_pairs_[(earlier.site() * 67 + now.site()) % recent_pairs_.size()];
}

/// A function may get each thread's own storage in one region, and the team's in another.
Checker::Pair& Checker::pair_of(Stamp earlier, Stamp now) {
  const PairKey key{team().region, earlier.site(), now.site()};
  RecentPair& recent = recent_pair(earlier, now);
  if (recent.key != key) recent = {key, &pairs_[key]};
  recent.judged = {earlier, now};
  return *recent.pair;
}

/// Whether another thread has had this pair too. Then the doubts about it go.
bool Checker::is_in_each_thread(Pair& pair, Stamp earlier, Stamp now) {
  if (!pair.thread) pair.thread = running_;
  if (pair.is_in_each_thread || pair.thread == running_) return pair.is_in_each_thread;
  std::erase_if(breaches_, [&](const auto& entry) {
    const format::Breach& breach = entry.second;
    return breach.doubt == Doubt::own_storage && breach.source == sites_.item(earlier.site()) &&
           breach.sink == sites_.item(now.site()) && pair.doubted.contains(breach.directive);
  });
  return pair.is_in_each_thread = true;
}

/// A signal has put another thread's access before this one.
void Checker::note_passage(Stamp earlier, Stamp now) {
  if (unit_loop_ == none) return;
  Pair::Side& side = pair_of(earlier, now).sides[earlier.thread() > running_ ? 1 : 0];
  if (!std::exchange(side.has_passed, true) && side.unawaited) report(*side.unawaited);
}

/// Threads take blocks of iterations in the order of their numbers. With smaller blocks the earlier
/// iteration would be a neighbour's, so a pipeline must have waited for that one's part of its
/// loop.
void Checker::try_neighbour(Pair& pair, Stamp earlier, Stamp now, const Membership& member) {
  if (unit_loop_ == none || member.size == 1) return;
  const Unit first = member.units.at(earlier.time);
  const Unit second = member.units.at(now_);
  if (!first.is_shared_out() || first.share.chunk != 0 || second.share.chunk != 0 ||
      first.number == second.number)
    return;
  const bool is_higher = first.number > second.number;
  Pair::Side& side = pair.sides[is_higher ? 1 : 0];
  if (side.unawaited || running_ == (is_higher ? threads_.size() - 1 : 0)) return;
  const Thread& neighbour = threads_[is_higher ? running_ + 1 : running_ - 1];
  const std::optional<Time> end = neighbour.main_team().units.end_of(first.share);
  if (end && is_really_before(*end)) return;
  side.unawaited = breach_of(earlier, now, member, true);
  if (side.unawaited && side.has_passed) report(*side.unawaited);
}

/// Two units of one thread, which can tell itself from the others.
void Checker::judge_chosen_storage(Stamp earlier, Stamp now, const Membership& member) {
  Pair& pair = pair_of(earlier, now);
  try_neighbour(pair, earlier, now, member);
  // What the threads of a team do alike says nothing of an inner one.
  if (member.size > 1 && is_in_each_thread(pair, earlier, now))
    return note_own_storage(member, now.site());
  if (std::optional<format::Breach> breach = breach_of(earlier, now, member, true)) {
    if (breach->doubt == Doubt::no_doubt) breach->doubt = Doubt::own_storage;
    pair.doubted.insert(breach->directive);
    report(std::move(*breach));
  }
}

void Checker::judge_list(Stamp list, Stamp now, Word address) {
  while (list.is_list()) {
    const ReadLists::Link* link = read_lists_.find(list);
    if (link == nullptr) {
      has_lost_reads_ = true;
      return;
    }
    if (is_earlier(link->read)) judge(link->read, now, address);
    list = link->rest;
  }
  judge(list, now, address);
}

[[gnu::noinline]] void Checker::judge(Stamp earlier, Stamp now, Word address) {
  if (earlier.is_list()) return judge_list(earlier, now, address);
  if (recent_pair(earlier, now).judged == std::array{earlier, now}) return;
  Thread& self = thread();
  const bool is_own_thread = earlier.thread() == running_;
  if (is_own_thread && is_in_own_area(address)) return;
  if (sites_.is_protected(earlier.site()) &&
      (sites_.share_lock(earlier.site(), now.site()) || are_of_two_copies(earlier, now, address)))
    return;
  const bool is_before = is_really_before(earlier.time);
  if (is_before && !is_own_thread) return note_passage(earlier, now);

  // The innermost team that both accesses lie in.
  const auto within = [&](const Membership& member) {
    return is_own_thread ? member.start <= earlier.time : member.size > 1;
  };
  const auto found = std::find_if(self.teams.rbegin(), self.teams.rend(), within);
  const Membership& member = found != self.teams.rend() ? *found : self.teams[0];
  if (is_before) {
    if (earlier.time >= member.unit_start || earlier.time < member.barrier) return;
    if (member.is_in_unit && earlier.time <= member.unit_signal && has_waited_for(member, earlier))
      return;
    if (is_own_storage(member, address)) return note_own_storage(member, now.site());
  }
  if (is_flag(address)) return;
  const bool is_scalar = is_plain_scalar(sites_.notes(now.site()));
  // In a loop, a thread that knows its number may be the only one to run the access.
  if (is_before && (member.is_personal || used_thread_local_) &&
      (!is_scalar || (self.tasks.has_asked() && unit_loop_ != none)))
    return judge_chosen_storage(earlier, now, member);

  std::optional<format::Breach> breach = breach_of(earlier, now, member, is_before);
  if (!breach) return;
  // A task may have chosen the storage by its thread.
  if (breach->doubt == Doubt::no_doubt && !is_before && is_own_thread && self.tasks.has_asked() &&
      !is_scalar)
    breach->doubt = Doubt::own_storage;
  report(std::move(*breach));
}

Doubt Checker::doubt_about(Stamp earlier, const Membership& member, bool is_before) {
  if ((member.flags & abi::TeamFlags::alone) != 0) return Doubt::alone;
  const Time awaited = member.is_in_unit && is_before ? member.unit_signal : 0;
  return earlier.time <= std::max({thread().weak_signal, forgotten_signal_, awaited})
             ? Doubt::signalled
             : Doubt::no_doubt;
}

/// Nothing if OpenMP keeps the two accesses in one thread, or in their order.
std::optional<format::Breach> Checker::breach_of(Stamp earlier, Stamp now, const Membership& member,
                                                 bool is_before) {
  const bool is_own_thread = earlier.thread() == running_;
  const Thread& other = threads_[earlier.thread()];
  const Unit first = (is_own_thread ? member : other.main_team()).units.at(earlier.time);
  const Unit second = member.units.at(now_);
  const Item first_task = other.task_at(earlier.time);
  const Item second_task = thread().task_at(now_);
  const bool is_of_tasks =
      !is_before && (is_own_thread || first_task.function != none || second_task.function != none);
  const bool is_one_share =
      first.is_shared_out() && second.is_shared_out() && first.share.number == second.share.number;

  format::Breach breach{.directive = member.region,
                        .kind = BreachKind::threads,
                        .source = sites_.item(earlier.site()),
                        .sink = sites_.item(now.site()),
                        .doubt = doubt_about(earlier, member, is_before),
                        .is_source_protected = sites_.holds_lock(earlier.site()),
                        .is_sink_protected = sites_.holds_lock(now.site())};
  if (is_of_tasks) {
    breach.kind = BreachKind::tasks;
    breach.directive = first_task.function != none ? first_task : second_task;
    if (breach.directive.function == none) return std::nullopt;
  } else if (have_one_thread(first, second) ||
             (is_own_thread && running_ == 0 && is_first_of_static(first, second))) {
    return std::nullopt;
  } else if (is_one_share) {
    if (sites_.holds(earlier.site(), before_ordered_end) &&
        sites_.holds(now.site(), after_ordered_start))
      return std::nullopt;
    breach.kind = BreachKind::units;
    breach.directive = first.share.directive;
    breach.units = {first.number, second.number};
  } else if (first.is_shared_out() || second.is_shared_out()) {
    breach.kind = BreachKind::no_barrier;
    breach.directive = (first.is_shared_out() ? first : second).share.directive;
  }
  if (breach.kind == BreachKind::threads && is_own_thread) return std::nullopt;
  return breach;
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
  if (has_nested_shares_)
    profile.gaps.emplace_back(
        "a work-sharing construct ran within another of its team, which OpenMP forbids");
  if (has_lost_reads_)
    profile.gaps.emplace_back(
        "too many tasks or threads read between two barriers to keep track of");
  return profile;
}

}  // namespace tbda::races

// How flags, and what threads leave each other under locks, put accesses in order.
#include <algorithm>
#include <utility>

#include "runtime/format/extents.h"
#include "runtime/races/checker.h"

namespace tbda::races {
namespace {

constexpr std::size_t most_waits = std::size_t{1} << 20;
constexpr std::size_t most_awaited_units = 256;  // that a search looks at

}  // namespace

/// A thread learns nothing from a write that it already comes after, such as its own.
bool Checker::is_from_another(Stamp written) {
  return is_earlier(written) && (unit_loop_ != none || !is_really_before(written.time));
}

/// A thread that reads what another wrote under the same lock comes after that, if it was waiting
/// for it. If it merely updates the value, it learns nothing. Any other such read leaves a doubt.
void Checker::heed_signal(Stamp written, Stamp now) {
  Thread& self = thread();
  const bool is_update =
      sites_.notes(now.site()).role.update || (self.is_in_atomic && self.atomic_address == 0);
  if (!is_update && !team().is_in_unit && sites_.holds_lock(now.site())) team().is_personal = true;
  if (written.time < floor_ || !sites_.share_lock(written.site(), now.site())) return;
  const bool is_foreign = is_from_another(written);
  if (is_update) {
    if (is_foreign) self.unheeded_signal = written;
    return overhear(written.time);
  }
  const bool was_update = sites_.notes(written.site()).role.update.has_value();
  const Stamp signal = is_foreign ? written : was_update ? self.unheeded_signal : Stamp{};
  const bool only_reads = self.is_in_atomic ? self.only_reads : sites_.only_reads(now.site());
  if ((only_reads && sites_.may_wait(now.site())) ||
      (sites_.is_in_open_ended_loop(now.site()) && unit_loop_ == none))
    return take_signal(signal);
  self.weak_signal = std::max(self.weak_signal, signal.time);
  overhear(written.time);
}

void Checker::overhear(Time write) {
  if (is_really_before(write) || (!overheard_.empty() && overheard_.back() == write)) return;
  overheard_.push_back(write);
  thread().overheard.push_back(write);
}

/// Before `atomic read`, threads waited for each other by `flush` and plain variables.
void Checker::read_flag(Word address, Word size) {
  flags_[address] = format::checked_size(address, size);
  history_.for_each_cell(address, size, [&](const Cell& cell, Word) {
    if (is_from_another(cell.write)) take_signal(cell.write);
  });
}

void Checker::take_signal(Stamp signal) {
  if (signal.time < floor_) return;
  // The signal may answer an update of the reader's own, which passed those on.
  std::vector<Time> signals = std::exchange(thread().overheard, {});
  signals.push_back(signal.time);
  come_after(std::move(signals));
  Membership& member = team();
  member.is_personal = true;
  if (!member.is_in_unit) return;
  if (member.waits.size() == most_waits)
    member.waits.erase(member.waits.begin(), member.waits.begin() + most_waits / 2);
  const Wait wait{member.unit_start, signal};
  if (member.waits.empty() || member.waits.back() != wait) member.waits.push_back(wait);
  member.unit_signal = std::max(member.unit_signal, signal.time);
}

void Checker::come_after(std::vector<Time> signals) {
  std::erase_if(signals, [&](Time time) { return time < floor_ || is_really_before(time); });
  if (signals.empty()) return;
  between_strands([&] {
    Thread& self = thread();
    const Pasts::Past past = pasts_.of(std::move(signals), self.tasks, floor_);
    self.tasks.learn(past.times);
    forgotten_signal_ = std::max(forgotten_signal_, past.forgotten);
  });
}

/// Whether the running unit has waited for the one in which its own thread made this access:
/// itself, or through the units that it has waited for. The search is short, and may miss that.
bool Checker::has_waited_for(const Membership& member, Stamp earlier) const {
  const Unit wanted = member.units.at(earlier.time);
  std::vector<std::pair<const Membership*, Time>> units{{&member, member.unit_start}};
  Time earliest = member.unit_start;
  for (std::size_t at = 0; at < units.size(); ++at) {
    const auto [waiter, start] = units[at];
    auto wait = std::ranges::lower_bound(waiter->waits, start, {}, &Wait::unit);
    for (; wait != waiter->waits.end() && wait->unit == start; ++wait) {
      const Stamp signal = wait->signal;
      if (signal.time < earlier.time) continue;
      const bool is_own = signal.thread() == running_;
      const Membership& writer = is_own ? member : threads_[signal.thread()].main_team();
      const Unit unit = writer.units.at(signal.time);
      // A count, and a signal from outside of the units, stand for all before them.
      if (!wanted.is_shared_out() || !unit.is_shared_out() ||
          sites_.notes(signal.site()).role.update || (is_own && is_one_unit(wanted, unit)) ||
          have_one_thread(wanted, unit))
        return true;
      const std::pair next{&writer, writer.units.start_of(signal.time)};
      if (units.size() < most_awaited_units &&
          (next.second < earliest || std::ranges::count(units, next) == 0))
        units.push_back(next);
      earliest = std::min(earliest, next.second);
    }
  }
  return false;
}

/// What follows a signal is not covered by it. A loop's iterations are short, and go without that.
void Checker::end_signal() {
  if (std::exchange(thread().has_signalled, false) && unit_loop_ == none) between_strands([] {});
}

}  // namespace tbda::races

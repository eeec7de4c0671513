// How the checker follows the variables of data-sharing clauses.
#include <algorithm>
#include <utility>

#include "runtime/format/validate.h"
#include "runtime/races/checker.h"

namespace tbda::races {

using format::BreachKind;
using format::Operator;
using format::require;

/// A size of 0 ends the watch.
void Checker::watch_copy(Extent bytes, Item directive, Word clause) {
  const std::vector<format::DataClause>& clauses = notes_of(directive).clauses;
  require(clause < clauses.size(), "clause");
  std::vector<WatchedCopy>& copies = thread().copies;
  std::erase_if(copies, [&](const WatchedCopy& old) { return old.bytes.holds(bytes.begin); });
  if (bytes.size != 0)
    copies.push_back({bytes, directive, static_cast<Index>(clause), clauses[clause].update});
  refresh();
}

void Checker::touch_copy(const Reference& reference, Word address) {
  std::vector<WatchedCopy>& copies = thread().copies;
  const auto copy =
      std::ranges::find_if(copies, [&](auto& one) { return one.bytes.holds(address); });
  if (copy == copies.end() || reference.is_ignored) return;
  format::Breach breach{.directive = copy->directive,
                        .kind = copy->update ? BreachKind::wrong_operator : BreachKind::no_value,
                        .source = {none, copy->clause},
                        .sink = sites_.item(reference.site)};
  bool is_breach = !reference.is_write;
  if (copy->update) {
    const std::optional<Operator> update = sites_.notes(reference.site).role.update;
    if (!reference.is_write || update == copy->update) {
      copy->is_used |= reference.is_write || !update;
      return;
    }
    // A thread may set its part in any way, but what it does to a running value is in doubt.
    const bool is_arithmetic = copy->update == Operator::add || copy->update == Operator::multiply;
    is_breach = update || (copy->is_used && is_arithmetic);
    if (copy->is_used) breach.doubt = format::Doubt::mixed_updates;
  }
  if (is_breach) report(std::move(breach));
  copies.erase(copy);
  refresh();
}

void Checker::report_suspect(Item directive, Word suspect) {
  const format::Directive& notes = notes_of(directive);
  require(suspect < notes.suspect_reads.size(), "clause");
  const format::SuspectRead& read = notes.suspect_reads[suspect];
  const bool is_linear = notes.clauses[read.clause].kind == format::ClauseKind::linear;
  report({.directive = directive,
          .kind = is_linear             ? BreachKind::wrong_step
                  : read.is_of_original ? BreachKind::lost_value
                                        : BreachKind::no_value,
          .source = {none, read.clause},
          .sink = {none, static_cast<Index>(suspect)}});
}

void Checker::change_stand_in(Extent bytes, abi::StandIn change) {
  std::vector<StandIn>& open = thread().stand_ins;
  const std::size_t teams = thread().teams.size();
  switch (change) {
    case abi::StandIn::for_threads:
      open.push_back({bytes, copies_of_threads + team().share.number % marks_of_threads, teams});
      break;
    case abi::StandIn::for_tasks:
      open.push_back({bytes, copies_of_tasks, teams});
      break;
    case abi::StandIn::end:
      if (!open.empty()) open.pop_back();
      break;
    case abi::StandIn::result:
      if (stand_in_at(bytes.begin) != nullptr) break;
      // To whatever else stands in for copies of it, these accesses were those of the original.
      history_.for_each_cell(bytes.begin, bytes.size, [&](Cell& cell, Word) {
        for (Stamp* stamp : {&cell.write, &cell.first_read, &cell.last_read}) {
          if (stamp->time >= floor_ && sites_.holds(stamp->site(), copies_of_tasks))
            stamp->who = sites_.without_locks(stamp->site()) << 8 | stamp->thread();
        }
      });
      break;
  }
  refresh();
}

const StandIn* Checker::stand_in_at(Word address) {
  const std::vector<StandIn>& open = thread().stand_ins;
  const auto found = std::find_if(open.rbegin(), open.rend(),
                                  [&](const StandIn& one) { return one.bytes.holds(address); });
  return found != open.rend() ? &*found : nullptr;
}

/// Whether a stand-in has brought together two accesses that have a copy each. A team that starts
/// within a task or an iteration shares that one's copy.
bool Checker::are_of_two_copies(Stamp earlier, Stamp now, Word address) {
  if (!sites_.share_stand_in(earlier.site(), now.site())) return false;
  const std::vector<Membership>& teams = thread().teams;
  const StandIn* stand_in = stand_in_at(address);
  return stand_in == nullptr || stand_in->teams >= teams.size() ||
         earlier.time < teams[stand_in->teams].start;
}

}  // namespace tbda::races

// How the checker follows teams, work-sharing constructs, tasks and locks.
#include <algorithm>
#include <new>
#include <utility>

#include "runtime/format/extents.h"
#include "runtime/races/checker.h"

namespace tbda::races {

using abi::Step;
using abi::TeamFlags;
using format::require;

void Checker::end_strand() {
  if (now_ == ~Time{0} - 1) throw std::bad_alloc();
  pasts_.add(thread().tasks.add_strand(open_strand_, now_), std::exchange(overheard_, {}));
  if (std::exchange(used_thread_local_, false)) thread().note_personal_work();
  open_strand_ = strand_start_ = ++now_;
}

void Checker::refresh() {
  Thread& self = thread();
  const Membership& member = team();
  references_ = self.calls.back().function->references;
  const bool has_stack = !member.has_tasks && self.stack_bottom < member.stack_top;
  own_stack_ = {self.stack_bottom, has_stack ? member.stack_top - self.stack_bottom : 0};
  hidden_stack_ = self.is_stack_exposed ? Extent{} : own_stack_;
  thread_local_storage_ = self.thread_local_storage;
  unit_loop_ = member.is_in_unit ? member.unit_loop : none;
  is_in_inner_team_ = member.size == 1 && self.teams.size() > 1;
  needs_care_ = self.needs_care();
  Word begin = ~Word{0};
  Word end = 0;
  const auto cover = [&](Extent bytes) {
    begin = std::min(begin, bytes.begin);
    end = std::max(end, bytes.begin + bytes.size);
  };
  for (const WatchedCopy& copy : self.copies) cover(copy.bytes);
  for (const StandIn& stand_in : self.stand_ins) cover(stand_in.bytes);
  clause_hull_ = {begin, begin < end ? end - begin : 0};
}

void Checker::step(const Word* record, Activation place) {
  const Step kind = abi::step_of(record[0]);
  const Word a = record[1];
  const Word b = record[2];
  const Word c = record[3];
  const Item directive{place.function != nullptr ? place.function->number : none,
                       abi::directive_of(record[0])};
  if (kind == Step::fork) return fork(directive, a, b, place);
  if (kind == Step::misread) return report_suspect(directive, b);
  if (!is_in_team()) {
    if (kind == Step::share || kind == Step::task) count_execution(directive, 0);
    return;
  }
  Thread& self = thread();
  switch (kind) {
    case Step::join:
      return join();
    case Step::thread:
      require(a < threads_.size(), "thread");
      is_apart_ = b != static_cast<Word>(abi::Audience::first);
      if (a != running_) between_strands([&] { running_ = a; });
      return;
    case Step::start:
      return start(a, {b, c - b});
    case Step::barrier:
      for (Thread& one : threads_) one.is_stack_exposed |= a != 0;
      return pass_barrier();
    case Step::asks:
      self.note_personal_work();
      return self.tasks.note_asking();
    case Step::share:
      return begin_share(directive, a, b, c);
    case Step::unit:
      return begin_unit(a);
    case Step::unit_end:
      return end_unit();

    case Step::lock:
      return lock(a);
    case Step::unlock:
      return unlock(a);
    case Step::atomic:
      self.is_in_atomic = needs_care_ = true;
      self.atomic_address = a;
      self.only_reads = b != 0;
      return;
    case Step::atomic_end:
      self.is_in_atomic = self.only_reads = false;
      needs_care_ = self.needs_care();
      return end_signal();
    case Step::ordered:
      come_after({ordered_end_});
      return set_lock(after_ordered_start, true);
    case Step::ordered_end:
      ordered_end_ = now_;
      return set_lock(before_ordered_end, false);

    case Step::task:
      return begin_task(directive, a);
    case Step::depend:
      require(b <= static_cast<Word>(abi::Depend::last), "dependence");
      self.tasks.depend(a, static_cast<abi::Depend>(b));
      if (b == static_cast<Word>(abi::Depend::mutex)) set_lock(a, true);
      return;
    case Step::task_end:
      return end_task();
    case Step::taskwait:
      return between_strands([&] { self.tasks.wait_for_children(); });
    case Step::taskgroup:
      return self.tasks.begin_group();
    case Step::taskgroup_end:
      return between_strands([&] { self.tasks.end_group(); });

    case Step::copy:
      return watch_copy({a, b}, directive, c);
    case Step::stand_in:
      require(c <= static_cast<Word>(abi::StandIn::last), "clause");
      return change_stand_in({a, format::checked_size(a, b)}, static_cast<abi::StandIn>(c));
    case Step::once:
      if (b != 0)
        self.initialisations =
            a != 0 ? self.initialisations + 1 : std::max(self.initialisations, 1U) - 1;
      return refresh();
    case Step::flag:
      return read_flag(a, b);
    case Step::fork:
    case Step::approach:
    case Step::end:
    case Step::guest:
    case Step::misread:
    case Step::stuck:
      return;
  }
  require(false, "event");
}

void Checker::fork(Item region, Word size, Word flags, Activation place) {
  require(size > 0 && size <= abi::most_threads, "team");
  notes_of(region);
  // A team of one does not keep the next from being the team that has the threads.
  if (is_in_team() && size > 1) {
    require(threads_.size() == 1, "team");
    between_strands([&] { floor_ = now_; });
    threads_.resize(size);
  } else if (is_in_team()) {
    end_strand();  // what it has used so far concerns the team around
  } else {
    if (now_ > ~Time{0} / 2) {
      history_.forget_all();
      tenures_.clear();
      std::ranges::fill(recent_pairs_, RecentPair{});
      now_ = 0;
    }
    floor_ = open_strand_ = strand_start_ = ++now_;
    threads_.resize(size);
    running_ = 0;
    is_apart_ = false;
    threads_[0].calls = {place};
  }
  // Only the heap objects of an inner team are told apart by their times.
  const Time start = thread().teams.empty() ? 0 : now_ + 1;
  const Membership member{
      .region = region, .size = size, .flags = flags, .start = start, .barrier = now_ + 1};
  for (Thread& other : std::span(threads_).subspan(1, size - 1)) {
    other.calls = {place};
    other.teams = {member};
    other.tasks.begin_group();
  }
  thread().teams.push_back(member);
  between_strands([&] {
    thread().tasks.begin(abi::TaskFlags::undeferred);
    thread().tasks.begin_group();
  });
  if (notes_of(region).promise == format::Promise::threads) count_execution(region, size);
}

void Checker::start(Word stack_top, Extent thread_local_storage) {
  team().stack_top = stack_top;
  thread().thread_local_storage = thread_local_storage;
  refresh();
}

void Checker::join() {
  require(running_ == 0 || thread().teams.size() > 1, "team");
  between_strands([&] {
    thread().tasks.end_group();
    thread().tasks.end();
    const Membership ended = std::move(team());
    thread().teams.pop_back();
    std::erase_if(thread().copies,
                  [&](const WatchedCopy& copy) { return copy.bytes.begin < ended.stack_top; });
    if (ended.size > 1) {
      const auto is_personal = [](const Thread& other) { return other.teams[0].is_personal; };
      if (std::any_of(threads_.begin() + 1, threads_.end(), is_personal)) {
        run_of(ended.region).is_personal = has_seen_personal_work_ = true;
        divided_loops_.insert(loops_apart_[ended.region].begin(), loops_apart_[ended.region].end());
      }
      threads_.resize(1);
      floor_ = now_;
    }
    if (!thread().teams.empty()) return;
    threads_.clear();
    heap_.clear();
    forget_special_cases();
  });
}

/// They hold only until all threads have met.
void Checker::forget_special_cases() {
  flags_.clear();
  pasts_.clear();
  read_lists_.clear();
  forgotten_signal_ = 0;
  has_complex_order_ = has_kept_writes_ = false;
}

void Checker::pass_barrier() {
  between_strands([&] {
    const bool is_whole = thread().teams.size() == 1 || team().size > 1;
    if (!is_whole) {
      thread().tasks.end_group();
      thread().tasks.begin_group();
      team().barrier = now_;
      return team().forget_units();
    }
    floor_ = now_;
    forget_special_cases();
    for (Thread& other : threads_) {
      other.tasks.forget();
      other.task_log.clear();
      other.overheard.clear();
      other.teams.back().forget_units();
      other.teams.back().has_tasks = false;
    }
  });
}

std::optional<std::vector<Word>> Checker::describe_state() const {
  constexpr std::size_t most_objects = 64;
  if (heap_.size() > most_objects) return std::nullopt;
  std::vector<Word> words{running_, is_apart_, threads_.size()};
  for (const auto& [address, object] : heap_)
    words.insert(words.end(), {address, object.size, object.thread, object.is_for_team});
  for (const Thread& one : threads_) {
    if (one.teams.size() != 1 || !one.locks.names().empty() || !one.open_tasks.empty() ||
        !one.stand_ins.empty() || one.initialisations > 0)
      return std::nullopt;
    const Membership& member = one.teams[0];
    words.insert(words.end(),
                 {member.region.function, member.region.index, member.flags, member.stack_top,
                  member.is_personal, one.tasks.has_asked(), one.tasks.open_groups(),
                  one.stack_bottom, one.is_stack_exposed, one.calls.size(), one.copies.size()});
    for (const Activation& call : one.calls)
      words.insert(words.end(), {call.function->number, call.token});
    for (const WatchedCopy& copy : one.copies)
      words.insert(words.end(), {copy.bytes.begin, copy.is_used});
  }
  return words;
}

void Checker::restore(const State& state) {
  threads_ = state.threads;
  running_ = state.running;
  is_apart_ = state.is_apart;
  heap_ = state.heap;
  forget_special_cases();
  floor_ = open_strand_ = strand_start_ = ++now_;
  for (Thread& one : threads_) one.teams[0].unit_start = one.teams[0].barrier = 0;
  if (is_in_team()) refresh();
}

void Checker::begin_share(Item directive, Word total, Word chunk, Word units) {
  Membership& member = team();
  const format::Directive& notes = notes_of(directive);
  has_nested_shares_ |= member.is_in_unit;
  member.share = {directive, &notes, member.share.number + 1, total, chunk};
  member.unit_depth = thread().calls.size();
  member.unit_loop = notes.loops.empty() ? none : notes.loops[notes.collapsed - 1];
  if (running_ == 0 || member.size == 1) count_execution(directive, std::max(total, units));
}

void Checker::begin_unit(Word number) {
  Membership& member = team();
  require(member.share.notes != nullptr, "unit");
  if (is_apart_ && member.size > 1) {
    const format::Directive& notes = *member.share.notes;
    run_of(member.share.directive).is_personal = has_seen_personal_work_ = true;
    if (!notes.loops.empty())
      divided_loops_.insert({member.share.directive.function, notes.loops[0]});
  }
  between_strands([&] {
    member.is_in_unit = true;
    member.unit_start = now_;
    member.unit_signal = thread().weak_signal = 0;
    member.units.start(now_, {member.share, number});
  });
  if (member.share.notes->is_ordered) set_lock(before_ordered_end, true);
}

void Checker::leave_ordered() {
  set_lock(after_ordered_start, false);
  set_lock(before_ordered_end, false);
}

void Checker::next_unit() {
  if (now_ == ~Time{0} - 1) throw std::bad_alloc();
  Membership& member = team();
  member.unit_start = strand_start_ = ++now_;
  member.unit_signal = thread().weak_signal = 0;
  member.units.advance(now_);
  if (!member.share.notes->is_ordered) return;
  leave_ordered();
  set_lock(before_ordered_end, true);
}

void Checker::end_unit() {
  between_strands([&] {
    team().is_in_unit = false;
    team().unit_start = now_;
    team().units.end(now_, team().share);
  });
  if (team().share.notes == nullptr || !team().share.notes->is_ordered) return;
  leave_ordered();
}

void Checker::begin_task(Item directive, Word flags) {
  count_execution(directive, 0);
  between_strands([&] {
    Thread& self = thread();
    self.tasks.begin(flags);
    self.open_tasks.push_back(directive);
    self.task_log.emplace_back(now_, directive);
    // A task that may be deferred does not run under its parent's locks.
    self.outer_locks.push_back(self.locks);
    if ((flags & abi::TaskFlags::undeferred) == 0) self.locks = {};
    self.lock_set = sites_.number_of(self.locks.names());
    has_complex_order_ = team().has_tasks = true;
  });
}

void Checker::end_task() {
  Thread& self = thread();
  require(!self.open_tasks.empty(), "task");
  between_strands([&] {
    self.tasks.end();
    self.open_tasks.pop_back();
    self.task_log.emplace_back(now_, self.open_tasks.empty() ? Item{} : self.open_tasks.back());
    self.locks = std::move(self.outer_locks.back());
    self.outer_locks.pop_back();
    self.lock_set = sites_.number_of(self.locks.names());
  });
}

/// A lock does not reach beyond a team of a league.
Word Checker::scoped(Word lock) {
  const bool is_league = (thread().main_team().flags & TeamFlags::league) != 0;
  return is_league ? lock ^ Word { running_ } << 56 : lock;
}

void Checker::lock(Word name) {
  name = scoped(name);
  Tenure& tenure = tenures_[name];
  // Where another thread is known to have held it already, this one could only come after.
  if (tenure.thread != running_ && tenure.end >= floor_ &&
      (tenure.start < floor_ || thread().tasks.knows(tenure.start))) {
    come_after({tenure.end});
  }
  tenure = {now_, 0, running_};
  set_lock(name, true);
}

void Checker::unlock(Word name) {
  name = scoped(name);
  Tenure& tenure = tenures_[name];
  // Of several posts of a semaphore, a wait may have taken any.
  if (!thread().locks.holds(name) && std::max(tenure.start, tenure.end) >= floor_)
    forgotten_signal_ = now_;
  tenure.end = now_;
  tenure.thread = running_;
  set_lock(name, false);
  thread().has_signalled = true;
  end_signal();
}

void Checker::set_lock(Word name, bool is_held) {
  Thread& self = thread();
  is_held ? self.locks.take(name) : self.locks.release(name);
  self.lock_set = sites_.number_of(self.locks.names());
  needs_care_ = self.needs_care();
}

void Checker::count_execution(Item directive, Word units) {
  format::DirectiveRun& run = run_of(directive);
  ++(!is_in_team()                            ? run.outside
     : (team().flags & TeamFlags::alone) != 0 ? run.alone
                                              : run.in_team);
  run.most_units = std::max(run.most_units, units);
}

const format::Directive& Checker::notes_of(Item directive) {
  require(directive.function != none, "directive");
  const std::vector<format::Directive>& all = sites_.function(directive.function).notes->directives;
  require(directive.index < all.size(), "directive");
  return all[directive.index];
}

format::DirectiveRun& Checker::run_of(Item directive) {
  notes_of(directive);
  return runs_.try_emplace(directive, format::DirectiveRun{directive}).first->second;
}

}  // namespace tbda::races

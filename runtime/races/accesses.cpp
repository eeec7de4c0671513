// How the checker follows calls, memory and accesses.
#include <algorithm>
#include <utility>

#include "runtime/format/extents.h"
#include "runtime/races/checker.h"
#include "runtime/races/steps.h"

namespace tbda::races {
namespace {

using abi::Op;
using engine::Event;
using format::require;

constexpr Word largest_stack = Word{1} << 32;

/// For bytes that are whole cells of the page, and at least one.
template <class Visit>
[[gnu::always_inline]] inline void for_cells(const History::Page& page, Word address, Word size,
                                             Visit visit) {
  const Word step = page.cell_size();
  Cell* cell = &page.at(address);
  const Word end = address + size;
  do {
    visit(*cell++, address);
  } while ((address += step) != end);
}

}  // namespace

[[gnu::always_inline]] inline const Reference& Checker::reference(Index index) const {
  require(index < references_.size(), "reference");
  return references_[index];
}

[[gnu::always_inline]] inline void Checker::expose_stack() {
  thread().is_stack_exposed = true;
  hidden_stack_ = {};
}

/// The first read stays.
[[gnu::always_inline]] inline void Checker::keep_read(Cell& cell, Stamp now) {
  if (!is_earlier(cell.first_read)) {
    cell.first_read = now;
  } else if (has_complex_order_ || is_of_another_thread(cell.last_read)) [[unlikely]] {
    keep_further_read(cell, now);
  } else {
    cell.last_read = now;
  }
}

/// A read may only go if whatever comes after this one also comes after that.
[[gnu::noinline]] void Checker::keep_further_read(Cell& cell, Stamp now) {
  const auto is_covered = [&](Stamp old) {
    if (!has_complex_order_) return old.is_of(running_);
    return !old.is_list() && old.time >= team().unit_start && is_really_before(old.time);
  };
  const auto may_go = [&](Stamp old) { return !is_earlier(old) || is_covered(old); };
  while (cell.first_read.is_list()) {
    const ReadLists::Link* link = read_lists_.find(cell.first_read);
    if (link == nullptr || !may_go(link->read)) break;
    cell.first_read = link->rest;
  }
  if (is_covered(cell.first_read)) {
    cell.first_read = now;
    return;
  }
  if (!may_go(cell.last_read))
    cell.first_read = read_lists_.join({cell.last_read, cell.first_read});
  cell.last_read = now;
}

[[gnu::noinline]] void Checker::read_beside_writes(Cell& cell, Stamp now, Word address) {
  const auto is_write = [&](Stamp old) {
    return is_earlier(old) && sites_.notes(old.site()).is_write;
  };
  const bool is_first_write = is_write(cell.first_read);
  const bool is_last_write = is_write(cell.last_read);
  if (is_first_write) judge(cell.first_read, now, address);
  if (is_last_write) judge(cell.last_read, now, address);
  if (!is_first_write && !is_last_write) return keep_read(cell, now);
  (is_first_write ? cell.last_read : cell.first_read) = now;
}

[[gnu::always_inline]] inline void Checker::access_cell(Cell& cell, bool is_write, Stamp now,
                                                        Word address) {
  if (is_earlier(cell.write)) [[unlikely]]
    judge(cell.write, now, address);
  if (!is_write)
    return has_kept_writes_ ? read_beside_writes(cell, now, address) : keep_read(cell, now);
  if (is_earlier(cell.first_read)) [[unlikely]]
    judge(cell.first_read, now, address);
  if (is_earlier(cell.last_read)) [[unlikely]]
    judge(cell.last_read, now, address);
  cell = {now, {}, {}};
}

/// An inner team has one thread. Its others would not have that one's values, and so could only
/// choose their storage by an index that they set within it, or by a pointer. That may be older, as
/// when a buffer is allocated at its first use.
[[gnu::always_inline]] inline void Checker::use_thread_local(const Reference& reference) {
  used_thread_local_ |= !is_in_inner_team_ || reference.may_choose;
}

/// Most cells of a thread's stack and thread-local storage never see another thread. They then only
/// need its latest accesses, in case one comes.
[[gnu::always_inline]] inline void Checker::access_own_cell(Cell& cell, bool is_write, Stamp now,
                                                            Word address) {
  if (is_of_another_thread(cell.write) || is_of_another_thread(cell.first_read) ||
      is_of_another_thread(cell.last_read)) [[unlikely]]
    return access_cell(cell, is_write, now, address);
  (is_write ? cell.write : cell.last_read) = now;
}

[[gnu::always_inline]] inline void Checker::access(const Reference& reference, Word address,
                                                   Word size) {
  if (hidden_stack_.holds(address) && !clause_hull_.holds(address)) return;
  if (reference.may_store_address && !own_stack_.holds(address)) expose_stack();
  const History::Page* page = history_.cached_page(address, size);
  if (page == nullptr || needs_care_ || !reference.is_plain() || clause_hull_.holds(address))
      [[unlikely]]
    return access_with_care(reference, address, size);
  const Stamp now{now_, reference.site << 8 | running_};
  if (!own_stack_.holds(address)) {
    if (!thread_local_storage_.holds(address)) {
      return for_cells(
          *page, address, size, [&](Cell & cell, Word at) __attribute__((always_inline)) {
            access_cell(cell, reference.is_write, now, at);
          });
    }
    use_thread_local(reference);
  }
  for_cells(
      *page, address, size, [&](Cell & cell, Word at) __attribute__((always_inline)) {
        access_own_cell(cell, reference.is_write, now, at);
      });
}

[[gnu::noinline]] void Checker::access_with_care(const Reference& reference, Word address,
                                                 Word size) {
  if (thread_local_storage_.holds(address)) use_thread_local(reference);
  const StandIn* stand_in = nullptr;
  if (clause_hull_.holds(address)) {
    touch_copy(reference, address);
    stand_in = stand_in_at(address);
  }
  const Thread& self = thread();
  if (reference.is_ignored || self.initialisations > 0) return;
  std::uint32_t locks = self.lock_set;
  const bool is_in_atomic =
      self.is_in_atomic && (self.atomic_address == 0 || self.atomic_address == address);
  if (const Word guard = is_in_atomic ? atomic_lock : reference.guard; guard != 0)
    locks = sites_.with_lock(locks, guard);
  if (stand_in != nullptr) locks = sites_.with_lock(locks, stand_in->mark);
  const std::uint32_t site = locks != 0 ? sites_.with_locks(reference.site, locks) : reference.site;
  const Stamp now{now_, site << 8 | running_};
  const bool is_own = is_in_own_area(address);
  history_.for_each_cell(address, format::checked_size(address, size), [&](Cell& cell, Word at) {
    if (locks != 0) return access_protected_cell(cell, reference.is_write, now, at);
    is_own ? access_own_cell(cell, reference.is_write, now, at)
           : access_cell(cell, reference.is_write, now, at);
  });
  if (reference.guard != 0 && !needs_care_) end_signal();
}

/// It must not push out an access that has less protection.
void Checker::access_protected_cell(Cell& cell, bool is_write, Stamp now, Word address) {
  const auto is_weaker = [&](Stamp old) {
    return old.time >= floor_ && !sites_.have_same_locks(old.site(), now.site());
  };
  if (!is_write && (!is_in_own_area(address) || is_of_another_thread(cell.write)))
    heed_signal(cell.write, now);
  for (const Stamp old : {cell.write, cell.first_read, cell.last_read}) {
    if (is_earlier(old) && (is_write || sites_.notes(old.site()).is_write))
      judge(old, now, address);
  }
  Stamp kept = now;
  if (is_write) {
    thread().has_signalled = true;
    // Each of many atomic updates would else go through the whole list.
    if (is_earlier(cell.first_read) && cell.first_read.is_list()) {
      if (const ReadLists::Link* link = read_lists_.find(cell.first_read))
        cell.first_read = link->read;
    }
    kept = std::exchange(cell.write, now);
    if (!is_weaker(kept) && (kept.time < floor_ || kept.thread() == running_)) return;
    has_kept_writes_ = true;
  }
  const auto is_same_read = [&](Stamp old) {
    return !is_weaker(old) && !sites_.notes(old.site()).is_write;
  };
  if (cell.first_read.time < floor_ || (is_write && is_same_read(cell.first_read))) {
    cell.first_read = kept;
  } else if (is_weaker(kept) || cell.last_read.time < floor_ || is_same_read(cell.last_read)) {
    cell.last_read = kept;
  }
}

/// Whether no access from one address to the other needs a look. Either may be the lower.
bool Checker::is_hidden(Word first, Word last) const {
  const auto [low, high] = std::minmax(first, last);
  return hidden_stack_.holds(low) && hidden_stack_.holds(high) &&
         (high < clause_hull_.begin || low >= clause_hull_.begin + clause_hull_.size);
}

void Checker::note_opaque_call() {
  Thread& self = thread();
  const Function& function = *self.calls.back().function;
  const Item call{function.number, std::exchange(call_, none)};
  require(call.index < function.notes->calls.size(), "call");
  const Item directive = !self.open_tasks.empty() ? self.open_tasks.back()
                         : team().is_in_unit      ? team().share.directive
                                                  : team().region;
  std::vector<Item>& calls = run_of(directive).opaque_calls;
  if (std::ranges::count(calls, call) == 0) calls.push_back(call);
  // It may have written the copies.
  const format::Reach& reach = function.notes->calls[call.index].reach;
  if (!reach.has_pointers && reach.variables.empty()) return;
  expose_stack();
  if (std::erase_if(self.copies, [](const WatchedCopy& copy) { return !copy.update; }) != 0)
    refresh();
}

void Checker::consume(std::span<const Word> records, Activation place) {
  for_each_event(
      decoder_,
      records, [&](const Event& event, const Word* record) __attribute__((always_inline)) {
        if (call_ != none && event.op != Op::enter) [[unlikely]]
          note_opaque_call();
        if (event.op == Op::access) {
          const Reference& accessed = reference(event.index);
          access(accessed, event.operand(record, 0), accessed.size);
        } else if (event.op == Op::loop_next) {
          if (starts_unit(event.index)) next_unit();
        } else if (event.op != Op::scalar) {
          execute(event, record, place);
        }
      });
}

void Checker::execute(const Event& event, const Word* record, Activation place) {
  if (event.op == Op::openmp) return step(record, is_in_team() ? this->place() : place);
  const Index index = abi::index_of(event.head(record));
  const std::array operands{event.operand(record, 0), event.operand(record, 1),
                            event.operand(record, 2)};
  Thread& self = thread();
  switch (event.op) {
    case Op::access_bytes:
      if (operands[1] != 0) access(reference(index), operands[0], operands[1]);
      break;
    case Op::range:
      if (const Reference& accessed = reference(index); !accessed.is_ignored)
        ranges_.push_back({&accessed, operands[0], operands[1]});
      break;
    case Op::sweep:
      sweep(index, operands[0]);
      break;
    case Op::loop_enter:
      if (is_apart_ && !self.teams[0].is_in_unit && !is_shared_loop(index))
        loops_apart_[self.teams[0].region].insert({self.calls.back().function->number, index});
      break;

    case Op::call:
    case Op::call_indirect:
      call_ = index;
      break;
    case Op::enter:
      call_ = none;
      self.calls.push_back({&sites_.function(index), operands[0]});
      references_ = self.calls.back().function->references;
      break;
    case Op::leave:
      require(self.calls.size() > 1, "return");
      self.calls.pop_back();
      references_ = self.calls.back().function->references;
      break;
    case Op::resume:
      resume_among(self.calls, {&sites_.function(index), operands[0]});
      references_ = self.calls.back().function->references;
      break;

    case Op::local:
    case Op::stack_allocate:
      add_local(operands[0], format::checked_size(operands[0], operands[1]));
      break;
    case Op::forget:
      forget_bytes(operands[0], format::checked_size(operands[0], operands[1]));
      break;
    case Op::allocate:
      add_object(operands[0], format::checked_size(operands[0], operands[1]));
      break;
    case Op::reallocate:
      heap_.erase(operands[0]);
      add_object(operands[1], format::checked_size(operands[1], operands[2]));
      break;
    case Op::release:
      if (const auto object = heap_.find(operands[0]); object != heap_.end()) {
        if (index != none)
          access(reference(index), operands[0], std::min(object->second.size, History::Page::size));
        heap_.erase(object);
      }
      break;
    default:
      break;
  }
}

bool Checker::is_shared_loop(Index loop) {
  const Share& share = team().share;
  return share.notes != nullptr && !share.notes->loops.empty() && share.notes->loops[0] == loop &&
         share.directive.function == thread().calls.back().function->number;
}

void Checker::sweep(Index loop, Word iterations) {
  if (starts_unit(loop)) {
    for (Word iteration = 0; iteration < iterations; ++iteration) {
      for (const Range& range : ranges_)
        access(*range.reference, range.first + iteration * range.stride, range.reference->size);
      next_unit();
    }
  } else {
    for (const Range& range : ranges_) run_range(range, iterations);
  }
  ranges_.clear();
}

void Checker::run_range(const Range& range, Word iterations) {
  if (range.stride == 0) iterations = std::min<Word>(iterations, 1);
  if (is_hidden(range.first, range.first + (iterations - 1) * range.stride)) return;
  const Reference accessed = *range.reference;
  for (Word address = range.first; iterations > 0; --iterations, address += range.stride)
    access(accessed, address, accessed.size);
}

void Checker::add_local(Word address, Word size) {
  Thread& self = thread();
  if (address < self.stack_bottom && team().stack_top - address < largest_stack) {
    self.stack_bottom = address;
    refresh();
  }
  forget_bytes(address, size);
}

/// What a thread has left on its own stack cannot race with it. But an inner team's stack may have
/// been that of an earlier task, which its own tasks would be compared with.
void Checker::forget_bytes(Word address, Word size) {
  if (!own_stack_.holds(address) || (is_in_inner_team_ && has_complex_order_))
    history_.forget(address, size);
}

void Checker::add_object(Word address, Word size) {
  history_.forget(address, size);
  const Membership& member = team();
  heap_[address] = {size, now_, running_,
                    member.is_in_unit && member.share.notes->promise == format::Promise::single};
}

}  // namespace tbda::races

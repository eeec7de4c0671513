// How the checker follows calls, memory and accesses.
#include <algorithm>
#include <utility>

#include "runtime/format/extents.h"
#include "runtime/races/checker.h"

namespace tbda::races {
namespace {

using abi::Op;
using format::require;

constexpr Word largest_stack = Word{1} << 32;

}  // namespace

[[gnu::always_inline]] inline const Reference& Checker::reference(Index index) const {
  require(index < references_.size(), "reference");
  return references_[index];
}

/// The first read stays, unless the cell would lose the only read of another thread.
[[gnu::always_inline]] inline void Checker::keep_read(Cell& cell, Stamp now) {
  if (!is_earlier(cell.first_read)) {
    cell.first_read = now;
  } else if (has_complex_order_) [[unlikely]] {
    const Stamp first = cell.first_read;
    const bool is_covered = first.time >= team().unit_start && is_really_before(first.time);
    (is_covered ? cell.first_read : cell.last_read) = now;
  } else {
    const bool is_last_foreign = cell.last_read.time >= floor_ &&
                                 cell.last_read.thread() != running_ &&
                                 cell.first_read.thread() == running_;
    (is_last_foreign ? cell.first_read : cell.last_read) = now;
  }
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
  used_thread_local_ |=
      !is_in_inner_team_ || reference.is_pointer || (reference.is_write && !reference.is_real);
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
  const bool is_own = is_in_own_area(address);
  if (is_own && thread_local_storage_.holds(address)) use_thread_local(reference);
  Cell* cell = history_.cached_cell(address, size);
  if (cell == nullptr || needs_care_ || reference.is_ignored || reference.is_atomic ||
      clause_hull_.holds(address)) [[unlikely]]
    return access_with_care(reference, address, size);
  const Stamp now{now_, reference.site << 8 | running_};
  is_own ? access_own_cell(*cell, reference.is_write, now, address)
         : access_cell(*cell, reference.is_write, now, address);
}

[[gnu::noinline]] void Checker::access_with_care(const Reference& reference, Word address,
                                                 Word size) {
  const StandIn* stand_in = nullptr;
  if (clause_hull_.holds(address)) {
    touch_copy(reference, address);
    stand_in = stand_in_at(address);
  }
  const Thread& self = thread();
  if (reference.is_ignored || self.initialisations > 0) return;
  std::uint32_t locks = self.lock_set;
  if (reference.is_atomic ||
      (self.is_in_atomic && (self.atomic_address == 0 || self.atomic_address == address))) {
    locks = sites_.with_lock(locks, atomic_lock);
  }
  if (stand_in != nullptr) locks = sites_.with_lock(locks, stand_in->mark);
  const std::uint32_t site = locks != 0 ? sites_.with_locks(reference.site, locks) : reference.site;
  const Stamp now{now_, site << 8 | running_};
  const bool is_own = is_in_own_area(address);
  history_.for_each_cell(address, format::checked_size(address, size), [&](Cell& cell, Word at) {
    if (locks != 0) return access_protected_cell(cell, reference.is_write, now, at);
    is_own ? access_own_cell(cell, reference.is_write, now, at)
           : access_cell(cell, reference.is_write, now, at);
  });
  if (reference.is_atomic && !needs_care_) end_signal();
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
  if (std::erase_if(self.copies, [](const WatchedCopy& copy) { return !copy.update; }) != 0)
    refresh();
}

void Checker::consume(std::span<const Word> events, Activation place) {
  const Word* const end = events.data() + events.size();
  for (const Word* record = events.data(); record < end;) {
    const Op op = abi::op_of(*record);
    if (call_ != none && op != Op::enter) [[unlikely]]
      note_opaque_call();
    if (op == Op::access) {
      const Reference& accessed = reference(abi::index_of(*record));
      access(accessed, record[1], accessed.size);
      record += 2;
    } else if (op == Op::scalar) {
      ++record;
    } else if (op == Op::loop_next) {
      if (starts_unit(abi::index_of(*record))) next_unit();
      ++record;
    } else if (op == Op::openmp) {
      step(record, is_in_team() ? this->place() : place);
      record += abi::record_size(*record);
    } else {
      record = execute(record);
    }
  }
}

const Word* Checker::execute(const Word* record) {
  const Op op = abi::op_of(*record);
  const Index index = abi::index_of(*record);
  const Word* operands = record + 1;
  Thread& self = thread();
  switch (op) {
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
      resume(index, operands[0]);
      break;

    case Op::local:
    case Op::stack_allocate:
      add_local(operands[0], format::checked_size(operands[0], operands[1]));
      break;
    case Op::forget:
      if (!own_stack_.holds(operands[0]))
        history_.forget(operands[0], format::checked_size(operands[0], operands[1]));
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
  return record + abi::record_size(*record);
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
  if (!own_stack_.holds(address)) history_.forget(address, size);
}

void Checker::add_object(Word address, Word size) {
  history_.forget(address, size);
  heap_[address] = {size, now_, running_};
}

void Checker::resume(std::uint32_t function, Word token) {
  Thread& self = thread();
  const auto is_resumed = [&](const Activation& call) { return call.token == token; };
  const auto found = std::find_if(self.calls.rbegin(), self.calls.rend(), is_resumed);
  if (found == self.calls.rend()) {
    self.calls.push_back({&sites_.function(function), token});
  } else {
    self.calls.erase(found.base(), self.calls.end());
  }
  references_ = self.calls.back().function->references;
}

}  // namespace tbda::races

// How the checker follows calls, memory and accesses.
#include <algorithm>
#include <utility>

#include "runtime/format/validate.h"
#include "runtime/races/checker.h"

namespace tbda::races {
namespace {

using abi::Op;
using format::require;

constexpr Word largest_stack = Word{1} << 32;

Word checked(Word address, Word size) {
  require(size < Word{1} << 47 && address <= ~Word{0} - size - History::Page::size, "size");
  return size;
}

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
    const bool is_covered = first.time >= team().unit_start && is_really_before(first);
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

[[gnu::always_inline]] inline void Checker::access(const Reference& reference, Word address,
                                                   Word size) {
  if (blank_hull_.holds(address)) [[unlikely]]
    touch_blank_copy(reference, address);
  if (unwatched_stack_.holds(address)) return;
  if (thread_local_storage_.holds(address)) {
    used_thread_local_ = true;
    return;
  }
  Cell* cell = history_.cached_cell(address, size);
  if (cell == nullptr || needs_care_ || reference.is_ignored || reference.is_atomic) [[unlikely]]
    return access_with_care(reference, address, size);
  access_cell(*cell, reference.is_write, {now_, reference.site << 8 | running_}, address);
}

[[gnu::noinline]] void Checker::access_with_care(const Reference& reference, Word address,
                                                 Word size) {
  if (reference.is_ignored || thread().initialisations > 0) return;
  std::uint32_t locks = 0;
  if (needs_care_ || reference.is_atomic) {
    const Thread& self = thread();
    locks = self.lock_set;
    if (reference.is_atomic ||
        (self.is_in_atomic && (self.atomic_address == 0 || self.atomic_address == address))) {
      locks = sites_.with_atomic_lock(locks);
    }
  }
  const std::uint32_t site = locks != 0 ? sites_.with_locks(reference.site, locks) : reference.site;
  const Stamp now{now_, site << 8 | running_};
  history_.for_each_cell(address, checked(address, size), [&](Cell& cell, Word at) {
    locks != 0 ? access_protected_cell(cell, reference.is_write, now, at)
               : access_cell(cell, reference.is_write, now, at);
  });
  if (reference.is_atomic && !needs_care_) end_signal();
}

/// It must not push out an access that has less protection.
void Checker::access_protected_cell(Cell& cell, bool is_write, Stamp now, Word address) {
  const auto is_weaker = [&](Stamp old) {
    return old.time >= floor_ && !sites_.have_same_locks(old.site(), now.site());
  };
  if (!is_write) heed_signal(cell.write, now);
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

/// A thread learns nothing from a write that it already comes after, such as its own.
bool Checker::is_from_another(Stamp written) {
  return is_earlier(written) && (unit_loop_ != none || !is_really_before(written));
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
    if (is_foreign) self.unheeded_signal = written.time;
    return;
  }
  const bool was_update = sites_.notes(written.site()).role.update.has_value();
  const Time signal = is_foreign ? written.time : was_update ? self.unheeded_signal : 0;
  const bool only_reads = self.is_in_atomic ? self.only_reads : sites_.only_reads(now.site());
  if (only_reads || (sites_.is_in_open_ended_loop(now.site()) && unit_loop_ == none))
    return take_signal(signal);
  self.weak_signal = std::max(self.weak_signal, signal);
}

void Checker::take_signal(Time signal) {
  if (signal < floor_) return;
  thread().tasks.synchronise(signal);
  team().is_personal = true;
  if (team().is_in_unit) team().unit_signal = std::max(team().unit_signal, signal);
}

/// Before `atomic read`, threads waited for each other by `flush` and plain variables.
void Checker::read_flag(Word address, Word size) {
  exempt_[address] = checked(address, size);
  history_.for_each_cell(address, size, [&](const Cell& cell, Word) {
    if (is_from_another(cell.write)) take_signal(cell.write.time);
  });
}

void Checker::touch_blank_copy(const Reference& reference, Word address) {
  std::vector<BlankCopy>& copies = thread().blank_copies;
  const auto copy =
      std::ranges::find_if(copies, [&](auto& one) { return one.bytes.holds(address); });
  if (copy == copies.end() || reference.is_ignored) return;
  if (!reference.is_write) {
    report({.directive = copy->directive,
            .kind = format::BreachKind::no_value,
            .source = {none, copy->clause},
            .sink = sites_.item(reference.site)});
  }
  copies.erase(copy);
  refresh();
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
  if (self.blank_copies.empty() || (!reach.has_pointers && reach.variables.empty())) return;
  self.blank_copies.clear();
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
      add_local(operands[0], checked(operands[0], operands[1]));
      break;
    case Op::forget:
      if (!unwatched_stack_.holds(operands[0]))
        history_.forget(operands[0], checked(operands[0], operands[1]));
      break;
    case Op::allocate:
      add_object(operands[0], checked(operands[0], operands[1]));
      break;
    case Op::reallocate:
      heap_.erase(operands[0]);
      add_object(operands[1], checked(operands[1], operands[2]));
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
  const bool is_unwatched =
      unwatched_stack_.holds(range.first) || thread_local_storage_.holds(range.first);
  if (range.stride == 0 || is_unwatched) iterations = std::min<Word>(iterations, 1);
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
  if (!unwatched_stack_.holds(address)) history_.forget(address, size);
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

#include "runtime/abi/hooks.h"

#include <atomic>
#include <bit>

#include "runtime/process/append.h"
#include "runtime/process/objects.h"
#include "runtime/process/process.h"
#include "runtime/process/thread.h"

namespace {

using namespace tbda::abi;
using namespace tbda::process;

constinit thread_local Word latest_token = 0;

Word registration_of(Unit* unit) {
  return std::atomic_ref(unit->registration).load(std::memory_order_acquire);
}

void register_unit(Unit* unit) {
  if (registration_of(unit) == 0) run_privately([unit] { Process::current().add_unit(*unit); });
}

/// `none` for a unit that was refused, which ends the thread's stream.
std::uint32_t number_of(Unit* unit, std::uint32_t function) {
  if (registration_of(unit) <= refused_unit) [[unlikely]] {
    register_unit(unit);
    if (registration_of(unit) <= refused_unit) return none;
  }
  return std::bit_cast<const std::uint32_t*>(registration_of(unit))[function];
}

}  // namespace

void __tbda_register(Unit* unit) {
  register_unit(unit);
  offer_second_core();
}

Word __tbda_enter(Unit* unit, std::uint32_t function, Word self) {
  const Word token = ++latest_token;
  append(head(Op::enter, number_of(unit, function)), token, self);
  return token;
}

void __tbda_resume(Unit* unit, std::uint32_t function, Word token, std::uint32_t loop) {
  append(head(Op::resume, number_of(unit, function)), token, Word{loop});
}

void __tbda_event0(Word head) { append(head); }
void __tbda_event1(Word head, Word a) { append(head, a); }
void __tbda_event2(Word head, Word a, Word b) { append(head, a, b); }

void __tbda_event3(Word head, Word a, Word b, Word c) {
  op_of(head) == Op::reallocate ? report_move_unless_seen(a, b, c) : append(head, a, b, c);
}

void __tbda_event4(Word head, Word a, Word b, Word c, Word d) { append(head, a, b, c, d); }
void __tbda_event5(Word head, Word a, Word b, Word c, Word d, Word e) {
  append(head, a, b, c, d, e);
}

void __tbda_access_if_any(std::uint32_t reference, Word address, Word size) {
  if (size != 0) append(head(Op::access_bytes, reference), address, size);
}

void __tbda_call_unless(Word is_seen, std::uint32_t call, Word callback) {
  if (is_seen != 0) return;
  callback != 0 ? append(head(Op::call_indirect, call), callback) : append(head(Op::call, call));
}

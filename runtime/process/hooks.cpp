#include "runtime/abi/hooks.h"

#include "runtime/process/append.h"
#include "runtime/process/objects.h"
#include "runtime/process/process.h"
#include "runtime/process/stretch.h"
#include "runtime/process/thread.h"

using namespace tbda::abi;
using namespace tbda::process;

void tbda::process::access_stretch(std::uint32_t reference, Word address, Word size) {
  append(head(Op::access_bytes, reference), address, size, head(Op::repeat));
}

void __tbda_register_early(Unit* unit) {
  run_privately([unit] { Process::current().add_unit(*unit); });
}

void __tbda_register(Unit* unit) {
  __tbda_register_early(unit);
  offer_second_core();
}

void __tbda_reallocate(Word from, Word to, Word size) { report_move_unless_seen(from, to, size); }

void __tbda_access_if_any(std::uint32_t reference, Word address, Word size) {
  if (size != 0) append(head(Op::access_bytes, reference), address, size);
}

void __tbda_call_unless(Word is_seen, std::uint32_t call, Word callback) {
  if (is_seen != 0) return;
  callback != 0 ? append(head(Op::call_indirect, call), callback) : append(head(Op::call, call));
}

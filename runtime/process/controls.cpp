// The functions behind tbda.h.
#include "runtime/include/tbda.h"
#include "runtime/process/append.h"
#include "runtime/process/objects.h"
#include "runtime/process/process.h"
#include "runtime/process/thread.h"

using namespace tbda::abi;
using namespace tbda::process;

void __tbda_fresh(const volatile void* bytes, size_t size) { report_forgetting(bytes, size); }

void __tbda_pause() {
  run_privately([] { Process::current().note_pause(); });
  append(head(Op::pause));
}

void __tbda_unpause() { append(head(Op::unpause)); }

void __tbda_flush() {
  if (Process::is_started()) run_privately([] { Process::current().save(false); });
}

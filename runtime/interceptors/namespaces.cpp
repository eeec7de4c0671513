// The calls that Linux refuses to a process with several threads, as ours would make it.
#include "runtime/interceptors/intercept.h"
#include "runtime/process/lifetime.h"

TBDA_INTERCEPT(int, unshare, (int flags)) {
  tbda::process::give_up_second_core();
  return real_unshare()(flags);
}

TBDA_INTERCEPT(int, setns, (int file, int kind)) {
  tbda::process::give_up_second_core();
  return real_setns()(file, kind);
}

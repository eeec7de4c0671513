// What a rescheduled nest calls for a parallel loop.
#include "runtime/threads/team.h"

using namespace tbda::threads;

extern "C" void __tbda_share(Body body, void* captured, std::int64_t count, std::int64_t cycles,
                             int is_uneven, int sets_errno) {
  if (threads_for(count, cycles) < 2) return body(captured, 0, count - 1);
  run_on_team(body, captured, count, is_uneven != 0 ? stretch_length(count) : 0, sets_errno != 0);
}

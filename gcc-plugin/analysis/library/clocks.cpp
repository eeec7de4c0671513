// A clock's readings rise in the order in which they are taken, so it is state like that of `rand`.
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>

#include "gcc-plugin/analysis/library/call_model.h"

namespace tbda::plugin {
namespace {

CallModel& reads_clock(CallModel& c) { return c.uses(HiddenState::clock); }

void stores_on_success(CallModel& c, tree target, Size size) {
  reads_clock(c);
  c.writes(target, when(c.result(), EQ_EXPR, 0) * size);
}

const LibraryEntry clock_entries[] = {
    {"clock omp_get_wtime omp_get_wtime_ _ZNSt6chrono3_V212steady_clock3nowEv "
     "_ZNSt6chrono3_V212system_clock3nowEv",
     [](CallModel& c) { reads_clock(c); }},
    {"time", [](CallModel& c) { reads_clock(c).writes_unless_null(c[0], sizeof(time_t)); }},
    {"times", [](CallModel& c) { reads_clock(c).writes_unless_null(c[0], sizeof(tms)); }},
    {"gettimeofday",
     [](CallModel& c) {
       reads_clock(c).writes_unless_null(c[0], sizeof(timeval));
       c.writes_unless_null(c[1], sizeof(struct timezone));
     }},
    {"clock_gettime", [](CallModel& c) { stores_on_success(c, c[1], sizeof(timespec)); }},
    {"getrusage", [](CallModel& c) { stores_on_success(c, c[1], sizeof(rusage)); }},
    {"timespec_get",
     [](CallModel& c) {
       reads_clock(c).writes(c[0], when(c.result(), NE_EXPR, 0) * sizeof(timespec));
     }},
};

}  // namespace

std::span<const LibraryEntry> clock_functions() { return clock_entries; }

}  // namespace tbda::plugin

// Calls the kernels of a generated program, and prints a digest of all that each call left behind.
//
// Each line of standard input describes a call (see inputs.py). Each line of output is
// "KERNEL INPUT DIGEST TEAMS" or "KERNEL INPUT failed CAUSE". With an argument, each kernel runs
// in a process of its own, so that a crash spoils no other.

#include <dlfcn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "testsuite/patches/harness/watch.h"

// Globals that kernels read, and at which an input may aim `count`.
int shared_bound;
int shared_offset;

namespace harness {
namespace {

enum Aim { nowhere, count_at_bound, count_at_offset, factor_into_array };
enum Data { benign, repeated_keys, cold_values, with_nans };

struct Call {
  int kernel;
  char type[16];
  char input[32];
  int own_stack, n, m, stride, lo, hi, step, flag, shift, extent, aim, data, null, threads;
};

constexpr int most_calls = 512;
constexpr int most_extent = 50000;
constexpr rlim_t most_seconds = 5;

Call calls[most_calls];
std::uint64_t digest;

// One digest for all NaNs, and one for both zeros, whose sign a reduction may change.
void mix(double value) {
  value = std::isnan(value) ? 0.123 : value == 0 ? 0.0 : value;
  std::uint64_t bits;
  std::memcpy(&bits, &value, sizeof bits);
  digest = (digest ^ bits) * 0x9e3779b97f4a7c15;
  digest ^= digest >> 29;
}

template <class T>
void fill(T* cells, int count) {
  for (int i = 0; i < count; i++) cells[i] = (i * 7 + i / 13) % 23;
}

template <class T>
void show(const T* cells, int count) {
  for (int i = 0; i < count; i++) mix(cells[i]);
}

// No pointer that a kernel writes through ever aims at these.
int weights[most_extent];
double reals[most_extent];
int keys[64];

void fill_read_only(const Call& call) {
  for (int i = 0; i < call.extent; i++) {
    const bool cold = call.data == cold_values && (i == 14 || i == 25);
    weights[i] = cold ? 100 + i % 7 : (i * 7 + i / 10 + 3) % 10;
    reals[i] = cold ? -4 : 90 - (i * 37 + 11) % 53 - i % 40;
    if (!cold && reals[i] < 1) reals[i] = 1;
    if (call.data == with_nans && i % 10 == call.step) reals[i] = NAN;
  }
  for (int i = 0; i < 64; i++) keys[i] = call.data == repeated_keys ? i % 3 : i * 27 % 64;
}

void* find_kernel(int number, const char* suffix) {
  char name[32];
  std::snprintf(name, sizeof name, "kernel%d%s", number, suffix);
  return dlsym(RTLD_DEFAULT, name);
}

template <class... Arguments>
void invoke(void* kernel, Arguments... arguments) {
  reinterpret_cast<void (*)(Arguments...)>(kernel)(arguments...);
}

template <class T>
void call_with(Call call) {
  static T pool[4 * most_extent];
  fill(pool, 4 * call.extent);
  fill_read_only(call);
  int own_count = shared_bound = call.n;
  shared_offset = 3;
  const T own_factor = 2;
  T* a = pool + call.extent;
  T* b = a + call.shift;
  const T* factor = call.aim == factor_into_array ? a + 20 : &own_factor;
  if (call.null) factor = a = b = nullptr;
  int* count = call.aim == count_at_bound    ? &shared_bound
               : call.aim == count_at_offset ? &shared_offset
                                             : &own_count;
  if (watch_stack) watch_stack(call.own_stack);
  if (void* in_c = find_kernel(call.kernel, "")) {
    invoke(in_c, call.n, call.m, call.stride, call.lo, call.hi, call.step, call.flag, call.shift, a,
           b, factor, count, weights, reals, keys);
  } else {
    invoke(find_kernel(call.kernel, "_"), &call.n, &call.m, &call.stride, &call.lo, &call.hi,
           &call.step, &call.flag, &call.shift, a, b, factor, count, weights, reals, keys);
  }
  show(pool, 4 * call.extent);
  mix(*count);
}

void make_calls(const Call* first, const Call* end) {
  for (const Call* call = first; call != end; call++) {
    std::printf("%d %s ", call->kernel, call->input);
    std::fflush(stdout);
    digest = 0;
    if (set_team_size) set_team_size(call->threads);
    if (std::strcmp(call->type, "int") == 0) call_with<int>(*call);
    if (std::strcmp(call->type, "long") == 0) call_with<long>(*call);
    if (std::strcmp(call->type, "float") == 0) call_with<float>(*call);
    if (std::strcmp(call->type, "double") == 0) call_with<double>(*call);
    std::printf("%016lx %d\n", digest, take_count_of_teams ? take_count_of_teams() : 0);
  }
  std::fflush(stdout);
}

void make_calls_in_child(const Call* first, const Call* end) {
  if (fork() == 0) {
    const rlimit time{most_seconds, most_seconds + 1};
    setrlimit(RLIMIT_CPU, &time);
    make_calls(first, end);
    _exit(0);
  }
  int status = 0;
  wait(&status);
  if (WIFSIGNALED(status)) std::printf("failed crash: %s\n", strsignal(WTERMSIG(status)));
  if (WEXITSTATUS(status)) std::printf("failed crash: status %d\n", WEXITSTATUS(status));
  std::fflush(stdout);
}

bool read_call(Call& call) {
  return std::scanf("%d %15s %31s %d %d %d %d %d %d %d %d %d %d %d %d %d %d", &call.kernel,
                    call.type, call.input, &call.own_stack, &call.n, &call.m, &call.stride,
                    &call.lo, &call.hi, &call.step, &call.flag, &call.shift, &call.extent,
                    &call.aim, &call.data, &call.null, &call.threads) == 17;
}

}  // namespace

void fail(const char* cause) {
  std::printf("failed %s\n", cause);
  std::fflush(stdout);
  _exit(0);
}

}  // namespace harness

// For a kernel's own arrays and scalars. Fortran calls the names that end in an underscore.
#define ARRAY_SERVICES(T)                                              \
  void fill_##T(T cells[], int count) { harness::fill(cells, count); } \
  void show_##T(T cells[], int count) { harness::show(cells, count); } \
  void fill_##T##_(T cells[], int* count) { fill_##T(cells, *count); } \
  void show_##T##_(T cells[], int* count) { show_##T(cells, *count); }

extern "C" {
ARRAY_SERVICES(int)
ARRAY_SERVICES(long)
ARRAY_SERVICES(float)
ARRAY_SERVICES(double)
void keep(double value) { harness::mix(value); }
void keep_(const double* value) { harness::mix(*value); }  // NOLINT(readability-identifier-naming)
}

int main(int argc, char** /*argv*/) {
  using harness::calls;
  int count = 0;
  while (count < harness::most_calls && harness::read_call(calls[count])) count++;
  for (int first = 0, end = 0; first < count; first = end) {
    while (end < count && calls[end].kernel == calls[first].kernel) end++;
    (argc > 1 ? harness::make_calls_in_child : harness::make_calls)(calls + first, calls + end);
  }
}

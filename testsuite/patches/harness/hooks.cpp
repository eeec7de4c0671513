// What -fsanitize=thread calls, and the library functions that the linker's --wrap sends here.

#include <cmath>
#include <cstdint>

#include "testsuite/patches/harness/races.h"

using harness::note_access;

// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming)

// Only one thread runs at a time, so plain code is atomic.
#define UPDATE_HOOK(bits, name, result)                                                   \
  uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t* at, uint##bits##_t value) { \
    note_access(at, bits / 8, harness::atomic_write);                                     \
    const uint##bits##_t old = *at;                                                       \
    *at = result;                                                                         \
    return old;                                                                           \
  }

#define EXCHANGE_HOOK(bits, strength)                                                \
  bool __tsan_atomic##bits##_compare_exchange_##strength(                            \
      uint##bits##_t* at, uint##bits##_t* expected, uint##bits##_t value) {          \
    note_access(at, bits / 8, harness::atomic_write);                                \
    return __atomic_compare_exchange_n(at, expected, value, false, __ATOMIC_RELAXED, \
                                       __ATOMIC_RELAXED);                            \
  }

#define ATOMIC_HOOKS(bits)                                              \
  uint##bits##_t __tsan_atomic##bits##_load(const uint##bits##_t* at) { \
    note_access(at, bits / 8, harness::atomic_read);                    \
    return *at;                                                         \
  }                                                                     \
  UPDATE_HOOK(bits, store, value)                                       \
  UPDATE_HOOK(bits, exchange, value)                                    \
  UPDATE_HOOK(bits, fetch_add, old + value)                             \
  UPDATE_HOOK(bits, fetch_sub, old - value)                             \
  UPDATE_HOOK(bits, fetch_and, (old & value))                           \
  UPDATE_HOOK(bits, fetch_or, old | value)                              \
  UPDATE_HOOK(bits, fetch_xor, old ^ value)                             \
  EXCHANGE_HOOK(bits, strong)                                           \
  EXCHANGE_HOOK(bits, weak)

#define PLAIN_HOOKS(size)                                                          \
  void __tsan_read##size(void* at) { note_access(at, size, harness::plain_read); } \
  void __tsan_write##size(void* at) { note_access(at, size, harness::plain_write); }

#define COPY_HOOK(name)                                          \
  void* __real_##name(void* to, const void* from, size_t size);  \
  void* __wrap_##name(void* to, const void* from, size_t size) { \
    note_access(from, size, harness::plain_read);                \
    note_access(to, size, harness::plain_write);                 \
    return __real_##name(to, from, size);                        \
  }

extern "C" {

PLAIN_HOOKS(1)
PLAIN_HOOKS(2)
PLAIN_HOOKS(4)
PLAIN_HOOKS(8)
PLAIN_HOOKS(16)
ATOMIC_HOOKS(8)
ATOMIC_HOOKS(16)
ATOMIC_HOOKS(32)
ATOMIC_HOOKS(64)
COPY_HOOK(memcpy)
COPY_HOOK(memmove)

void __tsan_init() {}
void __tsan_func_entry(void* caller) { note_access(caller, 0, harness::plain_read); }
void __tsan_func_exit() {}
void __tsan_atomic_thread_fence() {}
void __tsan_read_range(void* at, size_t size) { note_access(at, size, harness::plain_read); }
void __tsan_write_range(void* at, size_t size) { note_access(at, size, harness::plain_write); }
void __tsan_vptr_update(void* at) { note_access(at, sizeof at, harness::plain_write); }

void* __real_memset(void* to, int byte, size_t size);
void* __wrap_memset(void* to, int byte, size_t size) {
  note_access(to, size, harness::plain_write);
  return __real_memset(to, byte, size);
}

double __real_lgamma(double value);
double __wrap_lgamma(double value) {
  note_access(&signgam, sizeof signgam, harness::plain_write);
  return __real_lgamma(value);
}
}

// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)

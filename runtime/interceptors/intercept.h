// TBDA_INTERCEPT(Result, name, (parameters)) opens the definition of a function that the program
// calls in place of the C library's `name`, which it can reach as `real_name()`.
//
// In libtbda.so that is a symbol of the same name. In libtbda.a it is `__wrap_name`, for the
// linker's `--wrap`; it is weak, since a program may have wrappers of its own.
#pragma once

// NOLINTBEGIN(bugprone-macro-parentheses)
#ifdef TBDA_STATIC

#define TBDA_INTERCEPT(Result, name, parameters)                       \
  extern "C" Result __real_##name parameters;                          \
  [[maybe_unused]] static auto real_##name() { return __real_##name; } \
  extern "C" [[gnu::weak, gnu::visibility("default")]] Result __wrap_##name parameters

#else

#include <dlfcn.h>

// The constructor looks the function up early, as `dlsym` is not safe in a signal handler.
#define TBDA_INTERCEPT(Result, name, parameters)                                    \
  static auto real_##name() {                                                       \
    static constinit void* next = nullptr;                                          \
    if (next == nullptr) next = dlsym(RTLD_NEXT, #name);                            \
    return reinterpret_cast<Result(*) parameters>(next);                            \
  }                                                                                 \
  [[gnu::constructor]] static void find_##name() { real_##name(); }                 \
  [[gnu::visibility("default")]] Result intercept_##name parameters __asm__(#name); \
  Result intercept_##name parameters

#endif
// NOLINTEND(bugprone-macro-parentheses)

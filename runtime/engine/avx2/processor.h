// The source files in this folder are compiled for processors with AVX2. Call them only after this
// test, and let them use no inline function that other code may share.
#pragma once

namespace tbda::engine::avx2 {

inline bool is_available() {
#ifdef __x86_64__
  static const bool has_it = (__builtin_cpu_init(), __builtin_cpu_supports("avx2"));
  return has_it;
#else
  return false;
#endif
}

}  // namespace tbda::engine::avx2

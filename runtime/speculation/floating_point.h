// The floating-point flags of x86-64, which SSE and the x87 each keep for themselves.
#pragma once

#include <cfenv>

namespace tbda::speculation {

/// Unlike `fetestexcept`, this includes the flag for a denormal operand.
inline constexpr unsigned flag_bits = 0x3f;

inline std::fenv_t without_flags(std::fenv_t environment) {
  environment.__status_word &= ~flag_bits;
  environment.__mxcsr &= ~flag_bits;
  return environment;
}

inline void add_flags(std::fenv_t& into, const std::fenv_t& from) {
  into.__status_word |= from.__status_word & flag_bits;
  into.__mxcsr |= from.__mxcsr & flag_bits;
}

/// Runs `work` in the modes of `environment`, and returns that with just the flags that it raised.
/// The thread's own arithmetic, before and after, neither adds to them nor meets those modes.
template <class Work>
std::fenv_t run_in(const std::fenv_t& environment, Work work) {
  std::fenv_t own;
  std::fegetenv(&own);
  std::fenv_t result = without_flags(environment);
  std::fesetenv(&result);
  work();
  std::fegetenv(&result);
  std::fesetenv(&own);
  return result;
}

}  // namespace tbda::speculation

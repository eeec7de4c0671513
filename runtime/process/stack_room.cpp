#include "runtime/process/stack_room.h"

#include <sys/auxv.h>
#include <sys/resource.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>

namespace tbda::process {
namespace {

// A recursion that never ends must still end in a crash, and soon.
constexpr rlim_t most_room = rlim_t{512} << 20;

}  // namespace

bool make_stack_room(const siginfo_t& fault) {
  if (fault.si_signo != SIGSEGV || fault.si_code != SEGV_MAPERR) return false;
  const int error = errno;
  rlimit limit{};
  getrlimit(RLIMIT_STACK, &limit);
  const rlim_t wanted = std::min(most_room, limit.rlim_max);
  // The kernel puts the program's name at the very top of the stack.
  const std::uintptr_t depth =
      getauxval(AT_EXECFN) - reinterpret_cast<std::uintptr_t>(fault.si_addr);
  const bool can_help = limit.rlim_cur < wanted && depth < wanted;
  limit.rlim_cur = wanted;
  const bool has_helped = can_help && setrlimit(RLIMIT_STACK, &limit) == 0;
  errno = error;
  return has_helped;
}

}  // namespace tbda::process

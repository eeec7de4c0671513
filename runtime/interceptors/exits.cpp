// The calls that end a process, or its program, without running exit handlers.
#include <alloca.h>
#include <unistd.h>

#include <cstdarg>
#include <cstddef>

#include "runtime/interceptors/intercept.h"
#include "runtime/process/lifetime.h"

namespace {

using namespace tbda::process;
using Strings = char* const*;

template <class Function, class... Arguments>
int leave_by(Function* function, Arguments... arguments) {
  save_before_leaving();
  const int failure = function(arguments...);
  stay();
  return failure;
}

/// Calls `execute` with the arguments of an `execl` as an array, and `rest` just past their end.
template <class Execute>
int with_array(const char* first, va_list& rest, const Execute& execute) {
  va_list counted;
  va_copy(counted, rest);
  std::size_t count = 1;
  for (const char* word = first; word != nullptr; word = va_arg(counted, const char*)) ++count;
  va_end(counted);

  auto** words = static_cast<char**>(alloca(count * sizeof(char*)));
  words[0] = const_cast<char*>(first);
  for (std::size_t i = 1; i < count; ++i) words[i] = va_arg(rest, char*);
  const int failure = execute(words);
  va_end(rest);
  return failure;
}

}  // namespace

TBDA_INTERCEPT(void, _exit, (int status)) {
  save_at_exit();
  real__exit()(status);
}

TBDA_INTERCEPT(void, _Exit, (int status)) {
  save_at_exit();
  real__Exit()(status);
}

TBDA_INTERCEPT(int, daemon, (int keeps_folder, int keeps_streams)) {
  return leave_by(real_daemon(), keeps_folder, keeps_streams);
}

TBDA_INTERCEPT(int, execve, (const char* path, Strings words, Strings environment)) {
  return leave_by(real_execve(), path, words, environment);
}

TBDA_INTERCEPT(int, execvpe, (const char* name, Strings words, Strings environment)) {
  return leave_by(real_execvpe(), name, words, environment);
}

TBDA_INTERCEPT(int, fexecve, (int file, Strings words, Strings environment)) {
  return leave_by(real_fexecve(), file, words, environment);
}

TBDA_INTERCEPT(int, execveat,
               (int folder, const char* path, Strings words, Strings environment, int flags)) {
  return leave_by(real_execveat(), folder, path, words, environment, flags);
}

TBDA_INTERCEPT(int, execv, (const char* path, Strings words)) {
  return leave_by(real_execv(), path, words);
}

TBDA_INTERCEPT(int, execvp, (const char* name, Strings words)) {
  return leave_by(real_execvp(), name, words);
}

TBDA_INTERCEPT(int, execl, (const char* path, const char* first, ...)) {
  va_list rest;
  va_start(rest, first);
  return with_array(first, rest,
                    [&](Strings words) { return leave_by(real_execv(), path, words); });
}

TBDA_INTERCEPT(int, execlp, (const char* name, const char* first, ...)) {
  va_list rest;
  va_start(rest, first);
  return with_array(first, rest,
                    [&](Strings words) { return leave_by(real_execvp(), name, words); });
}

TBDA_INTERCEPT(int, execle, (const char* path, const char* first, ...)) {
  va_list rest;
  va_start(rest, first);
  return with_array(first, rest, [&](Strings words) {
    return leave_by(real_execve(), path, words, va_arg(rest, Strings));
  });
}

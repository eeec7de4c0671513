// The macros of the random C programs. Normally they add nothing. With -DNARRATE the program itself
// writes its event stream to standard output, and so tells what the plugin ought to have seen.
// Loops and calls are numbered by their lines, reads by twice the line, and writes by one more.
#pragma once

#ifdef NARRATE

#include <cstdio>

#include "runtime/abi/event.h"

template <class... Operands>
bool tell(tbda::abi::Op op, unsigned index, Operands... operands) {
  const tbda::abi::Word words[] = {tbda::abi::head(op, index), tbda::abi::Word(operands)...};
  return std::fwrite(words, sizeof words, 1, stdout) == 1;
}

#define TELL(op, ...) tell(tbda::abi::Op::op, __VA_ARGS__)
#define TOUCH(place, is_write) TELL(access_bytes, 2 * __LINE__ + is_write, &place, sizeof place)

#define READ(place) (TOUCH(place, 0), place)
#define WRITE(place) (TOUCH(place, 1), place)
#define UPDATE(place) (TOUCH(place, 0), WRITE(place))
#define LOOP TELL(loop_enter, __LINE__);
#define TOP(test) (test) || !TELL(loop_done, 0)
#define BOTTOM(test) (test) ? TELL(loop_next, 0) : !TELL(loop_last, 0)
#define NEXT , TELL(loop_next, 0)
#define BREAK          \
  TELL(loop_break, 0); \
  break;
#define CALL TELL(call, __LINE__);
#define ENTER(function) TELL(enter, function, 0, 0);
#define LEAVE TELL(leave, 0);

#else

#define READ(place) place
#define WRITE(place) place
#define UPDATE(place) place
#define LOOP
#define TOP(test) test
#define BOTTOM(test) test
#define NEXT
#define BREAK break;
#define CALL
#define ENTER(function)
#define LEAVE

#endif

#define RETURN LEAVE return;

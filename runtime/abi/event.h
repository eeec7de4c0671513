// The event stream: what an instrumented thread tells the engine, directly or through a trace.
//
// A stream is a sequence of records, each a head word and then `operand_count(op)` words. The head
// holds the operation and an index into the notes of the function that is running, so the plugin
// writes it as a constant. Traces store these records, except for scripts and those of a budget:
// numbers and meanings never change.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tbda::abi {

using Word = std::uint64_t;

/// The index of no loop, call or reference.
inline constexpr std::uint32_t none = UINT32_MAX;

// Each line reads: what the index names; the operands.
enum class Op : std::uint8_t {
  access = 1,        // reference, of a fixed size; address
  access_bytes = 2,  // reference; address, size
  scalar = 3,        // reference, to a scalar in a register

  loop_enter = 4,  // loop: starts iteration 0
  loop_next = 5,   // loop: starts the next iteration, with its test if that is at the top
  loop_done = 6,   // loop: its test at the top failed, so the current iteration does not count
  loop_last = 7,   // loop: its test at the bottom failed
  loop_break = 8,  // loop: left from within its body
  repeat = 9,      // control jumps back in a cycle that is no loop

  call = 10,           // call
  call_indirect = 11,  // call; target address
  enter = 12,          // function, numbered by the process; token, own address or 0
  leave = 13,
  // Control is back in this activation and loop, from wherever an exception, a longjmp or a switch
  // of stacks took it. An activation that the stream has not seen starts here. No two live
  // activations that can be resumed have the same token.
  resume = 14,  // function; token, innermost loop or `none`

  local = 15,           // address, size: a new object that ends with the activation
  stack_allocate = 16,  // address, size: the same for alloca and variable-length arrays
  forget = 17,          // address, size: these bytes have no history
  allocate = 18,        // address, size: a new heap object
  release = 19,         // reference or `none`; address: writes a heap object and forgets it
  reallocate = 20,      // old address, new address, new size

  region = 21,     // region: an execution of it starts
  parameter = 22,  // parameter of the region that started last; value

  // An affine stretch of the innermost open loop: the ranges, in the order in which an iteration
  // executes them, and then the sweep. It stands for `count` times: each access, then `loop_next`.
  range = 23,  // reference; first address, stride (both 0 for a scalar)
  sweep = 24,  // loop; count

  pause = 25,  // accesses are ignored from here, while loops and calls are still followed
  unpause = 26,

  // A coroutine goes on in the middle of an iteration. Neither that nor the arrival counts again.
  loop_reenter = 27,  // loop

  // A heap object that keeps its history, and that may be another thread's.
  adopt = 28,  // address, size

  interrupt = 29,      // signal: its handler starts
  interrupt_end = 30,  // the latest handler returns
  // The process dies here, unless the thread is seen to go on.
  death = 31,  // signal, or 0 if another thread got it

  shared = 32,  // address, size: the last writes of these bytes went to a shared mapping
  peers = 33,   // the process has had another thread, or a shared mapping

  // The records of a straight stretch of code, as one: see script.h.
  script = 34,  // `script_index`; as many operands as that says

  // Under a budget, the thread leaves out the records that only `concern_accesses`, or sends them
  // again.
  accesses_off = 35,
  accesses_on = 36,

  // The threads of a team run one at a time, and append to the first one's stream.
  openmp = 37,  // a step and a directive; three operands: see openmp.h
  token = 38,   // token: the running activation has this one from now on
};

constexpr bool concerns_accesses(Op op) {
  return op == Op::access || op == Op::access_bytes || op == Op::scalar || op == Op::range ||
         op == Op::local || op == Op::stack_allocate || op == Op::forget || op == Op::region ||
         op == Op::parameter;
}

inline constexpr unsigned max_operands = 3;

/// Negative for a script, and for a number that is no operation.
constexpr int operand_count(Op op) {
  switch (op) {
    case Op::scalar:
    case Op::loop_enter:
    case Op::loop_reenter:
    case Op::loop_next:
    case Op::loop_done:
    case Op::loop_last:
    case Op::loop_break:
    case Op::repeat:
    case Op::call:
    case Op::leave:
    case Op::region:
    case Op::pause:
    case Op::unpause:
    case Op::interrupt:
    case Op::interrupt_end:
    case Op::death:
    case Op::peers:
    case Op::accesses_off:
    case Op::accesses_on:
      return 0;
    case Op::access:
    case Op::call_indirect:
    case Op::release:
    case Op::parameter:
    case Op::sweep:
    case Op::token:
      return 1;
    case Op::access_bytes:
    case Op::enter:
    case Op::resume:
    case Op::local:
    case Op::stack_allocate:
    case Op::forget:
    case Op::allocate:
    case Op::adopt:
    case Op::shared:
    case Op::range:
      return 2;
    case Op::reallocate:
    case Op::openmp:
      return 3;
    case Op::script:
      break;
  }
  return -1;
}

constexpr Word head(Op op, std::uint32_t index = 0) {
  return Word{index} << 8 | static_cast<Word>(op);
}
constexpr Op op_of(Word head) { return static_cast<Op>(head & 0xff); }
constexpr std::uint32_t index_of(Word head) { return static_cast<std::uint32_t>(head >> 8); }

inline constexpr unsigned script_operand_bits = 5;
inline constexpr unsigned max_script_operands = (1U << script_operand_bits) - 1;

constexpr std::uint32_t script_index(std::uint32_t number, unsigned operands) {
  return number << script_operand_bits | operands;
}
constexpr std::uint32_t script_number(Word head) { return index_of(head) >> script_operand_bits; }

/// With its head. 0 if that is none.
constexpr std::size_t record_size(Word head) {
  const Op op = op_of(head);
  return 1 + (op == Op::script ? static_cast<int>(index_of(head) & max_script_operands)
                               : operand_count(op));
}

}  // namespace tbda::abi

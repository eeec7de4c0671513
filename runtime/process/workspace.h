// The memory that the runtime needs for one thread.
#pragma once

#include <ucontext.h>

#include <array>
#include <cstddef>
#include <span>

#include "runtime/abi/event.h"

namespace tbda::process {

class Workspace {
 public:
  /// For the calling thread. Null if there is no memory.
  static Workspace* create();
  void destroy();

  std::span<abi::Word> words() { return words_; }

  /// Calls `function` on the private stack. Signals must be blocked.
  void call(void (*function)());

 private:
  static constexpr std::size_t stack_size = std::size_t{1} << 18;

  Workspace() = default;

  // The stacks come first, right above a guard page.
  std::array<std::byte, stack_size> private_stack_;
  std::array<std::byte, stack_size> signal_stack_;  // for saving the profile after an overflow
  std::array<abi::Word, std::size_t{1} << 15> words_;
  ucontext_t caller_;
  ucontext_t callee_;
};

}  // namespace tbda::process

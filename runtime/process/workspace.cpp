#include "runtime/process/workspace.h"

#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <new>

namespace tbda::process {
namespace {

std::size_t guard_size() { return getpagesize(); }

stack_t current_signal_stack() {
  stack_t stack{};
  sigaltstack(nullptr, &stack);
  return stack;
}

}  // namespace

Workspace* Workspace::create() {
  void* memory = mmap(nullptr, guard_size() + sizeof(Workspace), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return nullptr;
  mprotect(memory, guard_size(), PROT_NONE);
  auto* workspace = new (static_cast<char*>(memory) + guard_size()) Workspace;
  getcontext(&workspace->callee_);
  if ((current_signal_stack().ss_flags & SS_DISABLE) != 0) {
    const stack_t stack{workspace->signal_stack_.data(), 0, stack_size};
    sigaltstack(&stack, nullptr);
  }
  return workspace;
}

void Workspace::destroy() {
  if (current_signal_stack().ss_sp == signal_stack_.data()) {
    const stack_t none{nullptr, SS_DISABLE, 0};
    sigaltstack(&none, nullptr);
  }
  munmap(reinterpret_cast<char*>(this) - guard_size(), guard_size() + sizeof(Workspace));
}

void Workspace::call(void (*function)()) {
  callee_.uc_stack = {private_stack_.data(), 0, stack_size};
  callee_.uc_link = &caller_;
  makecontext(&callee_, function, 0);
  // Not `swapcontext`, of which AddressSanitizer would warn the user.
  volatile bool has_returned = false;
  getcontext(&caller_);
  if (has_returned) return;
  has_returned = true;
  setcontext(&callee_);
}

}  // namespace tbda::process

#include "runtime/speculation/faults.h"

#include <array>

#include "runtime/speculation/chunk.h"

namespace tbda::speculation {
namespace {

constexpr std::array fault_signals{SIGSEGV, SIGBUS, SIGFPE, SIGILL};

std::array<struct sigaction, NSIG> programs_actions;

void on_fault(int number, siginfo_t* info, void* context) {
  const bool was_sent = info->si_code <= 0;
  if (Chunk* chunk = Chunk::running(); chunk != nullptr && !was_sent) {
    chunk->abandon(Outcome::stuck);
  }
  const struct sigaction& action = programs_actions[number];
  if (action.sa_handler == SIG_IGN && was_sent) return;
  if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) {
    signal(number, SIG_DFL);
    raise(number);
  } else if ((action.sa_flags & SA_SIGINFO) != 0) {
    action.sa_sigaction(number, info, context);
  } else {
    action.sa_handler(number);
  }
}

}  // namespace

FaultHandlers::FaultHandlers() {
  struct sigaction action {};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK;  // the jump out restores no mask
  for (const int number : fault_signals) sigaction(number, &action, &programs_actions[number]);
}

FaultHandlers::~FaultHandlers() {
  for (const int number : fault_signals) sigaction(number, &programs_actions[number], nullptr);
}

FaultsUnblocked::FaultsUnblocked() {
  sigset_t faults;
  sigemptyset(&faults);
  for (const int number : fault_signals) sigaddset(&faults, number);
  pthread_sigmask(SIG_UNBLOCK, &faults, &before_);
}

FaultsUnblocked::~FaultsUnblocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

}  // namespace tbda::speculation

#include "runtime/engine/context/interruptions.h"

#include <algorithm>
#include <array>
#include <csignal>

namespace tbda::engine {
namespace {

std::string signal_name(Index signal) {
  constexpr std::array names{"SIGHUP",  "SIGINT",  "SIGQUIT", "SIGILL",  "SIGTRAP",
                             "SIGABRT", "SIGBUS",  "SIGFPE",  "SIGKILL", "SIGUSR1",
                             "SIGSEGV", "SIGUSR2", "SIGPIPE", "SIGALRM", "SIGTERM"};
  return signal - 1 < names.size() ? names[signal - 1] : "signal " + std::to_string(signal);
}

bool is_request(Index signal) {
  return signal == 0 || signal == SIGHUP || signal == SIGINT || signal == SIGTERM;
}

}  // namespace

void Interruptions::end_handler() {
  if (!handlers_.empty()) handlers_.pop_back();
}

void Interruptions::resume() {
  if (death_ && death_->signal != 0) death_.reset();
  for (; !handlers_.empty() && handlers_.back().depth >= stack_.depth(); handlers_.pop_back()) {
    if (handlers_.back().call == nullptr) lost_returns_.insert(lost_return(handlers_.back()));
  }
}

bool Interruptions::is_in_handler() const {
  return std::ranges::count(handlers_, nullptr, &Moment::call) > 0;
}

/// libgfortran reports that, and then calls `exit`.
bool Interruptions::has_failed_check() const {
  const format::Call* call = stack_.call_under_way();
  return call != nullptr && (call->symbol.starts_with("_gfortran_runtime_error") ||
                             call->symbol.starts_with("_gfortran_os_error"));
}

bool Interruptions::has_stopped_the_run() const {
  return is_dead() || is_in_handler() || has_failed_check();
}

std::vector<std::string> Interruptions::gaps() const {
  std::set<std::string> gaps = lost_returns_;
  if (has_failed_check())
    gaps.insert("the run died of a Fortran runtime error " + place_of(here(0)));
  std::optional<Moment> death = is_dead() ? death_ : std::nullopt;
  for (const Moment& handler : std::vector<Moment>(handlers_.rbegin(), handlers_.rend())) {
    if (death && death->signal == handler.signal) {
      death = handler;  // it has raised the signal again
    } else if (handler.call == nullptr && handler.context->notes != nullptr) {
      gaps.insert(lost_return(handler));
    }
  }
  // A run that is told to end is whole so far, unless a loop held its events back.
  if (!death || (is_request(death->signal) && (death->call || !death->context->counts.is_loop()))) {
    return {gaps.begin(), gaps.end()};
  }
  gaps.insert(death->signal == 0
                  ? "a signal to another thread stopped one " + place_of(*death)
                  : "the run died of " + signal_name(death->signal) + " " + place_of(*death));
  return {gaps.begin(), gaps.end()};
}

std::string Interruptions::place_of(const Moment& moment) {
  const format::Function* function = moment.context->notes;
  if (function == nullptr) return "outside the instrumented code";
  const auto at = [&](const format::Location& location) {
    return " at " + function->files[location.file].name + ":" + std::to_string(location.line);
  };
  const std::string start = "in " + function->name;
  if (moment.call != nullptr) return start + ", in the call" + at(moment.call->place.location);
  const Index loop = moment.context->counts.loop;
  return loop != none ? start + ", in the loop" + at(function->loops[loop].location)
                      : start + at(function->location);
}

std::string Interruptions::lost_return(const Moment& moment) {
  return signal_name(moment.signal) + " struck " + place_of(moment) +
         ", and its handler never returned";
}

}  // namespace tbda::engine

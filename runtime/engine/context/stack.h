// Follows control: the open activations and loops, what they own, and the work done in them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/engine/context/contexts.h"
#include "runtime/engine/sampling/focus.h"
#include "runtime/engine/shadow/shadow.h"
#include "runtime/engine/time/timeline.h"
#include "runtime/format/validate.h"

namespace tbda::engine {

enum class Exit : std::uint8_t { top_test, bottom_test, early, signal };

class Stack {
 public:
  Stack(Contexts& contexts, Timeline& timeline, Shadow& shadow, Focus& focus);

  const Context& body() const { return *top_->body; }
  Context& body() { return *top_->body; }
  Word token() const { return top_->token; }
  void set_token(Word token) { top_->token = token; }
  Context& current() { return *top_->current; }
  const Context& current() const { return *top_->current; }
  /// The running function's call that has entered no instrumented code, or null.
  const format::Call* call_under_way() const { return top_->call ? top_->call->notes : nullptr; }
  std::size_t depth() const { return top_ - activations_.data(); }
  std::uint64_t work() const { return work_; }
  bool is_observing() const { return focus_.is_observing(); }

  /// A reference of the running function.
  Site& site(Index reference) {
    Site* known = reference < top_->sites.size() ? top_->sites[reference] : nullptr;
    return known != nullptr ? *known : contexts_.add_site(*top_->body, *top_->current, reference);
  }
  /// By their references, and null for those that have not run.
  Site* const* sites_up_to(Index reference) const {
    format::require(reference < top_->sites.size(), "reference");
    return top_->sites.data();
  }
  /// A loop of the running function, or null if it has not run here.
  const Context* known_loop(Index loop) const {
    return loop < top_->body->loops.size() ? top_->body->loops[loop] : nullptr;
  }
  Cell& scalar(Index slot) { return scalars_[top_->first_scalar + slot]; }
  std::span<Cell> scalars() { return std::span(scalars_).first(top_->scalars_end); }

  void add_work(std::uint64_t units = 1) { work_ += units; }

  void add_accesses(std::uint64_t count) { add_work(count * access_work_); }
  Site& count_executions(Site& site, std::uint64_t times = 1) {
    site.counts.executions += times;
    add_accesses(times);
    return site;
  }

  void enter_loop(Index loop, bool is_reentry = false);
  /// The iterations must not go beyond the start of the next segment. Those after the first have
  /// made `accesses` each, and nothing else.
  void advance(Index loop, std::uint32_t iterations = 1, std::uint64_t accesses = 0) {
    require_innermost(loop);
    end_call();
    add_work(iterations);
    timeline_.advance(iterations, work_, work_ - (iterations - 1) * (accesses * access_work_ + 1));
  }
  void leave_loop(Index loop, Exit exit);
  void repeat();

  void call(Index call, std::optional<Word> target) {
    CallSite& site = contexts_.call_site(*top_->body, *top_->current, call);
    add_work();
    ++site.counts.executions;
    ++site.counts.opaque_executions;  // until its callee enters
    top_->call = &site;
    top_->target = target;
  }
  /// The running function does something of its own, so its latest call has returned.
  void end_call() { top_->call = nullptr; }
  void enter(std::uint32_t function, Word token, Word address);
  void leave(Exit exit = Exit::early);
  void resume(std::uint32_t function, Word token, Index loop, Exit exit);

  /// The bytes are forgotten now, and again when the running function returns.
  void add_local(Word address, Word size);

  /// Adds the work, and the open loops as if they ended here. After the contexts.
  void store(format::Profile& profile, Exit exit) const;

 private:
  struct Activation {
    Context* body = nullptr;
    Context* current = nullptr;
    std::span<Site* const> sites;  // the body's
    CallSite* call = nullptr;      // under way, and its callee has not entered
    std::optional<Word> target;
    Word token = 0;
    std::size_t first_scalar = 0;
    std::size_t scalars_end = 0;
    std::size_t first_local = 0;
    bool may_repeat = false;  // its sites may run again in the same iteration

    Activation() = default;
    // For an aggregate of this size, GCC would first clear all bytes with a slow instruction.
    Activation(Context& function, Word own_token, std::size_t scalars, std::size_t locals,
               bool repeats)
        : body(&function),
          current(&function),
          sites(function.sites),
          token(own_token),
          first_scalar(scalars),
          scalars_end(scalars + function.notes->scalar_slots),
          first_local(locals),
          may_repeat(repeats) {}
  };

  struct Local {
    Word address;
    Word size;
  };

  void require_innermost(Index loop) const {
    format::require(loop != none && top_->current->counts.loop == loop, "loop");
  }
  bool is_called(const Callee& callee, Word address) const;
  void make_room(std::size_t scalars);
  void go_to_loop(Index loop, Exit exit = Exit::early);

  Contexts& contexts_;
  Timeline& timeline_;
  Shadow& shadow_;
  Focus& focus_;
  // These two only grow. Beyond the top, scalars have no history.
  std::vector<Activation> activations_;
  std::vector<Cell> scalars_;
  Activation* top_;
  std::vector<Local> locals_;
  std::uint64_t work_ = 0;
  // Under a budget it is 0, so that work is the same within windows and between them.
  std::uint64_t access_work_;
};

}  // namespace tbda::engine

#include "runtime/engine/context/stack.h"

#include <algorithm>

#include "runtime/engine/sampling/coverage.h"

namespace tbda::engine {
namespace {

using format::require;

void count_invocation(format::Context& loop, const OpenLoop& invocation, Exit exit,
                      std::uint64_t work) {
  std::uint64_t iterations = invocation.iteration + (exit == Exit::top_test ? 0 : 1);
  if (invocation.is_reentry && iterations > 0) --iterations;
  loop.iterations += iterations;
  loop.most_iterations = std::max(loop.most_iterations, iterations);
  if (exit == Exit::early) ++loop.early_exits;
  // As with `work`, a recursive invocation is within the outer one already.
  if (invocation.recursion == 0) loop.longest_iterations += invocation.longest_iteration_at(work);
}

}  // namespace

Stack::Stack(Contexts& contexts, Timeline& timeline, Shadow& shadow, Focus& focus)
    : contexts_(contexts),
      timeline_(timeline),
      shadow_(shadow),
      focus_(focus),
      activations_(1),
      top_(activations_.data()),
      access_work_(focus.has_budget() ? 0 : 1) {
  top_->body = top_->current = &contexts.root();
}

void Stack::enter_loop(Index loop, bool is_reentry) {
  end_call();
  Context& context = contexts_.loop(*top_->body, *top_->current, loop);
  timeline_.enter_loop(context, is_reentry, work_);
  if (context.open_invocations == 1) context.work_before = work_;
  if (!is_reentry) ++context.counts.invocations;
  focus_.enter_loop(context, timeline_.depth());
  if (!focus_.is_in_window()) timeline_.innermost().watched_from = unwatched;
  top_->current = &context;
}

void Stack::leave_loop(Index loop, Exit exit) {
  require_innermost(loop);
  end_call();
  Context& context = *top_->current;
  const int unfinished = exit == Exit::top_test ? 0 : 1;
  add_work(unfinished);
  count_invocation(context.counts, timeline_.innermost(), exit, work_);
  if (context.open_invocations == 1) context.counts.work += work_ - context.work_before;
  if (focus_.is_sampling() && focus_.is_in_window()) {
    const OpenLoop& ended = timeline_.innermost();
    count_window(context.coverage, ended, ended.iteration + unfinished, false);
    if (ended.watched_from == 0 || has_watched_enough(ended)) context.sampled_at = work_;
  }
  top_->current = context.parent;
  focus_.leave_loop(timeline_.depth());
  timeline_.leave_loop(unfinished != 0);
}

void Stack::repeat() {
  end_call();
  timeline_.renew(*top_->current);
}

/// Otherwise code that we cannot see called it back.
bool Stack::is_called(const Callee& callee, Word address) const {
  if (top_->call == nullptr) return false;
  if (!top_->target) return callee.is_named;
  return top_->target == address ||
         (top_->call->notes->is_virtual && callee.context->notes->has_thunks);
}

void Stack::enter(std::uint32_t function, Word token, Word address) {
  const Callee callee = contexts_.callee(*top_->current, top_->call, function);
  const bool called = is_called(callee, address);
  if (called) {
    --top_->call->counts.opaque_executions;
    // A function with a name and a target calls that back, perhaps many times.
    const bool is_callback = top_->target && !top_->call->notes->symbol.empty();
    is_callback ? top_->target.reset() : end_call();
  }
  const bool may_repeat = callee.is_recursion || !called || top_->call != nullptr;
  Context& body = *callee.context;
  const std::size_t first_scalar = top_->scalars_end;
  const std::size_t scalars_end = first_scalar + body.notes->scalar_slots;
  if (top_ == &activations_.back() || scalars_end > scalars_.size()) [[unlikely]] {
    make_room(scalars_end);
  }
  top_ = new (top_ + 1) Activation(body, token, first_scalar, locals_.size(), may_repeat);
  ++body.counts.invocations;
  body.coverage.started += focus_.is_in_window() ? 1 : 0;
  if (may_repeat) timeline_.renew(body);
}

[[gnu::noinline]] void Stack::make_room(std::size_t scalars) {
  const std::size_t callers = depth();
  activations_.resize(std::max(activations_.size(), callers + 2));
  top_ = &activations_[callers];
  scalars_.resize(std::max(scalars_.size(), scalars));
}

void Stack::leave(Exit exit) {
  require(top_ != activations_.data(), "return");
  if (top_->current != top_->body) go_to_loop(none, exit);
  for (; locals_.size() > top_->first_local; locals_.pop_back()) {
    shadow_.forget(locals_.back().address, locals_.back().size);
  }
  for (Cell& cell : scalars().subspan(top_->first_scalar)) cell.clear(shadow_.pool());
  const bool may_repeat = (top_--)->may_repeat;
  if (may_repeat) timeline_.renew(*top_->current);
}

void Stack::resume(std::uint32_t function, Word token, Index loop, Exit exit) {
  const auto is_resumed = [&](const Activation& activation) {
    return activation.token == token && activation.body->notes != nullptr;
  };
  const std::span open(activations_.data(), top_ + 1);
  if (std::none_of(open.rbegin(), open.rend(), is_resumed)) {
    enter(function, token, 0);
  }
  while (!is_resumed(*top_)) leave(exit);
  go_to_loop(loop, exit);
  repeat();
}

/// Leaves and enters loops of the running function until this one is the innermost.
void Stack::go_to_loop(Index loop, Exit exit) {
  const std::vector<format::Loop>& loops = top_->body->notes->loops;
  require(loop == none || loop < loops.size(), "loop");
  std::vector<Index> nest;  // innermost first
  for (Index at = loop; at != none; at = loops[at].parent) nest.push_back(at);
  const auto innermost = [&] { return std::ranges::find(nest, top_->current->counts.loop); };
  while (top_->current != top_->body && innermost() == nest.end()) {
    leave_loop(top_->current->counts.loop, exit);
  }
  for (auto at = innermost(); at != nest.begin();) enter_loop(*--at);
}

void Stack::add_local(Word address, Word size) {
  shadow_.forget(address, size);
  // A loop that makes an array again and again must not grow the list.
  for (Local& local : std::span(locals_).subspan(top_->first_local)) {
    if (address > local.address + local.size || local.address > address + size) continue;
    const Word end = std::max(local.address + local.size, address + size);
    local.address = std::min(local.address, address);
    local.size = end - local.address;
    return;
  }
  locals_.push_back({address, size});
}

void Stack::store(format::Profile& profile, Exit exit) const {
  profile.work = work_;
  for (Level level = timeline_.depth(); level > 0; --level) {
    const OpenLoop& loop = timeline_.loop(level);
    format::Context& counts = profile.contexts[loop.context->id];
    ++profile.work;
    count_invocation(counts, loop, exit, profile.work);
    if (loop.recursion == 0) counts.work += profile.work - loop.context->work_before;
  }
}

}  // namespace tbda::engine

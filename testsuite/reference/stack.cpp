#include "testsuite/reference/stack.h"

#include <algorithm>
#include <set>

#include "testsuite/reference/find_or_add.h"

namespace tbda::reference {

Index Stack::context() const {
  if (activations_.empty()) return none;
  const bool in_loop = loops_.size() > activations_.back().outer_loops;
  return in_loop ? loops_.back().invocation->context : activations_.back().context;
}

const format::Function& Stack::notes() const {
  return profile_.functions[profile_.contexts.at(context()).function];
}

std::vector<Iteration> Stack::iteration_vector() const {
  std::vector<Iteration> vector;
  vector.reserve(loops_.size());
  for (const OpenLoop& loop : loops_) vector.push_back({loop.invocation, loop.iteration});
  return vector;
}

void Stack::add_work() {
  ++profile_.work;
  std::set<Index> open;
  for (const OpenLoop& loop : loops_) open.insert(loop.invocation->context);
  for (OpenLoop& loop : loops_) ++loop.work_by_iteration.back();
  for (const Index index : open) ++profile_.contexts[index].work;
}

Index Stack::child_context(Index function, Index loop, Index call) {
  return find_or_add<4>(profile_.contexts,
                        {.parent = context(), .function = function, .loop = loop, .call = call});
}

void Stack::enter_loop(Index loop, bool is_reentry) {
  const Index entered = child_context(profile_.contexts[context()].function, loop, none);
  if (!is_reentry) ++profile_.contexts[entered].invocations;
  loops_.push_back({&invocations_.emplace_back(Invocation{entered, std::nullopt}), 0, is_reentry});
}

void Stack::next_iteration() {
  add_work();
  ++loops_.back().iteration;
  loops_.back().work_by_iteration.push_back(0);
}

void Stack::leave_loop(Exit exit) {
  if (exit != Exit::top_test) next_iteration();
  auto [invocation, iterations, is_reentry, work_by_iteration] = loops_.back();
  loops_.pop_back();
  invocation->last_iteration = iterations - 1;
  if (is_reentry && iterations > 0) --iterations;
  format::Context& loop = profile_.contexts[invocation->context];
  loop.iterations += iterations;
  loop.most_iterations = std::max<std::uint64_t>(loop.most_iterations, iterations);
  if (exit == Exit::early) ++loop.early_exits;
  const auto is_same_loop = [context = invocation->context](const OpenLoop& outer) {
    return outer.invocation->context == context;
  };
  if (std::ranges::none_of(loops_, is_same_loop))
    loop.longest_iterations += std::ranges::max(work_by_iteration);
}

void Stack::call(Index call, std::optional<Word> target) {
  add_work();
  format::CallSite key;
  key.context = context();
  key.call = call;
  const Index site = find_or_add<2>(profile_.call_sites, key);
  ++profile_.call_sites[site].executions;
  ++profile_.call_sites[site].opaque_executions;  // until its callee enters
  activation().call = PendingCall{site, target};
}

/// Otherwise the function was called back by code that we cannot see.
bool Stack::is_callee(const PendingCall& call, Index function, Word address) const {
  const format::Call& called = notes().calls[profile_.call_sites[call.site].call];
  const format::Function& entered = profile_.functions[function];
  if (!call.target) return std::ranges::count(entered.symbols, called.symbol) > 0;
  return call.target == address || (called.is_virtual && entered.has_thunks);
}

/// `none` unless the function lies on a cycle with one on the path.
Index Stack::folded_context(Index function) {
  std::vector<Index> path;  // of the bodies, from the outermost
  for (Index at = context(); at != none; at = profile_.contexts[at].parent) {
    if (!profile_.contexts[at].is_loop()) path.insert(path.begin(), at);
  }
  const auto function_of = [&](Index at) { return profile_.contexts[at].function; };
  const auto cycle_of = [&](Index one) { return cycles_.try_emplace(one, one).first->second; };
  const auto outermost = std::ranges::find_if(
      path, [&](Index at) { return cycle_of(function_of(at)) == cycle_of(function); });
  if (outermost == path.end()) return none;
  for (auto at = outermost; at != path.end(); ++at) {
    const Index joining = cycle_of(function_of(*at));
    const Index joined = cycle_of(function);
    for (auto& [member, cycle] : cycles_) cycle = cycle == joining ? joined : cycle;
  }
  if (const auto own = std::ranges::find(path, function, function_of); own != path.end())
    return *own;
  return find_or_add<4>(profile_.contexts, {.parent = *outermost, .function = function});
}

/// A call leads where it did the first time.
Index Stack::callee_context(Index function, format::CallSite* site) {
  const Index call = site == nullptr ? none : site->call;
  const auto [known, is_new] = callees_.try_emplace({context(), call, function});
  if (!is_new) return known->second;
  const Index folded = folded_context(function);
  if (folded == none) return known->second = child_context(function, none, call);
  if (site != nullptr) {
    site->recursions.push_back(folded);
    std::ranges::sort(site->recursions);
  }
  return known->second = folded;
}

void Stack::enter(Index function, Word token, Word address) {
  const std::optional<PendingCall> call = activations_.empty() ? std::nullopt : activation().call;
  format::CallSite* site = call ? &profile_.call_sites[call->site] : nullptr;
  if (call && is_callee(*call, function, address)) {
    --site->opaque_executions;
    const bool is_callback = call->target && !notes().calls[site->call].symbol.empty();
    is_callback ? activation().call->target.reset() : end_call();
  }
  Activation entered;
  entered.context = callee_context(function, site);
  entered.token = token;
  entered.outer_loops = loops_.size();
  ++profile_.contexts[entered.context].invocations;
  activations_.push_back(entered);
}

void Stack::leave() {
  go_to_loop(none);
  for (const auto& [address, size] : activation().locals) memory_.forget(address, size);
  activations_.pop_back();
}

void Stack::resume(Index function, Word token, Index loop) {
  if (std::ranges::count(activations_, token, &Activation::token) == 0) enter(function, token, 0);
  while (activation().token != token) leave();
  end_call();
  go_to_loop(loop);
}

/// Leaves and enters loops of the running function until this one is the innermost.
void Stack::go_to_loop(Index loop) {
  std::vector<Index> nest;  // innermost first
  for (Index at = loop; at != none; at = notes().loops[at].parent) nest.push_back(at);
  const auto innermost = [&] { return profile_.contexts[context()].loop; };
  while (innermost() != none && std::ranges::count(nest, innermost()) == 0) leave_loop(Exit::early);
  for (auto at = std::ranges::find(nest, innermost()); at != nest.begin();) enter_loop(*--at);
}

void Stack::leave_all() {
  while (!activations_.empty()) leave();
}

}  // namespace tbda::reference

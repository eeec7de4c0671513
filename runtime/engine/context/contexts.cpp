#include "runtime/engine/context/contexts.h"

#include <algorithm>
#include <new>
#include <utility>

#include "runtime/format/validate.h"

namespace tbda::engine {

using format::require;

Contexts::Contexts(FunctionLookup lookup) : lookup_(std::move(lookup)) { root_.id = none; }

Site& Contexts::add_site(Context& body, const Context& current, Index reference) {
  require(reference < body.sites.size(), "reference");
  const format::Reference& notes = body.notes->references[reference];
  require(notes.place.loop == current.counts.loop, "loop of a reference");
  if (sites_.size() == limit) throw std::bad_alloc();
  sites_by_id_.push_back(nullptr);
  Site& site = sites_.emplace_back();
  site.id = sites_.size();
  site.is_write = notes.is_write;
  site.is_step = notes.is_step;
  if (notes.storage == format::Storage::scalar) site.slot = notes.slot;
  site.size = notes.size;
  site.shape = Shape(notes.size);
  site.context = &current;
  site.counts = {.context = current.id, .reference = reference, .replaces_live_in = 0};
  return *(body.sites[reference] = sites_by_id_.back() = &site);
}

CallSite& Contexts::add_call_site(Context& body, const Context& current, Index call) {
  require(call < body.calls.size(), "call");
  const format::Call& notes = body.notes->calls[call];
  require(notes.place.loop == current.counts.loop, "loop of a call");
  CallSite& site = call_sites_.emplace_back();
  site.notes = &notes;
  site.counts.context = current.id;
  site.counts.call = call;
  return *(body.calls[call] = &site);
}

Context& Contexts::add_context(Context& parent, Index function) {
  if (contexts_.size() == limit) throw std::bad_alloc();
  Context& context = contexts_.emplace_back();
  context.id = contexts_.size() - 1;
  context.counts = {.parent = parent.id, .function = function};
  context.parent = &parent;
  context.notes = functions_[function];
  context.innermost_loop = parent.innermost_loop;
  context.loop_depth = parent.loop_depth;
  context.is_recursive = parent.is_recursive;
  context.earlier_sibling = std::exchange(parent.latest_child, &context);
  return context;
}

Context& Contexts::add_loop(Context& body, Context& current, Index loop) {
  require(loop < body.loops.size() && body.notes->loops[loop].parent == current.counts.loop,
          "loop");
  Context& context = add_context(current, body.counts.function);
  context.counts.loop = loop;
  context.innermost_loop = &context;
  ++context.loop_depth;
  return *(body.loops[loop] = &context);
}

void Contexts::mark_recursive(Context& top) {
  for (std::vector<Context*> pending{&top}; !pending.empty();) {
    Context& context = *pending.back();
    pending.pop_back();
    if (std::exchange(context.is_recursive, true)) continue;
    has_new_recursion_ = true;
    for (Context* child = context.latest_child; child != nullptr; child = child->earlier_sibling) {
      pending.push_back(child);
    }
  }
}

Index Contexts::function_index(std::uint32_t number) {
  if (const auto found = function_indices_.find(number); found != function_indices_.end()) {
    return found->second;
  }
  const format::Function* notes = lookup_(number);
  require(notes != nullptr, "function");
  cycles_.push_back(functions_.size());
  functions_.push_back(notes);
  return function_indices_[number] = functions_.size() - 1;
}

Index Contexts::cycle_of(Index function) {
  while (cycles_[function] != function) function = cycles_[function] = cycles_[cycles_[function]];
  return function;
}

/// Null unless the call is recursive.
Context* Contexts::fold(Context& current, Index function) {
  Context* own = nullptr;
  Context* outermost = nullptr;
  for (Context* at = &current; at != &root_; at = at->parent) {
    if (at->counts.is_loop() || cycle_of(at->counts.function) != cycle_of(function)) continue;
    outermost = at;
    if (at->counts.function == function) own = at;
  }
  if (outermost == nullptr) return nullptr;
  for (Context* at = &current; at != outermost; at = at->parent) {
    const Index one = cycle_of(at->counts.function);
    const Index other = cycle_of(function);
    cycles_[std::max(one, other)] = std::min(one, other);
  }
  mark_recursive(own != nullptr ? *own : *outermost);
  if (own != nullptr) return own;
  for (Context* child = outermost->latest_child; child != nullptr; child = child->earlier_sibling) {
    if (child->counts.function == function && child->counts.call == none) return child;
  }
  return &add_body(*outermost, function, none);
}

Context& Contexts::add_body(Context& parent, Index function, Index call) {
  Context& body = add_context(parent, function);
  body.counts.call = call;
  body.sites.resize(body.notes->references.size());
  body.calls.resize(body.notes->calls.size());
  body.loops.resize(body.notes->loops.size());
  return body;
}

Callee Contexts::find_callee(Context& current, CallSite* call, std::uint32_t number) {
  const Index function = function_index(number);
  const bool is_named =
      call != nullptr && std::ranges::count(functions_[function]->symbols, call->notes->symbol) > 0;
  Context* folded = fold(current, function);
  if (folded == nullptr) {
    return {number, &add_body(current, function, call != nullptr ? call->counts.call : none),
            is_named, false};
  }
  if (call != nullptr) {
    std::vector<Index>& recursions = call->counts.recursions;
    recursions.insert(std::ranges::lower_bound(recursions, folded->id), folded->id);
  }
  return {number, folded, is_named, true};
}

void Contexts::store(format::Profile& profile) const {
  for (const format::Function* function : functions_) profile.functions.push_back(*function);
  for (const Context& context : contexts_) profile.contexts.push_back(context.counts);
  for (const CallSite& site : call_sites_) profile.call_sites.push_back(site.counts);
  for (const Site& site : sites_) profile.sites.push_back(site.counts);
}

}  // namespace tbda::engine

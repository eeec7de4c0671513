#include "analyzer/core/run.h"

#include <algorithm>
#include <cctype>

namespace tbda::graph {
namespace {

/// An accessor that was inlined into the user's function may well work on the user's variable.
bool has_user_name(const Access& access) {
  const std::string& name = access.reference->variable;
  if (name.empty()) return false;
  if (!access.own_position.is_system()) return true;
  return !is_system(*access.function) && !is_library_name(name);
}

}  // namespace

bool is_library_name(std::string_view name) {
  return name == "this" || name.starts_with("__") ||
         (name.size() > 1 && name[0] == '_' && std::isupper(static_cast<unsigned char>(name[1])));
}

bool is_system(const format::Function& function) {
  return position_of(function, function.location).is_system();
}

std::vector<Frame> inlined_frames(const format::Function& function, const format::Place& place) {
  std::vector<Frame> frames;
  for (Index at = place.inlined_call; at != none; at = function.inlined_calls[at].parent) {
    const format::InlinedCall& call = function.inlined_calls[at];
    frames.push_back({position_of(function, call.location), call.callee, true});
  }
  std::ranges::reverse(frames);
  return frames;
}

Position shown_position(const format::Function& function, const format::Place& place) {
  const Position own = position_of(function, place.location);
  if (!own.is_system()) return own;
  for (Index at = place.inlined_call; at != none; at = function.inlined_calls[at].parent) {
    const Position call = position_of(function, function.inlined_calls[at].location);
    if (!call.is_system()) return call;
  }
  return own;
}

Run::Run(const format::Profile& profile)
    : profile_(profile), program_(profile), is_reentered_(profile.contexts.size()) {
  for (const format::CallSite& site : profile.call_sites) {
    for (const Index target : site.recursions) is_reentered_[target] = true;
  }
  for (Index index = 0; index < profile.contexts.size(); ++index) add_context(index);
  accesses_.reserve(profile.sites.size());
  for (const format::Site& site : profile.sites) {
    const format::Function& function = function_of(site.context);
    const format::Reference& reference = function.references[site.reference];
    accesses_.push_back({program_.reference_id(context(site.context).function, site.reference),
                         site.context, &function, &reference,
                         shown_position(site.context, reference.place),
                         position_of(function, reference.place.location)});
  }
}

void Run::add_context(Index index) {
  const Index parent = context(index).parent;
  open_loops_.push_back(parent == none ? std::vector<LoopId>() : open_loops_[parent]);
  if (const auto loop = loop_at(index)) open_loops_.back().push_back(*loop);

  user_calls_.push_back(parent == none ? std::nullopt : user_calls_[parent]);
  if (const format::Call* call = opening_call(index)) {
    const Position position = graph::shown_position(function_of(parent), call->place);
    if (!position.is_system()) user_calls_.back() = position;
  }
}

std::string_view Run::variable(const format::Edge& edge) const {
  const Access& source = access(edge.source);
  const Access& sink = access(edge.sink);
  if (!sink.own_position.is_system()) return sink.reference->variable;
  for (const Access* end : {&sink, &source}) {
    if (has_user_name(*end)) return end->reference->variable;
  }
  for (const Access* end : {&sink, &source}) {
    if (const std::string_view name = object_at(end->context); !name.empty()) return name;
  }
  return sink.reference->variable;
}

std::string_view Run::object_at(Index index) const {
  std::string_view object;
  for (; index != none && is_system(function_of(index)); index = context(index).parent) {
    if (context(index).is_loop()) continue;
    const format::Call* call = opening_call(index);
    object = call != nullptr ? std::string_view(call->object) : "";
  }
  return index != none && !is_library_name(object) ? object : "";
}

std::optional<LoopId> Run::loop_at(Index index) const {
  if (index == none || !context(index).is_loop()) return std::nullopt;
  return program_.loop_id(context(index).function, context(index).loop);
}

std::span<const LoopId> Run::open_loops(Index context) const {
  if (context == none) return {};
  return open_loops_[context];
}

const format::Call* Run::opening_call(Index index) const {
  const format::Context& opened = context(index);
  return opened.call == none ? nullptr : &function_of(opened.parent).calls[opened.call];
}

const format::Call* Run::passing_call(Index body) const {
  const format::Call* call = opening_call(body);
  if (call == nullptr || is_reentered_[body]) return nullptr;
  // A callback, as that of `qsort`, does not get the arguments of the call.
  const std::vector<std::string>& symbols = function_of(body).symbols;
  return call->symbol.empty() || std::ranges::count(symbols, call->symbol) > 0 ? call : nullptr;
}

Index Run::body_of(Index index) const {
  while (context(index).is_loop()) index = context(index).parent;
  return index;
}

std::vector<Frame> Run::frames(Index index) const {
  std::vector<Frame> frames;  // innermost first
  for (Index at = index; context(at).parent != none; at = context(at).parent) {
    if (context(at).is_loop()) continue;
    frames.push_back({std::nullopt, function_of(at).name});
    if (const format::Call* call = opening_call(at)) {
      const format::Function& caller = function_of(context(at).parent);
      frames.back().position = position_of(caller, call->place.location);
      const std::vector<Frame> inlined = inlined_frames(caller, call->place);
      frames.insert(frames.end(), inlined.rbegin(), inlined.rend());
    }
  }
  std::ranges::reverse(frames);
  return frames;
}

std::vector<Frame> Run::frames(const Access& access) const {
  std::vector<Frame> all = frames(access.context);
  const std::vector<Frame> inlined = inlined_frames(*access.function, access.reference->place);
  all.insert(all.end(), inlined.begin(), inlined.end());
  return all;
}

Position Run::shown_position(Index context, const format::Place& place) const {
  const Position position = graph::shown_position(function_of(context), place);
  return position.is_system() ? user_calls_[context].value_or(position) : position;
}

}  // namespace tbda::graph

#include "runtime/engine/decoder.h"

#include <algorithm>
#include <span>
#include <utility>

namespace tbda::engine {
namespace {

using abi::Op;
using format::require;

/// Takes its words off the front of the script.
Event take_event(std::span<const format::ScriptWord>& script, std::span<const Word> record) {
  Event event;
  const auto take_word = [&](int at) {
    require(!script.empty() && script.front().operand < record.size(), "script");
    const auto [constant, operand] = script.front();
    script = script.subspan(1);
    event.positions[at] = operand;
    event.constants[at] = operand == 0 ? constant - record.front() : constant;
  };
  take_word(0);
  event.op = abi::op_of(event.head(record.data()));
  event.index = abi::index_of(event.head(record.data()));
  require(abi::operand_count(event.op) >= 0, "event");
  require(event.positions[0] == 0 || event.op == Op::enter || event.op == Op::resume, "script");
  for (int at = 1; at <= abi::operand_count(event.op); ++at) take_word(at);
  return event;
}

}  // namespace

const Layout Decoder::no_layout{.size = SIZE_MAX, .events = {}};

format::Script Decoder::script_of(Word head) const {
  if (abi::op_of(head) == Op::script) {
    const format::Script* script = scripts_ ? scripts_(abi::script_number(head)) : nullptr;
    require(script != nullptr, "script");
    return *script;
  }
  format::Script script{{head}};
  while (script.size() < abi::record_size(head))
    script.push_back({0, static_cast<std::uint8_t>(script.size())});
  return script;
}

const Layout& Decoder::find(const Word* record, const Word* end) {
  Layout layout{*record, abi::record_size(*record), {}};
  require(layout.size > 0 && has_room(layout, record, end), "event");
  if (const auto known = layouts_.find(layout.head); known != layouts_.end()) return known->second;

  const format::Script script = script_of(layout.head);
  for (std::span rest = script; !rest.empty();) {
    const Event& event = layout.events.emplace_back(take_event(rest, {record, layout.size}));
    layout.starts_iteration = event.op == Op::loop_enter || event.op == Op::loop_next;
  }
  layout.events.emplace_back();
  for (auto event = layout.events.rbegin() + 1; event != layout.events.rend(); ++event) {
    if (!event->is_access()) continue;
    event->accesses = event[-1].accesses + 1;
    event->largest_index = std::max(event[-1].largest_index, event->index);
  }
  layout.events.shrink_to_fit();
  return layouts_[*record] = std::move(layout);
}

}  // namespace tbda::engine

#include "runtime/engine/distribution/actions.h"

#include <utility>

namespace tbda::engine {
namespace {

using abi::Op;
using Kind = Action::Kind;

class ActionFinder {
 public:
  ActionFinder(std::span<const Word> records, State& state)
      : records_(records),
        contexts_(state.contexts),
        focus_(state.focus),
        loop_(state.stack.current()),
        frames_{{&state.stack.body(), &loop_, state.stack.token()}} {
    actions_.pinned.resize(records.size());
  }

  std::optional<Actions> find(Decoder& decoder) {
    for (std::size_t at = 0; at < records_.size(); at += abi::record_size(records_[at]))
      add_origins(decoder.layout_of(&records_[at], records_.data() + records_.size()), at);
    for (std::size_t at = 0; at < actions_.events.size();) {
      const Word head = pin(actions_.events[at]);
      if (!add(head, actions_.events.data() + at + 1)) return std::nullopt;
      at += abi::record_size(head);
    }
    // Such a loop is one for the `StrideDetector`.
    if (is_leaf_ && focus_.is_observing()) return std::nullopt;
    actions_.list.shrink_to_fit();
    actions_.events.shrink_to_fit();
    return std::move(actions_);
  }

 private:
  struct Frame {
    Context* body;
    Context* current;
    Word token;
    std::vector<Action> locals = {};
  };

  void add_origins(const Layout& layout, std::size_t position) {
    for (const Event& event : layout.events) {
      for (int at = 0; at <= abi::operand_count(event.op); ++at)
        actions_.events.push_back({position + event.positions[at], event.constants[at]});
    }
  }

  /// False if the event is not one for a pattern.
  bool add(Word head, const WordOrigin* operands) {
    const Index index = abi::index_of(head);
    CallSite* const call = std::exchange(call_, nullptr);
    Frame& frame = frames_.back();
    ++actions_.event_count;
    switch (const Op op = abi::op_of(head); op) {
      case Op::scalar:
        return true;
      case Op::access:
        return add_access(Kind::access, index, operands[0]);
      case Op::access_bytes:
        return !focus_.is_observing() ||
               add({Kind::access, frame.body->sites[index], {}, operands[0], pin(operands[1])});
      case Op::range:
        return add_access(Kind::range, index, operands[0], pin(operands[1]));
      case Op::local:
      case Op::stack_allocate:
        return add(frame.locals.emplace_back(forgetting(operands)));
      case Op::forget:
        return add(forgetting(operands));

      case Op::loop_enter:
        is_leaf_ = false;
        frame.current = frame.body->loops[index];
        return !focus_.is_opened_by(*frame.current) &&
               add({.kind = Kind::enter_loop, .context = frame.current});
      case Op::loop_next:
        return frame.current == &loop_ || add({.kind = Kind::sweep, .amount = 1});
      case Op::sweep:
        return frame.current != &loop_ && add_sweep(pin(operands[0]));
      case Op::loop_done:
      case Op::loop_last:
      case Op::loop_break:
        frame.current = frame.current->parent;
        return add({.kind = Kind::leave_loop, .amount = op != Op::loop_done});
      case Op::resume:
        return pin(operands[0]) == frame.token &&
               static_cast<Index>(pin(operands[1])) == frame.current->counts.loop && renew();
      case Op::repeat:
        return renew();

      case Op::call_indirect:
        pin(operands[0]);
        [[fallthrough]];
      case Op::call:
        call_ = frame.body->calls[index];
        return true;
      case Op::enter:
        is_leaf_ = false;
        pin(operands[1]);
        return call != nullptr && enter(*call, index, pin(operands[0]));
      case Op::leave:
        if (frame.current != frame.body) return false;
        actions_.list.insert(actions_.list.end(), frame.locals.begin(), frame.locals.end());
        frames_.pop_back();
        return true;

      case Op::region:
        return add({.kind = Kind::region, .context = frame.body, .amount = index});
      case Op::parameter:
        return add({.kind = Kind::parameter, .value = operands[0], .amount = index});
      default:
        return false;
    }
  }

  Word pin(WordOrigin word) {
    actions_.pinned[word.position] = ~Word{0};
    return word.in(records_);
  }

  bool add(const Action& action) {
    actions_.list.push_back(action);
    return true;
  }

  bool add_access(Kind kind, Index reference, WordOrigin address, Word stride = 0) {
    // The range of a sweep without iterations may have no site.
    const std::vector<Site*>& sites = frames_.back().body->sites;
    Site* site = reference < sites.size() ? sites[reference] : nullptr;
    return !focus_.is_observing() || site == nullptr || site->is_scalar() ||
           add({kind, site, {}, address, site->size, stride});
  }

  bool add_sweep(Word iterations) {
    for (auto range = actions_.list.rbegin(); range->kind == Kind::range; ++range)
      range->times = iterations;
    return add({.kind = Kind::sweep, .amount = iterations});
  }

  Action forgetting(const WordOrigin* operands) {
    pin(operands[0]);
    return {.kind = Kind::forget,
            .value = operands[0],
            .amount = pin(operands[1]),
            .size_at = static_cast<std::uint32_t>(operands + 1 - actions_.events.data())};
  }

  bool renew() { return add({.kind = Kind::renew, .context = frames_.back().current}); }

  bool enter(CallSite& call, std::uint32_t function, Word token) {
    const Callee callee = contexts_.callee(*frames_.back().current, &call, function);
    frames_.push_back({callee.context, callee.context, token});
    return !callee.context->is_recursive;
  }

  std::span<const Word> records_;
  Contexts& contexts_;
  const Focus& focus_;
  Context& loop_;
  std::vector<Frame> frames_;
  CallSite* call_ = nullptr;  // if the latest event was one
  bool is_leaf_ = true;
  Actions actions_;
};

}  // namespace

std::optional<Actions> find_actions(std::span<const Word> records, Decoder& decoder, State& state) {
  return ActionFinder(records, state).find(decoder);
}

}  // namespace tbda::engine

#include "runtime/engine/distribution/actions.h"

#include <utility>

namespace tbda::engine {
namespace {

using abi::Op;
using format::WordOrigin;
using Kind = Action::Kind;

class ActionFinder {
 public:
  ActionFinder(std::span<const Word> records, State& state)
      : records_(records),
        contexts_(state.contexts),
        loop_(state.stack.current()),
        frames_{{&state.stack.body(), &loop_, state.stack.token()}} {
    actions_.is_pinned.resize(records.size());
  }

  /// False if the event is not one for a pattern.
  bool add(Word head, const WordOrigin* operands) {
    const Index index = abi::index_of(head);
    CallSite* const call = std::exchange(call_, nullptr);
    Frame& frame = frames_.back();
    ++actions_.events;
    switch (const Op op = abi::op_of(head); op) {
      case Op::scalar:
        return true;
      case Op::access:
        return add_access(Kind::access, index, operands[0]);
      case Op::access_bytes:
        return add({Kind::access, frame.body->sites[index], {}, operands[0], pin(operands[1])});
      case Op::range:
        return add_access(Kind::range, index, operands[0], pin(operands[1]));
      case Op::local:
      case Op::stack_allocate:
      case Op::forget:
        pin(operands[0]);
        return add({.kind = Kind::forget, .value = operands[0], .amount = pin(operands[1])});

      case Op::loop_enter:
        frame.current = frame.body->loops[index];
        return add({.kind = Kind::enter_loop, .context = frame.current});
      case Op::loop_next:
        return frame.current == &loop_ || add({.kind = Kind::sweep, .amount = 1});
      case Op::sweep:
        return frame.current != &loop_ && add({.kind = Kind::sweep, .amount = pin(operands[0])});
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
        pin(operands[1]);
        return call != nullptr && enter(*call, index, pin(operands[0]));
      case Op::leave:
        if (frame.current != frame.body) return false;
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
    actions_.is_pinned[word.position] = true;
    return word.in(records_);
  }

  Actions take() { return std::move(actions_); }

 private:
  struct Frame {
    Context* body;
    Context* current;
    Word token;
  };

  bool add(const Action& action) {
    actions_.list.push_back(action);
    return true;
  }

  bool add_access(Kind kind, Index reference, WordOrigin address, Word stride = 0) {
    // The range of a sweep without iterations may have no site.
    const std::vector<Site*>& sites = frames_.back().body->sites;
    Site* site = reference < sites.size() ? sites[reference] : nullptr;
    return site == nullptr || site->is_scalar() ||
           add({kind, site, {}, address, site->size, stride});
  }

  bool renew() { return add({.kind = Kind::renew, .context = frames_.back().current}); }

  bool enter(CallSite& call, std::uint32_t function, Word token) {
    const Callee callee = contexts_.callee(*frames_.back().current, &call, function);
    frames_.push_back({callee.context, callee.context, token});
    return !callee.context->is_recursive;
  }

  std::span<const Word> records_;
  Contexts& contexts_;
  Context& loop_;
  std::vector<Frame> frames_;
  CallSite* call_ = nullptr;  // if the latest event was one
  Actions actions_;
};

}  // namespace

std::optional<Actions> find_actions(std::span<const Word> records,
                                    const format::ScriptExpander& expander, State& state) {
  ActionFinder finder(records, state);
  std::vector<WordOrigin> events;
  for (std::size_t position = 0; position < records.size();
       position += abi::record_size(records[position])) {
    expander.find_origins(records, position, events);
    for (std::size_t at = 0; at < events.size();) {
      const Word head = finder.pin(events[at]);
      if (!finder.add(head, events.data() + at + 1)) return std::nullopt;
      at += abi::record_size(head);
    }
  }
  return finder.take();
}

}  // namespace tbda::engine

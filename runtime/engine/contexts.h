// The tree of calls and loops that ran, with the sites and call sites in it and their counts.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "runtime/engine/cell.h"
#include "runtime/engine/engine.h"
#include "runtime/engine/routes.h"
#include "runtime/engine/stamp.h"
#include "runtime/format/profile.h"

namespace tbda::engine {

/// A position in the stack of open loops. Level 0 is the run itself.
using Level = std::uint32_t;

struct Context;

struct Site {
  Index id = 0;  // in stamps; from 1
  bool is_write = false;
  bool is_step = false;
  Shape shape;
  Index slot = none;                    // of a scalar
  bool varies_in_size = false;          // some access had a size of its own
  std::uint32_t end_among_readers = 0;  // in the last long list, as a guess for the next
  std::pair<Level, Level> replaced{};   // the last that added to `replaces_live_in`
  RouteTable routes;
  std::uint64_t size = 0;
  const Context* context = nullptr;
  format::Site counts;

  bool is_scalar() const { return slot != none; }
};

struct Callee {
  std::uint32_t number = 0;  // in the stream
  Context* context = nullptr;
  bool is_named = false;  // the call names this function
  bool is_recursion = false;
};

struct CallSite {
  const format::Call* notes = nullptr;
  format::CallSite counts;
  std::vector<Callee> callees;
};

struct Context {
  Index id = 0;
  format::Context counts;
  Context* parent = nullptr;
  const format::Function* notes = nullptr;
  Context* innermost_loop = nullptr;  // on its path, itself included
  std::uint32_t loop_depth = 0;
  bool is_recursive = false;  // a recursive call has led back to it, or to a context on its path
  Context* latest_child = nullptr;
  Context* earlier_sibling = nullptr;

  // Of a loop. Recursion can hold several invocations open.
  std::uint32_t open_invocations = 0;
  Level latest_level = 0;
  std::uint64_t work_before = 0;               // the outermost open invocation
  std::optional<bool> is_chosen;               // by a `Focus`, itself or with a loop around it
  std::int32_t iterations_to_next_search = 0;  // for `Stretches`
  std::int32_t search_interval = 0;
  std::vector<std::uint32_t> order_of_ranges;  // in its latest sweep, for `Turns`

  // Of a function's body: what ran in it and in its loops, by index in the notes.
  std::vector<Site*> sites;
  std::vector<CallSite*> calls;
  std::vector<Context*> loops;

  std::vector<Callee> uncalled;  // entered here while no call was under way
};

/// Throws `Damaged` for what the notes do not have, and `std::bad_alloc` beyond what stamps can
/// name.
class Contexts {
 public:
  static constexpr Index limit = (1U << site_bits) - 2;

  explicit Contexts(FunctionLookup lookup);

  /// Stands for everything outside the instrumented functions.
  Context& root() { return root_; }

  // Each takes the body of the running function, and the context in it that is current.
  Site& add_site(Context& body, const Context& current, Index reference);
  CallSite& call_site(Context& body, const Context& current, Index call) {
    return known(body.calls, call) ? *body.calls[call] : add_call_site(body, current, call);
  }
  Context& loop(Context& body, Context& current, Index loop) {
    return known(body.loops, loop) && body.loops[loop]->parent == &current
               ? *body.loops[loop]
               : add_loop(body, current, loop);
  }

  /// Where entering a function leads, with or without a call.
  Callee callee(Context& current, CallSite* call, std::uint32_t number);

  /// Whether a context has become recursive since the last call.
  bool take_new_recursion() { return std::exchange(has_new_recursion_, false); }

  Site& site_of(Stamp stamp) const { return *sites_by_id_[stamp.site()]; }

  /// Stores functions, contexts, call sites and sites. A site's index is its id less one.
  void store(format::Profile& profile) const;

 private:
  template <class T>
  static bool known(const std::vector<T*>& table, Index index) {
    return index < table.size() && table[index] != nullptr;
  }

  CallSite& add_call_site(Context& body, const Context& current, Index call);
  Context& add_loop(Context& body, Context& current, Index loop);
  Context& add_context(Context& parent, Index function);
  Callee find_callee(Context& current, CallSite* call, std::uint32_t number);
  void mark_recursive(Context& top);
  Index function_index(std::uint32_t number);

  FunctionLookup lookup_;
  std::unordered_map<std::uint32_t, Index> function_indices_;
  std::vector<const format::Function*> functions_;
  Context root_;
  std::deque<Context> contexts_;
  std::deque<CallSite> call_sites_;
  std::deque<Site> sites_;
  std::vector<Site*> sites_by_id_{nullptr};
  bool has_new_recursion_ = false;
};

}  // namespace tbda::engine

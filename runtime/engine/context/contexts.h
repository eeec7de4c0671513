// The tree of calls and loops that ran, with the sites and call sites in it and their counts.
//
// Recursion is folded, so that the tree follows the size of the program and not its input. A call
// of a function that is on the path leads back to it, and shows that all functions between the two
// lie on a cycle. From then on, a new call within that cycle leads to a child of its outermost
// context:
//
//   main > add > mul > add    leads back to   main > add        add and mul form a cycle
//   main > add > sub > mul    leads to        main > add > mul  and sub joins it
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "runtime/engine/edges/edge_cache.h"
#include "runtime/engine/engine.h"
#include "runtime/engine/shadow/cell.h"
#include "runtime/engine/time/stamp.h"
#include "runtime/format/profile.h"

namespace tbda::engine {

/// A position in the stack of open loops. Level 0 is the run itself.
using Level = std::uint32_t;

struct Context;

/// Two lines of the cache, of which most accesses need only the first.
struct alignas(64) Site {
  Index id = 0;       // in stamps; from 1
  Index slot = none;  // of a scalar
  bool is_write = false;
  bool is_step = false;
  Shape shape;
  bool is_moving = false;       // in the `Pattern` in use, so a replay only counts its executions
  bool varies_in_size = false;  // some access had a size of its own
  std::uint16_t end_among_readers = 0;  // in the last list, as a guess for the next
  SinkTable cached_edges;
  format::Site counts;
  std::pair<Level, Level> replaced{};  // the last that added to `replaces_live_in`
  std::uint64_t size = 0;
  const Context* context = nullptr;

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

/// What windows have shown of a loop's iterations, or of a function's calls.
struct Coverage {
  std::uint64_t started = 0;  // within a window
  std::uint64_t whole = 0;
  std::uint64_t preceded = 0;  // whole, and the first of an invocation or after a whole one
  std::uint64_t longest_window = 0;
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
  std::int32_t iterations_to_next_search = 0;  // for `StrideDetector`
  std::int32_t search_interval = 0;
  std::vector<std::uint32_t> order_of_ranges;  // in its latest sweep, for `RangeOrder`
  // For `Repetitions`: the least work from the start of an invocation to its first landmark, the
  // time before which it has none, and the blocks since one was skipped.
  std::uint64_t landmark_delay = 0;
  std::uint64_t quiet_until = 0;
  std::uint64_t fruitless_blocks = 0;

  // For the `Sampler`.
  Coverage coverage;
  std::uint64_t sampled_at = 0;  // the work when a window last held enough of its iterations
  double straddled_with = 0;     // the seconds that were left when one last held the end of one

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
  Callee callee(Context& current, CallSite* call, std::uint32_t number) {
    std::vector<Callee>& callees = call != nullptr ? call->callees : current.uncalled;
    for (const Callee& callee : callees) {
      if (callee.number == number) return callee;
    }
    return callees.emplace_back(find_callee(current, call, number));
  }

  /// Whether a context has become recursive since the last call.
  bool take_new_recursion() { return std::exchange(has_new_recursion_, false); }

  Site& site_of(Stamp stamp) const { return *sites_by_id_[stamp.site()]; }

  const std::deque<Context>& all() const { return contexts_; }
  std::deque<Context>& all() { return contexts_; }
  std::deque<CallSite>& call_sites() { return call_sites_; }
  std::deque<Site>& sites() { return sites_; }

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
  Context& add_body(Context& parent, Index function, Index call);
  Context* fold(Context& current, Index function);
  Index cycle_of(Index function);
  Callee find_callee(Context& current, CallSite* call, std::uint32_t number);
  void mark_recursive(Context& top);
  Index function_index(std::uint32_t number);

  FunctionLookup lookup_;
  std::unordered_map<std::uint32_t, Index> function_indices_;
  std::vector<const format::Function*> functions_;
  std::vector<Index> cycles_;  // for each function, an earlier one on its cycle, or else itself
  Context root_;
  std::deque<Context> contexts_;
  std::deque<CallSite> call_sites_;
  std::deque<Site> sites_;
  std::vector<Site*> sites_by_id_{nullptr};
  bool has_new_recursion_ = false;
};

}  // namespace tbda::engine

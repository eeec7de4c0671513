// Finds the pairs of accesses that OpenMP would let run at once, in a run where none did.
//
// Two accesses to one byte, of which one writes, are a race unless one of these holds:
//
//   1. A barrier lies between them. Times before `floor_` are simply stale.
//   2. They hold the same lock, or are both atomic.
//   3. They are really ordered, and would be under any other division of the work too. The real
//      order is that of a thread's own code, its tasks (tasks.h), and the flags that it waits for
//      (pasts.h).
//      But two units, such as iterations, that one thread happened to run could have gone to two.
//      They may only share storage that is the thread's own.
//
// A thread's own storage is its stack within the region, its thread-local storage, and what it has
// allocated there. If it can tell itself from the others, any storage may have been chosen for it.
// That is taken to be so if two threads each have the pair, and is left in doubt if only one has.
// But where the pair also passes from thread to thread, the storage is not their own. Then each
// unit must have waited for the neighbour that a larger team would have given the earlier one.
//
// No other thread can reach a thread's stack until that has stored an address outside of it. If the
// other then gets the address with no race, it comes after all accesses up to there. So those are
// passed over.
//
// Each cell keeps the last write, and the first and the last read since then. Reads of other
// threads and tasks in between go to a list. The usual access
// finds stamps that are stale or of its own unit, and needs no further thought.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "runtime/engine/decoder.h"
#include "runtime/races/history.h"
#include "runtime/races/pasts.h"
#include "runtime/races/read_lists.h"
#include "runtime/races/threads.h"

namespace tbda::races {

struct HeapObject {
  Word size;
  Time birth;
  unsigned thread;
  bool is_for_team;  // a `single` has allocated it
};

class Checker {
 public:
  Checker(Sites& sites, engine::Decoder& decoder) : sites_(sites), decoder_(decoder) {}

  bool is_in_team() const { return !threads_.empty(); }
  /// Whether any thread has run code that was meant for it alone.
  bool has_seen_personal_work() const { return has_seen_personal_work_; }

  /// The running function. Only within a team.
  Activation place() const { return threads_[running_].calls.back(); }

  /// Whole records: a team's, or outside of one only OpenMP's. `place` is where the
  /// latter stand, a team's `fork` among them.
  void consume(std::span<const Word> records, Activation place);

  /// What outlasts a barrier of all threads.
  struct State {
    std::vector<Thread> threads;
    unsigned running;
    bool is_apart;
    std::map<Word, HeapObject> heap;
  };

  // These are for right after such a barrier, and outside of a team.

  /// Equal for states that treat all records alike. Nothing if it is too involved.
  std::optional<std::vector<Word>> describe_state() const;
  State state() const { return {threads_, running_, is_apart_, heap_}; }
  void restore(const State& state);

  /// It lists only the functions, directives, breaches and gaps.
  format::Profile profile() const;

 private:
  struct Range {
    const Reference* reference;
    Word first;
    Word stride;
  };

  /// The latest time that a lock was held.
  struct Tenure {
    Time start = 0;
    Time end = 0;
    unsigned thread = 0;
  };

  /// The region, and the sites of the earlier and the later access.
  using PairKey = std::tuple<Item, std::uint32_t, std::uint32_t>;

  /// Two sites, on storage that a thread may have chosen for itself.
  struct Pair {
    /// What is known of the threads with lower numbers, or of those with higher ones.
    struct Side {
      bool has_passed = false;  // a signal has ordered the pair, with its first access there
      std::optional<format::Breach> unawaited = {};  // one thread had it, ahead of such a signal
    };

    std::optional<unsigned> thread = {};  // the first that had both accesses
    std::set<Item> doubted = {};          // the directives in which it has had them
    bool is_in_each_thread = false;
    std::array<Side, 2> sides = {};
  };

  struct RecentPair {
    PairKey key = {};
    Pair* pair = nullptr;
    std::array<Stamp, 2> judged = {};  // the latest accesses, unless their address mattered
  };

  Thread& thread() { return threads_[running_]; }
  Membership& team() { return thread().teams.back(); }

  // constructs.cpp: OpenMP's records.

  void step(const Word* record, Activation place);
  void fork(Item region, Word size, Word flags, Activation place);
  void start(Word stack_top, Extent thread_local_storage);
  void join();
  void forget_special_cases();
  void pass_barrier();
  void begin_share(Item directive, Word total, Word chunk, Word units);
  void begin_unit(Word number);
  void next_unit();
  void end_unit();
  void leave_ordered();
  void begin_task(Item directive, Word flags);
  void end_task();
  Word scoped(Word lock);
  void lock(Word name);
  void unlock(Word name);
  void set_lock(Word name, bool is_held);
  void count_execution(Item directive, Word units);
  const format::Directive& notes_of(Item directive);
  format::DirectiveRun& run_of(Item directive);

  /// Ends the present strand, lets `change` alter the order, and starts another.
  template <class Change>
  void between_strands(Change change) {
    end_strand();
    change();
    if (is_in_team()) refresh();
  }
  void end_strand();
  void refresh();

  // signals.cpp: flags.

  bool is_from_another(Stamp written);
  void heed_signal(Stamp written, Stamp now);
  void overhear(Time write);
  void read_flag(Word address, Word size);
  void take_signal(Stamp signal);
  void come_after(std::vector<Time> signals);
  bool has_waited_for(const Membership& member, Stamp earlier) const;
  void end_signal();

  // clauses.cpp: private copies.

  void watch_copy(Extent bytes, Item directive, Word clause);
  void touch_copy(const Reference& reference, Word address);
  void report_suspect(Item directive, Word suspect);
  void change_stand_in(Extent bytes, abi::StandIn change);
  const StandIn* stand_in_at(Word address);
  bool are_of_two_copies(Stamp earlier, Stamp now, Word address);

  // accesses.cpp: all other records.

  void execute(const engine::Event& event, const Word* record, Activation place);
  const Reference& reference(Index index) const;
  void access(const Reference& reference, Word address, Word size);
  void access_with_care(const Reference& reference, Word address, Word size);
  void access_cell(Cell& cell, bool is_write, Stamp now, Word address);
  void use_thread_local(const Reference& reference);
  void access_own_cell(Cell& cell, bool is_write, Stamp now, Word address);
  void access_protected_cell(Cell& cell, bool is_write, Stamp now, Word address);
  void read_beside_writes(Cell& cell, Stamp now, Word address);
  void keep_read(Cell& cell, Stamp now);
  void keep_further_read(Cell& cell, Stamp now);
  void forget_bytes(Word address, Word size);
  bool is_hidden(Word first, Word last) const;
  void expose_stack();
  void note_opaque_call();
  void sweep(Index loop, Word iterations);
  void run_range(const Range& range, Word iterations);
  void add_local(Word address, Word size);
  void add_object(Word address, Word size);
  bool is_shared_loop(Index loop);
  bool starts_unit(Index loop) {
    return loop == unit_loop_ && thread().calls.size() == team().unit_depth;
  }
  /// Whether it lies after the last barrier, and before the present unit or strand.
  bool is_earlier(Stamp stamp) const { return stamp.time - floor_ < strand_start_ - floor_; }
  bool is_of_another_thread(Stamp stamp) const {
    return stamp.time >= floor_ && !stamp.is_of(running_);
  }
  /// Where the running thread cannot race with itself.
  bool is_in_own_area(Word address) const {
    return own_stack_.holds(address) || thread_local_storage_.holds(address);
  }

  // judgement.cpp: whether two accesses are a race.

  void judge(Stamp earlier, Stamp now, Word address);
  void judge_list(Stamp list, Stamp now, Word address);
  std::optional<format::Breach> breach_of(Stamp earlier, Stamp now, const Membership& member,
                                          bool is_before);
  format::Doubt doubt_about(Stamp earlier, const Membership& member, bool is_before);
  bool is_really_before(Time earlier);
  bool is_flag(Word address) const;
  bool is_own_storage(const Membership& member, Word address);
  void note_own_storage(const Membership& member, std::uint32_t site);
  void report(format::Breach breach);
  Pair& pair_of(Stamp earlier, Stamp now);
  RecentPair& recent_pair(Stamp earlier, Stamp now);
  void judge_chosen_storage(Stamp earlier, Stamp now, const Membership& member);
  bool is_in_each_thread(Pair& pair, Stamp earlier, Stamp now);
  void note_passage(Stamp earlier, Stamp now);
  void try_neighbour(Pair& pair, Stamp earlier, Stamp now, const Membership& member);

  Sites& sites_;
  engine::Decoder& decoder_;
  History history_;
  ReadLists read_lists_;
  Pasts pasts_;
  std::vector<Thread> threads_;
  unsigned running_ = 0;
  bool is_apart_ = false;

  Time now_ = 1;
  Time floor_ = 1;
  Time strand_start_ = 1;        // all since then is before the present
  Time open_strand_ = 1;         // where the part starts that the running task's set lacks
  std::vector<Time> overheard_;  // in that part
  Time forgotten_signal_ = 0;    // some thread may have come after any time up to this

  // Copies of the running thread's state, for the usual access.
  std::span<const Reference> references_;
  Extent own_stack_;     // empty once it has had tasks
  Extent hidden_stack_;  // the same, and empty once it is exposed
  Extent thread_local_storage_;
  Extent clause_hull_;  // around its watched copies and stand-ins
  Index unit_loop_ = none;
  bool needs_care_ = false;         // it holds a lock
  bool has_complex_order_ = false;  // there have been tasks since the last barrier
  bool has_kept_writes_ = false;    // since then, some write has moved to the place of a read
  bool is_in_inner_team_ = false;   // which has one thread
  bool used_thread_local_ = false;
  Index call_ = none;  // the latest, until its callee enters

  std::vector<Range> ranges_;
  std::map<Word, HeapObject> heap_;  // what the team has allocated
  std::map<Word, Word> flags_;       // plain variables that loops wait for, and their sizes
  std::unordered_map<Word, Tenure> tenures_;
  Time ordered_end_ = 0;  // the latest
  std::map<Item, std::set<Item>>
      loops_apart_;  // by region: those that threads have run on their own

  std::map<Item, format::DirectiveRun> runs_;
  std::map<std::tuple<Item, format::BreachKind, Item, Item>, format::Breach> breaches_;
  std::map<PairKey, Pair> pairs_;
  std::vector<RecentPair> recent_pairs_{4096};
  std::vector<Item> owners_;  // by site: the latest directive that has it as own storage
  std::set<Item> divided_loops_;
  bool has_seen_personal_work_ = false;
  bool has_nested_shares_ = false;
  bool has_lost_reads_ = false;
};

}  // namespace tbda::races

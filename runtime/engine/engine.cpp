#include "runtime/engine/engine.h"

#include <algorithm>
#include <unordered_map>
#include <utility>
#include <vector>

#include "runtime/engine/accesses.h"
#include "runtime/engine/collector.h"
#include "runtime/engine/interruptions.h"
#include "runtime/engine/lookahead.h"
#include "runtime/engine/regions.h"
#include "runtime/engine/stack.h"
#include "runtime/engine/stretches.h"
#include "runtime/engine/sweeps.h"

namespace tbda::engine {

using abi::Op;
using format::require;

class Engine::Interpreter {
 public:
  Interpreter(FunctionLookup lookup, format::Pairs pairs, Selection selection,
              std::size_t spare_segments)
      : contexts_(std::move(lookup)),
        focus_(std::move(selection)),
        accesses_(contexts_, timeline_, shadow_, counter_, pairs),
        collector_(timeline_, shadow_, stack_, counter_, pairs, spare_segments),
        pairs_(pairs) {}

  void consume(std::span<const Word> records) {
    if (std::exchange(has_failed_, true)) return;
    const Word* const end = records.data() + records.size();
    const Word* record = records.data();
    const Word* fetched = record;
    while (end - record >= Lookahead::reach && shadow_.used_bytes() > cached_bytes) {
      fetched = lookahead_.fetch(std::max(fetched, record), record + Lookahead::reach);
      record = execute_up_to(record + Lookahead::words, record, end);
    }
    execute_up_to(end, record, end);
    has_failed_ = false;
  }

  format::Profile profile() const {
    format::Profile profile;
    profile.pairs = pairs_;
    contexts_.store(profile);
    if (pairs_ == format::Pairs::all) {
      for (format::Site& site : profile.sites) site.replaces_live_in = ~Word{0};
    }
    stack_.store(profile, interruptions_.has_stopped_the_run() ? Exit::signal : Exit::early);
    profile.gaps = interruptions_.gaps();
    profile.has_peers = has_peers_;
    counter_.edges().store(profile);
    regions_.store(profile);
    return profile;
  }

 private:
  static constexpr std::size_t cached_bytes = 1 << 20;
  static constexpr Word shortest_sweep = 7;  // that is quicker than its accesses one by one

  /// Returns the first record that starts there or later.
  [[gnu::noinline]] const Word* execute_up_to(const Word* stop, const Word* record,
                                              const Word* end) {
    while (record < stop) {
      const Op op = abi::op_of(*record);
      const Index index = abi::index_of(*record);
      if (op == Op::access && record + 1 < end) {
        if (Site* site = running_site(index)) accesses_.memory(*site, record[1]);
        record += 2;
      } else if (op == Op::scalar) {
        if (Site* site = running_site(index)) access_scalar(*site);
        ++record;
      } else {
        record = op == Op::loop_next ? (stack_.advance(index), record + 1) : execute(record, end);
        if ((op == Op::loop_next || op == Op::loop_enter) && pairs_ == format::Pairs::direct) {
          record = stretches_.run(record, end);
        }
        if (collector_.is_due()) collector_.collect();
      }
    }
    return record;
  }

  [[gnu::noinline]] const Word* execute(const Word* record, const Word* end) {
    const Op op = abi::op_of(*record);
    const int operands = abi::operand_count(op);
    require(operands >= 0 && operands < end - record, "event");
    execute(op, abi::index_of(*record), record + 1);
    return record + 1 + operands;
  }

  /// No program has an object that wraps around, or that is larger than its address space.
  static Word checked(Word address, Word size) {
    require(size < Word{1} << 47 && (size == 0 || address <= ~Word{0} - size - widest_cell),
            "size");
    return size;
  }

  [[gnu::always_inline]] void execute(Op op, Index index, const Word* operands) {
    switch (op) {
      case Op::access:
      case Op::scalar:
      case Op::loop_next:
        return;  // too frequent to come here
      case Op::access_bytes:
        return access_bytes(index, operands[0], checked(operands[0], operands[1]));

      case Op::loop_enter:
        return stack_.enter_loop(index);
      case Op::loop_reenter:
        return stack_.enter_loop(index, true);
      case Op::loop_done:
        return stack_.leave_loop(index, Exit::top_test);
      case Op::loop_last:
        return stack_.leave_loop(index, Exit::bottom_test);
      case Op::loop_break:
        return stack_.leave_loop(index, Exit::early);
      case Op::repeat:
        return stack_.repeat();

      case Op::call:
        return stack_.call(index, std::nullopt);
      case Op::call_indirect:
        return stack_.call(index, operands[0]);
      case Op::enter:
        stack_.enter(index, operands[0], operands[1]);
        return notice_recursion();
      case Op::leave:
        return stack_.leave();
      case Op::resume:
        stack_.resume(index, operands[0], operands[1],
                      interruptions_.is_in_handler() ? Exit::signal : Exit::early);
        interruptions_.resume();
        return notice_recursion();

      case Op::local:
      case Op::stack_allocate:
        return stack_.add_local(operands[0], checked(operands[0], operands[1]));
      case Op::forget:
        return shadow_.forget(operands[0], checked(operands[0], operands[1]));
      case Op::allocate:
        heap_[operands[0]] = checked(operands[0], operands[1]);
        return shadow_.forget(operands[0], operands[1]);
      case Op::adopt:
        heap_[operands[0]] = checked(operands[0], operands[1]);
        return;
      case Op::release:
        return release(index, operands[0]);
      case Op::reallocate:
        return reallocate(operands[0], operands[1], checked(operands[1], operands[2]));

      case Op::region:
        require(stack_.body().notes != nullptr, "region");
        regions_.start(stack_.body(), index);
        return timeline_.start_region();
      case Op::parameter:
        return regions_.report(index, static_cast<std::int64_t>(operands[0]));

      case Op::range:
        references_.push_back(index);
        return ranges_.push_back({nullptr, operands[0], static_cast<std::int64_t>(operands[1])});
      case Op::sweep:
        return sweep(index, operands[0]);

      case Op::interrupt:
        return interruptions_.start_handler(index);
      case Op::interrupt_end:
        return interruptions_.end_handler();
      case Op::death:
        return interruptions_.die(index);

      case Op::shared:
        return mark_last_writers(operands[0], checked(operands[0], operands[1]));
      case Op::peers:
        has_peers_ = true;
        return;

      case Op::pause:
      case Op::unpause:
        focus_.pause(op == Op::pause);
    }
  }

  void notice_recursion() {
    if (contexts_.take_new_recursion()) counter_.routes().clear();
  }

  /// Null if the access is not observed.
  [[gnu::always_inline]] Site* running_site(Index reference) {
    stack_.end_call();
    return focus_.is_observing() ? &stack_.count_executions(stack_.site(reference)) : nullptr;
  }

  [[gnu::always_inline]] void access_scalar(Site& site) {
    require(site.is_scalar(), "scalar");
    accesses_.scalar(site, stack_.scalar(site.slot));
  }

  void access_bytes(Index reference, Word address, Word size) {
    Site* site = running_site(reference);
    if (site == nullptr) return;
    site->varies_in_size |= size != site->size;
    accesses_.bytes(*site, address, size);
  }

  void sweep(Index loop, Word iterations) {
    if (!focus_.is_observing() || iterations == 0) ranges_.clear();
    for (std::size_t index = 0; index < ranges_.size(); ++index) {
      ranges_[index].site = &stack_.site(references_[index]);
    }
    // Where ranges are in each other's way they mostly stay so, and we ask less and less often.
    for (Word patience = 1; iterations > 0;) {
      const bool is_short = iterations < shortest_sweep;
      Word done =
          pairs_ == format::Pairs::direct && !is_short ? sweeps_.run(ranges_, iterations) : 0;
      if (done > 0) {
        for (const Range& range : ranges_) stack_.count_executions(*range.site, done);
        stack_.advance(loop, done, ranges_.size());
        patience = 1;
      } else {
        done = is_short ? iterations : std::min(patience, iterations);
        iterate(loop, done);
        patience *= 2;
      }
      for (Range& range : ranges_) range.first += range.stride * done;
      iterations -= done;
    }
    ranges_.clear();
    references_.clear();
  }

  void iterate(Index loop, Word iterations) {
    for (Word iteration = 0; iteration < iterations; ++iteration) {
      for (const Range& range : ranges_) {
        Site& site = stack_.count_executions(*range.site);
        site.is_scalar() ? access_scalar(site)
                         : accesses_.memory(site, range.first + range.stride * iteration);
      }
      stack_.advance(loop);
    }
  }

  void mark_last_writers(Word address, Word size) {
    shadow_.for_each_used_page(address, size, [&](Word first, Word bytes) {
      shadow_.for_each_cell(first, bytes, [&](const Cell& cell, Word /*start*/) {
        if (cell.writer()) contexts_.site_of(cell.writer()).counts.is_last_in_mapping = true;
      });
    });
  }

  Word take_heap_size(Word address) {
    const auto object = heap_.extract(address);
    return object.empty() ? 0 : object.mapped();
  }

  void release(Index reference, Word address) {
    const Word size = take_heap_size(address);
    if (reference != none) {
      stack_.end_call();
      if (focus_.is_observing())
        accesses_.last_write(stack_.count_executions(stack_.site(reference)), address, size);
    }
    shadow_.forget(address, size);
  }

  void reallocate(Word from, Word to, Word size) {
    const Word old_size = take_heap_size(from);
    const Word moved = std::min(old_size, size);
    shadow_.forget(from + moved, old_size - moved);
    shadow_.move(from, to, moved);
    shadow_.forget(to + moved, size - moved);
    heap_[to] = size;
  }

  Contexts contexts_;
  Focus focus_;
  Timeline timeline_;
  Shadow shadow_;
  Stack stack_{contexts_, timeline_, shadow_, focus_};
  Interruptions interruptions_{stack_};
  PairCounter counter_{contexts_, timeline_, focus_};
  Accesses accesses_;
  Sweeps sweeps_{contexts_, timeline_, shadow_, stack_, counter_, accesses_};
  Stretches stretches_{timeline_, shadow_, stack_, accesses_, sweeps_};
  Lookahead lookahead_{shadow_};
  Collector collector_;
  Regions regions_;
  std::unordered_map<Word, Word> heap_;  // the size of each object, by its address
  std::vector<Index> references_;        // of the ranges, which get their sites with the sweep
  std::vector<Range> ranges_;
  format::Pairs pairs_;
  bool has_peers_ = false;
  bool has_failed_ = false;
};

Engine::Engine(FunctionLookup lookup, format::Pairs pairs, Selection selection,
               std::size_t spare_segments)
    : interpreter_(std::make_unique<Interpreter>(std::move(lookup), pairs, std::move(selection),
                                                 spare_segments)) {}

Engine::~Engine() = default;

void Engine::consume(std::span<const abi::Word> records) { interpreter_->consume(records); }

format::Profile Engine::profile() const { return interpreter_->profile(); }

}  // namespace tbda::engine

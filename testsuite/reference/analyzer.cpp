#include "testsuite/reference/analyzer.h"

#include <deque>
#include <map>
#include <stdexcept>

#include "testsuite/reference/dependences.h"
#include "testsuite/reference/find_or_add.h"
#include "testsuite/reference/memory.h"
#include "testsuite/reference/regions.h"
#include "testsuite/reference/stack.h"

namespace tbda::reference {
namespace {

using abi::Op;

class Analyzer {
 public:
  Analyzer(const FunctionLookup& lookup, format::Pairs pairs) : lookup_(lookup) {
    profile_.pairs = pairs;
  }

  void execute(Op op, Index index, std::span<const Word> operands) {
    switch (op) {
      case Op::access:
        return access(index, operands[0], stack_.notes().references[index].size);
      case Op::access_bytes:
        return access(index, operands[0], operands[1]);
      case Op::scalar:
        return access(index, 0, 0);

      case Op::loop_enter:
        stack_.end_call();
        return stack_.enter_loop(index);
      case Op::loop_reenter:
        stack_.end_call();
        return stack_.enter_loop(index, true);
      case Op::loop_next:
        stack_.end_call();
        return stack_.next_iteration();
      case Op::loop_done:
        return leave_loop(Exit::top_test);
      case Op::loop_last:
        return leave_loop(Exit::bottom_test);
      case Op::loop_break:
        return leave_loop(Exit::early);
      case Op::repeat:
        return stack_.end_call();

      case Op::call:
        return stack_.call(index, std::nullopt);
      case Op::call_indirect:
        return stack_.call(index, operands[0]);
      case Op::enter:
        return stack_.enter(function(index), operands[0], operands[1]);
      case Op::leave:
        return stack_.leave();
      case Op::resume:
        return stack_.resume(function(index), operands[0], operands[1]);

      case Op::local:
      case Op::stack_allocate:
        stack_.activation().locals.emplace_back(operands[0], operands[1]);
        return memory_.forget(operands[0], operands[1]);
      case Op::forget:
        return memory_.forget(operands[0], operands[1]);
      case Op::allocate:
        return memory_.allocate(operands[0], operands[1]);
      case Op::release:
        if (index != none) access(index, operands[0], memory_.heap_size(operands[0]));
        return memory_.release(operands[0]);
      case Op::adopt:
        return memory_.adopt(operands[0], operands[1]);
      case Op::reallocate:
        return memory_.reallocate(operands[0], operands[1], operands[2]);

      case Op::region:
        dependences_.start_region(accesses_.size());
        return regions_.start(profile_.contexts[stack_.context()].function, index);
      case Op::parameter:
        return regions_.report(index, static_cast<std::int64_t>(operands[0]));

      case Op::range:
        return ranges_.push_back({index, operands[0], operands[1]});
      case Op::sweep:
        return sweep(operands[0]);

      case Op::pause:
      case Op::unpause:
        is_paused_ = op == Op::pause;
        return;

      case Op::interrupt:
      case Op::interrupt_end:
      case Op::death:
      case Op::shared:
      case Op::openmp:
      case Op::token:
        throw std::logic_error("the reference analyzer follows one thread");
      case Op::peers:
      case Op::script:
      case Op::accesses_off:
      case Op::accesses_on:
        throw std::invalid_argument(
            "the reference takes traces without signals, mappings or threads");
    }
  }

  format::Profile finish() {
    stack_.leave_all();
    profile_.edges = dependences_.edges();
    profile_.region_runs = regions_.runs(profile_.functions);
    return profile_;
  }

 private:
  struct Range {
    Index reference;
    Word first;
    Word stride;
  };

  /// From a function's number in the stream to its index in the profile.
  Index function(std::uint32_t number) {
    const auto [entry, is_new] = functions_.try_emplace(number, functions_.size());
    if (is_new) profile_.functions.push_back(*lookup_(number));
    return entry->second;
  }

  void leave_loop(Exit exit) {
    stack_.end_call();
    stack_.leave_loop(exit);
  }

  void access(Index index, Word address, Word size) {
    stack_.end_call();
    if (is_paused_) return;
    stack_.add_work();
    format::Site key{.context = stack_.context(), .reference = index};
    if (profile_.pairs == format::Pairs::direct) key.replaces_live_in = 0;
    const Index site = find_or_add<2>(profile_.sites, key);
    ++profile_.sites[site].executions;

    const format::Reference& reference = stack_.notes().references[index];
    const bool is_scalar = reference.storage == format::Storage::scalar;
    accesses_.push_back({accesses_.size(), site, reference.is_write, is_scalar, reference.is_step,
                         stack_.iteration_vector()});
    dependences_.add(accesses_.back(),
                     is_scalar ? std::vector{&stack_.activation().scalars[reference.slot]}
                               : memory_.bytes(address, size));
  }

  void sweep(Word count) {
    for (Word iteration = 0; iteration < count; ++iteration) {
      for (const auto& [index, first, stride] : ranges_) {
        access(index, first + iteration * stride, stack_.notes().references[index].size);
      }
      stack_.next_iteration();
    }
    ranges_.clear();
  }

  const FunctionLookup& lookup_;
  format::Profile profile_;
  Memory memory_;
  Stack stack_{profile_, memory_};
  Dependences dependences_{profile_};
  Regions regions_;
  std::map<std::uint32_t, Index> functions_;
  std::deque<Access> accesses_;
  std::vector<Range> ranges_;
  bool is_paused_ = false;
};

}  // namespace

format::Profile analyze(std::span<const Word> stream, const FunctionLookup& lookup,
                        format::Pairs pairs) {
  Analyzer analyzer(lookup, pairs);
  while (!stream.empty()) {
    const Op op = abi::op_of(stream[0]);
    const int operands = abi::operand_count(op);
    analyzer.execute(op, abi::index_of(stream[0]), stream.subspan(1, operands));
    stream = stream.subspan(1 + operands);
  }
  return analyzer.finish();
}

}  // namespace tbda::reference

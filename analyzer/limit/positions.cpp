#include "analyzer/limit/positions.h"

#include <utility>

#include "analyzer/limit/open_loops.h"
#include "analyzer/recording/replay.h"
#include "runtime/format/catalog.h"
#include "runtime/format/packed_events.h"
#include "runtime/format/trace.h"

namespace tbda::limit {
namespace {

using abi::Op;
using abi::Word;
using format::Index;
using format::none;

/// What the threads of a trace share.
struct Setting {
  const graph::Program& program;
  Watchlist watchlist;
  std::map<graph::LoopId, Tally>& tallies;
  std::map<std::uint64_t, Index> functions = {};  // of the profile, by identity
  format::Catalog catalog = {};
};

/// Follows one stream, which the engine has found to be well formed, and counts work as it does.
class Thread {
 public:
  explicit Thread(const Setting& setting)
      : setting_(setting), loops_(setting.watchlist, setting.tallies) {}

  void consume(std::span<const Word> records) {
    for (std::size_t at = 0; at < records.size();) {
      const Op op = abi::op_of(records[at]);
      execute(op, abi::index_of(records[at]), records.data() + at + 1);
      at += 1 + abi::operand_count(op);
    }
  }

  void finish() {
    while (!calls_.empty()) leave();
  }

 private:
  struct Activation {
    Index function;
    Word token;
    std::size_t outer_loops;
    std::vector<Touch> scalars;
  };

  void execute(Op op, Index index, const Word* operands) {
    switch (op) {
      case Op::access:
        return access(index, operands[0], notes().references[index].size);
      case Op::access_bytes:
        return access(index, operands[0], operands[1]);
      case Op::scalar:
        return access(index, 0, 0);
      case Op::loop_enter:
        return loops_.enter(loop_id(index), now_);
      case Op::loop_next:
        return loops_.advance(++now_);
      case Op::loop_done:
        return loops_.leave(now_, false);
      case Op::loop_last:
      case Op::loop_break:
        return loops_.leave(++now_, true);
      case Op::call:
      case Op::call_indirect:
        ++now_;
        return;
      case Op::enter:
        return enter(index, operands[0]);
      case Op::leave:
        return leave();
      case Op::resume:
        return resume(index, operands[0], operands[1]);
      case Op::allocate:
        heap_[operands[0]] = operands[1];
        [[fallthrough]];
      case Op::local:
      case Op::stack_allocate:
      case Op::forget:
        return history_.forget(operands[0], operands[1]);
      case Op::release:
        if (index != none) access(index, operands[0], heap_[operands[0]]);
        return;
      case Op::reallocate:
        history_.move(operands[0], operands[1], std::min(heap_[operands[0]], operands[2]));
        heap_[operands[1]] = operands[2];
        return;
      case Op::range:
        ranges_.emplace_back(index, operands[0], operands[1]);
        return;
      case Op::sweep:
        return sweep(operands[0]);
      case Op::pause:
      case Op::unpause:
        is_paused_ = op == Op::pause;
        return;
      default:
        return;
    }
  }

  const format::Function& notes() const {
    return setting_.program.function(calls_.back().function);
  }
  graph::LoopId loop_id(Index loop) const {
    return setting_.program.loop_id(calls_.back().function, loop);
  }

  void enter(std::uint32_t number, Word token) {
    const format::Function& function = *setting_.catalog.find(number);
    calls_.push_back({setting_.functions.at(function.identity), token, loops_.depth(),
                      std::vector<Touch>(function.scalar_slots)});
  }

  void leave() {
    while (loops_.depth() > calls_.back().outer_loops) loops_.leave(++now_, true);
    calls_.pop_back();
  }

  void resume(std::uint32_t number, Word token, Index loop) {
    if (std::ranges::count(calls_, token, &Activation::token) == 0) enter(number, token);
    while (calls_.back().token != token) leave();
    std::vector<graph::LoopId> nest;  // innermost first
    for (; loop != none; loop = notes().loops[loop].parent) nest.push_back(loop_id(loop));
    const auto own_loops = [&] { return loops_.depth() - calls_.back().outer_loops; };
    while (own_loops() > 0 && std::ranges::count(nest, loops_.innermost()) == 0) {
      loops_.leave(++now_, true);
    }
    while (own_loops() < nest.size()) loops_.enter(nest.rbegin()[own_loops()], now_);
  }

  void sweep(Word count) {
    for (Word iteration = 0; iteration < count; ++iteration) {
      for (const auto& [reference, first, stride] : ranges_) {
        access(reference, first + iteration * stride, notes().references[reference].size);
      }
      loops_.advance(++now_);
    }
    ranges_.clear();
  }

  void access(Index index, Word address, Word size) {
    if (is_paused_) return;
    const format::Reference& reference = notes().references[index];
    Touch touch{++now_, setting_.program.reference_id(calls_.back().function, index),
                reference.is_write};
    if (reference.storage == format::Storage::scalar) {
      Touch& writer = calls_.back().scalars[reference.slot];
      if (!touch.is_write) return loops_.relate(writer, touch);
      writer = touch;
    } else if (reference.storage == format::Storage::hidden) {
      touch.reference = setting_.watchlist.id_of_state(reference.variable);
      if (touch.is_write) loops_.relate(std::exchange(states_[touch.reference], touch), touch);
    } else {
      const bool is_source = setting_.watchlist.is_source(touch.reference);
      history_.for_each_word(address, size, is_source, [&](History::Touches& word, unsigned bytes) {
        touch.bytes = bytes;
        access_word(word, touch, is_source);
      });
    }
  }

  void access_word(History::Touches& word, const Touch& touch, bool is_source) {
    for (const Touch& earlier : word) {
      const bool overlaps = (earlier.bytes & touch.bytes) != 0;
      if (overlaps && (earlier.is_write || touch.is_write)) loops_.relate(earlier, touch);
    }
    if (touch.is_write) History::erase(word, touch.bytes);
    if (!is_source) return;
    // Of the reads by one reference that have one carrier, only the latest can be a source.
    std::size_t later_key = loops_.carrier_key(touch.time);
    for (std::size_t at = word.size(); at-- > 0;) {
      if (word[at].reference != touch.reference || word[at].bytes != touch.bytes) continue;
      const std::size_t key = loops_.carrier_key(word[at].time);
      if (std::exchange(later_key, key) == key) word.erase(word.begin() + at);
    }
    word.push_back(touch);
  }

  const Setting& setting_;
  OpenLoops loops_;
  History history_;
  std::vector<Activation> calls_;
  std::map<graph::ReferenceId, Touch> states_;
  std::unordered_map<Word, Word> heap_;  // the size of each object, by its address
  std::vector<std::tuple<Index, Word, Word>> ranges_;
  std::uint64_t now_ = 0;
  bool is_paused_ = false;
};

}  // namespace

void tally_trace(const std::string& trace, const analysis::Verdicts& verdicts,
                 std::map<graph::LoopId, Tally>& tallies) {
  const graph::Run& run = verdicts.run();
  Setting setting{run.program(), {run, tallies}, tallies};
  for (Index index = 0; const format::Function& function : run.profile().functions) {
    setting.functions[function.identity] = index++;
  }
  std::map<std::uint32_t, Thread> threads;
  const auto end_process = [&] {
    for (auto& [stream, thread] : threads) thread.finish();
    threads.clear();
    setting.catalog = {};
  };
  recording::read_trace(trace, "scheduling", [&](const format::Chunk& chunk) {
    if (chunk.kind == format::ChunkKind::process) {
      end_process();
    } else if (chunk.kind == format::ChunkKind::unit) {
      setting.catalog.add(chunk.payload);
    } else if (chunk.kind == format::ChunkKind::events) {
      Thread& thread = threads.try_emplace(chunk.stream, setting).first->second;
      thread.consume(format::unpack_events(chunk.payload));
    } else if (chunk.kind == format::ChunkKind::stream_end) {
      if (const auto ended = threads.extract(chunk.stream)) ended.mapped().finish();
    }
  });
  end_process();
}

}  // namespace tbda::limit

#include "runtime/engine/repetition/repetitions.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace tbda::engine {
namespace {

constexpr std::uint64_t never = std::uint64_t{1} << 62;

// After so many blocks in vain a loop rests, each time for longer.
constexpr std::uint64_t patience = 8;
constexpr std::uint64_t most_doublings = 16;

constexpr std::size_t least_recording_bytes = std::size_t{32} << 20;

/// How many words are missing from the last of these records.
std::size_t words_to_complete(std::span<const Word> words) {
  std::size_t end = 0;
  while (end < words.size()) end += std::max<std::size_t>(abi::record_size(words[end]), 1);
  return end - words.size();
}

}  // namespace

Repetitions::Repetitions(Interpreter& interpreter, const Options& options)
    : interpreter_(interpreter),
      state_(interpreter.state()),
      tuning_(options.tuning),
      is_enabled_(options.pairs == format::Pairs::direct),
      distributor_(interpreter, options.tuning) {}

void Repetitions::consume(std::span<const Word> records) {
  inputs_.push_back({records});
  drain();
}

void Repetitions::settle() {
  while (skip_ || is_distributing()) {
    skip_ ? break_off() : stop_distributing();
    drain();
  }
}

std::int64_t Repetitions::skipped_iterations() const {
  return skip_ ? static_cast<std::int64_t>(skip_->repeats) * skip_->span.snapshot.iterations() : 0;
}

void Repetitions::drain() {
  while (!inputs_.empty()) {
    Input& input = inputs_.back();
    if (input.chunk != nullptr) input.rest = input.owned = std::exchange(input.chunk, {})->unpack();
    if (input.rest.empty()) {
      inputs_.pop_back();
    } else if (is_distributing()) {
      if (!distribute(input.rest)) stop_distributing();
    } else if (!skip_) {
      input.rest = input.rest.subspan(analyse(input.rest));
    } else if (!compare(input.rest)) {
      break_off();
    }
  }
}

/// Returns how many words it took.
std::size_t Repetitions::analyse(std::span<const Word> records) {
  const std::optional<std::span<const Word>> rest = interpreter_.run(records);
  const std::size_t taken = records.size() - (rest ? rest->size() : 0);
  observe(records.first(taken));
  if (rest) reach_landmark(*rest);
  return taken;
}

void Repetitions::observe(std::span<const Word> records) {
  const Timeline& timeline = state_.timeline;
  histories_.remove_if([&](const LoopHistory& history) {
    return history.level() > timeline.depth() || !timeline.loop(history.level()).has_history;
  });
  distributor_.observe(records);
  for (LoopHistory& history : histories_) {
    history.observe(records);
    history.limit_memory(least_recording_bytes + state_.shadow.used_bytes());
  }
}

void Repetitions::reach_landmark(std::span<const Word> coming) {
  OpenLoop& loop = state_.timeline.innermost();
  Context& context = *loop.context;
  const std::uint64_t work = state_.stack.work();
  if (!is_enabled_ || context.is_recursive) {
    loop.landmark_work = context.quiet_until = never;
    loop.has_history = false;
    return;
  }
  if (distributor_.take_over()) {
    loop.has_history = false;
    return;
  }
  // Under a budget, windows would break nearly every trial.
  if (state_.focus.has_budget() || !state_.focus.lets_records_repeat()) {
    context.landmark_delay = tuning_.least_block_work;
    loop.landmark_work = work + tuning_.least_block_work;
    return;
  }
  if (!std::exchange(loop.has_history, true)) {
    histories_.emplace_back(state_.timeline.depth(), tuning_);
    context.landmark_delay = tuning_.least_block_work;
    return start_block();
  }

  LoopHistory& history = histories_.back();
  const std::uint64_t block_work = work - (loop.landmark_work - history.block_work());
  context.landmark_delay = 0;  // its next invocation is likely to be long too
  if (std::optional<Span> span = history.end_block(state_.releases);
      span && span->snapshot.end_span(state_)) {
    std::vector<SharedChunk> chunks;
    for (const auto& block : span->blocks)
      chunks.insert(chunks.end(), block->chunks.begin(), block->chunks.end());
    skip_ = {std::move(*span), std::move(chunks)};
    distributor_.drop_recording();
    return;
  }
  if (++context.fruitless_blocks % patience == 0) {
    const std::uint64_t doublings = std::min(context.fruitless_blocks / patience, most_doublings);
    loop.landmark_work = context.quiet_until = work + (patience * block_work << (doublings - 1));
    loop.has_history = false;
    context.landmark_delay = tuning_.least_block_work;
    return;
  }
  const std::uint64_t paying_work = tuning_.work_per_counter * Snapshot::counters_of(state_);
  if (block_work < paying_work) history.lengthen_blocks(2 * paying_work);
  for (const std::size_t period : history.likely_periods(coming))
    history.start_trial(state_, period);
  start_block();
}

void Repetitions::start_block() {
  histories_.back().start_block(state_.releases);
  state_.timeline.innermost().landmark_work = state_.stack.work() + histories_.back().block_work();
}

/// Takes so many words off the front, once they have all come. They may have come in parts.
std::optional<std::span<const Word>> Repetitions::gather(std::span<const Word>& records,
                                                         std::size_t size) {
  const std::span<const Word> words =
      records.first(std::min(size - gathered_.size(), records.size()));
  records = records.subspan(words.size());
  if (gathered_.empty() && words.size() == size) return words;
  gathered_.insert(gathered_.end(), words.begin(), words.end());
  return gathered_.size() == size ? std::optional<std::span<const Word>>(gathered_) : std::nullopt;
}

/// Keeps words that `gather` has given for `put_back`, and takes the rest of their last record.
void Repetitions::refuse(std::span<const Word> words, std::span<const Word>& records) {
  if (gathered_.empty()) gathered_.assign(words.begin(), words.end());
  gather(records, gathered_.size() + words_to_complete(gathered_));
}

void Repetitions::put_back() {
  Input& input = inputs_.emplace_back();
  input.rest = input.owned = std::exchange(gathered_, {});
}

/// Takes words off the front. False if they end an iteration that differs.
bool Repetitions::distribute(std::span<const Word>& records) {
  const auto iteration = gather(records, distributor_.iteration_size());
  if (!iteration) return true;
  if (!distributor_.run(*iteration)) {
    refuse(*iteration, records);
    return false;
  }
  observe(*iteration);
  gathered_.clear();
  return true;
}

void Repetitions::stop_distributing() {
  distributor_.stop();
  put_back();
}

/// Takes words off the front. False if they end a chunk that differs.
bool Repetitions::compare(std::span<const Word>& records) {
  Skip& skip = *skip_;
  const SharedChunk& chunk = skip.chunks[skip.next_chunk];
  const auto words = gather(records, chunk->size());
  if (!words) return true;
  if (!chunk->equals(*words)) {
    refuse(*words, records);
    return false;
  }

  for (auto outer = histories_.begin(); &*outer != &histories_.back(); ++outer) {
    outer->observe(*words, chunk);
    outer->limit_memory(least_recording_bytes + state_.shadow.used_bytes());
  }
  gathered_.clear();
  if (++skip.next_chunk < skip.chunks.size()) return true;
  skip.next_chunk = 0;
  ++skip.repeats;
  skipped_work_ += skip.span.snapshot.work();
  for (const auto& block : skip.span.blocks) histories_.back().add_skipped(block);
  return true;
}

void Repetitions::break_off() {
  Skip skip = *std::exchange(skip_, std::nullopt);
  skip.span.snapshot.repeat(state_, skip.repeats);
  state_.regions.repeat(skip.span.regions, skip.repeats);
  if (skip.repeats > 0) state_.timeline.innermost().context->fruitless_blocks = 0;
  start_block();

  put_back();
  while (skip.next_chunk > 0) {
    const SharedChunk& chunk = skip.chunks[--skip.next_chunk];
    inputs_.push_back({.chunk = chunk});
    for (auto outer = histories_.begin(); &*outer != &histories_.back(); ++outer)
      outer->rewind(chunk->size());
  }
}

}  // namespace tbda::engine

#include "runtime/races/own_engine.h"

#include <array>

#include "runtime/abi/openmp.h"

namespace tbda::races {
namespace {

/// It stands among the records wherever the engine is to forget.
constexpr std::array<Word, 1 + abi::max_operands> switch_of_threads{head(abi::Step::thread)};

void feed(engine::Engine& engine, Records records) {
  while (!records.empty()) {
    engine.consume(take_until_step(records));
    if (records.empty()) return;
    take_record(records);
    engine.forget_memory();
  }
}

void add_times(format::Merger& merger, format::Profile profile, std::uint64_t count) {
  for (;; count /= 2) {
    if (count % 2 != 0) merger.add(profile);
    if (count < 2) return;
    format::Merger twice;
    twice.add(profile);
    twice.add(profile);
    profile = twice.result();
  }
}

}  // namespace

OwnEngine::OwnEngine(const engine::FunctionLookup& lookup, const engine::Options& options,
                     std::size_t& kept_bytes)
    : lookup_(lookup),
      options_(options),
      engine_(lookup, options),
      repeats_([this](Records records) { feed(engine_, records); }, kept_bytes, true) {}

void OwnEngine::begin_region() {
  is_in_region_ = true;
  repeats_.begin(engine::Digest{});
  forget_memory();
}

void OwnEngine::forget_memory() {
  if (is_in_region_) repeats_.add(switch_of_threads);
}

void OwnEngine::end_region() {
  is_in_region_ = false;
  const std::optional<engine::Digest> digest = repeats_.end();
  if (!digest || !repeats_.is_held()) return;
  Execution& execution = repeated_[*digest];
  execution = {repeats_.take_held(), execution.count + 1};
}

void OwnEngine::add_to(format::Merger& merger) {
  repeats_.settle();
  merger.add(engine_.profile(true));
  std::map<std::uint64_t, std::vector<const Execution*>> by_count;
  for (const auto& [digest, execution] : repeated_) by_count[execution.count].push_back(&execution);
  for (const auto& [count, executions] : by_count) {
    engine::Engine engine(lookup_, options_);
    for (const Execution* execution : executions) {
      for (const Repeats::Kept* chunk : execution->chunks) feed(engine, chunk->records.unpack());
    }
    add_times(merger, engine.profile(), count);
  }
}

}  // namespace tbda::races

#include "runtime/races/own_engine.h"

#include <array>

namespace tbda::races {
namespace {

constexpr std::size_t bytes_of_profile = std::size_t{1} << 20;

/// It stands among the records wherever the engine is to forget.
constexpr std::array<Word, 1 + abi::max_operands> switch_of_threads{head(abi::Step::thread)};

void feed(engine::Engine& engine, Records records) {
  while (!records.empty()) {
    const Records plain = before_step(records).all;
    engine.consume(plain);
    if (plain.size() == records.size()) return;
    engine.forget_memory();
    records = records.subspan(plain.size() + switch_of_threads.size());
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
      kept_bytes_(kept_bytes),
      engine_(lookup, options),
      repeats_([this](Records records) { feed(engine_, records); }, kept_bytes) {}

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
  // A profile of its own would cost more than it saves.
  if (repeats_.is_short()) return repeats_.settle();
  const std::optional<engine::Digest> digest = repeats_.end();
  if (!digest || !repeats_.is_held()) return;
  if (!repeated_.contains(*digest)) {
    engine::Engine alone(lookup_, options_);
    repeats_.catch_up([&](Records records) { feed(alone, records); });
    repeated_[*digest].profile = alone.profile();
    kept_bytes_ += bytes_of_profile;
  }
  repeats_.drop_held();
  ++repeated_[*digest].count;
}

void OwnEngine::add_to(format::Merger& merger) {
  repeats_.settle();
  merger.add(engine_.profile(true));
  for (const auto& [digest, execution] : repeated_)
    add_times(merger, execution.profile, execution.count);
}

}  // namespace tbda::races

#include "runtime/races/phases.h"

#include <algorithm>
#include <array>

#include "runtime/format/validate.h"

namespace tbda::races {
namespace {

constexpr std::size_t chunk_words = std::size_t{1} << 13;
constexpr std::size_t most_kept_bytes = std::size_t{128} << 20;
constexpr std::size_t bytes_of_link = 256;
constexpr std::size_t bytes_of_state = 4096;

}  // namespace

void Phases::begin_team(Activation place) {
  place_ = place;
  start_phase();
}

void Phases::start_phase() {
  std::optional<std::vector<Word>> words = checker_.describe_state();
  if (words) words->insert(words->end(), {place_.function->number, place_.token});
  digest_ = words ? std::optional(engine::digest_of(*words)) : std::nullopt;
  is_known_ = true;
}

// A chunk may end within a record, which saves finding where those start.
void Phases::add(std::span<const Word> records) {
  if (!digest_) return run(records);
  while (gathered_.size() + records.size() > chunk_words) {
    const std::span<const Word> part = records.first(chunk_words - gathered_.size());
    records = records.subspan(part.size());
    if (!gathered_.empty()) gathered_.insert(gathered_.end(), part.begin(), part.end());
    take_chunk(gathered_.empty() ? part : gathered_);
    gathered_.clear();
  }
  gathered_.insert(gathered_.end(), records.begin(), records.end());
}

/// Returns its link, if it is now kept.
Phases::Link* Phases::take_chunk(std::span<const Word> words) {
  const engine::Digest own = engine::digest_of(words);
  digest_ = engine::digest_of(std::array{(*digest_)[0], (*digest_)[1], own[0], own[1]});
  const auto found = links_.find(*digest_);
  Link* link = found != links_.end() ? &found->second : nullptr;
  if (is_known_ && link != nullptr && link->chunk) {
    held_.push_back(&*link->chunk);
    return link;
  }
  catch_up();
  const std::span<const Word> records = complete(words);
  if (kept_bytes_ > most_kept_bytes) {
    link = nullptr;
  } else if (link == nullptr) {
    links_.try_emplace(*digest_);
    kept_bytes_ += bytes_of_link;
  } else if (!link->chunk) {
    link->chunk.emplace(records, partial_);
    kept_bytes_ += link->chunk->records.packed_bytes();
  }
  run(records);
  return link;
}

std::span<const Word> Phases::complete(std::span<const Word> words) {
  whole_.assign(partial_.begin(), partial_.end());
  whole_.insert(whole_.end(), words.begin(), words.end());
  std::size_t end = 0;
  while (end < whole_.size() && end + abi::record_size(whole_[end]) <= whole_.size()) {
    format::require(abi::record_size(whole_[end]) > 0, "event");
    end += abi::record_size(whole_[end]);
  }
  partial_.assign(whole_.begin() + static_cast<std::ptrdiff_t>(end), whole_.end());
  return std::span(whole_).first(end);
}

void Phases::end_phase() {
  Link* link = digest_ ? take_chunk(gathered_) : nullptr;
  gathered_.clear();
  if (link != nullptr && link->state && !held_.empty()) {
    held_.clear();
    checker_.restore(*link->state);
  } else {
    catch_up();
    if (link != nullptr && !link->state && checker_.describe_state()) {
      link->state = checker_.state();
      kept_bytes_ += bytes_of_state;
    }
  }
  if (checker_.is_in_team()) start_phase();
}

void Phases::settle() {
  if (!digest_) return;
  catch_up();
  run(complete(gathered_));
  gathered_.clear();
  digest_.reset();
}

void Phases::catch_up() {
  is_known_ = false;
  for (const Kept* chunk : held_) {
    run(chunk->records.unpack());
    partial_ = chunk->rest;
  }
  held_.clear();
}

void Phases::run(std::span<const Word> records) {
  while (!records.empty()) {
    const auto [events, taken] = expander_.expand(records);
    checker_.consume(events, place_);
    records = records.subspan(taken);
  }
}

}  // namespace tbda::races

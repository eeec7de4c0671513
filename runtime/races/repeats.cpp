#include "runtime/races/repeats.h"

#include <array>
#include <utility>

#include "runtime/races/steps.h"

namespace tbda::races {
namespace {

constexpr std::size_t chunk_words = std::size_t{1} << 13;
constexpr std::size_t most_kept_bytes = std::size_t{128} << 20;
constexpr std::size_t bytes_of_entry = 256;

}  // namespace

void Repeats::begin(std::optional<engine::Digest> start) {
  digest_ = start;
  is_known_ = true;
}

// A chunk may end within a record, which saves finding where those start.
void Repeats::add(std::span<const Word> records) {
  if (!digest_) return run_(records);
  while (gathered_.size() + records.size() > chunk_words) {
    const std::span<const Word> part = records.first(chunk_words - gathered_.size());
    records = records.subspan(part.size());
    if (!gathered_.empty()) gathered_.insert(gathered_.end(), part.begin(), part.end());
    take_chunk(gathered_.empty() ? part : gathered_);
    gathered_.clear();
  }
  gathered_.insert(gathered_.end(), records.begin(), records.end());
}

std::optional<engine::Digest> Repeats::end() {
  if (digest_ && !take_chunk(gathered_)) digest_.reset();
  gathered_.clear();
  return std::exchange(digest_, std::nullopt);
}

/// Returns whether it is now kept.
bool Repeats::take_chunk(std::span<const Word> words) {
  const engine::Digest own = engine::digest_of(words);
  digest_ = engine::digest_of(std::array{(*digest_)[0], (*digest_)[1], own[0], own[1]});
  const auto found = seen_.find(*digest_);
  const bool is_seen = found != seen_.end();
  const bool has_room = kept_bytes_ <= most_kept_bytes;
  const auto keep = [&](std::span<const Word> records) {
    kept_bytes_ += found->second.emplace(records, partial_).records.packed_bytes();
  };
  if (is_known_ && is_seen && !found->second && has_room && can_wait_) keep(complete(words));
  if (is_known_ && is_seen && found->second) {
    held_.push_back(&*found->second);
    partial_ = found->second->rest;
    return true;
  }
  catch_up();
  const std::span<const Word> records = complete(words);
  if (has_room && !is_seen) {
    seen_.try_emplace(*digest_);
    kept_bytes_ += bytes_of_entry;
  } else if (has_room && !found->second) {
    keep(records);
  }
  run_(records);
  return has_room && is_seen;
}

std::span<const Word> Repeats::complete(std::span<const Word> words) {
  whole_.assign(partial_.begin(), partial_.end());
  whole_.insert(whole_.end(), words.begin(), words.end());
  if (whole_.empty()) return {};
  const std::size_t last = start_of_record(whole_, whole_.size() - 1);
  const std::size_t end =
      last + abi::record_size(whole_[last]) == whole_.size() ? whole_.size() : last;
  partial_.assign(whole_.begin() + static_cast<std::ptrdiff_t>(end), whole_.end());
  return std::span(whole_).first(end);
}

void Repeats::catch_up() {
  is_known_ = false;
  for (const Kept* chunk : take_held()) run_(chunk->records.unpack());
}

void Repeats::settle() {
  if (!std::exchange(digest_, std::nullopt)) return;
  catch_up();
  run_(complete(gathered_));
  gathered_.clear();
}

}  // namespace tbda::races

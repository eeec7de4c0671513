#include "runtime/engine/repetition/history.h"

#include <algorithm>
#include <utility>

namespace tbda::engine {
namespace {

constexpr std::size_t opening_words = 32;

// Arrays that change places give short periods. A message every so many steps gives a long one.
constexpr std::size_t longest_short_period = 3;
constexpr std::size_t longest_period = 256;
constexpr std::size_t most_trials = 3;

// After so many trials in a row have failed, a block that only opens like another starts none.
constexpr std::size_t most_failed_guesses = 2;

}  // namespace

void LoopHistory::lengthen_blocks(std::uint64_t work) {
  block_work_ = work;
  past_.clear();
  trials_.clear();
}

void LoopHistory::observe(std::span<const Word> records, const SharedChunk& chunk) {
  const std::size_t known = std::min(ahead_, records.size());
  ahead_ -= known;
  records = records.subspan(known);
  if (records.empty()) return;

  digester_.add(records);
  const auto opening =
      records.first(std::min(opening_words - present_.opening.size(), records.size()));
  present_.opening.insert(present_.opening.end(), opening.begin(), opening.end());
  if (trials_.empty()) return;
  if (chunk != nullptr && known == 0) {
    seal();
    present_.chunks.push_back(chunk);
    recorded_bytes_ += sizeof(SharedChunk);
    return;
  }
  unsealed_.insert(unsealed_.end(), records.begin(), records.end());
  if (unsealed_.size() >= chunk_words_) seal();
}

void LoopHistory::seal() {
  if (unsealed_.empty()) return;
  recorded_bytes_ +=
      present_.chunks.emplace_back(std::make_shared<Chunk>(unsealed_))->packed_bytes();
  unsealed_.clear();
}

void LoopHistory::limit_memory(std::size_t bytes) {
  if (recorded_bytes_ <= bytes) return;
  trials_.clear();
  present_.chunks.clear();
  unsealed_.clear();
  recorded_bytes_ = 0;
}

std::optional<Span> LoopHistory::end_block(std::uint64_t releases) {
  seal();
  digester_.add(std::array{releases - releases_});
  present_.digest = digester_.take();
  return add(std::make_shared<Block>(std::exchange(present_, {})));
}

std::optional<Span> LoopHistory::add(const std::shared_ptr<const Block>& block) {
  std::optional<Span> longest;
  for (auto trial = trials_.begin(); trial != trials_.end();) {
    const bool holds = past_[trial->period - 1].digest == block->digest;
    trial->blocks.push_back(block);
    const bool is_whole = trial->blocks.size() == trial->period;
    if (holds && is_whole && !longest) longest = std::move(*trial);
    failed_trials_ = holds ? 0 : failed_trials_ + 1;
    trial = holds && !is_whole ? std::next(trial) : trials_.erase(trial);
  }
  if (trials_.empty()) recorded_bytes_ = 0;
  past_.push_front({block->digest, block->opening});
  if (past_.size() > longest_period + 1) past_.pop_back();
  return longest;
}

std::vector<std::size_t> LoopHistory::likely_periods(std::span<const Word> coming) const {
  std::vector<std::size_t> periods;
  const auto propose = [&](std::size_t period) {
    if (trials_.size() + periods.size() < most_trials && std::ranges::count(periods, period) == 0 &&
        std::ranges::count(trials_, period, &Span::period) == 0)
      periods.push_back(period);
  };
  const auto opens_alike = [&](const Summary& block) {
    const std::size_t words = std::min(block.opening.size(), coming.size());
    return std::ranges::equal(coming.first(words), std::span(block.opening).first(words));
  };
  const std::size_t by_opening = std::ranges::find_if(past_, opens_alike) - past_.begin() + 1;
  if (by_opening <= std::min(longest_short_period, past_.size()) &&
      failed_trials_ < most_failed_guesses)
    propose(by_opening);
  for (std::size_t period = 1; period < past_.size(); ++period) {
    if (past_[period].digest != past_.front().digest) continue;
    if (opens_alike(past_[period - 1])) propose(period);
    break;
  }
  return periods;
}

}  // namespace tbda::engine

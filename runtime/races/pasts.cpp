#include "runtime/races/pasts.h"

#include <algorithm>
#include <queue>
#include <utility>

namespace tbda::races {
namespace {

constexpr std::size_t most_entries = std::size_t{1} << 18;
constexpr std::size_t most_extras = std::size_t{1} << 22;

}  // namespace

void Pasts::add(Strand strand, std::vector<Time> overheard) {
  Entry entry{std::move(strand), std::move(overheard)};
  if (entry.extras() == 0 && !entries_.empty() &&
      entries_.back().strand.last == entry.strand.previous) {
    entries_.back().strand.last = entry.strand.last;
    return;
  }
  extras_ += entry.extras();
  entries_.push_back(std::move(entry));
  while (entries_.size() > most_entries || extras_ > most_extras) {
    extras_ -= entries_.front().extras();
    entries_.pop_front();
  }
}

// From the latest time down, so that each strand is visited once.
Pasts::Past Pasts::of(std::vector<Time> signals, const Tasks& reader, Time floor) const {
  Past past;
  std::vector<std::pair<const Strand*, Time>> visited;
  std::priority_queue<Time> pending({}, std::move(signals));
  while (!pending.empty()) {
    const Time time = pending.top();
    pending.pop();
    if (time < floor) break;
    if ((!visited.empty() && time >= visited.back().first->first) || reader.knows(time)) continue;
    const auto after = std::ranges::upper_bound(entries_, time, {},
                                                [](const Entry& one) { return one.strand.first; });
    if (after == entries_.begin()) {
      past.forgotten = time;
      break;
    }
    const Entry& entry = after[-1];
    visited.emplace_back(&entry.strand, time);
    pending.push(entry.strand.previous);
    for (const Time write : entry.overheard) pending.push(write);
  }
  for (; !visited.empty(); visited.pop_back()) {
    const auto [strand, last] = visited.back();
    past.times.add(strand->news);
    past.times.add(strand->first, last);
  }
  return past;
}

void Pasts::clear() {
  entries_.clear();
  extras_ = 0;
}

}  // namespace tbda::races
